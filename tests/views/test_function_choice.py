"""A picked function stays the same function, whatever the stages call it."""

import re

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.views.render.page import article
from mlirnb.views.report import Request


def module(op, name="", visibility=""):
    body = f"%t = arith.{op} %x, %x : f32 return %t : f32"
    return f"module {name} {{ func.func {visibility} @k(%x: f32) -> f32 {{ {body} }} }}\n"


THREE_NAMESAKES = module("addf", visibility="private") + module("mulf") + module("divf")
TWO_NAMESAKES = module("addf", visibility="private") + module("mulf")
IN_NAMED_MODULES = module("addf", "@a") + module("mulf", "@b", "private")


def ops_in(text):
    return re.findall(r"arith\.(\w+)", text)


def act(session, action, value, **more):
    return session.handle({"action": action, "value": value, **more})["html"]


def picked_at_input(name, passes=("symbol-dce",)):
    session = Session(mlirnb.mlir(THREE_NAMESAKES, passes), "ir", None)
    act(session, "stage", 0)
    act(session, "function", name)
    act(session, "stage", 1)
    act(session, "view", "ir")
    return session


@pytest.mark.parametrize(("name", "op", "later_name"), [("k#2", "mulf", "k#1"), ("k#3", "divf", "k#2")])
def test_a_function_is_followed_when_its_number_changes(name, op, later_name):
    session = picked_at_input(name)
    assert ops_in(session.html()) == [op] and f'value="{later_name}" selected' in session.html()
    assert session.handle({"action": "copy", "value": "magic"})["copy"].endswith(f"--function '{later_name}'")


def test_a_function_that_is_gone_is_not_taken_for_the_heir_of_its_name():
    html = picked_at_input("k#1").html()
    assert ops_in(html) == ["mulf", "divf"] and "@k#1 of line 1 is gone after symbol-dce" in html


def test_a_function_is_followed_through_the_switches():
    session = picked_at_input("k#2", ["symbol-dce", "cse"])
    for is_on in (0, 1):
        assert ops_in(act(session, "set", is_on, key="pass-0")) == ["mulf"]


def test_a_function_that_a_pass_makes_comes_back_with_that_pass():
    launch = """func.func @f(%n: index) {
      gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
        gpu.terminator
      }
      return
    }"""
    session = Session(mlirnb.mlir(launch, ["gpu-kernel-outlining", "cse"]), "ir", "f_kernel")
    assert "@f_kernel is not in this stage" in act(session, "set", 0, key="pass-0")
    assert 'value="f_kernel" selected' in act(session, "set", 1, key="pass-0")


@pytest.mark.parametrize("name", ["k", "a::k"])
def test_a_function_is_listed_once_and_followed_back_to_its_namesakes(name):
    session = Session(mlirnb.mlir(IN_NAMED_MODULES, ["symbol-dce"]), "ir", name)
    assert re.findall(r"<option[^>]*>([^<]*)", session.html()) == ["All functions", "k"]
    html = act(session, "stage", 0)
    assert ops_in(html) == ["addf"] and 'value="a::k" selected' in html


def test_a_name_of_an_earlier_stage_picks_its_function_in_text_and_on_a_page():
    result = mlirnb.mlir(TWO_NAMESAKES, ["symbol-dce"])
    assert ops_in(result.to_text("changes", "k#2")) == ["mulf"]
    with pytest.raises(mlirnb.Error, match="no function 'k#1'"):
        result.to_text("changes", "k#1")
    page = article(result.stages, result.job.source, "changes", Request("k"))
    assert set(ops_in(page)) == {"mulf"} and "not available" not in page
