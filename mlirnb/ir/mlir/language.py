"""MLIR as a `Language`."""

import re
from collections.abc import Set
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.engines.base import MlirEngine
from mlirnb.errors import Error
from mlirnb.input.slips import explain_slip
from mlirnb.input.source import Source, looks_like_llvm
from mlirnb.ir.listing import Listing
from mlirnb.ir.mlir.custom import listing_of
from mlirnb.ir.mlir.locations import without_locations
from mlirnb.ir.mlir.reader import read_generic
from mlirnb.ir.mlir.source_locations import add_source_places, with_source_places
from mlirnb.ir.mlir.symbols import unreferenced
from mlirnb.ir.mlir.writer import GenericText

_MISSING_DIALECT = re.compile(r"Dialect `(\w+)' not found for custom op '([^']+)'.*")
_LOCATION = re.compile(r" loc\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")


@dataclass(frozen=True)
class Mlir:
    """Reads and writes generic form, and leaves custom form to the engine."""

    engine: MlirEngine
    name = "mlir"

    def decode(self, content: bytes, file: str | None) -> Source:
        if content.startswith(b"ML\xefR"):
            raise Error("this is MLIR bytecode. Print it as text with mlir-opt first.")
        return Source.decode(content, file)

    def accept(self, source: str) -> str:
        try:
            return self.engine.read(without_locations(source))
        except Error as error:
            self._add_advice(error, source)
            error.count_in_characters(source)
            explain_slip(error, source)
            raise

    def _add_advice(self, error: Error, source: str) -> None:
        """Says what to do where the input is sound, but was given to the wrong reader or in the wrong way."""
        if looks_like_llvm(source):
            error.cause += "\nThis looks like LLVM IR: use %%llvm, mlirnb.llvm or a .ll file."
        elif "redefinition" in error.cause and len(Source(source).sections()) > 1:
            error.cause += "\nThe input has `// -----` sections: give each of mlirnb.sections(...) a call of its own."
        elif missing := _MISSING_DIALECT.match(error.cause):
            error.cause = (
                f"{self.engine.name} has no dialect '{missing[1]}' to read '{missing[2]}' with\n"
                "Name an *-opt program that has it with --tool, or write the op in generic form."
            )

    def read(self, text: str, source: str = "") -> Operation:
        module = read_generic(text, without_locations(source))
        add_source_places(module, source)
        return module

    def write(self, module: Operation) -> str:
        return GenericText(module).text

    def listing(self, module: Operation, omitted: Set[Operation] = frozenset()) -> Listing:
        # The engine prints only what verifies, and so needs each function that the rest refers to.
        return self._print(module, inline=True, omitted=unreferenced(omitted, module))

    def print(self, module: Operation) -> str:
        return self._print(module, inline=False).text

    def print_with_places(self, module: Operation) -> str:
        return with_source_places(self._print(module, inline=False))

    def fingerprint(self, text: str) -> str:
        return _LOCATION.sub("", text)

    def _print(self, module: Operation, inline: bool, omitted: Set[Operation] = frozenset()) -> Listing:
        generic = GenericText(module, numbered=True, omitted=omitted)
        try:
            return listing_of(generic, self.engine.print(generic.text, inline))
        except Error:
            self.engine.read(self.write(module))  # fails alike, but at the user's line
            raise
