"""Mapping and Changes answer for the very op or value that was clicked, on either side."""

import re
from html import unescape

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.ir.origin import line_of
from mlirnb.pipeline.lookup import find_value, functions_in
from mlirnb.views.render.text import to_text

NUMBERED = """\
func.func @f(%arg0: i64, %arg1: i64) -> i32 {
  %0 = arith.addi %arg0, %arg1 : i64
  %1 = arith.muli %0, %arg1 : i64
  %2 = arith.trunci %1 : i64 to i32
  return %2 : i32
}
func.func @g(%arg0: i64, %arg1: i1) -> i64 {
  %0 = arith.xori %arg0, %arg0 : i64
  %1 = scf.if %arg1 -> i64 {
    %2 = arith.ori %0, %0 : i64
    scf.yield %2 : i64
  } else {
    %2 = arith.andi %0, %0 : i64
    scf.yield %2 : i64
  }
  cf.br ^bb1(%1 : i64)
^bb1(%3: i64):
  return %3 : i64
}
"""
FOLDABLE = """\
func.func @f(%x: i32) -> i32 {
  %dead = arith.muli %x, %x : i32
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %sum = arith.xori %a, %b : i32
  return %sum : i32
}
"""


def select(session, subject):
    return session.handle({"action": "select", "value": session.ids.of(subject)})["html"]


def op_on(stage, line):
    return next(op for op in stage.listing.starts if line_of(op) == line)


def badged(session, html):
    """The name of each value that has a badge."""
    found = re.findall(r'<span class="g\d"><var data-id="(\d+)">([^<]*)<', html)
    return {session.ids.subject(int(number)): unescape(name) for number, name in found}


def sides(session, values):
    return {("right" if value in session.stage.listing.names else "left", name) for value, name in values.items()}


def words(session):
    return " ".join(to_text(session.report).replace("│", "").split())


@pytest.mark.parametrize("line", [2, 3, 8, 9, 10, 13])
def test_mapping_marks_just_the_halves_of_the_clicked_value(line):
    session = Session(mlirnb.mlir(NUMBERED, ["split-wide-ints"]), "mapping", None)
    (clicked,) = op_on(session.stage.previous, line).results
    values = badged(session, select(session, clicked))
    halves = [value for value in values if value is not clicked]
    assert clicked in values and len(halves) == 2
    assert all(half in session.stage.listing.names and line_of(half.owner) == line for half in halves)
    assert sorted(values[half][-3:] for half in halves) == [".hi", ".lo"]


def test_mapping_leads_back_from_a_replacement_to_all_that_it_stands_for():
    session = Session(mlirnb.mlir(NUMBERED, ["split-wide-ints"]), "mapping", None)
    values = badged(session, select(session, find_value(session.stage, "%v1.lo", "f")))
    assert sides(session, values) == {("left", "%1"), ("left", "%2"), ("right", "%v1.lo"), ("right", "%v1.hi")}
    assert "%2 : i32 keeps its type, and is now %v1.lo" in words(session)


def test_mapping_marks_nothing_for_a_temporary_that_is_named_like_an_old_value():
    session = Session(mlirnb.mlir(NUMBERED, ["split-wide-ints"]), "mapping", None)
    names = session.stage.listing.names
    temporary = next(value for value, name in names.items() if re.fullmatch(r"%\d+", name))
    assert not badged(session, select(session, temporary))
    assert f"{names[temporary]} stands for no value of the input" in words(session)


def test_mapping_marks_the_arguments_of_one_function_and_of_a_block():
    session = Session(mlirnb.mlir(NUMBERED, ["split-wide-ints"]), "mapping", None)
    for name in ("%arg0", "%3"):
        html = select(session, find_value(session.stage.previous, name, "g"))
        values = badged(session, html)
        assert len(values) == 3
        assert all(html.count(f'<span class="g1"><var data-id="{session.ids.of(value)}"') >= 2 for value in values)


def test_mapping_follows_casts_that_cancel():
    source = """func.func @f(%p: i32, %q: i32) -> i64 {
      %w = builtin.unrealized_conversion_cast %p, %q : i32, i32 to i64
      return %w : i64
    }"""
    session = Session(mlirnb.mlir(source, ["split-wide-ints"]), "mapping", None)
    values = badged(session, select(session, find_value(session.stage.previous, "%w")))
    assert sides(session, values) == {("left", "%w"), ("right", "%p"), ("right", "%q")}


def test_functions_of_one_name_are_compared_with_their_own_past():
    def module(name, number):
        body = f"%c = arith.constant {number} : i64\n%0 = arith.xori %x, %c : i64\nreturn %0 : i64"
        return f"module @{name} {{\nfunc.func @k(%x: i64) -> i64 {{\n{body}\n}}\n}}\n"

    result = mlirnb.mlir(module("a", 111) + module("b", 222), ["split-wide-ints"])
    second = list(functions_in(result.module))[1]
    assert result.to_text("mapping", second).startswith("3 values converted.")
    for view in ("mapping", "changes"):
        assert "222" in result.to_text(view, second) and "111" not in result.to_text(view, second)


def test_a_function_is_compared_with_its_past_when_its_namesake_goes():
    source = """module @a { func.func private @k() { return } }
    module @b {
      func.func @k() { return }
    }"""
    assert mlirnb.mlir(source, ["symbol-dce"]).to_text("changes", "k").startswith("No op changed.")


@pytest.mark.parametrize("side_by_side", [0, 1])
def test_a_removed_op_has_a_history(side_by_side):
    session = Session(mlirnb.mlir(FOLDABLE, ["cse"]), "changes", None)
    session.handle({"action": "set", "key": "side-by-side", "value": side_by_side})
    html = select(session, op_on(session.stage.previous, 2))
    assert "It comes from line 2: %dead = arith.muli %x, %x : i32 Later, cse removes it." in words(session)
    assert html.count('class="note') == 1


def test_a_click_on_the_left_gives_the_left_op_its_history():
    session = Session(mlirnb.mlir(FOLDABLE, ["cse"]), "changes", None)
    session.handle({"action": "set", "key": "side-by-side", "value": 1})
    select(session, op_on(session.stage.previous, 5))
    (pair,) = (row for row in session.report.rows if row.beside.notes)
    assert line_of(pair.beside.op) == 5 and not any(row.notes for row in session.report.rows)
    assert "%sum = arith.xori %a, %b : i32 Later, cse rewrote it." in words(session)
