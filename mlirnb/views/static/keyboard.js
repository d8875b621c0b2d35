// The keyboard. A listing or panel is one tab stop, and arrows move inside it. Other keys belong to the notebook.

const GROUPS = ".listing, .panel, .timeline";
const LINES = "[data-row], .note, .fold, tr, .item, .title";
const STOPS = `[data-row], .mlirnb-live [data-row][data-id] b, ${NAMES}, .to, td[data-action], .fold button, .timeline button`;
const STEPS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

function reachable(root) {
  for (const stop of root.querySelectorAll(STOPS)) {
    stop.tabIndex = stop.closest(GROUPS) ? -1 : 0;
    if (stop.matches(".to, td")) stop.role = "button";
  }
  for (const group of root.querySelectorAll(GROUPS)) group.querySelector(STOPS)?.setAttribute("tabindex", 0);
}

// The group's tab stop moves with the focus, so Tab leaves the group and Shift+Tab comes back to the same place.
function moveTabStop({ target }) {
  const group = target.closest(GROUPS);
  if (!group || !target.matches(STOPS)) return;
  group.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  target.tabIndex = 0;
}

function stopsOf(line) {
  return [line, ...line.querySelectorAll(STOPS)].filter((stop) => stop.matches(STOPS));
}

function stopBeside(stop, step) {
  const stops = stopsOf(stop.closest(GROUPS));
  return stops[stops.indexOf(stop) + step];
}

// Keeps to the column, of a table or of two listings side by side.
function stopAboveOrBelow(stop, step) {
  const isLeft = (element) => Boolean(element.closest(".left"));
  const lines = [...stop.closest(GROUPS).querySelectorAll(LINES)];
  const candidates = lines.filter((line) => isLeft(line) === isLeft(stop) && stopsOf(line).length);
  const line = candidates[candidates.indexOf(stop.closest(LINES)) + step];
  if (!line) return undefined;
  const column = (element) => element.closest("td, th")?.cellIndex ?? 0;
  const distance = (other) => Math.abs(column(other) - column(stop));
  return stopsOf(line).sort((first, second) => distance(first) - distance(second))[0];
}

function pressNeighbour(bar, step) {
  const buttons = [...bar.querySelectorAll("button:not([aria-expanded])")];
  const next = buttons[buttons.findIndex((button) => button.ariaCurrent) + step];
  next?.closest("details")?.setAttribute("open", "");
  next?.focus();
  next?.click();
}

// What a key does on an element that is no form field; undefined if it is not ours.
function actionFor(target, key) {
  const step = STEPS[key];
  const isSideways = key === "ArrowLeft" || key === "ArrowRight";
  if (key === "Enter" || key === " ") {
    const pressed = target.matches("[data-row]:not([data-action])") ? (target.querySelector(NAMES) ?? target.querySelector("b")) : target;
    return () => pressed?.click();
  }
  if (step && target.closest(GROUPS) && target.matches(STOPS)) {
    return () => (isSideways ? stopBeside(target, step) : stopAboveOrBelow(target, step))?.focus();
  }
  const bar = target.closest(".tabs, .stages");
  return isSideways && bar ? () => pressNeighbour(bar, step) : undefined;
}

function onKey(event) {
  const { target, key } = event;
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (key === "Escape" && target.type === "search" && target.value) {
    event.stopPropagation(); // the browser clears the field
  } else if (key === "Escape" || (key === "Enter" && isModified)) {
    // JupyterLab runs no cell while a field has the focus.
    target.closest(".jp-Cell")?.focus({ preventScroll: true });
  } else if (isModified) {
    return;
  } else if (target.matches("input, select")) {
    // JupyterLab would take the arrows to move between cells, and letters typed in a list as commands.
    event.stopPropagation();
  } else {
    const action = actionFor(target, key);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}
