"""The Buffers view: each copy that bufferization emits and why, and which tensors share a buffer."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.attribution import EmittedCopy
from mlirnb.analysis.bufferization.decisions import ReadAfterWrite
from mlirnb.analysis.bufferization.propagation import buffers_of
from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, counted, first_few, mention, sentences
from mlirnb.ir.traverse import definer, values_of
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS, Bufferization, Refusal
from mlirnb.semantics.bufferizable.emitted import is_other_copy
from mlirnb.semantics.shapes import is_tensor, static_shape
from mlirnb.views.buffers.advice import add_advice, failure_report, remedies
from mlirnb.views.report import Report, Request
from mlirnb.views.sheet import Sheet

_MAX_NAMED = 5


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    if not any(_tensors_of(op) for op in sheet.ops()):
        return sheet.report("No op takes or gives a tensor, so there is nothing to bufferize.")
    run = Bufferization.of(stages, at)
    try:
        copies = [copy for copy in run.copies if sheet.holds(copy.op)]
    except Refusal as refusal:
        return failure_report(sheet, run, refusal)
    left = [op for op in run.left_on_tensors if sheet.holds(op)]
    if left:
        return _without_count(sheet, run, left)
    _annotate(sheet, run, {function_of(op) for op in sheet.ops()})
    report = sheet.report(_headline(copies), _detail(sheet, run, copies))
    add_advice(report, sheet, run, copies)
    return report


def _tensors_of(op: Operation) -> list[SSAValue]:
    return [value for value in (*operands_of(op), *values_of(op)) if is_tensor(value)]


def _without_count(sheet: Sheet, run: Bufferization, left: list[Operation]) -> Report:
    """The report for a pass that leaves ops on tensors: their copies cannot be counted yet."""
    functions = {function_of(op) for op in sheet.ops()}
    if not run.is_in_pipeline:
        # The copies around such ops only guard against what the pass does not know, and nobody has asked for them.
        functions -= {function_of(op) for op in left}
    _annotate(sheet, run, functions)
    is_final = not run.other_passes and not any(map(run.is_filtered_out, left))
    for op in left:
        if is_final:
            sheet.paint(op, "bad", "✕", "" if sheet.row(op).mark else "stays on tensors")
        else:
            sheet.paint(op, "warn", "✕", "" if sheet.row(op).mark else "this pass leaves it on tensors")
    number = counted(len(left), "op")
    if is_final:
        headline = f"{number} cannot be bufferized, so there is no count of copies."
    else:
        headline = f"This pass does not bufferize {number}, so there is no count of copies."
    what = Message("{} leaves {} on tensors.", Code(PASS), _kinds_of(left))
    return sheet.report(headline, sentences(what, *_why_left(run, left)))


def _kinds_of(ops: list[Operation]) -> Message:
    return first_few([Code(name) for name, _ in Counter(op.name for op in ops).most_common()], _MAX_NAMED)


def _why_left(run: Bufferization, left: list[Operation]) -> list[Message]:
    parts = []
    filtered = [op for op in left if run.is_filtered_out(op)]
    allowed = [op for op in left if not run.is_filtered_out(op)]
    if filtered:
        parts.append(Message("Its `dialect-filter` excludes {}.", _kinds_of(filtered) if allowed else "them"))
    is_nested = all(function_of(op).parent_op() not in (run.stage.module, None) for op in allowed)
    if allowed and is_nested:
        parts.append(Message("It does not enter nested modules."))
    if PASS in run.other_passes:
        parts.append(Message("The pipeline runs {} again later.", Code(PASS)))
    elif allowed and not is_nested:
        such = _kinds_of(allowed) if filtered else "such ops"
        parts.append(Message("Lower {} first, for example to linalg.", such))
    return parts


def _headline(copies: list[EmittedCopy]) -> str:
    if not copies:
        return "No copy."
    number, known = counted(len(copies), "copy", "copies"), sum(copy.bytes or 0 for copy in copies)
    if not known:
        return f"{number}."
    is_partial = any(copy.bytes is None for copy in copies)
    return f"{number}, {'at least ' if is_partial else ''}{_size(known)}."


def _detail(sheet: Sheet, run: Bufferization, copies: list[EmittedCopy]) -> Message:
    operands = [operand for op in sheet.ops() for operand in operands_of(op) if is_tensor(operand)]
    out_of_place = [decision for decision in run.state.copies if sheet.holds(decision.op)]
    in_place = len(operands) - len(out_of_place)
    parts = [Message("{} of {} in place.", in_place, counted(len(operands), "tensor operand"))]
    if any(_how_often(run.stage, copy.op) for copy in copies):
        parts.append(Message("A copy in a loop counts once."))
    if others := [op for op in sheet.ops() if is_other_copy(op)]:
        more = f" and {len(others) - 1:,} more like it" if len(others) > 1 else ""
        parts.append(Message("The count leaves out {}{}.", mention(others[0]), more))
    return sentences(*parts)


def _annotate(sheet: Sheet, run: Bufferization, functions: set[Operation]) -> None:
    """Mark the buffers, conflicts, copies and new buffers of these functions in the listing."""
    copies = [copy for copy in run.copies if function_of(copy.op) in functions]
    unfilled = [
        new.decision for new in run.allocations if new.decision and not new.copy and function_of(new.op) in functions
    ]
    _number_buffers(sheet, run, functions)
    writes = set()
    for decision in (*(copy.decision for copy in copies), *unfilled):
        if decision and decision.conflict:
            _mark_conflict(sheet, decision.conflict)
            writes.add(decision.conflict.write[0])
    costs: defaultdict[Operation, list[str]] = defaultdict(list)
    for copy in copies:
        costs[copy.op].append(f"copies {_size_of(copy.bytes, copy.emitted.operands[0])}")
        sheet.note(copy.op, "warn", copy.reason, *remedies(sheet, run, copy))
    for decision in unfilled:
        costs[decision.op].append(f"allocates {_size_of(decision.bytes, decision.op.operands[decision.index])}")
        sheet.note(decision.op, "warn", decision.reason, "The old contents are not needed, so nothing is copied.")
    for op, items in costs.items():
        sheet.paint(op, "warn", "②" if op in writes else "■", ", ".join(items) + _how_often(run.stage, op))


def _how_often(stage: Stage, op: Operation) -> str:
    runs = stage.analyses.runs.of(op.parent)
    if not runs.in_loop:
        return ""
    if runs.number is not None:
        return f" × {runs}"
    return " on every trip" if runs.exact else " in a loop"


def _size_of(count: int | None, value: SSAValue) -> str:
    if count is not None:
        return _size(count)
    return "a dynamic size" if static_shape(value) is None else "an unknown size"


def _size(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    return f"{count / 1024**power:,.1f}".removesuffix(".0") + " " + ("B", "KiB", "MiB", "GiB", "TiB")[power]


def _mark_conflict(sheet: Sheet, conflict: ReadAfterWrite) -> None:
    definition, (write, written), (read, position) = conflict
    sheet.paint(definer(definition), "info", "①", Message("defines {}", definition))
    sheet.paint(write, "warn", "②", Message("writes {}", write.operands[written]))
    sheet.paint(read, "bad", "③", Message("reads {}", read.operands[position]))


def _number_buffers(sheet: Sheet, run: Bufferization, functions: set[Operation]) -> None:
    """Give each tensor the number of its buffer. The numbers start at 1 in each function."""
    buffers = buffers_of(run.state, {(copy.op, copy.index) for copy in run.copies})
    numbers: defaultdict[Operation, dict[SSAValue, int]] = defaultdict(dict)
    names = sheet.listing.names
    for row in sheet.rows.values():
        if not row.op or function_of(row.op) not in functions:
            continue
        seen = numbers[function_of(row.op)]
        row.badges = {
            names[value]: seen.setdefault(buffers.find(value), len(seen) + 1) for value in _tensors_of(row.op)
        }
        own = [str(row.badges[names[result]]) for result in row.op.results if is_tensor(result)]
        row.margin = f"buffer {', '.join(own)}" if own else ""
