"""Rounding excuses only what it can cause."""

import numpy as np
import pytest

import mlirnb
from tests.questions.execution.support import edited
from tests.questions.execution.test_compare import llvm, mlir


@pytest.mark.parametrize("special", ["0xFF800000", "0x7FC00000"])
def test_an_infinity_or_nan_must_be_kept(special):
    body = (
        "%e = math.exp %x : f32",
        f"%k = arith.constant {special} : f32",
        "%r = arith.addf %e, %k fastmath<contract> : f32",
    )
    assert edited(mlir("%x: f32", "f32", *body), special, "0.0").compare(1.0).outcome == "differs"


FLAGGED = {
    "fneg": ("%d = fsub float %x, %y", "%r = fneg nsz float %d"),
    "a quotient of it": ("%d = fsub float %x, %y", "%n = fneg nsz float %d", "%r = fdiv float 1.0, %n"),
    "select": ("%c = fcmp olt float %x, 0.0", "%n = fneg float %x", "%r = select nsz nnan i1 %c, float %n, float %x"),
    "x86_fp80": (
        "%w = fpext float %x to x86_fp80",
        "%b = fadd fast x86_fp80 %w, 0xK403EC000000000000000",
        "%c = fsub fast x86_fp80 %b, 0xK403EC000000000000000",
        "%r = fptrunc x86_fp80 %c to float",
    ),
}


@pytest.mark.parametrize("name", FLAGGED)
def test_flags_count_on_every_op_and_type(name):
    text = llvm("float %x, float %y", "float", *FLAGGED[name], "ret float %r")
    verdict = mlirnb.llvm(text, passes="instcombine").compare()
    if name == "x86_fp80":  # the sum absorbs all of %x
        assert "rounding alone" in verdict.reason
    else:
        assert verdict.outcome == "same", verdict.reason


def test_noise_that_outgrows_the_value_is_no_agreement():
    a, b, c = "tensor<2x64xbf16>", "tensor<64x2xbf16>", "tensor<2x2xbf16>"
    product = f"%r = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}"
    result = edited(mlir(f"%a: {a}, %b: {b}, %c: {c}", c, product), "return %r", "return %c")
    verdict = result.compare(np.ones((2, 64), "float32"), np.ones((64, 2), "float32"), np.zeros((2, 2), "float32"))
    assert verdict.outcome == "unknown" and "rounding alone" in verdict.reason
    assert result.compare().outcome != "same"


PRINTS = llvm(
    "",
    "void",
    "%e = call double @llvm.exp(double 5.0)",
    "call i32 (ptr, ...) @printf(ptr @format, double %e, i32 1234)",
    "ret void",
    outside='declare i32 @printf(ptr, ...)\n@format = constant [12 x i8] c"%.14f\\0An=%d\\0A\\00"',
)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1234", "99", "line 2 of the output is 'n=99\\n', not 'n=1234\\n'"),
        ("n=", "m=", "line 2 of the output"),
        ("5.0", "5.5", "line 1 of the output"),
        ("5.0", "5.000000000000001", "agree"),
    ],
)
def test_a_printed_number_that_rounding_moves_excuses_no_other(old, new, words):
    assert words in edited(PRINTS, old, new).compare().reason
