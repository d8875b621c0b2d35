"""An edit that `licm` calls checked must work when the user makes it."""

import re

import pytest

import mlirnb
from tests.support import SCALE

# The bound takes many steps in the loop to compute, so only a second run of the pass can count the trips.
LATE_BOUND = """\
func.func @copy(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %two = arith.addi %c1, %c1 : index
  %three = arith.addi %two, %c1 : index
  %four = arith.addi %three, %c1 : index
  %five = arith.addi %four, %c1 : index
  %six = arith.addi %five, %c1 : index
  %seven = arith.addi %six, %c1 : index
  %end = arith.addi %seven, %c1 : index
  %go = arith.cmpi slt, %i, %end : index
  cf.cond_br %go, ^body, ^done
^body:
  %x = memref.load %from[%c0] : memref<?xi32>
  memref.store %x, %to[%i] : memref<?xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  return
}"""
# With `noalias` the load leaves the inner loop, as it does already, but still not the outer one.
TWO_LEVELS = """\
func.func @rows(%w: memref<?xi32>, %out: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 4 {
      %x = affine.load %w[0] : memref<?xi32>
    }
    %zero = arith.constant 0 : i32
    affine.store %zero, %out[%i] : memref<?xi32>
  }
  return
}"""


def fixes(source, passes=("licm",)):
    return [remark.fix for remark in mlirnb.mlir(source, passes).remarks if remark.fix]


@pytest.mark.parametrize("source", [LATE_BOUND, TWO_LEVELS], ids=["late bound", "two levels"])
def test_an_edit_that_would_not_free_the_op_in_the_input_is_not_offered(source):
    edited = source.replace("memref<?xi32>,", "memref<?xi32> {llvm.noalias},", 1)
    assert "blocked" in [remark.verdict for remark in mlirnb.mlir(edited, ["licm"]).remarks]
    assert not fixes(source)


def test_the_edit_names_only_the_loops_that_it_wins():
    (fix,) = fixes(TWO_LEVELS.replace("to %n", "to 8"))
    assert str(fix).endswith("this op leaves the %i loop (checked: 8 → 1).")


def test_the_edit_points_into_the_ir_that_is_shown():
    result = mlirnb.mlir(SCALE, ["licm"])
    values = [atom for atom in result.remarks[1].fix.atoms() if not isinstance(atom, str)]
    assert [result.stages[-1].listing.names[value] for value in values] == ["%w", "%j"]


def test_after_other_passes_the_check_says_what_it_was_made_on():
    assert "(checked: " in str(fixes(SCALE, ["cse", "licm"])[0])
    assert "(checked on the IR that reaches this pass: " in str(fixes(SCALE, ["lower-affine", "licm"])[0])


GUARDED_FIELD = """\
define void @scale(ptr ATTRIBUTES %pair, ptr %out, i1 %wanted, i1 %more) {
entry:
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %body, label %latch
body:
  %x = load i64, ptr %second, align 8
  %at = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %x, ptr %at, align 8
  br label %latch
latch:
  %next = add i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}"""


@pytest.mark.parametrize(
    ("given", "advised"),
    [
        ("noalias", ["align 8 dereferenceable(16)"]),
        ("noalias align 16 dereferenceable(8)", ["align 16 dereferenceable(16)"]),
        ("noalias dereferenceable(64)", ["align 8 dereferenceable(64)"]),
        ("", ["noalias", "align 8 dereferenceable(16)"]),
    ],
)
def test_dereferenceable_is_offered_and_works(given, advised):
    (remark,) = mlirnb.llvm(GUARDED_FIELD.replace("ATTRIBUTES", given), ["licm"]).remarks
    assert re.findall(r"mark it ([^.,]*)", str(remark.fix)) == advised
    edited = GUARDED_FIELD.replace("ATTRIBUTES", f"noalias {advised[-1]}")
    assert [remark.verdict for remark in mlirnb.llvm(edited, ["licm"]).remarks] == ["hoisted"]


def test_dereferenceable_is_not_offered_for_bytes_before_the_pointer():
    source = GUARDED_FIELD.replace("ATTRIBUTES", "noalias").replace("i64 8", "i64 -8")
    assert [remark.fix for remark in mlirnb.llvm(source, ["licm"]).remarks] == [None]


def test_a_trial_in_a_private_function_knows_its_callers():
    source = GUARDED_FIELD.replace("ATTRIBUTES", "").replace("define", "define internal")
    source += """
    define void @caller(ptr noalias %a, ptr %b, i1 %c) {
      call void @scale(ptr %a, ptr %b, i1 %c, i1 %c)
      ret void
    }"""
    (remark,) = mlirnb.llvm(source, ["licm"]).remarks
    assert re.findall(r"mark it ([^.,]*)", str(remark.fix)) == ["align 8 dereferenceable(16)"]
