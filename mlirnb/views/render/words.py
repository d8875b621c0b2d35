"""A report's sentences as plain text."""

from mlirnb.views.report import Report, Text

_LONGEST_ROW = 400


def plain(text: Text, report: Report) -> str:
    return text if isinstance(text, str) else text.text(report.names)


def clipped(row: str) -> str:
    """A constant can fill megabytes."""
    return row if len(row) <= _LONGEST_ROW else f"{row[: _LONGEST_ROW - 100]} … {row[-90:]}"
