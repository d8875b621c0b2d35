"""What an inliner does outside its own dumps, so that it shows under the name of another pass.

MLIR's runs passes of its own on each function, before and after it inlines there, and its dump comes after theirs.
LLVM's only empties a function that is no longer called, which is erased when all the call graph has been walked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from mlirnb.input.dumps import Dump
from mlirnb.ir.printed import Edit
from mlirnb.ir.printed.mlir import SYMBOL

INLINER = "inline"

_CALLEE = re.compile(rf"\bcall\b[^@\n]*@({SYMBOL})")
_EMPTIED = {"define", "label", "unreachable"}


def maybe_within_inliner(dumps: Sequence[Dump]) -> set[Dump]:
    """The dumps that may be of passes that MLIR's inliner ran. Their banners are like any others."""
    within: set[Dump] = set()
    for at, dump in enumerate(dumps):
        if dump.language == "mlir" and dump.name == INLINER:
            inwards = range(at + 1, len(dumps)) if dump.when == "before" else reversed(range(at))
            within.update(takewhile(_is_of_another_pass_on_a_function, (dumps[other] for other in inwards)))
    return within


def _is_of_another_pass_on_a_function(dump: Dump) -> bool:
    return dump.name != INLINER and (dump.extent == "function" or bool(dump.unit))


def loses_calls(before: str, after: str) -> bool:
    """Whether the later of two texts of MLIR calls some function less often."""
    return bool(Counter(_CALLEE.findall(before)) - Counter(_CALLEE.findall(after)))


def may_be_inlining(edit: Edit) -> bool:
    before, after = ("".join(part.text for part in parts) for parts in (edit.before, edit.after))
    return bool(after) and loses_calls(before, after)


def erases_emptied_function(edit: Edit) -> bool:
    return edit.is_of_function and not edit.after and all(part.ops.keys() <= _EMPTIED for part in edit.before)
