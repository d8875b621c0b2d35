"""Tells the reader of unoptimized LLVM IR which passes a compiler would have run first."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.llvm.form import form_of, is_debug_record, is_llvm
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import children, definer
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.registry import model_of
from mlirnb.views.source.finding import Finding
from mlirnb.views.source.rotation import is_freed_by_rotation

_OPTNONE = Message(
    "LLVM's passes skip the functions that clang marks `optnone` at `-O0`: "
    "compile with `-O2 -Xclang -disable-llvm-passes`, or use `--compile`."
)


def preparation_hint(findings: list[Finding], stages: Sequence[Stage]) -> Message | None:
    """Given only where a finding is due to an obstacle that those passes remove."""
    blocked = [each for each in findings if isinstance(each.remark, Blocked) and is_llvm(each.op)]
    functions = {function_of(finding.op) for finding in blocked}
    if any("optnone" in reader_of(function).header(function).words for function in functions):
        return _OPTNONE
    if not any(stage.has_steps for stage in stages) and _waits_for_inlining(blocked, stages[0]):
        return Message("A compiler inlines small functions first: put `--pass 'default<O1>'` before the others.")
    if any(map(_has_argument_on_stack, functions)):
        return Message("A compiler takes local variables out of memory first: put `--pass sroa` before the others.")
    for finding in blocked:
        if is_freed_by_rotation(finding.remark, finding.stage):
            text = "A compiler rotates loops first, which frees more: put `--pass loop-rotate` before {}."
            return Message(text, Code(finding.stage.name))
    return None


def _waits_for_inlining(blocked: list[Finding], start: Stage) -> bool:
    """Whether a cause is a call of an inline function that no optimizer has seen, as its arguments show."""
    callees = set(filter(None, map(_callee_to_blame, blocked)))
    functions = (op for op in children(start.module) if op.name == "define") if callees else ()
    inline = (op for op in functions if symbol_name(op) in callees and " linkonce_odr " in form_of(op).text)
    return any(map(_has_argument_on_stack, inline))


def _callee_to_blame(finding: Finding) -> str | None:
    assert isinstance(finding.remark, Blocked)
    cause = finding.remark.blocker or finding.op
    call = model_of(cause).call(cause)
    return call.callee if call else None


def _has_argument_on_stack(function: Operation) -> bool:
    """A front end copies each argument to a slot, which hides where it points and that it is `restrict`."""
    users = (use.operation for argument in function.regions[0].blocks[0].args for use in argument.uses)
    return any(user.name == "store" and _is_promotable(definer(user.operands[1])) for user in users)


def _is_promotable(slot: Operation) -> bool:
    """Whether it is an `alloca` that is only loaded and stored. No optimizer leaves one."""
    if slot.name != "alloca":
        return False
    for use in slot.results[0].uses:
        user = use.operation
        is_access = user.name == "load" or (user.name == "store" and use.index == 1)
        if not is_debug_record(user) and not (is_access and model_of(user).plain_access(user)):
            return False
    return True
