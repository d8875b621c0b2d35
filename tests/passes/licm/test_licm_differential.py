"""Running a program is the oracle: it must do the same before and after `licm`, `promote` and `hoist-allocs`.

MLIRNB_PROGRAMS sets how many random programs each test tries.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlirnb
from mlirnb.analysis.memory.aliases import Aliases, Meeting
from mlirnb.passes.promote.rules import Rules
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


def passes_for(seed, read):
    """Mostly the usual order. Without `licm` before them, the others meet addresses that are computed in the loop."""
    others = ["promote", "hoist-allocs"] if read is mlirnb.mlir else ["promote"]
    return [*others, "licm"] if seed % 4 == 3 else ["licm", *others]


def difference(source, passes, read, outcome_of):
    """How the passes change what the program does, or `None`."""
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(outcome_of, source)
        stages = read(source, passes).stages[1:]
        after = outcome_of(stages[-1].ir)
    before = pending.result()
    if not before.succeeds:
        return f"as written, it {before}"
    if after != before:
        culprit = next(stage for stage in stages if outcome_of(stage.ir) != before)
        return f"it {before}, but after {culprit.name} it {outcome_of(culprit.ir)}"
    return None


def mlir_difference(seed, kinds):
    return difference(mlir.mlir_program(seed, kinds), passes_for(seed, mlirnb.mlir), mlirnb.mlir, mlir_outcome)


def compiled(seed, kinds):
    flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-g" if seed % 2 else "-g0", "-S", "-emit-llvm"]
    raw = run("clang", *flags, "-xc", "-", "-o", "-", text=c.c_program(seed, kinds))
    return run("opt", "-S", f"-passes={PREPARATIONS[seed % len(PREPARATIONS)]}", text=raw)


def c_difference(seed, kinds):
    return difference(compiled(seed, kinds), passes_for(seed, mlirnb.llvm), mlirnb.llvm, llvm_outcome)


def lowered_difference(seed, kinds):
    translated = run("mlir-translate", "--mlir-to-llvmir", text=lowered(mlir.mlir_program(seed, kinds)))
    source = run("opt", "-S", "-passes=instsimplify", text=translated.replace("@main", "@checksum") + PRINTING_MAIN)
    return difference(source, passes_for(seed, mlirnb.llvm), mlirnb.llvm, llvm_outcome)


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


def test_the_programs_give_the_other_passes_work_of_every_kind():
    done = set()
    for seed in range(8):
        results = [
            mlirnb.mlir(mlir.mlir_program(seed, ["accumulators", "scratch"]), ["promote", "hoist-allocs"]),
            mlirnb.llvm(compiled(seed, ["accumulators"]), ["promote"]),
        ]
        done |= {(r.verdict, r.subject.name) for result in results for stage in result.stages for r in stage.remarks}
    assert done >= {("promoted", name) for name in ("memref.load", "vector.transfer_read", "load", "store")}
    assert done >= {("blocked", name) for name in ("memref.store", "store", "memref.alloc")}
    assert done >= {("hoisted", "memref.alloc"), ("sunk", "memref.dealloc"), ("sunk", "add")}


@pytest.mark.parametrize("find_difference", [mlir_difference, c_difference])
@pytest.mark.parametrize(
    ("rule", "answer"), [("_is_stored_before", True), ("_risk_of_loading", None), ("_other_read", None)]
)
def test_a_broken_rule_of_promotion_is_caught(monkeypatch, find_difference, rule, answer):
    monkeypatch.setattr(Rules, rule, lambda self, subject: answer)
    assert any(find_difference(seed, ["accumulators"]) for seed in range(30))
