// Python draws the view; this shows it and reports clicks. While no kernel answers, the static copy stands in.

const TYPING_PAUSE = 250;

// One view in a cell's output: it sends each click and edit to the kernel and shows the drawing that comes back.
class LiveView {
  staticCopies = [];
  isShown = false;
  // The newest drawing, if it is not shown yet, and what to do once it is.
  drawing = null;
  afterwards = null;
  // A field whose edit is not sent yet.
  edited = null;

  constructor(model, el) {
    this.el = el;
    el.classList.add("mlirnb-live");
    el.tabIndex = -1;
    el.onclick = ({ target }) => this.click(target);
    el.oninput = ({ target }) => this.edit(target);
    el.onkeydown = (event) => this.press(event);
    el.addEventListener("focusin", moveTabStop);
    el.addEventListener("focusout", ({ target }) => {
      if (target.validity && !target.validity.valid) this.dropEdit(target);
    });
    this.kernel = connect(model, {
      onAnswer: (answer, afterwards) => this.receive(answer, afterwards),
      onSilence: () => this.settle("Waiting for the kernel. Until it answers, the view and its controls stay as they were."),
      onLoss: () => this.lose(),
    });
  }

  // `afterwards` runs once the answer is shown.
  send(message, afterwards) {
    this.sendEdit();
    this.el.classList.add("mlirnb-busy");
    this.kernel.ask(message, afterwards);
  }

  receive(answer, afterwards) {
    if (answer.html) [this.drawing, this.afterwards] = [answer, afterwards];
    // A drawing that a later click or edit has overtaken would set that control back.
    if (!this.kernel.isWaiting() && !this.edited) this.settle(answer.refusal);
    if ("copy" in answer) afterwards?.(answer.copy);
  }

  // Shows the newest drawing, with controls that agree with it.
  settle(words) {
    if (this.edited) return;
    this.el.classList.remove("mlirnb-busy");
    if (!this.isShown) return this.takeOver();
    const { drawing, afterwards } = this;
    this.drawing = null;
    if (drawing) {
      redraw(this.el, drawing.html);
      light(this.el, drawing.selected);
    }
    restoreControls(this.el);
    say(this.el, words);
    if (drawing) afterwards?.();
  }

  // Shows the first drawing in place of the static copy.
  takeOver() {
    if (!this.drawing) return;
    const output = this.el.closest(".jp-OutputArea-child, .output_area, .output_container, .output");
    this.staticCopies = [...(output?.previousElementSibling?.querySelectorAll(".mlirnb-static > .mlirnb") ?? [])];
    const show = () => {
      for (const copy of this.staticCopies) copy.hidden = true;
      this.isShown = true;
      this.settle();
    };
    if (this.staticCopies.length) return show();
    // This front end keeps its outputs apart, so the static copy cannot be hidden.
    this.el.replaceChildren(Object.assign(document.createElement("button"), { textContent: "Open the interactive view", onclick: show }));
  }

  // The kernel is gone, so the static copy comes back.
  lose() {
    this.close();
    if (!this.el.firstChild) return;
    const hint = "The kernel of this view has stopped. Run the cell to make the view live again.";
    this.el.classList.remove("mlirnb-busy");
    this.el.replaceChildren(Object.assign(document.createElement("div"), { className: "mlirnb-hint", role: "alert", textContent: hint }));
  }

  close() {
    this.kernel.close();
    clearTimeout(this.pause);
    for (const copy of this.staticCopies) copy.hidden = false;
  }

  click(target) {
    if (target.matches(".jp-Cell abbr")) return; // a line's number is the extension's link to the editor
    const control = target.closest("[data-action]:not(input, select)");
    const subject = target.closest(NAMES) ?? target.closest("[data-row] b")?.closest("[data-id]");
    if (control) this.pressControl(control);
    else if (target.matches(".to")) this.goToLine(lineOf(target));
    else if (subject) this.send({ action: "select", value: subject.dataset.id, row: target.closest("[data-row]")?.dataset.row });
  }

  pressControl(control) {
    const message = { ...control.dataset };
    if (control.ariaDisabled) return;
    if (message.action === "copy") this.send(message, (text) => this.copy(text, control));
    else if (message.action === "unfold") this.unfold(control);
    else if (message.action === "match") this.send(message, () => this.showMatch());
    else this.send(message);
  }

  goToLine(line) {
    if (jump(this.el, line)) return;
    this.send({ action: "reveal", value: line }, () => {
      if (!jump(this.el, line)) say(this.el, `No op of line ${line} is in this listing.`);
    });
  }

  // The fold's first or last row takes its place, so the rows that the reader came from do not move.
  unfold(button) {
    const offset = offsetOf(button.parentNode);
    const side = button.closest(".left") ? ".left" : ":not(.left)";
    this.send({ ...button.dataset }, () => {
      const near = `[data-row="${button.dataset.near}"]`;
      const row = this.el.querySelector(near + side) ?? this.el.querySelector(near);
      if (!row) return;
      scrollRowTo(row, offset);
      row.focus({ preventScroll: true });
    });
  }

  showMatch() {
    const row = this.el.querySelector(".listing .current");
    if (row) scrollRowTo(row, row.closest(".scroll").clientHeight / 3);
  }

  async copy(text, pressed) {
    const button = this.el.querySelector(selectorOf(pressed));
    try {
      await navigator.clipboard.writeText(text);
      const label = button.textContent;
      button.textContent = "Copied";
      if (label !== "Copied") button.addEventListener("blur", () => (button.textContent = label), { once: true });
    } catch {
      // Browsers allow no clipboard on plain HTTP.
      const area = Object.assign(document.createElement("textarea"), { value: text, rows: 8, cols: 80 });
      button?.replaceWith(area);
      area.select();
    }
  }

  // A switch or a choice is sent at once; typing and dragging, after a pause.
  edit(field) {
    if (!field.dataset.action) return;
    if (field.matches("[type=checkbox], select")) {
      return this.send({ ...field.dataset, value: field.type === "checkbox" ? Number(field.checked) : field.value });
    }
    if (field !== this.edited) this.sendEdit();
    field.focus(); // Safari gives a dragged slider no focus, and only a focused field outlives a redraw
    this.edited = field;
    this.el.classList.add("mlirnb-busy");
    clearTimeout(this.pause);
    if (!field.validity.valid) return;
    for (const other of field.closest(".slider")?.querySelectorAll("input") ?? []) if (other !== field) other.value = field.value;
    this.pause = setTimeout(() => this.sendEdit(), TYPING_PAUSE);
  }

  sendEdit() {
    const field = this.edited;
    if (!field) return;
    if (!field.validity.valid) return this.dropEdit(field);
    this.edited = null;
    clearTimeout(this.pause);
    if (field.type === "search") this.send({ ...field.dataset, value: field.value }, () => this.showMatch());
    else this.send({ ...field.dataset, value: field.valueAsNumber });
  }

  dropEdit(field) {
    this.edited = null;
    field.value = field.defaultValue;
    if (!this.kernel.isWaiting()) this.settle(`“${field.ariaLabel}” takes a whole number from ${field.min} to ${field.max}.`);
  }

  press(event) {
    const { target, key } = event;
    const isEnter = key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (isEnter && target === this.edited) {
      this.sendEdit();
    } else if (target.type === "search" && (isEnter || key === "ArrowDown" || key === "ArrowUp")) {
      event.preventDefault();
      this.send({ action: "match", value: key === "ArrowUp" ? "previous" : "next" }, () => this.showMatch());
    }
    onKey(event);
  }
}

function render({ model, el }) {
  const view = new LiveView(model, el);
  view.kernel.ask({ action: "open" });
  return () => view.close();
}
export default { render };
