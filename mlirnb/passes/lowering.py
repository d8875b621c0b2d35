"""The steps from models to loops. They are passes of their own, and the first steps of running a program."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.engines.activity import engine_at_work
from mlirnb.engines.embedded import EmbeddedMlir
from mlirnb.engines.worker import WORKER
from mlirnb.ir.mlir.reader import read_generic
from mlirnb.ir.mlir.writer import GenericText
from mlirnb.passes.base import Outcome, Pass, PassInput

Steps = Iterable[tuple[str, str]]
"""Pairs of a pattern and passes of the embedded MLIR, which are needed where the generic form has that pattern."""

TENSORS = r"(?: : |function_type = )\(.*tensor<"

TO_LINALG: Steps = (
    (r'"(?:stablehlo|chlo)\.', "iree-stablehlo-input-transformation-pipeline"),
    (r'"tosa\.', "iree-tosa-input-transformation-pipeline"),
    (r'"torch\.', "func.func(torch-decompose-complex-ops),torch-backend-to-linalg-on-tensors-backend-pipeline"),
    (TENSORS, "convert-elementwise-to-linalg"),
)

_BUFFERIZE = (
    "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops"
)
# One-Shot Analysis refuses a `to_tensor` that may alias, as a bufferization of part of the IR leaves them.
_ALIASING_TENSOR = re.compile(r'"bufferization\.to_tensor"\((?![^\n]*\brestrict\b)')

LINALG_TO_LOOPS: Steps = (
    (r'"iree_linalg_ext\.', "func.func(iree-linalg-ext-to-loops)"),
    (r'"linalg\.', "func.func(convert-linalg-to-loops)"),
)


DECOMPOSITIONS: Steps = (
    (r'"linalg\.softmax"', "func.func(iree-codegen-decompose-softmax)"),
    (r'"linalg\.(?:un)?pack"', "func.func(iree-codegen-decompose-pack-unpack-ops)"),
)


def bufferize_options(text: str) -> str:
    return f"{_BUFFERIZE} copy-before-write" if _ALIASING_TENSOR.search(text) else _BUFFERIZE


def to_buffers(text: str) -> Steps:
    return (*DECOMPOSITIONS, (TENSORS, f"one-shot-bufferize{{{bufferize_options(text)}}}"))


def pipeline_for(text: str, steps: Steps) -> str:
    return f"builtin.module({','.join(passes for pattern, passes in steps if re.search(pattern, text))})"


def lower(text: str, steps: Steps) -> str:
    pipeline = pipeline_for(text, steps)
    with engine_at_work(EmbeddedMlir.name, "its lowering passes"):
        return WORKER.call("mlir.run", text, pipeline, doing="lowering").text


@dataclass(frozen=True)
class ToLinalg(Pass):
    """Lowers StableHLO, TOSA, Torch and elementwise ops on tensors to linalg."""

    def run(self, module: Operation, given: PassInput) -> Outcome:
        _replace(module, lower(GenericText(module).text, TO_LINALG))
        return Outcome()


@dataclass(frozen=True)
class ToLoops(Pass):
    """Lowers tensors and linalg to buffers and loops."""

    def run(self, module: Operation, given: PassInput) -> Outcome:
        text = lower(GenericText(module).text, TO_LINALG)
        text = lower(text, to_buffers(text))
        _replace(module, lower(text, LINALG_TO_LOOPS))
        return Outcome()


def _replace(module: Operation, text: str) -> None:
    lowered = read_generic(text)
    module.detach_region(0)
    module.add_region(lowered.detach_region(0))
    module.attributes = lowered.attributes
