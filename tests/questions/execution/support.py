"""Stages that differ as a test wants them to."""

import mlirnb
from mlirnb.result import Result


def load(text, **options):
    return (mlirnb.llvm if "define " in text else mlirnb.mlir)(text, **options)


def edited(text, old, new, **options):
    """A result whose only pass, `edit`, has replaced some text. No real pass is wrong on demand."""
    assert old in text
    before, after = load(text, **options), load(text.replace(old, new), **options)
    first = before.stages[0]
    spec = load(text, passes="licm").stages[1].spec
    spec = type(spec)("edit")
    return Result(before.job, [first, first.followed_by(spec, after.module, type(first.outcome)(), "changes")])
