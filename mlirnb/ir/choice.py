"""Picks the engine for a language. An outside program runs only where it is named."""

from mlirnb.engines.embedded import EmbeddedLlvm, EmbeddedMlir
from mlirnb.engines.tool import LlvmTool, MlirTool
from mlirnb.errors import Error
from mlirnb.ir.dialects import context
from mlirnb.ir.language import Language
from mlirnb.ir.mlir.language import Mlir


def choose_language(name: str, tool: str | None) -> Language:
    if name == "llvm":
        from mlirnb.ir.llvm.language import Llvm

        if tool == "xdsl":
            raise Error("xDSL cannot read LLVM IR: --tool xdsl is for %%mlir")
        return Llvm(LlvmTool(tool) if tool else EmbeddedLlvm())
    if tool == "xdsl":
        from mlirnb.engines.xdsl import XdslEngine

        return Mlir(XdslEngine(context))
    return Mlir(MlirTool(tool) if tool else EmbeddedMlir())
