"""Which remarks are about the compiler's own bookkeeping, and so tell the author of the program nothing."""

import re

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.loop_nest import loops_around
from mlirnb.ir.traverse import definer
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.journal import Replaced
from mlirnb.passes.licm.remarks import Blocked, Hoisted
from mlirnb.passes.review.remarks import Left, Unproven
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width, is_address
from mlirnb.views.source.nouns import FORTRAN_IO, noun_for

_MARKER = re.compile(
    r"llvm\.(?:intr\.)?(?:lifetime|assume|invariant|dbg|stack(?:save|restore)|experimental\.noalias\.scope)"
    r"|(?:hl)?fir\.(?:declare|dummy_scope)|memref\.assume_alignment"
)


def is_noise(remark: Remark, op: Operation, analyses: Analyses) -> bool:
    """`op` is the remark's subject, in the stage of `analyses`. A move that may be wrong is never noise."""
    if isinstance(remark, Unproven) or not isinstance(remark, Hoisted | Left | Replaced | Blocked):
        return False
    if _is_marker(op):
        return True
    local = _local_accessed(op, analyses)
    if not isinstance(remark, Blocked):
        return local is not None or not _is_authors_work(op)
    if _is_there_to_act(op) or (remark.blocker and _is_marker(remark.blocker)):
        return True
    if _makes_local(op):
        return not op.operands  # one of a fixed size takes no time
    return local is not None and _is_assigned_in_loop(local, op, analyses)


def _is_marker(op: Operation) -> bool:
    call = model_of(op).call(op)
    name = call.callee if call else op.name
    return _MARKER.match(name or "") is not None


def _makes_local(op: Operation) -> bool:
    return op.name.endswith("alloca")


def _is_there_to_act(op: Operation) -> bool:
    """A barrier, a `print` or a call that gives nothing back is meant to run on each trip."""
    model = model_of(op)
    call = model.call(op)
    if call and (call.callee or "").startswith(FORTRAN_IO):
        return True
    return not model.plain_access(op) and not any(result.first_use for result in op.results)


def _is_authors_work(op: Operation) -> bool:
    """Constants, casts and integer arithmetic mostly come from addressing. A division is slow enough to matter."""
    model = model_of(op)
    if call := model.call(op):
        return bool(call.arguments) or bool(model.effects(op))  # not a thread's number, which is in a register
    if op.regions or model.effects(op):
        return True
    noun = noun_for(op)
    is_integer = any(integer_width(result) or is_address(result) for result in op.results)
    return noun in ("division", "remainder") or (noun is not None and not is_integer)


def _local_accessed(op: Operation, analyses: Analyses) -> SSAValue | None:
    """The address, if the op loads or stores a plain local variable, which a compiler keeps in a register."""
    access = model_of(op).plain_access(op)
    if not access or len(access.address) != 1:
        return None
    address = access.address[0]
    base = analyses.places.place(address, None).base
    is_on_stack = isinstance(base, Root) and base.storage is Storage.STACK
    is_whole = _makes_local(definer(address)) or _is_marker(definer(address))
    return address if is_on_stack and is_whole else None


def _is_assigned_in_loop(local: SSAValue, op: Operation, analyses: Analyses) -> bool:
    """As a loop's counter is. It is no news that such a variable has to be read again."""
    loops = loops_around(op, analyses.program)
    for user in (use.operation for use in local.uses):
        access = model_of(user).plain_access(user)
        if access and access.is_store and local in access.address and loops and loops[0].holds(user):
            return True
    return False
