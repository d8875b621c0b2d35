// The page has a section for each view of each of its stages; one is shown.

// Turns to another view or stage. The other of the two stays, if the page has that pair and the Pipeline view is not left.
function turn(shown, action, value) {
  const sections = [...shown.parentNode.children];
  const candidates = sections.filter((section) => section.dataset[action] === value);
  if (!candidates.length) return say(shown, `This page does not have ${value}. For one that opens on it, add --stage ${value}.`);
  say(shown, "");
  const other = action === "view" ? "stage" : "view";
  const stays = (section) => section.dataset[other] === shown.dataset[other] && section.dataset[other] !== "pipeline";
  const next =
    candidates.find(stays) ??
    candidates.findLast((section) => section.dataset.own) ??
    candidates.at(-1);
  for (const section of sections) section.hidden = section !== next;
  next.querySelector(`[data-action=${action}][aria-current]`)?.focus();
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
  else if (control?.dataset.action === "step") turn(shown, "stage", control.dataset.value);
  else if (control) turn(shown, control.dataset.action, control.dataset.value);
  else if (target.matches(NAMES)) light(shown.parentNode, target.dataset.id);
  else if (target.matches(".to")) {
    const line = lineOf(target);
    say(shown, jump(shown, line) ? "" : `No op of line ${line} is among the lines shown.`, target.closest("div"));
  }
};
