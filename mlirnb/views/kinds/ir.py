"""The IR view: the listing alone."""

from collections.abc import Sequence

from mlirnb.ir.message import counted
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Report, Request
from mlirnb.views.sheet import Sheet


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    sheet = Sheet(stages[at], request.function)
    ops, functions = sum(row.op is not None for row in sheet.rows.values()), len(sheet.functions())
    return sheet.report(f"{counted(ops, 'op')}, {counted(functions, 'function')}.")
