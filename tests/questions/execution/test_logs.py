"""The stages of a pasted log run like any others."""

import subprocess

import pytest

import mlirnb
from tests import support
from tests.questions.execution.test_steps import UNTRUE
from tests.running_cases import AFFINE_LICM, FILL, SHIFT

SWITCH = """\
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
d:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 17, %a ], [ 4, %b ], [ 99, %c ], [ 5, %d ]
  ret i32 %r
}"""


def log_of(tool, source, *options):
    return subprocess.run([support.program(tool), *options], input=source, text=True, capture_output=True).stderr


@pytest.mark.parametrize("options", [("-print-after-all",), ("-print-changed", "-print-module-scope")])
def test_the_guilty_pass_of_llvms_log(options):
    verdict = mlirnb.llvm(log_of("opt", UNTRUE, "-O2", "-disable-output", *options)).compare()
    assert verdict.outcome == "differs" and verdict.culprit.name == "early-cse", verdict.reason


def test_the_guilty_pass_of_mlirs_log():
    passes = f"--pass-pipeline=builtin.module(symbol-dce,func.func(cse,{AFFINE_LICM}))"
    result = mlirnb.mlir(
        log_of("mlir-opt", FILL + SHIFT, passes, "--mlir-print-ir-after-all", "--mlir-disable-threading")
    )
    assert result.compare(function="fill").outcome == "same"
    assert result.compare(function="shift").culprit is result.stages[-1]
    assert result.to_text("run").startswith(f"Differs. {AFFINE_LICM} changes")


@pytest.mark.parametrize(("options", "outcome"), [((), "unknown"), (("-print-module-scope",), "same")])
def test_a_table_that_a_dump_leaves_out_is_no_false_alarm(options, outcome):
    passes = "-passes=globaldce,function(simplifycfg<switch-to-lookup>)"
    verdict = mlirnb.llvm(log_of("opt", SWITCH, passes, "-disable-output", "-print-after-all", *options)).compare()
    assert verdict.outcome == outcome, verdict.reason
