"""The data layout that a module's code runs under, also where the module does not spell it out.

A stated layout holds. Otherwise the triple implies one. With neither, only what the likely layouts agree on is known.
"""

from functools import lru_cache

from mlirnb.engines.worker import WORKER
from mlirnb.ir.llvm.layout import CommonLayout, Layout, Measure

_X86_64 = "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128"
_ODD_TARGET = "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8"


class UnknownLayout(CommonLayout):
    """For a target that is not known: it knows only what holds with the least padding and with the most."""

    def __init__(self, types: dict[str, str]) -> None:
        super().__init__(_ODD_TARGET, types)
        self._padded = CommonLayout(_X86_64, types)

    def greatest_alignment(self, kind: str) -> int:
        return self._padded.greatest_alignment(kind)

    def _measure(self, kind: str) -> Measure | None:
        return super()._measure(kind) if self._padded.measure(kind) else None


def effective_layout(stated: str, triple: str, types: dict[str, str]) -> Layout:
    if stated:
        return Layout(stated, types)
    if triple and (implied := _implied_layout(triple)):
        return Layout(implied, types)
    return default_or_target_layout(triple, types)


def default_or_target_layout(triple: str, types: dict[str, str]) -> Layout:
    """`opt` would use the default layout, but `lli` and `llc` that of the target, or else of their machine."""
    target = _implied_layout(triple) if triple else _X86_64
    return CommonLayout(target, types) if target else UnknownLayout(types)


@lru_cache(maxsize=64)
def _implied_layout(triple: str) -> str:
    """Empty for a target that this LLVM lacks."""
    return WORKER.call("targets.data_layout", triple, doing="looking up the target").text
