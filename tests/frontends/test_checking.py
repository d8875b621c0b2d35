"""`--check` and the prefixes that RUN lines name."""

import pytest

import mlirnb
from mlirnb.frontends.checking import check_output
from mlirnb.input.source import Source

TWO_RUNS = """\
// RUN: mlir-opt %s | FileCheck %s --check-prefixes=BOTH,PLAIN
// RUN: mlir-opt %s -cse | FileCheck %s --check-prefixes=BOTH,CSE
// BOTH: apple
// PLAIN: pear
// CSE: plum
"""


def failure(text, prefixes=None):
    try:
        check_output(Source(text), "apple\npear\n", prefixes)
    except mlirnb.Error as error:
        return error
    return None


@pytest.mark.parametrize(
    "run",
    [
        "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,FRUIT",
        "; RUN: opt -S %s | FileCheck -check-prefix CHECK -check-prefix=FRUIT %s",
        "// RUN: mlir-opt %s | FileCheck %s \\\n// RUN:   --check-prefixes='FRUIT,CHECK,UNUSED'",
        "// RUN: xdsl-opt %s | filecheck %s --check-prefixes FRUIT,CHECK\n// RUN: xdsl-opt %s --verify",
    ],
)
def test_a_run_lines_prefixes_are_all_checked(run):
    assert failure(f"// CHECK: apple\n// FRUIT-NEXT: pear\n{run}") is None
    assert failure(f"// CHECK: apple\n// FRUIT-NEXT: plum\n{run}").line == 2


def test_runs_that_differ_need_a_choice():
    error = failure(TWO_RUNS)
    assert error.line == 2 and "--check-prefix BOTH,PLAIN  (line 1)" in str(error)
    assert failure(TWO_RUNS, "BOTH,PLAIN") is None
    assert failure(TWO_RUNS, "BOTH,CSE").line == 5


def test_check_lines_that_no_run_names_are_not_passed_over():
    assert "several runs" in str(failure("// RUN: FileCheck --check-prefix=A\n// A: apple\n// CHECK: plum"))


@pytest.mark.parametrize("prefixes", ["BOTH,PLANE", "BOTH,", ""])
def test_a_prefix_without_lines_is_a_slip(prefixes):
    assert "no line has the prefix" in str(failure(TWO_RUNS, prefixes))


def test_only_a_real_comment_hides_a_line():
    assert failure("// A: apple\n// COM: A: plum", "A") is None
    assert failure("// A: apple\n// COMMON: A plum", "A,COMMON").line == 2
