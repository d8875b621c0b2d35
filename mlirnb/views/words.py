"""A report's sentences as plain text."""

from xdsl.ir import Operation

from mlirnb.message import Atom, atom_text
from mlirnb.views.report import Report, Text

_LONGEST_ROW = 400


def plain(text: Text, report: Report) -> str:
    return text if isinstance(text, str) else "".join([plain_atom(atom, report) for atom in text.atoms()])


def plain_atom(atom: Atom, report: Report) -> str:
    if type(atom) is str:
        return atom
    if isinstance(atom, Operation) and (line := report.line(atom)):
        return f"line {line}"
    return atom_text(atom, report.names)


def clipped(row: str) -> str:
    """A constant can fill megabytes."""
    return row if len(row) <= _LONGEST_ROW else f"{row[: _LONGEST_ROW - 100]} … {row[-90:]}"
