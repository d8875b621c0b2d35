// Replaces a view by the kernel's new drawing, and keeps the reader's place: focus, caret, drag and scroll.

function selectorOf(element) {
  // A row that opens and closes has a new value after each click.
  const lasting = Object.entries(element.dataset).filter(([key]) => key !== "value" || !element.ariaExpanded);
  const data = lasting.map(([key, value]) => `[data-${key}="${CSS.escape(value)}"]`);
  const type = element.matches("input") ? `[type=${element.type}]` : "";
  const side = ["left", "right"].find((name) => element.classList.contains(name));
  return element.localName + data.join("") + type + (side ? `.${side}` : "");
}

// The element of the new drawing that stands for one of the old.
function twinOf(element, fresh) {
  const row = element.parentNode.closest("[data-row]");
  const part = [".panel", ".head", ".note"].find((name) => element.closest(name));
  return fresh.querySelector(`${row ? selectorOf(row) : (part ?? "")} ${selectorOf(element)}`);
}

// Takes everything from the new drawing but one field, since a field that leaves the page loses its drag and caret.
function redrawAround(root, field, twin) {
  for (const { name, value } of twin.attributes) field.setAttribute(name, value);
  for (let kept = field, fresh = twin; kept !== root; kept = kept.parentNode, fresh = fresh.parentNode) {
    const siblings = [...fresh.parentNode.childNodes];
    const at = siblings.indexOf(fresh);
    for (const old of [...kept.parentNode.childNodes]) if (old !== kept) old.remove();
    kept.before(...siblings.slice(0, at));
    kept.after(...siblings.slice(at + 1));
  }
  if (field.value !== field.defaultValue) field.value = field.defaultValue;
}

function redraw(root, html) {
  const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const twin = focused && focused !== root ? twinOf(focused, fresh) : null;
  const top = root.querySelector(".scroll")?.scrollTop ?? 0;
  const chartTops = [...root.querySelectorAll(".lifetimes")].map((chart) => chart.scrollTop);
  if (twin?.matches("input:not([type=checkbox])")) redrawAround(root, focused, twin);
  else root.replaceChildren(...fresh.childNodes);
  reachable(root);
  root.querySelector(".scroll")?.scrollTo(0, top);
  root.querySelectorAll(".lifetimes").forEach((chart, at) => chart.scrollTo(0, chartTops[at] ?? 0));
  if (focused && !focused.isConnected) (twin ?? root).focus({ preventScroll: true });
}

// Sets the controls back to what was drawn, which is what the view shows. A search's text is the reader's to keep.
function restoreControls(root) {
  for (const box of root.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
  for (const field of root.querySelectorAll("[type=range], [type=number]")) field.value = field.defaultValue;
  for (const option of root.querySelectorAll("option")) option.selected = option.defaultSelected;
}

// Scrolls the listing, and not the notebook, until the row is this far below the listing's top.
function scrollRowTo(row, offset) {
  row.closest(".scroll").scrollTop += offsetOf(row) - offset;
}

function offsetOf(row) {
  return row.getBoundingClientRect().top - row.closest(".scroll").getBoundingClientRect().top;
}
