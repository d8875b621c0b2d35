"""The Buffers view: which tensors share a buffer, and why each copy is made."""

from collections.abc import Sequence
from functools import partial

from xdsl.ir import SSAValue

from mlirnb.analysis.bufferization.copies import Copy, yield_copies
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.analysis.calls import function_of
from mlirnb.bufferization import analysis_state, savings
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer, values_of
from mlirnb.message import Message, counted
from mlirnb.semantics.shapes import is_tensor
from mlirnb.stage import Stage
from mlirnb.views.report import Report, Request
from mlirnb.views.sheet import Sheet


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    operands = sum(is_tensor(operand) for op in sheet.ops() for operand in operands_of(op))
    if not operands:
        return sheet.report("No op takes a tensor, so there is nothing to bufferize.")
    state, saved = analysis_state(stages, at), savings(stages, at)
    decided = [copy for copy in state.copies if sheet.holds(copy.op)]
    shown = decided + [copy for copy in yield_copies(state) if sheet.holds(copy.op)]
    _number_buffers(sheet, state)
    for copy in shown:
        if copy.conflict:
            _mark_conflict(sheet, copy)
    for copy in shown:
        runs = stage.analyses.runs.of(copy.op.parent)
        often = "" if not runs.in_loop else " on every trip" if runs.number is None else f" × {runs}"
        what = f"{'allocates' if copy.is_fresh else 'copies'} {_size(copy.bytes)}{often}"
        sheet.paint(copy.op, "warn", "②" if copy.conflict and copy.conflict.write[0] is copy.op else "■", what)
        fresh = ["The old contents are not needed, so the new buffer is not filled."] * copy.is_fresh
        sheet.note(copy.op, "warn", copy.reason, *fresh, *[saved.advice[c] for c in (copy,) if c in saved.advice])
    report = sheet.report(
        _headline(shown), f"{operands - len(decided):,} of {counted(operands, 'tensor operand')} in place."
    )
    if saved.module:
        report.offer = "Apply and copy IR", partial(stage.language.print, saved.module)
    return report


def _size(count: int | None) -> str:
    if count is None:
        return "a dynamic size"
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    return f"{count / 1024**power:,.1f}".removesuffix(".0") + " " + ("B", "KiB", "MiB", "GiB", "TiB")[power]


def _headline(copies: list[Copy]) -> str:
    filled = [copy for copy in copies if not copy.is_fresh]
    known = sum(copy.bytes or 0 for copy in filled)
    size = f", {'over ' * any(copy.bytes is None for copy in filled)}{_size(known)}" * bool(known)
    fresh = f"; {counted(len(copies) - len(filled), 'fresh allocation')}" * (len(copies) > len(filled))
    return f"{counted(len(filled), 'copy', 'copies') if filled else 'No copy'}{size}{fresh}."


def _mark_conflict(sheet: Sheet, copy: Copy) -> None:
    assert copy.conflict
    definition, (write, written), (read, position) = copy.conflict
    sheet.paint(definer(definition), "info", "①", Message("defines {}", definition))
    sheet.paint(write, "warn", "②", Message("writes {}", write.operands[written]))
    sheet.paint(read, "bad", "③", Message("reads {}", read.operands[position]))


def _number_buffers(sheet: Sheet, state: AnalysisState) -> None:
    """Buffers count from 1 in each function."""
    numbers: dict[SSAValue, int] = {}
    home = None
    for row in sheet.rows.values():
        if not row.op:
            continue
        if function_of(row.op) is not home:
            home, numbers = function_of(row.op), {}
        tensors = list(filter(is_tensor, (*operands_of(row.op), *values_of(row.op))))
        leaders = [state.sharing.buffers.leader(value) for value in tensors]
        groups = [numbers.setdefault(leader, len(numbers) + 1) for leader in leaders]
        row.badges = {sheet.listing.names[value]: group for value, group in zip(tensors, groups, strict=True)}
        own = [str(row.badges[sheet.listing.names[result]]) for result in row.op.results if is_tensor(result)]
        row.margin = f"buffer {', '.join(own)}" if own else ""
