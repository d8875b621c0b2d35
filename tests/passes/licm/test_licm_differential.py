"""Running a program is the oracle: it must do the same before and after `licm`.

MLIRNB_PROGRAMS sets how many random programs each test tries.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlirnb
from mlirnb.analysis.memory.aliases import Aliases, Meeting
from tests.programs import c, mlir
from tests.programs.running import llvm_outcome, lowered, mlir_outcome
from tests.support import run

SEEDS = range(int(os.environ.get("MLIRNB_PROGRAMS", "30")))
# From clang's raw output to IR with rotated loops and inferred attributes.
PREPARATIONS = [
    "verify",
    "sroa",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg",
    "sroa,simplifycfg,loop-rotate",
    "function(sroa),function-attrs",
]
PRINTING_MAIN = """
@format = constant [3 x i8] c"%d\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %sum = call i32 @checksum()
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret i32 0
}"""


def difference(source, read, outcome_of):
    """How `licm` changes what the program does, or `None`."""
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(outcome_of, source)
        after = outcome_of(read(source, ["licm"]).ir)
    before = pending.result()
    if not before.succeeds:
        return f"as written, it {before}"
    if after != before:
        return f"it {before}, but after licm it {after}"
    return None


def mlir_difference(seed, kinds):
    return difference(mlir.mlir_program(seed, kinds), mlirnb.mlir, mlir_outcome)


def c_difference(seed, kinds):
    flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-g" if seed % 2 else "-g0", "-S", "-emit-llvm"]
    raw = run("clang", *flags, "-xc", "-", "-o", "-", text=c.c_program(seed, kinds))
    source = run("opt", "-S", f"-passes={PREPARATIONS[seed % len(PREPARATIONS)]}", text=raw)
    return difference(source, mlirnb.llvm, llvm_outcome)


def lowered_difference(seed, kinds):
    translated = run("mlir-translate", "--mlir-to-llvmir", text=lowered(mlir.mlir_program(seed, kinds)))
    source = run("opt", "-S", "-passes=instsimplify", text=translated.replace("@main", "@checksum") + PRINTING_MAIN)
    return difference(source, mlirnb.llvm, llvm_outcome)


def assert_same(find_difference, seed, kinds):
    if found := find_difference(seed, kinds):
        culprits = [kind for kind in kinds if find_difference(seed, [kind])]
        pytest.fail(f"Seed {seed}: {found}. Kinds that fail alone: {culprits}")


@pytest.mark.parametrize("seed", SEEDS)
def test_mlir_program_computes_the_same(seed):
    assert_same(mlir_difference, seed, mlir.KINDS)


@pytest.mark.parametrize("seed", SEEDS)
def test_c_program_computes_the_same(seed):
    assert_same(c_difference, seed, c.KINDS)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_lowered_program_computes_the_same_as_llvm_ir(seed):
    assert_same(lowered_difference, seed, mlir.KINDS)


def test_the_programs_give_licm_work_of_every_kind():
    remarks = [remark for seed in range(30) for remark in mlirnb.mlir(mlir.mlir_program(seed), ["licm"]).remarks]
    for verdict in ("hoisted", "blocked"):
        names = {remark.subject.name for remark in remarks if remark.verdict == verdict}
        assert names >= {"memref.load", "memref.store", "func.call", "arith.divsi", "scf.for", "affine.for"}


def test_a_broken_alias_analysis_is_caught(monkeypatch):
    monkeypatch.setattr(Aliases, "meeting", lambda self, one, other: Meeting.NEVER)
    assert any(mlir_difference(seed, ["aliases"]) for seed in range(30))
