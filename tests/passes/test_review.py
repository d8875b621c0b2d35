"""The second opinion on passes that are not ours."""

import pickle
from dataclasses import dataclass

import pytest
from xdsl.passes import ModulePass

import mlirnb
from tests.support import program

AFFINE = "affine-loop-invariant-code-motion"
TWO_NAMES = """func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %s: f32) {
  affine.for %i = 0 to 8 {
    %square = arith.mulf %s, %s : f32
    %k = affine.load %a[0] : memref<8xf32>
    %twice = arith.addf %k, %square : f32
    affine.store %twice, %b[%i] : memref<8xf32>
  }
  return
}"""
NEST = """func.func @f(%a: memref<8xf32> {llvm.noalias}, %b: memref<8x8xf32>, %s: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    scf.for %j = %c0 to %c8 step %c1 {
      %square = arith.mulf %s, %s : f32
      %k = memref.load %a[%i] : memref<8xf32>
      %v = arith.addf %k, %square : f32
      memref.store %v, %b[%i, %j] : memref<8x8xf32>
    }
  }
  return
}"""
LLVM = """define i32 @f(ptr noalias %out, ptr %k, i32 %s, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %v = load i32, ptr %k
  %only_after = mul i32 %s, %s
  %at = getelementptr i32, ptr %out, i64 %i
  store i32 %v, ptr %at
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %only_after
}"""


def verdicts(remarks):
    return {remark.line: remark.verdict for remark in remarks}


def test_a_load_that_passes_a_store_to_another_name_is_unproven_and_run_shows_it_wrong():
    result = mlirnb.mlir(TWO_NAMES, [AFFINE])
    assert verdicts(result.remarks) == {3: "hoisted", 4: "unproven", 5: "hoisted"}
    unproven = result.remarks[1]
    assert unproven.blocker.name == "affine.store"
    assert "Arguments %a and %b may be one buffer" in str(unproven.reason)
    assert {unproven.subject, unproven.blocker} <= set(result.module.walk())
    assert "3 ops hoisted, 1 of them unproven." in result.to_text()
    assert result.to_dict()["stages"][1]["remarks"][1]["blocker"] == 6
    assert result.compare().culprit is result.stages[1]


def test_the_same_move_is_proven_where_the_arguments_are_apart():
    result = mlirnb.mlir(TWO_NAMES, [AFFINE], assume_noalias=True)
    assert set(verdicts(result.remarks).values()) == {"hoisted"}


@pytest.mark.parametrize("name", ["loop-invariant-code-motion", "xdsl:licm"])
def test_moves_are_drawn_as_ours_and_what_was_left_is_pointed_out(name):
    result = mlirnb.mlir(NEST, [name])
    assert verdicts(result.remarks) == {7: "hoisted", 8: "left", 9: "left"}
    text = result.to_text()
    assert "1 op hoisted, 2 left that could go." in text
    assert "64 → 1" in text
    assert "licm takes it out of the %j loop" in text


def test_a_sunk_instruction_is_not_called_hoisted():
    result = mlirnb.llvm(LLVM, ["engine:licm"], tool=program("opt"))
    assert verdicts(result.stages[1].hoisting.remarks) == {6: "hoisted"}


def test_a_promoted_location_is_no_unproven_move():
    counts = LLVM.replace("store i32 %v, ptr %at", "%sum = add i32 %v, 1\n  store i32 %sum, ptr %k")
    result = mlirnb.llvm(counts, ["engine:licm"], tool=program("opt"))
    assert ".promoted" in result.ir
    assert not result.stages[1].hoisting.remarks


@pytest.mark.parametrize("name", ["affine-loop-unroll{unroll-factor=-1}", "lower-affine", "cse"])
def test_a_pass_that_hoists_nothing_gets_no_review(name):
    result = mlirnb.mlir(TWO_NAMES, [name])
    assert result.stages[1].hoisting is None
    assert "No op was moved out of a loop" in result.to_text("hoisting")


def test_the_users_own_pass_is_reviewed():
    @mlirnb.register
    @dataclass(frozen=True)
    class LiftLoads(ModulePass):
        name = "lift-loads"

        def apply(self, ctx, module):
            for op in [op for op in module.walk() if op.name == "affine.load"]:
                loop = op.parent_op()
                op.detach()
                loop.parent.insert_op_before(op, loop)

    result = mlirnb.mlir(TWO_NAMES, ["lift-loads"])
    assert verdicts(result.remarks) == {3: "left", 4: "unproven", 5: "left"}
    assert "unproven" in pickle.loads(pickle.dumps(result)).to_text("hoisting")
