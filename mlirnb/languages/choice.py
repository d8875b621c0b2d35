"""Picks the engine for a language. An outside program runs only where it is named."""

from mlirnb.engines.embedded import EmbeddedMlir
from mlirnb.engines.tool import MlirTool
from mlirnb.ir.dialects import context
from mlirnb.languages.base import Language
from mlirnb.languages.mlir import Mlir

_EMBEDDED_MLIR = Mlir(EmbeddedMlir())


def choose_language(name: str, tool: str | None) -> Language:
    if tool == "xdsl":
        from mlirnb.engines.xdsl import XdslEngine

        return Mlir(XdslEngine(context))
    return Mlir(MlirTool(tool)) if tool else _EMBEDDED_MLIR
