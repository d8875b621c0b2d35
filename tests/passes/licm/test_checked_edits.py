"""An edit that `licm` calls checked must work when the user makes it."""

import pytest

import mlirnb
from tests.support import SCALE

# The bound is computed in the loop, so only a second run of the pass can count the trips.
LATE_BOUND = """\
func.func @copy(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %end = arith.addi %c1, %c1 : index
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
