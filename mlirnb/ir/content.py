"""What an op says, in a form that is equal for two printings of it."""

import re
from collections.abc import Hashable

from xdsl.ir import Operation

from mlirnb.ir.attributes import entry_texts, text_of
from mlirnb.ir.traverse import blocks_of

_LLVM_TEXTS = ("form", "metadata")
"""The properties that hold the text of an LLVM instruction."""
_REFERENCE_NUMBER = re.compile(r"(?<=[#!])\d+")
_NUMBERED = re.compile(r" (?:#\d+|![\w.-]+ !\d+)|(?<=metadata )!\d+")


def content_of(op: Operation) -> Hashable:
    """Its name, its attributes, and the types of its results and entry arguments; not its operands or inner ops."""
    texts = {**entry_texts(op.properties), **entry_texts(op.attributes)}
    for name in _LLVM_TEXTS:
        if name in texts:  # LLVM renumbers attribute groups and metadata as it prints
            texts[name] = _REFERENCE_NUMBER.sub("", texts[name])
    blocks = blocks_of(op)
    arguments = blocks[0].args if blocks else ()
    return op.name, frozenset(texts.items()), tuple(text_of(value.type) for value in (*op.results, *arguments))


def bare_content_of(op: Operation) -> Hashable:
    """What the op says, apart from LLVM's metadata and attribute groups."""
    if "form" not in op.properties:
        return content_of(op)
    # A constant's form does not have its type.
    return op.name, _NUMBERED.sub("", entry_texts(op.properties)["form"]), *map(text_of, op.result_types)
