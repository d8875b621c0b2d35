"""Draws the Pipeline view's table as HTML."""

import re
from html import escape

from mlirnb.views.timeline.panel import Entry, Gap, Timeline

_MOST_ROWS = 1_000
_COUNT = re.compile(r"([+−])[\d,]+")
_VERDICT_CLASSES = {"differs": "less", "agrees": "more", "runs": "more"}


def timeline_html(timeline: Timeline, is_live: bool) -> str:
    """With a kernel, a click on a row shows what its pass changed."""
    header = [str(name) for name in timeline.header]
    largest = max((max(one.before.ops, one.after.ops) for one in timeline.entries if isinstance(one, Entry)), default=0)
    rows = ["<tr>" + "".join(f"<th>{escape(name)}</th>" for name in header) + "</tr>"]
    for entry, texts in zip(timeline.entries[:_MOST_ROWS], timeline.rows, strict=False):
        if isinstance(entry, Gap):
            rows.append(_gap(entry.words, len(header)))
        else:
            rows.append(_row(entry, dict(zip(header, map(str, texts), strict=True)), largest, is_live))
    if (left_out := len(timeline.entries) - _MOST_ROWS) > 0:
        rows.append(_gap(f"{left_out:,} more. Pick a function, or see them all with --format text.", len(header)))
    table = f'<div class="timeline"><table>{"".join(rows)}</table></div>'
    if not timeline.never_changed:
        return table
    names = escape(", ".join(timeline.never_changed))
    return f"{table}<details><summary>Passes that never changed anything</summary>{names}</details>"


def _gap(words: str, columns: int) -> str:
    return f'<tr><td colspan="{columns}">⋯ {escape(words)}</td></tr>'


def _row(entry: Entry, texts: dict[str, str], largest: int, is_live: bool) -> str:
    cells = {name: escape(text.strip()).replace(" → ", "\u00a0→\u00a0") for name, text in texts.items()}
    cells["what changed"] = _COUNT.sub(_coloured, cells.get("what changed", ""))
    cells["size"] = _bar(entry.before.ops, entry.after.ops, largest)
    cells["pass"] = f"<button>{cells['pass']}</button>" if is_live else cells["pass"]
    if entry.has_steps:
        cells["pass"] = f"<b>{cells['pass']}</b>"
    if entry.function and texts.get("function") != entry.function:
        cells["function"] = f'<span title="{escape(entry.function)}">{cells["function"]}</span>'
    if entry.before.loops != entry.after.loops:
        cells["loops"] = f"<b>{cells['loops']}</b>"
    if entry.verdict in _VERDICT_CLASSES:
        cells["run"] = f'<span class="{_VERDICT_CLASSES[entry.verdict]}">{cells["run"]}</span>'
    attributes = f' data-action="step" data-value="{entry.address}"' if is_live else ""
    if kind := _kind(entry, is_live):
        attributes += f' class="{kind}"'
    return f"<tr{attributes}>" + "".join(f"<td>{cells[name]}</td>" for name in texts) + "</tr>"


def _kind(entry: Entry, is_live: bool) -> str:
    if entry.is_failure or entry.verdict == "differs":
        return "faulty"
    if entry.is_current and is_live:
        return "current"
    return "idle" if entry.is_idle else ""


def _coloured(count: re.Match[str]) -> str:
    return f'<span class="{"more" if count[1] == "+" else "less"}">{count[0]}</span>'


def _bar(before: int, after: int, largest: int) -> str:
    """What stayed is grey, and what came or went has the colour of an added or a removed line."""
    kept, moved = (round(100 * ops / max(largest, 1)) for ops in (min(before, after), abs(after - before)))
    tip = f'<u class="{"more" if after > before else "less"}" style="width:{moved}%"></u>' if moved else ""
    return f'<div class="size"><u style="width:{kept}%"></u>{tip}</div>'
