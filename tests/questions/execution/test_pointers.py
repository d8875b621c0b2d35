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

WRONG = {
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
ALLOWED = {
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
