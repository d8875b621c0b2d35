// Behaviour that needs no kernel, shared by the widget and the stand-alone page.

// Light up every use of a value.
function light(root, id) {
  for (const name of root.querySelectorAll(":is(var, samp)[data-id]")) name.classList.toggle("same", name.dataset.id === String(id));
}

// Scroll to the row with a line number; false if it is folded away.
function jump(root, line) {
  const rows = [...root.querySelectorAll("abbr")].filter((n) => +n.textContent === line).map((n) => n.parentNode);
  root.querySelector(".flash")?.classList.remove("flash");
  rows[0]?.classList.add("flash");
  rows[0]?.scrollIntoView({ block: "nearest" });
  return rows.length > 0;
}

// Put all that can be clicked within reach of the keyboard. Rows share one tab stop.
function reachable(root) {
  for (const e of root.querySelectorAll(".to, .fold, td[data-action]")) {
    e.tabIndex = 0;
    e.role = "button";
  }
  root.querySelectorAll("[data-row]").forEach((row, n) => (row.tabIndex = n ? -1 : 0));
}

function keys(event) {
  const { target, key } = event;
  const among = (all, step) => all[all.indexOf(target) + step];
  const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
  if (target.matches("input, select")) return;
  if (key === "Enter" || key === " ") {
    (target.matches("[data-row]") ? (target.querySelector("var") ?? target.querySelector("b") ?? target) : target).click();
  } else if (step && target.matches("[data-row]") && /Up|Down/.test(key)) {
    among([...target.parentNode.querySelectorAll("[data-row]")], step)?.focus();
  } else if (step && /Left|Right/.test(key)) {
    const group = target.closest(".tabs") ?? target.closest(".mlirnb").querySelector(".stages");
    const buttons = [...group.querySelectorAll("button")];
    const next = buttons[buttons.findIndex((b) => b.ariaCurrent) + step];
    next?.closest("details")?.setAttribute("open", "");
    next?.focus();
    next?.click();
  } else return;
  event.preventDefault();
  event.stopPropagation();
}
