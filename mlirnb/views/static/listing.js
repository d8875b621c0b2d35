// Behaviour that needs no kernel, shared by the widget and the stand-alone page.

const NAMES = ":is(var, samp)[data-id]";

// Lights up every occurrence of one value.
function light(root, id) {
  for (const name of root.querySelectorAll(NAMES)) name.classList.toggle("same", name.dataset.id === String(id));
}

function lineOf(link) {
  return Number(link.textContent.replace("line ", ""));
}

// Scrolls to the row with a line number of the IR; false if no such row is drawn.
function jump(root, line) {
  const numbers = [...root.querySelectorAll("abbr:not([title])")].filter((number) => Number(number.textContent) === line);
  const row = (numbers.find((number) => !number.closest(".left")) ?? numbers[0])?.parentNode;
  root.querySelector(".flash")?.classList.remove("flash");
  row?.classList.add("flash");
  row?.scrollIntoView({ block: "nearest" });
  return Boolean(row);
}

// Puts a passing message after `place`, instead of the last one. Without words it only takes that away.
function say(root, words, place = root.querySelector(".head")) {
  root.querySelector(".notice.passing")?.remove();
  if (!words) return;
  place.after(Object.assign(document.createElement("div"), { className: "notice passing", role: "alert", textContent: words }));
}
