"""The Run view, and the measured counts of the Hoisting view."""

import pickle

import numpy as np
import pytest

import mlirnb
from tests.running_cases import AFFINE_LICM, FILL, SHIFT

QUOTIENT = """\
func.func @quotient(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  %unused = arith.addi %a, %b : i32
  return %q : i32
}
"""
LLVM_FILL = """\
define void @fill(ptr %m, i32 %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %k, %k
  %at = getelementptr i32, ptr %m, i64 %i
  store i32 %square, ptr %at
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""


def compared(source, passes, *arguments):
    result = mlirnb.mlir(source, passes)
    result.compare(*arguments)
    return result


def test_a_difference_has_its_pass_input_element_and_changes():
    result = compared(SHIFT, ["cse", AFFINE_LICM, "canonicalize"])
    text, html = result.to_text("run"), result.to_html("run")
    assert text.startswith(f"Differs. {AFFINE_LICM} changes what @shift does: %by[1, 2] is")
    assert "The smallest input found" in text and "%m overlaps %by and starts at the same address" in text
    assert text.count("✕") == 10 and "moved from line 4" in text
    assert 'alt="Differing: 10 of 4 × 4"' in html
    assert f"✕ {AFFINE_LICM} · differs" in html and html.count("· differs") == 1


def test_every_view_marks_the_bad_stage_and_output_repeats():
    first, second = compared(SHIFT, AFFINE_LICM), compared(SHIFT, AFFINE_LICM)
    assert "· differs" in first.to_html("effects")
    assert first.to_html("run") == second.to_html("run")


def test_a_large_array_is_shown_around_its_first_difference():
    array = np.ones((300, 300), "int32")
    source = SHIFT.replace("4x4", "300x300").replace("to 4", "to 300").replace("[1, 1]", "[200, 100]")
    result = compared(source, AFFINE_LICM, array, array)
    array[:] = 7
    text = result.to_text("run")
    assert "The given input" in text and "%m = 1, 1, 1, 1, 1, 1, ..." in text and "[200]" in text and "[101]" in text
    assert len(result.to_html("run")) < 40_000


def test_a_large_input_of_mostly_zeros_names_its_other_elements():
    array = np.zeros((9, 9), "int32")
    array[1, 1] = 5
    text = compared(SHIFT.replace("4x4", "9x9"), AFFINE_LICM, array, array).to_text("run")
    assert "%by = zeros, except [1, 1] = 5 (9 × 9 of int32)" in text


def test_a_stage_that_cannot_run_names_its_op_and_does_not_agree():
    source = FILL.replace("  return", '  "trace.flush"() : () -> ()\n  return')
    text = compared(source, "cse").to_text("run")
    assert text.startswith("Unknown.") and "trace.flush" in text and "line 8" in text and "agrees" not in text


def test_dropped_inputs_say_why():
    text = compared(QUOTIENT, "cse").to_text("run")
    assert text.startswith("Same.") and "Dropped:" in text and "by zero" in text


def test_the_view_itself_runs_nothing():
    result = mlirnb.mlir(SHIFT, AFFINE_LICM)
    assert result.to_text("run").startswith("Nothing has been run.") and result.verdict is None
    assert "run" not in result.to_dict()
    result.compare()
    assert result.to_text("run").startswith("Differs.") and result.to_dict()["run"]["culprit"] == 1
    assert pickle.loads(pickle.dumps(result)).verdict is None


def test_counts_are_measured_where_the_trip_count_is_unknown():
    result = compared(FILL, "licm", np.zeros(7, "int32"), 3)
    assert "→" not in result.to_text()
    result.measure()
    text = result.to_text()
    assert "7 → 1" in text and "Ops executed in loops: 14 → 7" in text
    assert "on the given input" in text and "%k = 3" in text


def test_counts_are_measured_in_llvm_ir():
    result = mlirnb.llvm(LLVM_FILL, "licm")
    result.compare(np.zeros(9, "int32"), 2, 9)
    result.measure()
    assert "9 → 1" in result.to_text()


def test_counts_say_why_they_are_not_measured():
    result = compared(FILL.replace("%m[%i]", "%m[%i + 9]"), "licm", np.zeros(2, "int32"), 3)
    result.measure()
    assert "Counts are not measured: no input was left" in result.to_text()


def test_measuring_needs_a_comparison():
    with pytest.raises(mlirnb.Error, match="compare"):
        mlirnb.mlir(FILL, "licm").measure()


def test_a_fix_has_no_predicted_counts_beside_measured_ones():
    result = compared(SHIFT, "licm")
    assert "(checked: 16 → 1)" in result.to_text("hoisting")
    result.measure()
    assert "(checked)" in result.to_text("hoisting")


def test_the_moves_of_another_pass_are_measured_too():
    result = compared(FILL, AFFINE_LICM, np.zeros(5, "int32"), 3)
    result.measure()
    assert "5 → 1" in result.to_text("hoisting")
