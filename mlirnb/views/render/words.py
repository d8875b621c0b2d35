"""A report's sentences, rows and tables as plain text."""

from mlirnb.ir.message import Code, atom_text
from mlirnb.ir.origin import line_of
from mlirnb.views.report import Cell, Report, Row, Table, Text

_LONGEST_ROW = 400


def plain(text: Text, report: Report) -> str:
    if isinstance(text, str):
        return text
    if report.quotes_code:
        return "".join(
            f"`{atom}`" if isinstance(atom, Code) else atom_text(atom, report.names) for atom in text.atoms()
        )
    return text.text(report.names)


def plain_rows(table: Table, report: Report) -> list[list[str]]:
    """The table's header and rows."""
    rows = (table.header, *table.rows)
    return [[plain(cell.text if isinstance(cell, Cell) else cell, report) for cell in row] for row in rows]


def line_number(row: Row) -> str:
    """The number to show beside a row, or nothing: that of its line in the input, or in the user's program."""
    if row.source and row.numbered:
        return str(row.source.line)
    if row.op and row.numbered and (line := line_of(row.op)):
        return str(line)
    return ""


def clipped(row: str) -> str:
    """The row without its middle if it is very long, since a constant can fill megabytes."""
    return row if len(row) <= _LONGEST_ROW else f"{row[: _LONGEST_ROW - 100]} … {row[-90:]}"
