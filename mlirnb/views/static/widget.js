// Python draws the view; this shows it and reports clicks. Until the kernel answers, the static copy stays.
function render({ model, el }) {
  const id = Math.random();
  let still = [];
  const send = (action, more) => {
    el.classList.add("mlirnb-busy");
    model.send({ action, id, ...more });
  };

  const staticCopies = () => {
    const output = el.closest(".jp-OutputArea-child, .output_area, .output_container, .output");
    return [...(output?.previousElementSibling?.querySelectorAll(".mlirnb-static > .mlirnb") ?? [])];
  };

  const show = ({ html, selected, line }) => {
    const focused = el.contains(document.activeElement) && document.activeElement;
    const twin = focused && Object.entries(focused.dataset).map(([k, v]) => `[data-${k}="${CSS.escape(v)}"]`).join("");
    const top = el.querySelector(".scroll")?.scrollTop;
    const open = el.querySelector(".tools details")?.open;
    el.innerHTML = html;
    reachable(el);
    light(el, selected);
    el.querySelector(".scroll")?.scrollTo(0, top);
    if (open) el.querySelector(".tools details")?.setAttribute("open", "");
    if (line) jump(el, line);
    const again = twin && el.querySelector(twin);
    if (again) again.focus({ preventScroll: true });
    // What was typed while the kernel worked must not be lost.
    if (again?.type === "search") {
      again.value = "";
      again.value = focused.value;
    }
  };

  const receive = async (message) => {
    el.classList.remove("mlirnb-busy");
    if (message.id !== id && (message.copy || !el.firstChild)) return;
    if (message.copy) {
      const pressed = el.querySelector(`[data-action=copy][data-value=${message.what}]`);
      const area = Object.assign(document.createElement("textarea"), { value: message.copy, rows: 8, cols: 80 });
      try {
        await navigator.clipboard.writeText(message.copy);
        pressed.textContent = "Copied";
      } catch {
        // Browsers allow no clipboard on plain HTTP.
        pressed.replaceWith(area);
        area.select();
      }
    } else if (el.firstChild || (still = staticCopies()).length) {
      for (const copy of still) copy.hidden = true;
      show(message);
    } else {
      // This front end keeps its outputs apart, so the static copy cannot be hidden.
      const open = Object.assign(document.createElement("button"), { textContent: "Open the interactive view" });
      open.onclick = () => show(message);
      el.append(open);
    }
  };

  el.onclick = ({ target }) => {
    const control = target.closest("[data-action]:not(input, select)");
    const subject = target.matches("b") ? target.closest("[data-id]") : target.closest(":is(var, samp)[data-id]");
    const line = +target.textContent.replace("line ", "");
    if (control) send(control.dataset.action, control.dataset);
    else if (target.matches(".to")) jump(el, line) || send("reveal", { value: line });
    else if (subject) send("select", { value: subject.dataset.id });
  };
  const report = (t) => send(t.dataset.action, { ...t.dataset, value: t.type === "checkbox" ? +t.checked : t.value });
  let typing;
  el.oninput = ({ target }) => {
    clearTimeout(typing);
    if (target.type === "range") target.nextSibling.value = target.value;
    if (target.type === "search") typing = setTimeout(report, 300, target);
  };
  el.onchange = ({ target }) => target.dataset.action && target.type !== "search" && report(target);
  el.onkeydown = keys;
  el.dataset.lmSuppressShortcuts = "true";
  model.on("msg:custom", receive);
  try {
    model.send({ action: "open", id });
  } catch {
    // No kernel: the static copy is all there is.
  }
  return () => {
    model.off("msg:custom", receive);
    for (const copy of still) copy.hidden = false;
  };
}
export default { render };
