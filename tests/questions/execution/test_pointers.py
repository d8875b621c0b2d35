"""Pointers are compared by what they lead to."""

import re

import pytest

import mlirnb
from tests import support
from tests.questions.execution.support import edited
from tests.questions.execution.test_compare import HEAP, llvm

LIST = llvm(
    "i64 %x",
    "ptr",
    "; first",
    "%head = call ptr @malloc(i64 24)",
    "%tail = call ptr @malloc(i64 8)",
    "%next = getelementptr i8, ptr %head, i64 8",
    "store i64 5, ptr %head",
    "store ptr %tail, ptr %next",
    "store i64 6, ptr %tail",
    "ret ptr %head",
    outside=HEAP,
)
OUT = LIST.replace("ptr @f(i64 %x", "void @f(ptr %out").replace("ret ptr %head", "store ptr %head, ptr %out\nret void")
WORDS = llvm("", "ptr", "ret ptr @yes", outside='@yes = private constant [2 x i8] c"y\\00"')
INTO = llvm("ptr nonnull %p", "ptr", "%q = getelementptr i8, ptr %p, i64 4", "ret ptr %q")
RING = LIST.replace("store i64 6, ptr %tail", "store ptr %head, ptr %tail")
STATE = LIST.replace("ptr @f", "void @f").replace("ret ptr %head", "store ptr %head, ptr @state\nret void")
STATE += "@state = global { ptr, i32 } zeroinitializer"
FIELD = llvm("i32 %x", "i32", "store i32 5, ptr @pair", "ret i32 0", outside="@pair = global {i32, i8} zeroinitializer")

WRONG = {
    "a link back": (RING, "%head, ptr %tail", "%tail, ptr %tail", "is an address in another object, not one in the"),
    "through a variable": (STATE, "i64 5", "i64 7", "memory that @state leads to is 7, not 5"),
    "in a global struct": (FIELD, "i32 5", "i32 7", "element [0] of the memory of @pair is 7, not 5"),
    "behind it": (LIST, "i64 5", "i64 7", "element [0] of the memory behind the result is 7, not 5"),
    "further on": (LIST, "i64 6", "i64 7", "element [0] of memory that the result leads to is 7, not 6"),
    "null": (LIST, "ret ptr %head", "ret ptr null", "the result is null, not the start of an object"),
    "an offset": (LIST, "ret ptr %head", "ret ptr %next", "the result is 8 bytes into an object"),
    "a link": (LIST, "store ptr %tail", "store ptr null", "the pointer at byte 8 of the memory behind the result"),
    "a cycle": (LIST, "store ptr %tail", "store ptr %head", "memory that the result leads to"),
    "through an argument": (OUT, "i64 5", "i64 7", "memory that %out leads to is 7, not 5"),
    "a constant": (WORDS, 'c"y', 'c"n', "the memory behind the result is 110, not 121"),
    "into an argument": (INTO, "i64 4", "i64 8", "the result is 8 bytes into %p, not 4 bytes into %p"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_change_is_found(name):
    text, old, new, words = WRONG[name]
    verdict = edited(text, old, new).compare()
    assert verdict.outcome == "differs" and words in verdict.reason, verdict.reason
    assert not re.search(r"\d{7}", verdict.reason)


END = llvm(
    "", "ptr", "ret ptr getelementptr (i8, ptr @a, i64 1)", outside="@a = global i8 1\n@b = internal global i8 2"
)
NAN = LIST.replace("store i64 5,", "store double 1.0, ptr %head\nstore float 0x7FF8000000000000,")
ALLOWED = {
    "the sign of a NaN in a field": (NAN, "0x7FF8", "0xFFF8"),
    "other addresses in a variable": (STATE, "; first", "call ptr @malloc(i64 999)"),
    "the stack in a variable": (STATE.replace("call ptr @malloc(i64 24)", "alloca [3 x i64]"), "i64 5", "i64 7"),
    "other addresses": (LIST, "; first", "call ptr @malloc(i64 999)"),
    "other addresses in an argument": (OUT, "; first", "call ptr @malloc(i64 999)"),
    "unwritten bytes": (
        LIST,
        "ret ptr",
        "%last = getelementptr i8, ptr %head, i64 16\nstore i64 1, ptr %last\nret ptr",
    ),
    "another neighbour": (END, "global i8 2", "global i8 3"),
    "a function": (LIST.replace("store ptr %tail", "store ptr @f"), "; first", "call ptr @malloc(i64 999)"),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_addresses_make_no_difference(name):
    verdict = edited(*ALLOWED[name]).compare()
    assert verdict.outcome == "same", verdict.reason


def test_noise_in_one_field_is_no_excuse_for_its_neighbour():
    text = llvm(
        "float %x",
        "ptr",
        "%pair = call ptr @malloc(i64 16)",
        "%second = getelementptr i8, ptr %pair, i64 4",
        "%third = getelementptr i8, ptr %pair, i64 8",
        "%y = call float @llvm.fmuladd.f32(float %x, float %x, float 1.0)",
        "store i32 5, ptr %pair",
        "store float %y, ptr %second",
        "store double 1.0, ptr %third",
        "ret ptr %pair",
        outside=HEAP,
    )
    assert edited(text, "i32 5", "i32 6").compare().outcome == "differs"
    assert edited(text, "llvm.fmuladd", "llvm.fma").compare().outcome == "same"


def test_unoptimized_code_gets_the_arrays_that_its_callees_read():
    source = """
    static void gather(double *to, const float *from, const short *at) { *to = from[*at]; }
    void f(double *to, const float *from, const short *at) { gather(to, from, at); }"""
    verdict = mlirnb.llvm(support.run("clang", "-x", "c", "-S", "-emit-llvm", "-o-", "-", text=source)).compare()
    assert [array.dtype for array in verdict.example] == ["float64", "float32", "int16"]


TREE = """
#include <stdlib.h>
struct node { char tag; double weight; const char *name; struct node *left, *right; };
struct node *grow(int depth, double weight) {
  if (depth <= 0 || depth > 6) return 0;
  struct node *node = malloc(sizeof *node);
  node->tag = depth, node->weight = weight / 3, node->name = depth % 2 ? "odd" : "even";
  node->left = grow(depth - 1, weight * 0.1 + 1);
  node->right = depth % 3 ? node->left : grow(depth - 2, weight);
  return node;
}"""


@pytest.mark.parametrize("flags", [("-O2",), ("-O2", "-ffast-math"), ("-O2", "-Xclang", "-disable-llvm-passes")])
def test_a_tree_from_c_with_debug_info(flags):
    text = support.run("clang", "-x", "c", "-g", *flags, "-S", "-emit-llvm", "-o-", "-", text=TREE)
    verdict = mlirnb.llvm(text, passes=["sroa", "licm", "default<O2>"]).compare()
    assert verdict.outcome == "same", verdict.reason
