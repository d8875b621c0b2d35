"""Runs programs with LLVM's own tools."""

import re
import subprocess
from dataclasses import dataclass

from tests.programs.mlir.buffers import FAR
from tests.programs.mlir.promises import ALIGNABLE
from tests.support import LOWERING, program, run

PATIENCE = 20
"""In seconds. The programs need a few milliseconds."""
# Its analysis takes no account of loops that are made of branches, so it must always copy.
BUFFERIZATION = "--one-shot-bufferize=copy-before-write dialect-filter=tensor,linalg,bufferization,arith"
# A broken `assume_alignment` gives poison, which does no harm once lowered. This gives a view that traps when read.
ASSUMPTION = re.compile(r"memref\.assume_alignment (%\S+), (\d+) : .*")
CHECKED_ASSUMPTION = f"""
func.func private @assume_alignment_BYTES(%m: {ALIGNABLE}) -> {ALIGNABLE} {{
  %alignment = arith.constant BYTES : index
  %far = arith.constant {FAR} : index
  %address = memref.extract_aligned_pointer_as_index %m : {ALIGNABLE} -> index
  %excess = arith.remui %address, %alignment : index
  %offset = arith.muli %excess, %far : index
  %view = memref.reinterpret_cast %m to offset: [%offset], sizes: [8], strides: [1] : {ALIGNABLE} to {ALIGNABLE}
  return %view : {ALIGNABLE}
}}
"""


def with_checked_assumptions(mlir):
    alignments = sorted({alignment for _, alignment in ASSUMPTION.findall(mlir)})
    checks = "".join(CHECKED_ASSUMPTION.replace("BYTES", alignment) for alignment in alignments)
    calls = ASSUMPTION.sub(rf"func.call @assume_alignment_\2(\1) : ({ALIGNABLE}) -> {ALIGNABLE}", mlir)
    return calls.replace("func.func", f"{checks}func.func", 1)


def lowered(mlir):
    """In the llvm dialect."""
    return run("mlir-opt", BUFFERIZATION, *LOWERING.split(), text=mlir)


@dataclass(frozen=True)
class Outcome:
    succeeds: bool
    description: str

    def __str__(self):
        return self.description


def outcome(name, *arguments, text):
    try:
        done = subprocess.run([program(name), *arguments], input=text, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return Outcome(False, "does not end")
    if done.returncode:
        return Outcome(False, f"ends with status {done.returncode}")
    return Outcome(True, f"prints {done.stdout!r}")


def mlir_outcome(mlir):
    return outcome("mlir-runner", "--entry-point-result=i32", text=lowered(with_checked_assumptions(mlir)))


def llvm_outcome(llvm):
    return outcome("lli", "-O0", text=llvm)
