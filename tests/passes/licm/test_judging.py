"""Deciding is apart from moving, so the rules can be asked about moves that another pass makes."""

import mlirnb
from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.origin import name_of
from mlirnb.passes.licm.judge import Judge
from mlirnb.passes.licm.loops import loops_inside_out

SOURCE = """\
func.func @spread(%from: memref<8xi32>, %to: memref<8xi32>, %c: i1, %a: i32) {
  cf.cond_br %c, ^loop, ^done
^loop:
  %square = arith.muli %a, %a : i32
  %x = affine.load %from[3] : memref<8xi32>
  %y = arith.addi %x, %square : i32
  affine.store %y, %to[0] : memref<8xi32>
  cf.cond_br %c, ^loop, ^done
^done:
  return
}"""


def judge(**options):
    module = mlirnb.mlir(SOURCE).module
    before = str(module)
    analyses = Analyses(module)
    (loop,) = loops_inside_out(module.regions[0].block.first_op, analyses.program)
    rulings = Judge(analyses).rulings(loop, **options)
    assert str(module) == before
    return {name_of(ruling.op.results[0]): ruling.decision for ruling in rulings if ruling.op.results}


def test_judging_changes_nothing_and_stops_at_a_refusal():
    decisions = judge()
    assert {name: decision.moves for name, decision in decisions.items()} == {"square": True, "x": False}
    assert decisions["x"].blocker.name == "affine.store"


def test_the_ops_that_follow_a_refused_move_are_judged_as_if_it_were_made():
    decisions = judge(leaves=lambda op, decision: True)
    assert {name: decision.moves for name, decision in decisions.items()} == {"square": True, "x": False, "y": True}


DIVISION = """\
func.func @divide(%a: i32, %n: index) {
  %three = arith.constant 3 : i32
  affine.for %i = 0 to %n {
    %q = arith.divui %a, %three : i32
  }
  return
}"""


def test_a_judge_forgets_a_function_that_is_invalidated():
    module = mlirnb.mlir(DIVISION).stages[0].fresh_module()
    function = module.regions[0].block.first_op
    analyses = Analyses(module)
    kept_judge = Judge(analyses)

    def ruling():
        (loop,) = loops_inside_out(function, analyses.program)
        (only,) = kept_judge.rulings(loop)
        return only

    assert ruling().decision.moves
    division = ruling().op
    division.operands[1] = division.operands[0]  # which may be zero
    analyses.invalidate(function)
    assert not ruling().decision.moves
