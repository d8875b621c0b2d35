"""What views of the IR show of the program behind it, and what they hide of its metadata."""

import pytest

import mlirnb
from mlirnb.ir.traverse import walk
from mlirnb.views.render.text import to_text
from mlirnb.views.report import Request
from mlirnb.views.table import METADATA, build_report
from tests.support import DAMP_C, program

CHASE = """\
define void @f(ptr %p, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %out, i64 %i
  %varying = load i32, ptr %at
  %inner = load ptr, ptr %p
  %chased = load i32, ptr %inner
  store i32 %chased, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 9
  br i1 %more, label %loop, label %end
end:
  ret void
}
"""


@pytest.fixture(scope="module")
def damp():
    return mlirnb.llvm(DAMP_C, ["sroa", "licm"], compile=program("clang"))


def shown(result, view, at, **request):
    return to_text(build_report(view, result.stages, at, Request(**request)))


@pytest.mark.parametrize("view", ["ir", "changes", "hoisting", "effects", "aliases"])
def test_a_listing_has_source_lines_and_no_metadata_unless_asked(damp, view):
    text = damp.to_text(view)
    assert "── cell.c:3  wave[i] -= wave[i] * *rate;" in text
    whole = shown(damp, view, 2, settings={METADATA: 1})
    for metadata in ("!dbg", "#dbg_value", "!DILocation", "attributes #0", "!tbaa"):
        assert metadata not in text and metadata in whole and metadata in damp.ir


def test_two_columns_both_have_the_source_line(damp):
    text = shown(damp, "changes", 1, settings={"side-by-side": 1})
    before, after = text.split("\nAfter\n")
    assert "cell.c:3" in before and "cell.c:3" in after and "#dbg" not in text and "!DI" not in text


def test_a_loop_is_called_by_its_place(damp):
    assert "Stays in the loop at cell.c:2:" in damp.to_text("hoisting")


def test_a_change_of_attributes_alone_is_not_hidden():
    result = mlirnb.llvm("define i32 @f(i32 %x) {\n  ret i32 %x\n}", ["function-attrs"])
    assert "+ attributes #0" in result.to_text("changes")


def test_a_string_that_looks_like_metadata_is_left_alone():
    line = '@s = constant [9 x i8] c"a !dbg !1"'
    assert line in mlirnb.llvm(line).to_text("ir")


@pytest.mark.parametrize(
    ("line", "words"),
    [(7, "Its address depends on %i, which changes on each trip"), (9, "Its address comes from the load on line 8")],
)
def test_a_clicked_load_says_why_it_has_no_remark(line, words):
    result = mlirnb.llvm(CHASE, ["licm"])
    load = next(op for op in walk(result.module) if op.name == "load" and op.location.line == line)
    assert words in shown(result, "hoisting", 1, op=load)
