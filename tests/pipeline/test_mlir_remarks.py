"""MLIR's remarks and warnings arrive on their ops."""

import mlirnb
from mlirnb.engines.diagnostics import Diagnostic, split_diagnostics
from tests.support import program

SCRIPTED = """\
module attributes {transform.with_named_sequence} {
  func.func @square(%x: f32) -> f32 {
    %y = arith.mulf %x, %x : f32 loc("model.py":12:4)
    return %y : f32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %product = transform.structured.match ops{["arith.mulf"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %product, "a {} product" : !transform.any_op
    transform.debug.emit_remark_at %product, "a {} product" : !transform.any_op
    transform.yield
  }
}
"""


def check_remark(result):
    (remark,) = result.remarks
    assert (remark.verdict, str(remark.reason), remark.pass_name) == ("remark", "a {} product", "transform-interpreter")
    assert (remark.subject.name, remark.line, remark.function) == ("arith.mulf", 3, "square")
    assert str(remark.source) == "model.py:12"
    assert not result.stages[-1].outcome.log
    assert result.to_dict()["stages"][1]["remarks"][0]["pass"] == "transform-interpreter"


def test_a_remark_of_the_embedded_mlir():
    check_remark(mlirnb.mlir(SCRIPTED, ["transform-interpreter"]))


def test_a_remark_of_a_tool():
    check_remark(mlirnb.mlir(SCRIPTED, ["transform-interpreter"], tool=program("mlir-opt")))


def test_notes_join_their_warning_and_other_output_stays():
    log = (
        "3 loops\n<stdin>:4:7: warning: too deep\n  some generic text\n      ^\n<stdin>:2:1: note: from here\n"
        "<unknown>:0: remark: done\nbye\n"
    )
    warning = Diagnostic("warning", 4, 7, "too deep", ("from here (line 2)",))
    assert split_diagnostics(log) == ((warning, Diagnostic("remark", 0, 0, "done")), "3 loops\nbye")
