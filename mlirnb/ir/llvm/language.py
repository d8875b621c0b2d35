"""LLVM IR."""

import re
from collections.abc import Set
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.engines.base import Engine
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.errors import Error
from mlirnb.input.slips import explain_slip
from mlirnb.input.source import Source, is_bitcode
from mlirnb.input.verifier import explain_verifier
from mlirnb.ir.listing import Listing
from mlirnb.ir.llvm.lines import lines_in
from mlirnb.ir.llvm.marks import Marks
from mlirnb.ir.llvm.reader import read_llvm
from mlirnb.ir.llvm.writer import listing_of, print_llvm

_MLIR = re.compile(r'(?m)^\s*(?:module\b.*\{|"?(?:func|llvm)\.func\b|"builtin\.module")')
_OWN_NAME = re.compile(r"""\A(?:; ModuleID = '<\w+>'\n)?(?:source_filename = "<\w+>"\n)?\n*""")


@dataclass(frozen=True)
class Llvm:
    """The `Language` of LLVM IR. The engine parses and verifies it, and the core reads what the engine prints."""

    engine: Engine
    name = "llvm"

    def decode(self, content: bytes, file: str | None) -> Source:
        return (
            Source(_without_own_name(EmbeddedLlvm.read_bitcode(content)), file)
            if is_bitcode(content)
            else Source.decode(content, file)
        )

    def accept(self, source: str) -> str:
        try:
            return self.engine.read(source)
        except Error as error:
            if _MLIR.search(source):
                error.cause += "\nThis looks like MLIR: use %%mlir, mlirnb.mlir or a .mlir file."
            error.count_in_characters(source)
            if error.line:
                explain_slip(error, source)
            else:
                explain_verifier(error, source)
            raise

    def read(self, text: str, source: str = "") -> Operation:
        if source:
            return read_llvm(_without_own_name(text), lines_in(source))
        marks = Marks(text)
        return read_llvm(self._printed_without(marks), lines_in(text, marks))

    def write(self, module: Operation) -> str:
        return print_llvm(module, with_origins=True)

    def listing(self, module: Operation, omitted: Set[Operation] = frozenset()) -> Listing:
        return listing_of(module, omitted)

    def print(self, module: Operation) -> str:
        if module.name != "builtin.module" or any("." in op.name for op in module.regions[0].ops):
            raise Error("this module does not hold LLVM IR: use mlirnb.mlir")
        return print_llvm(module, with_origins=False)

    def print_with_places(self, module: Operation) -> str:
        return print_llvm(module, with_origins=False, with_lost_places=True)

    def fingerprint(self, text: str) -> str:
        return self._printed_without(Marks(text))

    def _printed_without(self, marks: Marks) -> str:
        """Reading again closes the gaps in `!N`, and resets what LLVM would reset anyway before the next pass."""
        return _without_own_name(self.engine.read(marks.unmarked_text()))


def read_for_analysis(text: str) -> Operation:
    """As `Llvm.read`, without the engine, for a dump of LLVM's that is never shown or compared."""
    marks = Marks(text)
    return read_llvm(marks.unmarked_text(), lines_in(text, marks))


def _without_own_name(text: str) -> str:
    return _OWN_NAME.sub("", text, count=1)
