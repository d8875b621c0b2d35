"""Finds the controls in a live view's HTML, and uses them as a reader would."""

from bs4 import BeautifulSoup, Tag

from benchmarks.kernel import Kernel
from benchmarks.measuring import seconds

# The order is that of use. Picking a function comes last, since the others would then have less to do.
CONTROLS = {
    "unfold": "[data-action=unfold], [data-action=more]",
    "select": ".listing var[data-id], .listing [aria-expanded]",  # a value, or a line of source code
    "switch": "input[data-action=set]",
    "view": "[data-action=view]:not([aria-current])",
    "stage": "button[data-action=stage]:not([aria-current])",
    "function": "[data-action=function] option:not([selected])",
}


def _message(element: Tag) -> dict[str, object]:
    """What the browser sends when this element is used."""
    data = {name.removeprefix("data-"): value for name, value in element.attrs.items() if name.startswith("data-")}
    if element.name == "var":
        return {"action": "select", "value": data["id"]}
    if element.name == "option":
        return {"action": "function", "value": element["value"]}
    if element.get("type") == "checkbox":
        return data | {"value": int(not element.has_attr("checked"))}
    if element.get("type") == "range":
        return data | {"value": int(element["value"]) + 1}
    return data


def use(kernel: Kernel, control: str) -> float | None:
    """The time until the view is drawn again, or `None` if it has no such control."""
    element = BeautifulSoup(kernel.drawing, "html.parser").select_one(CONTROLS[control])
    if element is None:
        return None
    return seconds(kernel.click, _message(element))
