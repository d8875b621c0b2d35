"""A click gives the very op or value that is drawn there."""

import random
import re
from html import unescape

import pytest
from xdsl.ir import Operation

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import definer, walk
from tests.support import CASES, RATIO, SCALE, STRIDES, UPDATE, load

NAMESAKES = """\
func.func @f(%n: index, %x: f32) -> f32 {
  scf.for %i = %n to %n step %n {
    %t = memref.alloca() : memref<f32>
    memref.store %x, %t[] : memref<f32>
  }
  scf.for %i = %n to %n step %n {
    %t = memref.alloca() : memref<f32>
    memref.store %x, %t[] : memref<f32>
  }
  %dead = arith.addf %x, %x : f32
  cf.br ^next(%x : f32)
^next(%y: f32):
  return %y : f32
}
"""


def html_of(session):
    return session.handle({"action": "open"})["html"]


def ids(html, name):
    """The id of each occurrence of a name, in order."""
    return [int(number) for number in re.findall(rf'<var data-id="(\d+)">{name}<', html)]


def click(session, number):
    return session.handle({"action": "select", "value": number})


def test_values_of_one_name_are_told_apart():
    session = Session(mlirnb.mlir(NAMESAKES), "ir", None)
    html = html_of(session)
    first, first_use, second, second_use = ids(html, "%t")
    assert first == first_use != second == second_use
    label, use = ids(html, "%y")
    assert label == use
    assert click(session, second)["selected"] == second
    assert line_of(definer(session.request.value)) == 7
    assert click(session, second)["selected"] is None


def test_a_loops_result_and_its_argument_may_share_a_name():
    loop = "%r = scf.for %i = %n to %n step %n iter_args(%r = %x) -> f32 {\nscf.yield %r : f32\n}"
    session = Session(
        mlirnb.mlir(f"func.func @f(%n: index, %x: f32) -> f32 {{\n{loop}\nreturn %r : f32\n}}"), "ir", None
    )
    result, argument, yielded, returned = ids(html_of(session), "%r")
    assert result == returned != argument == yielded


def test_names_in_the_struck_out_body_of_a_hoisted_op_are_those_of_its_new_place():
    source = """func.func @f(%m: memref<8xf32>, %c: i1, %x: f32) {
      affine.for %i = 0 to 8 {
        %r = scf.if %c -> f32 {
          %t = arith.addf %x, %x : f32
          scf.yield %t : f32
        } else {
          %t = arith.mulf %x, %x : f32
          scf.yield %t : f32
        }
        affine.store %r, %m[%i] : memref<8xf32>
      }
      return
    }"""
    html = html_of(Session(mlirnb.mlir(source, ["licm"]), "hoisting", None))
    struck_out = "".join(re.findall("<s>.*?</s>", html))
    assert "<var>" not in html and len(set(ids(html, "%t"))) == 2
    assert ids(struck_out, "%t") == ids(html, "%t")[:4]


def test_a_click_that_comes_after_the_stage_has_changed_selects_nothing():
    session = Session(mlirnb.mlir(SCALE, ["cse", "licm"]), "ir", None)
    late = ids(html_of(session), "%w")[0]
    session.handle({"action": "stage", "value": 0})
    assert click(session, late)["selected"] is None


def test_two_columns_of_one_name_are_two_values():
    html = html_of(Session(mlirnb.mlir(NAMESAKES), "effects", None))
    columns = ids(html[html.index("<table") :], "%t")
    assert len(set(columns)) == 2 and set(columns) == set(ids(html[: html.index("<table")], "%t"))


@pytest.mark.parametrize("side_by_side", [0, 1])
def test_a_removed_op_is_that_of_the_stage_before(side_by_side):
    result = mlirnb.mlir(NAMESAKES, ["cse"])
    session = Session(result, "changes", None)
    html = session.handle({"action": "set", "key": "side-by-side", "value": side_by_side})["html"]
    (dead,) = (op for op in walk(result.stages[0].module) if op.name == "arith.addf")
    click(session, ids(html, "%dead")[0])
    assert session.request.value is dead.results[0]
    click(session, re.findall(r'<div[^>]* data-id="(\d+)"', html[: html.index(">%dead<")])[-1])
    assert session.request.op is dead


def test_each_side_of_a_mapping_gives_its_own_stage():
    result = mlirnb.mlir(RATIO, ["split-wide-ints"])
    session = Session(result, "mapping", None)
    html = html_of(session)
    click(session, ids(html, "%mixed")[0])
    assert session.request.value in result.stages[0].listing.names
    click(session, ids(html, "%mixed.lo")[0])
    assert session.request.value in result.stages[1].listing.names


def test_a_selection_follows_from_stage_to_stage_and_from_the_left_column():
    session = Session(mlirnb.mlir(SCALE, ["cse", "licm"]), "changes", None)
    html = session.handle({"action": "set", "key": "side-by-side", "value": 1})["html"]
    click(session, ids(html, "%w")[0])
    for action, value in [("view", "ir"), ("stage", 0)]:
        reply = session.handle({"action": action, "value": value})
        assert set(ids(reply["html"], "%w")) == {reply["selected"]}


@pytest.mark.parametrize("path", sorted(CASES.glob("licm/*")), ids=lambda path: path.name)
def test_every_id_is_that_of_a_value_with_the_name_shown(path):
    result = load(path, ["licm"])
    names = {**result.stages[0].listing.names, **result.stages[1].listing.names}
    for view in ("ir", "changes", "hoisting"):
        session = Session(result, view, None)
        html = html_of(session)
        for number, name in re.findall(r'<var data-id="(\d+)">([^<]*)<', html):
            value = session.ids.subject(int(number))
            assert not isinstance(value, Operation)
            assert value not in names or names[value] in (unescape(name), f"{name}#0")
        if path.suffix == ".mlir" and view != "hoisting":
            assert "<var>" not in html


@pytest.mark.parametrize(
    ("language", "source", "passes"),
    [
        ("mlir", NAMESAKES + SCALE, ["cse", "licm", "lower-affine"]),
        ("mlir", RATIO + UPDATE, ["split-wide-ints", "canonicalize"]),
        ("llvm", STRIDES, ["instcombine", "amdgpu-perf-hint"]),
    ],
    ids=["loops", "conversion", "kernel"],
)
def test_a_random_tour_of_what_is_drawn_always_gives_a_view(language, source, passes):
    session, rng = Session(getattr(mlirnb, language)(source, passes), "ir", None), random.Random(0)
    html = html_of(session)
    for _ in range(150):
        turns = re.findall(r'data-action="(view|stage|step)" data-value="(\w+)"', html)
        clicks = [("select", number) for number in re.findall(r'data-id="(\d+)"', html)]
        action, value = rng.choice(rng.choice([turns, clicks or turns]))
        html = session.handle({"action": action, "value": value})["html"]
        assert "not available" not in html
        if action != "select" and session.request.value:
            assert session.request.value in session.stage.listing.names
