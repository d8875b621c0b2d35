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
    thirds = np.full((2, 64), 1 / 3, "float32")
    verdict = result.compare(thirds, thirds.T, np.zeros((2, 2), "float32"))
    assert verdict.outcome == "unknown" and "rounding alone" in verdict.reason
    assert result.compare().outcome == "differs"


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


def long_sum(kind, size):
    whole, part = f"tensor<{size}x{kind}>", f"tensor<{size - 1}x{kind}>"
    return mlir(
        f"%a: {whole}, %z: tensor<{kind}>",
        f"tensor<{kind}>",
        f"%s = tensor.extract_slice %a[0] [{size - 1}] [1] : {whole} to {part}",
        f"%r = linalg.reduce {{ arith.addf }} ins(%a : {whole}) outs(%z : tensor<{kind}>) dimensions = [0]",
    ), (f"ins(%a : {whole})", f"ins(%s : {part})")


@pytest.mark.parametrize(("kind", "size"), [("bf16", 128), ("bf16", 4096), ("f16", 1024)])
def test_one_lost_term_of_a_long_narrow_sum_is_found(kind, size):
    text, edit = long_sum(kind, size)
    assert edited(text, *edit).compare().outcome == "differs"


@pytest.mark.parametrize("kind", ["bf16", "f16"])
def test_another_order_of_a_long_narrow_sum_is_not_blamed(kind):
    vector = f"vector<64x{kind}>"
    text = mlir(f"%v: {vector}", kind, f"%r = vector.reduction <add>, %v : {vector} into {kind}")
    reverse = (
        f"%w = vector.shuffle %v, %v {list(range(64))[::-1]} : {vector}, {vector}\n%r = vector.reduction <add>, %w"
    )
    result = edited(text, "%r = vector.reduction <add>, %v", reverse)
    assert result.compare().outcome != "differs"
    assert result.compare([1] * 63 + [250]).outcome != "differs"


@pytest.mark.parametrize(("flags", "outcome"), [("nsz", "same"), ("", "differs")])
def test_nsz_on_a_phi_allows_either_zero(flags, outcome):
    body = (
        "entry:",
        "br label %next",
        "next:",
        f"%z = phi {flags} float [ -0.0, %entry ]",
        "%n = phi i8 [ 1, %entry ]",
    )
    text = llvm("", "float", *body, "%r = fdiv float 1.0, %z", "ret float %r")
    assert edited(text, "-0.0", "0.0").compare().outcome == outcome


def test_an_uncalled_function_allows_no_rounding():
    text = mlir("%a: f32, %b: f32, %c: f32", "f32", "%s = arith.addf %a, %b : f32", "%r = arith.addf %s, %c : f32")
    uncalled = mlir("%v: vector<2xf32>", "f32", "%r = vector.reduction <add>, %v : vector<2xf32> into f32")
    result = edited(
        text + uncalled.replace("@f", "@g"),
        "%a, %b : f32\n%r = arith.addf %s, %c",
        "%c, %b : f32\n%r = arith.addf %s, %a",
    )
    assert result.compare(function="f").outcome == "differs"
