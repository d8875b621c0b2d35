import re
from itertools import combinations

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.pipeline.lookup import find_value
from mlirnb.views.render.text import to_text
from mlirnb.views.render.words import plain
from mlirnb.views.report import Cell, Outline, Table
from tests.support import CASES

SOURCE = """
memref.global @g : memref<8xi32> = uninitialized
func.func private @give() -> memref<8xi32>
func.func @f(%a: memref<8xi32>, %b: memref<8xi32>, %own: memref<8xi32> {llvm.noalias}, %c: i1, %i: index) {
  %new = memref.alloc() : memref<8xi32>
  %g = memref.get_global @g : memref<8xi32>
  %again = memref.get_global @g : memref<8xi32>
  %cast = memref.cast %a : memref<8xi32> to memref<?xi32>
  %low = memref.subview %a[0] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1]>>
  %high = memref.subview %a[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  %either = arith.select %c, %new, %g : memref<8xi32>
  %given = call @give() : () -> memref<8xi32>
  %v = memref.load %high[%i] : memref<4xi32, strided<[1], offset: 4>>
  %last = affine.for %k = 0 to 4 iter_args(%carried = %new) -> memref<8xi32> {
    memref.copy %own, %carried : memref<8xi32> to memref<8xi32>
    affine.yield %b : memref<8xi32>
  }
  "my.op"() : () -> ()
  return
}
"""
PAIRS = [
    ("%a", "%b", "may", "may be one buffer"),
    ("%a", "%own", "no", "declared not to alias"),
    ("%a", "%new", "no", "allocated here"),
    ("%a", "%g", "may", "A caller may pass @g"),
    ("%g", "%again", "must", "same element of @g"),
    ("%a", "%cast", "must", "memref.cast on line 8"),
    ("%low", "%high", "no", "[0..3] and [4..7]"),
    ("%high", "%cast", "may", "All of %high is in %cast"),
    ("%either", "%new", "may", "arith.select"),
    ("%either", "%own", "no", ""),
    ("%given", "%a", "may", "may point anywhere"),
    ("%given", "%g", "may", "func.call"),
    ("%carried", "%b", "may", "affine.for"),
    ("%last", "%own", "no", ""),
]


@pytest.mark.parametrize(("first", "second", "verdict", "words"), PAIRS)
def test_verdicts_have_reasons(first, second, verdict, words):
    result = mlirnb.mlir(SOURCE)
    answer = result.alias(first, second)
    assert (answer.verdict, result.alias(second, first).verdict) == (verdict, verdict)
    assert words in str(answer.reason)


def test_pointers_into_one_buffer_may_alias():
    result = mlirnb.llvm(CASES / "licm/addresses.ll")
    assert result.alias("%tag", "%inside").verdict == "may"


def test_effects_name_the_buffer_that_is_reached():
    result = mlirnb.mlir(SOURCE)
    assert [str(access) for access in result.effects("%v")] == ["reads %a via %high"]
    assert [access.kind for access in result.effects("%last")] == ["read", "write"]
    assert [access.kind for access in result.effects("%cast")] == []


def test_the_effects_view():
    text = " ".join(mlirnb.mlir(SOURCE).to_text("effects").replace("│", "").split())
    assert "writes %new or %b via %carried" in text
    assert "This loop reads %own; writes %new and %b. memory(argmem: readwrite)" in text
    assert 'mlirnb.describe("my.op"' in text


def test_the_aliases_view_has_a_matrix_and_a_picture():
    result = mlirnb.mlir(SOURCE)
    assert "Aliases in @f" in result.to_text("aliases")
    assert 'alt="Parts of %a"' in result.to_html("aliases")


VIEWS = """
func.func @f(%m: memref<8x8xf32>, %wide: memref<?x?xf32>, %i: index, %j: index, %c: i1) {
  %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %same = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %other = memref.subview %m[%j, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %column = memref.subview %m[0, %j] [8, 1] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[8], offset: ?>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<64xf32>
  %run = memref.subview %flat[6] [4] [1] : memref<64xf32> to memref<4xf32, strided<[1], offset: 6>>
  %top = memref.subview %m[0, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1]>>
  %some = memref.subview %m[1, 0] [%i, 8] [1, 1] : memref<8x8xf32> to memref<?x8xf32, strided<[8, 1], offset: 8>>
  %none = memref.subview %m[0, 0] [0, 8] [1, 1] : memref<8x8xf32> to memref<0x8xf32, strided<[8, 1]>>
  %one = memref.subview %wide[0, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1]>>
  %two = memref.subview %wide[2, 3] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: ?>>
  %either = arith.select %c, %row, %other : memref<8xf32, strided<[1], offset: ?>>
  scf.for %k = %i to %j step %j iter_args(%before = %row) -> memref<8xf32, strided<[1], offset: ?>> {
    %now = memref.subview %m[%k, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    scf.yield %now : memref<8xf32, strided<[1], offset: ?>>
  }
  %last = scf.while (%n = %i) : (index) -> memref<8xf32, strided<[1], offset: ?>> {
    %each = memref.subview %m[%n, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    scf.condition(%c) %each : memref<8xf32, strided<[1], offset: ?>>
  } do {
  ^bb0(%passed: memref<8xf32, strided<[1], offset: ?>>):
    scf.yield %j : index
  }
  linalg.copy ins(%run : memref<4xf32, strided<[1], offset: 6>>) outs(%same : memref<4xf32, strided<[1], offset: ?>>)
  return
}
"""
CERTAINTIES = [
    ("%row", "%m", "may", True, "All of %row is in %m"),
    ("%row", "%same", "must", True, "same element"),
    ("%row", "%other", "may", False, "lie within"),
    ("%row", "%column", "may", True, "whatever their offsets"),
    ("%flat", "%m", "must", True, "same element"),
    ("%run", "%top", "may", True, "Both hold %m[0, 6]"),
    ("%one", "%two", "may", True, "Both hold %wide[2, 3]"),
    ("%some", "%m", "may", False, "lie within"),
    ("%none", "%m", "no", False, "no elements"),
    ("%either", "%row", "may", False, "arith.select"),
    ("%before", "%row", "may", False, "scf.for"),
    ("%before", "%now", "may", False, "scf.for"),
    ("%passed", "%each", "must", True, ""),
    ("%last", "%each", "may", False, "last trip"),
]


@pytest.mark.parametrize(("first", "second", "verdict", "is_sure", "words"), CERTAINTIES)
def test_certainty_is_claimed_where_it_is_proved(first, second, verdict, is_sure, words):
    result = mlirnb.mlir(VIEWS)
    for answer in (result.alias(first, second), result.alias(second, first)):
        assert (answer.verdict, answer.surely_overlap) == (verdict, is_sure)
    assert words in str(result.alias(first, second).reason)


def test_a_bound_is_not_given_as_what_is_touched():
    assert str(mlirnb.mlir(VIEWS).effects("@f")[0]) == "reads at most %m[0..1, 0..7] via %run"
    source = """func.func @ends(%a: memref<8xi32>, %x: i32) {
      affine.store %x, %a[0] : memref<8xi32>
      affine.store %x, %a[7] : memref<8xi32>
      return
    }
    func.func @f(%b: memref<8xi32>, %x: i32) {
      call @ends(%b, %x) : (memref<8xi32>, i32) -> ()
      return
    }"""
    assert [str(access) for access in mlirnb.mlir(source).effects("@f")] == ["writes at most %b[0..7]"]


def test_a_view_that_cannot_be_drawn_is_named():
    assert "not known well enough to draw: %row, %same" in mlirnb.mlir(VIEWS).to_html("aliases")


HALVES = """\
func.func private @ext(memref<16xf32>)
func.func @f(%x: f32, %arg: memref<16xf32>, %also: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<16xf32>
  %local = memref.alloca() : memref<16xf32>
  %lo = memref.subview %a[0] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1]>>
  %hi = memref.subview %a[8] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 8>>
  %mid = memref.subview %a[4] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 4>>
  memref.store %x, %lo[%c0] : memref<8xf32, strided<[1]>>
  memref.store %x, %hi[%c0] : memref<8xf32, strided<[1], offset: 8>>
  memref.copy %a, %local : memref<16xf32> to memref<16xf32>
  memref.copy %arg, %also : memref<16xf32> to memref<16xf32>
  call @ext(%local) : (memref<16xf32>) -> ()
  return
}
"""


def many_buffers(count):
    lines = (f"%b{n} = memref.alloc() : memref<4xf32>" for n in range(count))
    return "\n".join(["func.func @f() {", *lines, "return\n}"])


def select(session, name):
    session.handle({"action": "select", "value": session.ids.of(find_value(session.stage, name))})


def change(session, key, value):
    session.handle({"action": "set", "key": key, "value": value})


def words(session):
    return " ".join(to_text(session.report).replace("│", "").split())


def marks(session):
    return {row.op.location.line: row.mark for row in session.report.rows if row.mark}


def grid(session):
    """Each cell under the headings of its row and column."""
    report = session.report
    table = next(panel for panel in report.below if isinstance(panel, Table))
    return {
        (plain(row[0], report), plain(heading, report)): cell
        for row in table.rows
        for heading, cell in zip(table.header, row, strict=True)
        if isinstance(cell, Cell)
    }


def why(session):
    panels = (panel for panel in session.report.below if isinstance(panel, Outline) and panel.title == "Why")
    return [plain(text, session.report) for panel in panels for _, text in panel.items]


def pages(session):
    """Turns to each page of the grid."""
    rows, columns = session.report.settings
    for down in (*range(0, rows.high, 10), rows.high):
        change(session, rows.key, down)
        for across in (*range(0, columns.high, 10), columns.high):
            change(session, columns.key, across)
            yield grid(session)


def test_a_selected_half_gets_only_the_accesses_to_that_half():
    session = Session(mlirnb.mlir(HALVES), "effects", None)
    select(session, "%lo")
    assert marks(session) == {4: "A", 9: "W", 11: "R"}
    assert words(session).startswith("3 ops may touch %lo. 1 read, 1 write, 1 allocation.")
    assert grid(session)["line 11 memref.copy", "%lo"].text == "R"


BOUNDED_WRITES = """\
func.func private @set_twelfth(%m: memref<16xi8>, %x: i8) {
  affine.store %x, %m[12] : memref<16xi8>
  return
}
func.func @f(%a: memref<16xi8>, %x: i8) {
  %hi = memref.subview %a[8] [8] [1] : memref<16xi8> to memref<8xi8, strided<[1], offset: 8>>
  %odd = memref.subview %a[1] [8] [2] : memref<16xi8> to memref<8xi8, strided<[2], offset: 1>>
  call @set_twelfth(%a, %x) : (memref<16xi8>, i8) -> ()
  affine.for %i = 8 to 16 {
    memref.store %x, %a[%i] : memref<16xi8>
    affine.store %x, %a[%i - 1] : memref<16xi8>
    affine.store %x, %a[2 * %i - 15] : memref<16xi8>
  }
  return
}"""


@pytest.mark.parametrize(
    ("view", "expected"),
    [("%hi", {8: "W", 10: "W", 11: "w", 12: "w"}), ("%odd", {10: "w", 11: "w", 12: "W"})],
)
def test_a_write_is_certain_just_if_its_bound_is_inside_the_selection(view, expected):
    session = Session(mlirnb.mlir(BOUNDED_WRITES), "effects", "f")
    select(session, view)
    assert marks(session) == expected


def test_a_write_through_another_name_is_only_possible():
    session = Session(mlirnb.mlir(HALVES), "effects", None)
    select(session, "%arg")
    assert marks(session) == {12: "R", 13: "f"}
    assert "1 read; 1 possible read, 2 possible writes, 1 possible free." in words(session)
    cell = grid(session)["line 12 memref.copy", "%arg"]
    assert cell.text == "R w?" and "may be one buffer" in plain(cell.hint, session.report)


def test_what_a_callee_only_may_do_is_said_so():
    assert "◂ may read, write and free any non-local memory" in mlirnb.mlir(HALVES).to_text("effects")
    source = (
        "declare void @ext(ptr) memory(argmem: write)\ndefine void @f(ptr %p) {\ncall void @ext(ptr %p)\nret void\n}"
    )
    assert "◂ may write and free %p" in mlirnb.llvm(source).to_text("effects")


def test_a_picture_says_what_it_leaves_out():
    view = "memref.subview %m[3, 0, 0] [1, 2, 500] [1, 1, 1] : memref<40x2x500xi8> to memref<2x500xi8, strided<[500, 1], offset: 3000>>"
    html = mlirnb.mlir(f"func.func @f(%m: memref<40x2x500xi8>) {{\n%plane = {view}\nreturn\n}}").to_html("aliases")
    assert "Parts of %m (1 of 40 planes; dots stand for many indices)" in html


def test_a_call_without_a_body_may_touch_what_escapes():
    cells = grid(Session(mlirnb.mlir(HALVES), "effects", None))
    assert cells["line 13 func.call", "%local"].text == "rwf?"
    assert cells["line 13 func.call", "%a"].text == ""


@pytest.mark.parametrize("view", ["effects", "aliases"])
def test_a_scalar_selects_no_memory(view):
    session = Session(mlirnb.mlir(HALVES), view, None)
    before = marks(session)
    select(session, "%c0")
    assert "%c0 is no buffer or pointer." in words(session) and marks(session) == before


def test_two_buffers_of_one_name_have_a_column_each():
    branch = "{\n%t = memref.alloca() : memref<f32>\nmemref.store %x, %t[] : memref<f32>\n}"
    source = f"func.func @f(%c: i1, %x: f32) {{\nscf.if %c {branch} else {branch}\nreturn\n}}"
    session = Session(mlirnb.mlir(source), "effects", None)
    cells = grid(session)
    assert [cells["line 4 memref.store", f"%t (line {line})"].text for line in (3, 6)] == ["W", ""]
    html = session.html()
    second = re.findall(r'<var data-id="(\d+)">%t<', html[html.index("<table") :])[1]
    session.handle({"action": "select", "value": second})
    assert marks(session) == {6: "A", 7: "W"}


def test_a_certain_overlap_is_called_so():
    session = Session(mlirnb.mlir(HALVES), "aliases", None)
    assert grid(session)["%mid", "%lo"].text == "overlap"
    select(session, "%lo")
    assert marks(session) == {4: "=", 6: "●", 8: "∩"}
    assert "%lo must alias 1 buffer and surely overlaps 1 buffer." in words(session)
    assert "%lo and %mid surely overlap." in words(session) and "Both hold %a[4]." in words(session)


def test_why_explains_the_picked_pair_and_no_other():
    other = "func.func @g(%p: memref<f32>, %q: memref<f32>, %r: memref<f32>) {\nreturn\n}"
    session = Session(mlirnb.mlir(many_buffers(22) + other, ["canonicalize"]), "aliases", None)
    session.handle({"action": "stage", "value": 0})
    session.handle({"action": "view", "value": "aliases"})
    assert not why(session)
    change(session, *grid(session)["%b2", "%b0"].choice)
    reason = ["%b0 and %b2 do not alias. %b0 and %b2 are separate allocations."]
    assert all(why(session) == reason for _ in pages(session))
    select(session, "%b17")
    assert why(session) == reason
    select(session, "%q")
    assert not why(session)
    session.handle({"action": "stage", "value": 1})
    assert session.view == "aliases" and not why(session)


def test_the_last_of_very_many_pairs_can_be_picked():
    session = Session(mlirnb.mlir(many_buffers(1500)), "aliases", None)
    for setting in session.report.settings:
        change(session, setting.key, setting.high)
    change(session, *grid(session)["%b1499", "%b1498"].choice)
    assert [reason.partition(" do not")[0] for reason in why(session)] == ["%b1498 and %b1499"]


@pytest.mark.parametrize("selected", [None, "%b0", "%b13", "%b33"])
def test_every_pair_is_on_some_page(selected):
    session, seen = Session(mlirnb.mlir(many_buffers(34)), "aliases", None), set()
    if selected:
        select(session, selected)
    for cells in pages(session):
        seen |= {frozenset(pair) for pair, cell in cells.items() if cell.choice}
        assert not selected or any(column == selected for _, column in cells)
        assert "of 33, columns" in words(session)
    assert seen == set(map(frozenset, combinations((f"%b{n}" for n in range(34)), 2)))


def test_every_effect_is_on_some_page_and_the_selected_buffer_has_a_column():
    session = Session(mlirnb.mlir(many_buffers(40)), "effects", None)
    assert "(rows 1 to 24 of 40, columns 1 to 12 of 40)" in words(session)
    seen = {column for cells in pages(session) for (_, column), cell in cells.items() if cell.text == "A"}
    assert len(seen) == 40
    select(session, "%b20")
    assert grid(session)["line 22 memref.alloc", "%b20"].text == "A"
