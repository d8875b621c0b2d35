// Every stage and view is in the page; one is shown.

// Turns to another view or stage. The other of the two stays, if the page has that pair.
function turn(shown, action, value) {
  const sections = [...shown.parentNode.children];
  const candidates = sections.filter((section) => section.dataset[action] === value);
  const other = action === "view" ? "stage" : "view";
  const next =
    candidates.find((section) => section.dataset[other] === shown.dataset[other]) ??
    candidates.findLast((section) => section.dataset.own) ??
    candidates.at(-1);
  for (const section of sections) section.hidden = section !== next;
  next.querySelector(`[data-action=${action}][aria-current]`).focus();
}

// Shows or hides the IR under a source line.
function toggleDrawer(row) {
  const drawer = row.nextElementSibling;
  drawer.hidden = !drawer.hidden;
  row.ariaExpanded = !drawer.hidden;
}

document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
document.querySelectorAll("section").forEach(reachable);
document.body.addEventListener("focusin", moveTabStop);
document.body.onkeydown = (event) => {
  if (event.target.closest("section")) onKey(event);
};
document.body.onclick = ({ target }) => {
  const shown = target.closest("section");
  if (!shown) return;
  const control = target.closest("[data-action]");
  if (control?.dataset.action === "explain") say(shown, control.title, control.closest("table"));
  else if (control?.dataset.action === "drawer") toggleDrawer(control);
  else if (control) turn(shown, control.dataset.action, control.dataset.value);
  else if (target.matches(NAMES)) light(shown.parentNode, target.dataset.id);
  else if (target.matches(".to")) {
    const line = lineOf(target);
    say(shown, jump(shown, line) ? "" : `No op of line ${line} is among the lines shown.`, target.closest("div"));
  }
};
