"""Takes metadata, attribute groups and debug records out of a listing. With debug info they are most of its text."""

import re

from mlirnb.ir.message import counted
from mlirnb.views.report import Row

_GROUP = "attributes #"
_LINE = re.compile(rf"![\w.\\-]+ = (?:distinct )?!|{_GROUP}|\s*#dbg_|#(?:di_\w+|loc\d*) = |\s*llvm\.intr\.dbg\.")
_ATTACHMENTS = re.compile(r"(?:,? ![\w.-]+ !\d+)+(?=(?: \{)?$)|(?<=^declare)(?: ![\w.-]+ !\d+)+")
_PLACE = re.compile(r",? !dbg !\d+")


def is_metadata(line: str) -> bool:
    return _LINE.match(line) is not None


def has_metadata(rows: list[Row]) -> bool:
    return any(side.is_metadata or _shortened(side) != side.text for row in rows for side in row.sides)


def without_metadata(rows: list[Row]) -> list[Row]:
    """The rows that are left, without their attachments, and a last row that says how many are gone."""
    kept: list[Row] = []
    hidden = 0
    for row in rows:
        if any(map(_is_hidden, row.sides)):
            hidden += 1
            for side in filter(_is_hidden, row.sides):
                side.text, side.op, side.mark, side.tone, side.margin = "", None, "", "", ""
            if _is_blank(row):
                continue
        elif hidden and kept and _is_blank(row) and _is_blank(kept[-1]):
            continue
        for side in row.sides:
            side.text = _shortened(side)
        kept.append(row)
    if hidden:
        words = f"⋯ {counted(hidden, 'line')} of metadata, which --metadata shows"
        kept.append(Row(words, is_caption=True, beside=Row("") if rows[0].beside else None))
    return kept


def _is_hidden(row: Row) -> bool:
    """A changed attribute group stays, since it may be all that a pass did."""
    is_changed_group = bool(row.mark) and row.text.startswith(_GROUP)
    return row.is_metadata and not row.notes and not is_changed_group


def _is_blank(row: Row) -> bool:
    return not any(side.text for side in row.sides)


def _shortened(row: Row) -> str:
    """A rewritten op loses only its place, since the change may be in its other attachments."""
    if " !" not in row.text:
        return row.text
    return (_PLACE if row.mark == "~" else _ATTACHMENTS).sub("", row.text)
