"""Running a program is the oracle: it must do the same before and after `licm`.

MLIRNB_PROGRAMS sets how many random programs each test tries.
"""

import os

import pytest

import mlirnb
from mlirnb.analysis.aliases import Aliases, Meeting
from tests.programs.c import c_program
from tests.programs.mlir import mlir_program
from tests.support import LOWERING, execute, run

SEEDS = range(int(os.environ.get("MLIRNB_PROGRAMS", "30")))
# From clang's raw output to IR with rotated loops and inferred attributes.
PREPARATIONS = [
    "verify",
    "sroa",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg",
    "sroa,simplifycfg,loop-rotate",
    "function(sroa),function-attrs",
]


def mlir_agrees(seed):
    source = mlir_program(seed)
    return execute(mlirnb.mlir(source, ["licm"]).ir) == execute(source)


def interpret(text):
    return run("lli", "-O0", text=text)


@pytest.mark.parametrize("seed", SEEDS)
def test_mlir_program_computes_the_same(seed):
    assert mlir_agrees(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_c_program_computes_the_same(seed):
    raw = run(
        "clang",
        "-O1",
        "-Xclang",
        "-disable-llvm-passes",
        *["-g"] * (seed % 2),
        "-S",
        "-emit-llvm",
        "-xc",
        "-",
        "-o",
        "-",
        text=c_program(seed),
    )
    source = run("opt", "-S", f"-passes={PREPARATIONS[seed % len(PREPARATIONS)]}", text=raw)
    assert interpret(mlirnb.llvm(source, ["licm"]).ir) == interpret(source)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_lowered_program_computes_the_same_as_llvm_ir(seed):
    lowered = run(
        "mlir-translate", "--mlir-to-llvmir", text=run("mlir-opt", *LOWERING.split(), text=mlir_program(seed))
    )
    printing = """
    @format = constant [3 x i8] c"%d\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
      %sum = call i32 @checksum()
      call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
      ret i32 0
    }"""
    source = run("opt", "-S", "-passes=instsimplify", text=lowered.replace("@main", "@checksum") + printing)
    assert interpret(mlirnb.llvm(source, ["licm"]).ir) == interpret(source)


def test_the_programs_give_licm_work_of_every_kind():
    remarks = [remark for seed in range(30) for remark in mlirnb.mlir(mlir_program(seed), ["licm"]).remarks]
    for verdict in ("hoisted", "blocked"):
        names = {remark.subject.name for remark in remarks if remark.verdict == verdict}
        assert names >= {"memref.load", "memref.store", "func.call", "arith.divsi"}


def test_a_broken_alias_analysis_is_caught(monkeypatch):
    monkeypatch.setattr(Aliases, "meeting", lambda self, one, other: Meeting.NEVER)
    assert not all(map(mlir_agrees, range(30)))
