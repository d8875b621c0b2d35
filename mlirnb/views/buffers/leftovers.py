"""What the count leaves out, and why there is none where ops have no buffers yet."""

from collections import Counter

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.message import Code, Message, counted, first_few, mention, sentences
from mlirnb.questions.buffers import PASS, Bufferization
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.storage import allocating_runtime_call, is_copying_computation, is_lowered, may_allocate_unseen
from mlirnb.views.buffers.account import Account
from mlirnb.views.report import Report
from mlirnb.views.sheet import Sheet

_MAX_NAMED = 5


def left_on_tensors(sheet: Sheet, run: Bufferization, left: list[Operation]) -> Report:
    """The report for a pass that leaves ops on tensors: their copies cannot be counted yet."""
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


def omissions(account: Account) -> list[Message]:
    """The sentences on what may allocate or copy, and is not counted."""
    memory, parts = account.memory, []
    if others := list(filter(is_copying_computation, memory.ledger.ops)):
        more = f" and {len(others) - 1:,} more like it" if len(others) > 1 else ""
        parts.append(Message("The count leaves out {}{}.", mention(others[0]), more))
    if undescribed := list(filter(may_allocate_unseen, memory.ledger.ops)):
        parts.append(Message("It is not known whether the buffers from {} are new.", _kinds_of(undescribed)))
    if any(cost.provenance.cause is Cause.TEMPORARY for cost in memory.allocations):
        parts.append(Message("A copy that Flang writes as a loop is not counted."))
    if callees := dict.fromkeys(filter(None, map(allocating_runtime_call, memory.ledger.ops))):
        names = first_few([Code(callee) for callee in callees], _MAX_NAMED)
        parts.append(Message("What Flang's runtime may allocate in {} is not counted.", names))
    if is_lowered(memory.stage.engine_text()):
        parts.append(Message("What the LLVM dialect allocates or copies is not counted."))
    return parts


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
        parts.append(Message("Lower {} first, for example with `to-linalg`.", such))
    return parts


def left_as_expressions(sheet: Sheet, expressions: list[Operation]) -> Report:
    """The report for HLFIR, in which Flang has not yet decided what gets a temporary."""
    for op in expressions:
        sheet.paint(op, "warn", "✕", "may become a temporary")
    headline = f"Memory is not yet decided for {counted(len(expressions), 'array expression')}, so there is no count."
    return sheet.report(headline, Message("Flang decides as it lowers HLFIR to FIR. Compile with `-fc1 -emit-fir`."))
