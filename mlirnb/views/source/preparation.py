"""Tells the reader of unoptimized LLVM IR which passes a compiler would have run first."""

from collections.abc import Sequence

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.llvm.form import form_of, is_llvm
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.registry import model_of
from mlirnb.views.source.finding import Finding

_SIGN_OF_OPTIMIZER = " local_unnamed_addr"
"""LLVM's pipelines infer this for functions and globals, and front ends do not emit it."""


def preparation_hint(findings: list[Finding], stages: Sequence[Stage]) -> Message | None:
    """Given only where a finding is due to an obstacle that those passes remove."""
    is_optimized = _SIGN_OF_OPTIMIZER in stages[0].source.text or any(stage.has_steps for stage in stages)
    if is_optimized:
        return None
    blocked = [(each.remark, each) for each in findings if isinstance(each.remark, Blocked) and is_llvm(each.op)]
    if any(_waits_for_inlining(remark, finding.stage) for remark, finding in blocked):
        return Message("A compiler inlines small functions first: put `--pass 'default<O1>'` before the others.")
    if any(_waits_for_sroa(finding) for _, finding in blocked):
        return Message("A compiler takes local variables out of memory first: put `--pass sroa` before the others.")
    is_rotated = any(stage.name == "loop-rotate" for stage in stages)
    if not is_rotated and any(_waits_for_rotation(remark, finding) for remark, finding in blocked):
        return Message("A compiler rotates loops first, which can free more: put `--pass loop-rotate` before `licm`.")
    return None


def _waits_for_inlining(remark: Blocked, stage: Stage) -> bool:
    """Whether the cause is a call of an inline function, whose body the analyses may not rely on."""
    cause = remark.blocker or remark.subject
    call = model_of(cause).call(cause)
    callee = stage.analyses.program.symbol(cause, call.callee) if call and call.callee else None
    return callee is not None and callee.name == "define" and " linkonce_odr " in form_of(callee).text


def _waits_for_sroa(finding: Finding) -> bool:
    """A front end copies each argument to the stack, which hides where it points and that it is `restrict`."""
    arguments = function_of(finding.op).regions[0].blocks[0].args
    users = [use.operation for argument in arguments for use in argument.uses]
    return bool(users) and all(user.name == "store" and definer(user.operands[1]).name == "alloca" for user in users)


def _waits_for_rotation(remark: Blocked, finding: Finding) -> bool:
    """A loop that tests at its top is sure to run nothing of its body, which hides hoists and checked fixes."""
    loops = finding.loops
    if not loops or len(loops[0].anchor.successors) != 1:
        return False
    is_kept_by_test = remark.blocker is not None and bool(remark.blocker.successors)
    return is_kept_by_test or (remark.edit is not None and not finding.fix.pieces)
