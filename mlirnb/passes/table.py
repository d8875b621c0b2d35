"""The one table of our passes. A pass's file is imported when the pass is first named."""

from importlib import import_module
from typing import Any

from mlirnb.passes.base import Pass

USER_PASSES: dict[str, Any] = {}
"""xDSL pass classes and conversions, from `mlirnb.register`."""

_PASSES = {
    "licm": ("licm", "Licm", ("mlir", "llvm")),
    "promote": ("promote", "Promote", ("mlir", "llvm")),
    "hoist-allocs": ("hoist_allocs", "HoistAllocs", ("mlir",)),
    "amdgpu-perf-hint": ("perf_hint", "PerfHint", ("llvm",)),
    "set-runtime-call-attrs": ("runtime_calls", "SetRuntimeCallAttributes", ("mlir",)),
    "decompose-tuples": ("conversion.stock", "DecomposeTuples", ("mlir",)),
    "to-linalg": ("lowering", "ToLinalg", ("mlir",)),
    "to-loops": ("lowering", "ToLoops", ("mlir",)),
    "split-wide-ints": ("conversion.stock", "SplitWideInts", ("mlir",)),
}


def own_pass_names(language: str) -> list[str]:
    return [name for name, (_, _, languages) in _PASSES.items() if language in languages]


def own_pass(name: str) -> type[Pass]:
    module, attribute, _ = _PASSES[name]
    found: type[Pass] = getattr(import_module(f"{__package__}.{module}"), attribute)
    return found
