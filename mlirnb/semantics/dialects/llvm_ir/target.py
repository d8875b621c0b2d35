"""The data layout that a module's code runs under, also where the module does not spell it out."""

from functools import lru_cache
from weakref import WeakKeyDictionary

from xdsl.ir import Operation

from mlirnb.engines.worker import WORKER
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.layout import CommonLayout, Layout, Measure

_X86_64 = "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128"
_ODD_TARGET = "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8"
_layouts: WeakKeyDictionary[ModuleContext, Layout] = WeakKeyDictionary()


class _UnknownLayout(CommonLayout):
    """For a target that this LLVM lacks: it knows only what holds with the least padding and with the most."""

    def __init__(self, types: dict[str, str]) -> None:
        super().__init__(_ODD_TARGET, types)
        self._padded = CommonLayout(_X86_64, types)

    def _measure(self, kind: str) -> Measure | None:
        return super()._measure(kind) if self._padded.measure(kind) else None


def layout_of(op: Operation) -> Layout:
    context = form_of(op).context
    if context not in _layouts:
        _layouts[context] = _effective_layout(context)
    return _layouts[context]


def _effective_layout(context: ModuleContext) -> Layout:
    if context.layout.text:
        return context.layout
    if not context.triple:
        # `opt` would use the default layout, but `lli` and `llc` that of their machine.
        return CommonLayout(_X86_64, context.types)
    implied = _implied_layout(context.triple)
    return Layout(implied, context.types) if implied else _UnknownLayout(context.types)


@lru_cache(maxsize=64)
def _implied_layout(triple: str) -> str:
    return WORKER.call("targets.data_layout", triple, doing="looking up the target").text
