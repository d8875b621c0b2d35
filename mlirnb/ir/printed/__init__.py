"""A printed module cut into its functions, which can be compared and counted at a small part of the cost of a parse.

This leans on how MLIR and LLVM lay out what they print, so it is not for text that a person wrote.
"""

from mlirnb.ir.printed.llvm import split_llvm
from mlirnb.ir.printed.mlir import split_mlir
from mlirnb.ir.printed.part import Edit, Part, edits_between

__all__ = ["Edit", "Part", "edits_between", "split_printed"]


def split_printed(language: str, text: str, line: int = 1) -> tuple[Part, ...]:
    """The parts of a text that starts on this line. Joined, they give the text again."""
    return tuple(split_mlir(text, line) if language == "mlir" else split_llvm(text, line))
