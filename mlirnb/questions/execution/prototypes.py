"""Keeps the MLIR types of functions in their LLVM IR, so that they still take arrays there.

They stand in a string attribute, which LLVM's passes keep and ignore.
"""

import re

from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.syntax import closing, split_list, unquoted
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.entry import mlir_signatures
from mlirnb.questions.execution.types import Buffer, Parameter, Prototype, mlir_type

_HEADER = re.compile(r"(?m)^define .*")
_ATTRIBUTE = re.compile(r'"mlir\.signature"=("[^"]*")')
_NOALIAS = " {llvm.noalias}"


def with_prototypes(llvm: str, stage: Stage) -> str:
    """`llvm` is the stage, lowered. Only functions on memrefs or tensors need the attribute."""
    prototypes = mlir_signatures(stage)

    def annotated(header: re.Match[str]) -> str:
        signature = Signature.of(header[0])
        prototype = prototypes.get(unquoted(signature.name))
        if not prototype or not any(isinstance(kind, Buffer) for kind in prototype.types):
            return header[0]
        end = closing(header[0], len(signature.head) - 1)
        text = _spelt(prototype).replace("\\", r"\5C").replace('"', r"\22")
        return f'{header[0][:end]} "mlir.signature"="{text}"{header[0][end:]}'

    return _HEADER.sub(annotated, llvm)


def _spelt(prototype: Prototype) -> str:
    parameters = [f"{one.name}: {one.type.text}{_NOALIAS if one.is_noalias else ''}" for one in prototype.parameters]
    return f"({', '.join(parameters)}) -> ({', '.join(kind.text for kind in prototype.results)})"


def kept_prototype(name: str, attributes: str) -> Prototype | None:
    """The one that a function's attributes hold, if any."""
    found = _ATTRIBUTE.search(attributes)
    if not found:
        return None
    text = unquoted(found[1])
    end = closing(text, 0)
    parameters = []
    for item in split_list(text[1 : end - 1]):
        parameter, _, kind = item.removesuffix(_NOALIAS).partition(": ")
        parameters.append(Parameter(parameter, mlir_type(kind), item.endswith(_NOALIAS)))
    results = split_list(text[end:].removeprefix(" -> (").removesuffix(")"))
    return Prototype(name, tuple(parameters), tuple(map(mlir_type, results)))
