"""Run MLIR and LLVM passes in a notebook, and see why they did what they did."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from mlirnb.errors import Error
from mlirnb.ir.collector import collector_paused

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from mlirnb.api import llvm, mlir, sections
    from mlirnb.extend import describe, register
    from mlirnb.passes.conversion import Conversion, TypeConverter, ValueMapping
    from mlirnb.result import Result

__all__ = [
    "Conversion",
    "Error",
    "Result",
    "TypeConverter",
    "ValueMapping",
    "describe",
    "llvm",
    "mlir",
    "register",
    "sections",
]

# Imported on first use: the worker process imports this package too, and needs none of them.
_HOMES = {
    **dict.fromkeys(("mlir", "llvm", "sections"), "api"),
    **dict.fromkeys(("describe", "register"), "extend"),
    **dict.fromkeys(("Conversion", "TypeConverter", "ValueMapping"), "passes.conversion"),
    "Result": "result",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mlirnb' has no attribute '{name}'")
    found = getattr(_import_beside_worker(_HOMES[name]), name)
    globals()[name] = found
    return found


def load_ipython_extension(shell: "InteractiveShell") -> None:
    _import_beside_worker("frontends.notebook.magics").install(shell)


def _import_beside_worker(module: str) -> ModuleType:
    """The worker starts first, so that its imports overlap ours."""
    import_module("mlirnb.engines.worker").WORKER.start()
    with collector_paused():  # imports make many objects, and hardly any garbage
        return import_module(f"mlirnb.{module}")
