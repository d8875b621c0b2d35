"""`compare` names the pass that changes what a program does, and no other."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlirnb
from tests.questions.execution.support import edited, load

AFFINE_LICM = "affine-loop-invariant-code-motion"
BROADCAST = """\
func.func @broadcast(%first: memref<6xi32>, %all: memref<6xi32>) {
  affine.for %i = 0 to 6 {
    %x = affine.load %first[1] : memref<6xi32>
    %y = arith.muli %x, %x : i32
    affine.store %y, %all[%i] : memref<6xi32>
  }
  return
}"""
HALVE = """\
func.func @halve(%m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  %n = memref.dim %m, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %x = affine.load %m[%i] : memref<?xi32>
    %h = arith.divsi %x, %two : i32
    affine.store %h, %m[%i] : memref<?xi32>
  }
  return
}"""
BY_SHIFT = ("divsi %x, %two", "shrsi %x, %one")


def test_the_verdict_on_a_wrong_pass():
    result = mlirnb.mlir(BROADCAST, passes=["cse", AFFINE_LICM, "lower-affine"])
    verdict = result.compare()
    assert (verdict.outcome, verdict.culprit) == ("differs", result.stages[2])
    assert [one.outcome for one in verdict.stages] == ["agrees", "agrees", "differs", "differs"]
    assert np.shares_memory(*verdict.arguments)
    difference = verdict.difference
    before, after = (stage.run(*verdict.arguments).arguments[0] for stage in result.stages[1:3])
    assert (difference.kind, difference.subject, difference.index) == ("argument", "%first", (2,))
    assert (difference.expected.tolist(), difference.actual.tolist()) == (before.tolist(), after.tolist())
    assert verdict.reason == f"{AFFINE_LICM} changes what @broadcast does: %first[2] is {after[2]}, not {before[2]}."


def test_arguments_that_are_promised_apart_do_not_overlap():
    assert mlirnb.mlir(BROADCAST, passes=AFFINE_LICM, assume_noalias=True).compare().outcome == "same"
    promised = BROADCAST.replace("%all: memref<6xi32>", "%all: memref<6xi32> {llvm.noalias}")
    verdict = mlirnb.mlir(promised, passes=AFFINE_LICM).compare()
    assert (verdict.outcome, verdict.culprit, verdict.arguments) == ("same", None, None)


def test_given_arguments_that_break_a_promise_prove_nothing():
    array = np.arange(2, 8, dtype="int32")
    assert mlirnb.mlir(BROADCAST, passes=AFFINE_LICM).compare(array, array).outcome == "differs"
    verdict = mlirnb.mlir(BROADCAST, passes=AFFINE_LICM, assume_noalias=True).compare(array, array)
    assert verdict.outcome == "unknown" and "do not overlap" in verdict.reason


def test_a_stage_with_another_signature_is_skipped():
    for old, new in (("ret i64 %x", "ret i64 %x"), ("i64 %x)", "i64 %x, i8 %y)"), ("i64", "i32")):
        outcome = edited("define i64 @f(i64 %x) {\n ret i64 %x\n}", old, new).compare().stages[1].outcome
        assert outcome == ("agrees" if old == new else "skipped")


def test_the_input_is_shrunk_and_is_the_same_every_time():
    first, second = (edited(HALVE, *BY_SHIFT).compare() for _ in range(2))
    (element,) = first.arguments[0].tolist()
    assert element < 0 and element % 2
    assert (first.reason, first.tried) == (second.reason, second.tried)


def test_given_arguments_are_the_only_input():
    result = edited(HALVE, *BY_SHIFT)
    assert (result.compare([4, 5]).outcome, result.compare([4, 5]).tried) == ("same", 1)
    assert result.compare([4, -5]).arguments[0].tolist() == [4, -5]


def llvm(parameters, result, *body, outside=""):
    return f"{outside}\ndefine {result} @f({parameters}) {{\n" + "\n".join(body) + "\n}"


def mlir(parameters, result, *body):
    return f"func.func @f({parameters}) -> ({result}) {{\n" + "\n".join(body) + f"\nreturn %r : {result}\n}}"


SUM = llvm(
    "float %a, float %b, float %c",
    "float",
    "%s = fadd FLAGS float %a, %b",
    "%r = fadd FLAGS float %s, %c",
    "ret float %r",
)
REASSOCIATE = ("%a, %b\n%r = fadd FLAGS float %s, %c", "%c, %b\n%r = fadd FLAGS float %s, %a")
GUARDED = llvm(
    "i32 %a, i32 %b",
    "i32",
    "%z = icmp ugt i32 %b, 0",
    "; here",
    "br i1 %z, label %go, label %no",
    "go:",
    "%q = udiv i32 %a, %b",
    "ret i32 %q",
    "no:",
    "ret i32 0",
)
PRINTS = llvm(
    "i32 %c",
    "void",
    "call i32 @putchar(i32 65)",
    "call void @exit(i32 3)",
    "unreachable",
    outside="declare i32 @putchar(i32)\ndeclare void @exit(i32)",
)


def flagged(flags):
    return SUM.replace("FLAGS", flags), *(text.replace("FLAGS", flags) for text in REASSOCIATE)


WRONG = {
    "reassociation without flags": (*flagged(""), "the result is"),
    "a wrong op under fast-math": (SUM.replace("FLAGS", "fast"), "%r = fadd", "%r = fsub", "the result is"),
    "the sign of zero": (
        llvm("float %x", "float", "%r = fadd float %x, 0.0", "ret float %r"),
        "0.0",
        "-0.0",
        "is -0.0, not 0.0",
    ),
    "NaN": (llvm("float %x", "i1", "%r = fcmp oeq float %x, %x", "ret i1 %r"), "oeq", "ueq", "is True, not False"),
    "overflow": (
        llvm("i32 %x", "i1", "%y = add i32 %x, 1", "%r = icmp sgt i32 %y, %x", "ret i1 %r"),
        "ret i1 %r",
        "ret i1 true",
        "is True, not False",
    ),
    "a speculated division": (GUARDED, "; here", "%early = udiv i32 %a, %b", "it divides by zero"),
    "a speculated load": (
        HALVE,
        "  affine.for",
        "  %early = affine.load %m[0] : memref<?xi32>\n  affine.store %early, %m[0] : memref<?xi32>\n  affine.for",
        "it goes out of bounds on line 6",
    ),
    "an endless loop": (GUARDED, "ret i32 0", "br label %no", "it does not end"),
    "output": (PRINTS, "65", "66", "line 1 of the output is 'B', not 'A'"),
    "status": (PRINTS, "i32 3", "i32 4", "exits with status 4, where the first stage exits with status 3"),
    "a global": (
        llvm("i32 %x", "void", "store i32 %x, ptr @g", "ret void", outside="@g = global i32 0"),
        "store i32 %x, ptr @g",
        "",
        "@g is 0, not 1",
    ),
    "a shape": (
        mlir(
            "%t: tensor<?xi8>",
            "tensor<?xi8>",
            "%c = arith.constant 0 : index",
            "%r = tensor.extract_slice %t[0] [%c] [1] : tensor<?xi8> to tensor<?xi8>",
        ),
        "return %r",
        "return %t",
        "has the shape (1,), not (0,)",
    ),
    "a lost fill": (
        mlir(
            "%x: f32",
            "tensor<2xf32>",
            "%e = tensor.empty() : tensor<2xf32>",
            "%r = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>",
        ),
        "linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) ->",
        "tensor.empty() :",
        "element [0] of the result",
    ),
    "beside unused poison": (
        llvm("i32 %x", "i32", "%p = shl i32 %x, 40", "%r = select i1 false, i32 %p, i32 %x", "ret i32 %r"),
        "ret i32 %r",
        "ret i32 0",
        "is 0, not 1",
    ),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_change_is_found(name):
    text, old, new, words = WRONG[name]
    verdict = edited(text, old, new).compare()
    assert verdict.outcome == "differs" and words in verdict.reason, verdict.reason


ALLOWED = {
    "reassociation": flagged("reassoc nsz"),
    "fusion": (
        llvm(
            "float %a",
            "float",
            "%p = fmul float %a, %a",
            "%n = fneg float %p",
            "%r = call float @llvm.fmuladd(float %a, float %a, float %n)",
            "ret float %r",
        ),
        "call float @llvm.fmuladd(float %a, float %a, float %n)",
        "fadd float %p, %n",
    ),
    "another formula": (
        llvm("float %x", "float", "%r = call float @llvm.exp(float %x)", "ret float %r"),
        "%r = call float @llvm.exp(float %x)",
        "%y = fmul float %x, 0.5\n%h = call float @llvm.exp(float %y)\n%r = fmul float %h, %h",
    ),
    "another NaN": (llvm("", "float", "ret float 0x7FF8000000000000"), "0x7FF8", "0xFFFC"),
    "nsw": (
        llvm("i32 %x", "i1", "%y = add nsw i32 %x, 1", "%r = icmp sgt i32 %y, %x", "ret i1 %r"),
        "ret i1 %r",
        "ret i1 true",
    ),
    "nnan": (llvm("float %x", "i1", "%r = fcmp nnan oeq float %x, %x", "ret i1 %r"), "ret i1 %r", "ret i1 true"),
    "a range": (
        llvm(
            "i8 range(i8 5, 7) %x, ptr %p",
            "i8",
            "%y = load i8, ptr %p, !range !{i8 0, i8 2}",
            "%s = add i8 %x, %y",
            "%r = and i8 %s, 7",
            "ret i8 %r",
        ),
        "ret i8 %r",
        "ret i8 %s",
    ),
    "a dereferenceable load": (
        llvm("ptr dereferenceable(8000) %p", "void", "ret void"),
        "ret void",
        "%q = getelementptr i8, ptr %p, i64 7999\nload i8, ptr %q\nret void",
    ),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_what_the_ir_allows_is_no_difference(name):
    verdict = edited(*ALLOWED[name]).compare()
    assert verdict.outcome == "same", verdict.reason


def test_a_tiled_sum_may_round_differently():
    text = mlir("%v: vector<16xf32>", "f32", "%r = vector.reduction <add>, %v : vector<16xf32> into f32")
    reverse = f"%w = vector.shuffle %v, %v {list(range(16))[::-1]} : vector<16xf32>, vector<16xf32>\n%r = vector.reduction <add>, %w"
    assert edited(text, "%r = vector.reduction <add>, %v", reverse).compare().outcome == "same"


HEAP = "declare ptr @malloc(i64)\ndeclare void @free(ptr)"
INDEX = ("%c0 = arith.constant 0 : index", "%c3 = arith.constant 3 : index")
UNDEFINED = {
    "past an alloca": (
        llvm(
            "",
            "i32",
            "%a = alloca i32",
            "%b = alloca i32",
            "store i32 1, ptr %a",
            "store i32 1, ptr %b",
            "%p = getelementptr i32, ptr %a, i64 1",
            "%r = load i32, ptr %p",
            "ret i32 %r",
        ),
        "out of bounds on line 8",
    ),
    "into the next global": (
        llvm(
            "",
            "i32",
            "%r = load i32, ptr getelementptr (i32, ptr @a, i64 1)",
            "ret i32 %r",
            outside="@a = global i32 1\n@b = global i32 2",
        ),
        "out of bounds",
    ),
    "after free": (
        llvm(
            "",
            "i32",
            "%p = call ptr @malloc(i64 4)",
            "store i32 1, ptr %p",
            "call void @free(ptr %p)",
            "%r = load i32, ptr %p",
            "ret i32 %r",
            outside=HEAP,
        ),
        "out of bounds",
    ),
    "a copy of fresh memory": (
        llvm(
            "",
            "i32",
            "%p = call ptr @malloc(i64 4)",
            "%q = alloca i32",
            "call void @llvm.memcpy(ptr %q, ptr %p, i64 4, i1 false)",
            "%x = load i32, ptr %q",
            "%c = icmp eq i32 %x, 12345",
            "%r = zext i1 %c to i32",
            "ret i32 %r",
            outside=HEAP,
        ),
        "uninitialised",
    ),
    "stored poison": (
        llvm(
            "i32 %x",
            "i32",
            "%p = alloca i32",
            "%s = shl i32 %x, 32",
            "store i32 %s, ptr %p",
            "%r = load i32, ptr %p",
            "ret i32 %r",
        ),
        "poison",
    ),
    "a poison lane": (
        llvm(
            "i32 %x",
            "i32",
            "%v = insertelement <2 x i32> poison, i32 %x, i32 0",
            "%r = extractelement <2 x i32> %v, i32 1",
            "ret i32 %r",
        ),
        "poison",
    ),
    "fptosi": (llvm("", "i32", "%r = fptosi double 1.0e10 to i32", "ret i32 %r"), "poison"),
    "the bits of a NaN": (
        llvm("", "i32", "%n = fdiv float 0.0, 0.0", "%r = bitcast float %n to i32", "ret i32 %r"),
        "poison",
    ),
    "inexact": (llvm("", "i32", "%r = lshr exact i32 3, 1", "ret i32 %r"), "poison"),
    "a division that overflows": (
        llvm("", "i32", "%r = sdiv i32 -2147483648, -1", "ret i32 0"),
        "overflows a division on line 3",
    ),
    "an address": (
        llvm("", "i32", "%a = alloca i32", "%r = ptrtoint ptr %a to i32", "ret i32 %r"),
        "depends on addresses",
    ),
    "into the next row": (
        mlir("%m: memref<3x3xi32>", "i32", *INDEX, "%r = memref.load %m[%c0, %c3] : memref<3x3xi32>"),
        "out of bounds on line 4",
    ),
    "past a subview": (
        mlir(
            "%m: memref<9xi32>",
            "i32",
            *INDEX,
            "%s = memref.subview %m[0] [%c3] [1] : memref<9xi32> to memref<?xi32, strided<[1]>>",
            "%r = memref.load %s[%c3] : memref<?xi32, strided<[1]>>",
        ),
        "out of bounds on line 5",
    ),
    "an untrue cast": (
        mlir(
            "%t: tensor<4xi32>",
            "i32",
            *INDEX,
            "%s = tensor.extract_slice %t[0] [%c3] [1] : tensor<4xi32> to tensor<?xi32>",
            "%n = call @size() : () -> index",
            "%e = tensor.splat %n[%n] : tensor<?xindex>",
            "%u = tensor.cast %e : tensor<?xindex> to tensor<2xindex>",
            "%x = tensor.extract %u[%c0] : tensor<2xindex>",
            "%r = arith.index_cast %x : index to i32",
        )
        + "\nfunc.func private @size() -> index { %n = arith.constant 5 : index return %n : index }",
        "sizes that disagree",
    ),
    "a broken promise of disjointness": (
        mlir(
            "",
            "i32",
            *INDEX,
            "%x = affine.linearize_index disjoint [%c0, %c3] by (2, 2) : index",
            "%r = arith.index_cast %x : index to i32",
        ),
        "out of bounds",
    ),
}


@pytest.mark.parametrize("name", UNDEFINED)
def test_an_undefined_result_proves_nothing(name):
    text, words = UNDEFINED[name]
    old, new = (
        ("ret i32", "ret i32 77 ;") if "define" in text else ("return %r", "%k = arith.constant 77 : i32 return %k")
    )
    verdict = edited(text, old, new).compare()
    assert verdict.outcome == "unknown" and words in verdict.reason, verdict.reason
    assert verdict.tried == len(verdict.dropped) and all(one.outcome == "skipped" for one in verdict.stages)


def test_shapes_that_disagree_prove_nothing():
    text = mlir(
        "%a: tensor<?xf32>, %b: tensor<?xf32>",
        "tensor<?xf32>",
        "%r = linalg.add ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>",
    )
    verdict = load(text).compare([1], [1, 2])
    assert [one.reason for one in verdict.dropped] == ["has sizes that disagree or are negative on line 2"]


def test_a_dynamic_size_is_also_tried_as_another_type_states_it():
    text = mlir("%a: tensor<?x?xi8>", "tensor<11x13xi8>", "%r = tensor.cast %a : tensor<?x?xi8> to tensor<11x13xi8>")
    assert load(text).compare().example[0].shape == (11, 13)


def test_a_buffer_that_is_returned_unwritten_proves_nothing():
    for allocation, words in (("alloc", "uninitialised"), ("alloca", "on the stack")):
        assert words in load(mlir("", "memref<2xi8>", f"%r = memref.{allocation}() : memref<2xi8>")).compare().reason


def test_a_skipped_stage_never_agrees():
    verdict = edited(HALVE, "  return", '  "my.op"() : () -> ()\n  return').compare()
    skipped = verdict.stages[1]
    assert (verdict.outcome, skipped.outcome, skipped.line) == ("unknown", "skipped", 11)
    assert "'my.op'" in skipped.reason and "'my.op'" in verdict.reason


def test_an_internal_function_may_be_fitted_to_its_callers():
    text = "define internal i32 @f(i32 %x) noinline {\n ret i32 %x\n}\ndefine i32 @g() {\n %r = call i32 @f(i32 9)\n ret i32 %r\n}"
    assert mlirnb.llvm(text, passes="ipsccp").compare(function="f").outcome == "unknown"


def test_a_foreign_data_layout_is_no_false_alarm():
    text = llvm(
        "ptr %p", "i64", "%q = getelementptr {i32, i64}, ptr %p, i64 1, i32 1", "%r = load i64, ptr %q", "ret i64 %r"
    )
    verdict = edited(text, "{i32, i64}, ptr %p, i64 1, i32 1", "i8, ptr %p, i64 16").compare()
    assert verdict.outcome == "unknown" and "data layout" in verdict.reason


OPERATIONS = [
    "add nsw",
    "sub nuw",
    "mul nsw",
    "shl nsw",
    "shl",
    "lshr exact",
    "ashr",
    "sdiv",
    "urem",
    "or disjoint",
    "xor",
    "udiv exact",
]
STEPS = st.tuples(
    st.sampled_from(OPERATIONS),
    st.integers(0, 9),
    st.integers(0, 9) | st.sampled_from(["1", "-1", "4", "127", "undef"]),
)


@settings(max_examples=20)
@given(st.lists(STEPS, min_size=1, max_size=4), st.sampled_from(["slt", "ugt", "eq"]))
def test_llvms_own_optimizer_raises_no_alarm_on_programs_full_of_poison(steps, predicate):
    values, body = ["%a", "%b"], []
    for operation, left, right in steps:
        other = right if isinstance(right, str) else values[right % len(values)]
        body.append(f"%v{len(values)} = {operation} i8 {values[left % len(values)]}, {other}")
        values.append(f"%v{len(values)}")
    ending = (f"%c = icmp {predicate} i8 {values[-1]}, %a", f"%r = select i1 %c, i8 {values[-2]}, i8 %b", "ret i8 %r")
    verdict = mlirnb.llvm(llvm("i8 %a, i8 %b", "i8", *body, *ending), passes="default<O2>").compare()
    assert verdict.outcome != "differs" and "cannot run" not in verdict.reason, verdict.reason
