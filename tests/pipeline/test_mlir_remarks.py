"""MLIR's remarks and warnings arrive on their ops."""

import pytest

import mlirnb
from mlirnb.engines.diagnostics import Diagnostic, split_diagnostics
from tests.support import program

SKEWED = """\
func.func @skewed(%grid: memref<64x64xf32>) {
  affine.for %i = 1 to 64 {
    affine.for %j = 0 to 63 {
      %x = affine.load %grid[%i - 1, %j + 1] : memref<64x64xf32>
      affine.store %x, %grid[%i, %j] : memref<64x64xf32>
    } loc("model.py":12:4)
  }
  return
}
"""


@pytest.mark.parametrize("tool", [None, "mlir-opt"])
def test_a_warning_stands_on_its_op_and_not_in_the_log(tool):
    passes = ["affine-data-copy-generate{generate-dma=false fast-mem-capacity=0}"]
    result = mlirnb.mlir(SKEWED, passes, tool=tool and program(tool))
    (remark,) = result.remarks
    assert (remark.verdict, remark.pass_name) == ("warning", "affine-data-copy-generate")
    assert "exceeds fast memory" in str(remark.reason) and "exceeds fast memory" in result.to_text()
    assert (remark.subject.name, remark.line, remark.function) == ("affine.for", 3, "skewed")
    assert str(remark.source) == "model.py:12"
    assert not result.stages[-1].outcome.log
    assert result.to_dict()["stages"][1]["remarks"][0]["pass"] == "affine-data-copy-generate"


def test_remarks_of_a_tool():
    remarks = mlirnb.mlir(SKEWED, ["test-side-effects"], tool=program("mlir-opt")).remarks
    assert {remark.verdict for remark in remarks} == {"remark"}
    assert [remark.line for remark in remarks if "'write'" in str(remark.reason)] == [5]


def test_notes_join_their_warning_and_other_output_stays():
    log = (
        "3 loops\n<stdin>:4:7: warning: too deep\n  some generic text\n      ^\n<stdin>:2:1: note: from here\n"
        "<unknown>:0: remark: done\nbye\n"
    )
    warning = Diagnostic("warning", 4, 7, "too deep", ("from here (line 2)",))
    assert split_diagnostics(log) == ((warning, Diagnostic("remark", 0, 0, "done")), "3 loops\nbye")


def test_optimization_remarks_of_a_tool_are_switched_on():
    remarks = mlirnb.mlir(SKEWED, ["test-remark"], tool=program("mlir-opt")).remarks
    on_store = {(remark.verdict, str(remark.reason).split()[0]) for remark in remarks if remark.line == 5}
    assert on_store == {
        ("passed", "[Passed]"),
        ("missed", "[Missed]"),
        ("missed", "[Failure]"),
        ("remark", "[Analysis]"),
    }
