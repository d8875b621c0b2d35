"""What `licm` or `promote` would have found had `loop-rotate` run before it, as it does in a compiler.

A loop that tests at its top is not sure to run its body, so no load may leave it, whatever the author declares.
"""

from mlirnb.analysis.control.flow import successors
from mlirnb.analysis.loop_nest import loops_around
from mlirnb.input.spec import PassSpec
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.message import Code, Message
from mlirnb.ir.terms import ExclusiveAdvice
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.journal import Replaced
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.pipeline.job import run_pass
from mlirnb.pipeline.stage import Stage
from mlirnb.views.source.lines import Instruction, instruction_of


class _Rotated:
    """A second run of a stage's pass, on rotated loops."""

    def __init__(self, stage: Stage) -> None:
        assert stage.previous and stage.spec
        rotated = run_pass(stage.previous, PassSpec("loop-rotate"))
        self.stage = run_pass(rotated, stage.spec)
        ops = walk(rotated.module)
        replacements = (remark for remark in self.stage.remarks if isinstance(remark, Replaced))
        self.last_remarks: dict[Instruction, Remark] = {
            instruction_of(ops[past.number]): remark for remark in replacements for past in remark.removed
        }
        self.last_remarks |= {instruction_of(remark.subject): remark for remark in self.stage.remarks}


def is_freed_by_rotation(remark: Remark, stage: Stage) -> bool:
    twin = _remark_once_rotated(remark, stage)
    if not twin:
        return False
    return isinstance(twin, Replaced) or _depth(twin, _rotated(stage).stage) < _depth(remark, stage)


def advice_once_rotated(remark: Remark, stage: Stage) -> ExclusiveAdvice | None:
    """The edit that frees the op in a rotated loop, if rotation alone does not."""
    twin = _remark_once_rotated(remark, stage)
    fix = twin.fix if twin and not is_freed_by_rotation(remark, stage) else None
    if not isinstance(fix, ExclusiveAdvice):
        return None
    text = "the {} leaves the loop if `--pass loop-rotate` runs before {}"
    return ExclusiveAdvice(fix, Message(text, remark.subject.name, Code(stage.name)), *fix.arguments)


def _remark_once_rotated(remark: Remark, stage: Stage) -> Remark | None:
    if not isinstance(remark, Blocked) or not is_llvm(remark.subject) or not _tests_at_top(remark, stage):
        return None
    return _rotated(stage).last_remarks.get(instruction_of(remark.subject))


def _rotated(stage: Stage) -> _Rotated:
    return stage.remember(_Rotated, lambda: _Rotated(stage))


def _depth(remark: Remark, stage: Stage) -> int:
    return len(loops_around(remark.subject, stage.analyses.program))


def _tests_at_top(remark: Blocked, stage: Stage) -> bool:
    """Whether the header of the op's loop may leave it, as LLVM requires, and its latch goes back without a test."""
    loops = loops_around(remark.subject, stage.analyses.program)
    loop = loops[0].natural if loops else None
    if not loop or len(loops[0].anchor.successors) > 1:
        return False
    return any(target not in loop.blocks for target in successors(loop.header))
