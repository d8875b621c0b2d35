// Every stage and view is in the page; one is shown.
document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
document.querySelectorAll("section").forEach(reachable);
document.body.onkeydown = (event) => event.target.closest(".mlirnb") && keys(event);
document.body.onclick = ({ target }) => {
  const shown = target.closest("section");
  const { action, value } = target.closest("button")?.dataset ?? {};
  if (action) {
    const sections = [...shown.parentNode.children];
    const candidates = sections.filter((s) => s.dataset[action] === value);
    const other = action === "view" ? "stage" : "view";
    const next = candidates.find((s) => s.dataset[other] === shown.dataset[other]) ?? candidates.findLast((s) => s.dataset.own) ?? candidates.at(-1);
    for (const section of sections) section.hidden = section !== next;
    next.querySelector(`[data-action=${action}][aria-current]`).focus();
  } else if (target.matches(".to")) jump(shown, +target.textContent.replace("line ", ""));
  else if (target.matches("var, samp")) light(shown.parentNode, target.dataset.id);
};
