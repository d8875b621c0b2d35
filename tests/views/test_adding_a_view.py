"""A view is one file and one line, and then every front end has it."""

import json
import sys

import pytest

import mlirnb
from mlirnb.frontends.command import main
from mlirnb.frontends.notebook.completion import Completer
from mlirnb.frontends.notebook.session import Session
from mlirnb.frontends.options import option_parser
from mlirnb.ir.choice import choose_language
from mlirnb.views import kinds
from mlirnb.views.table import VIEWS, ViewKind
from tests.support import RATIO, SCALE

FILE = """
from mlirnb.views.sheet import Sheet

def build(stages, at, request):
    return Sheet(stages[at], request.function).report(f"The loops of stage {at}.")
"""
LINE = ViewKind("Loops", has_tab=lambda shown: "affine.for" in shown.source, opens_before="licm", shows_history=True)


@pytest.fixture(autouse=True)
def new_view(tmp_path, monkeypatch):
    (tmp_path / "loops.py").write_text(FILE)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    monkeypatch.setitem(VIEWS, "loops", LINE)
    option_parser.cache_clear()
    yield
    option_parser.cache_clear()
    sys.modules.pop("mlirnb.views.kinds.loops", None)


def test_python_has_it():
    result = mlirnb.mlir(SCALE, ["cse", "licm"])
    assert "\nThe loops of stage 1." in result.to_text("loops") and ">Loops<" in result.to_html("loops")


def test_the_command_and_its_page_have_it(tmp_path, capsys):
    def output(*options):
        assert main([str(tmp_path / "k.mlir"), "-p", "cse", *options]) == 0
        return capsys.readouterr().out

    (tmp_path / "k.mlir").write_text(SCALE)
    assert output("--show", "loops").startswith("The loops of stage 1.")
    assert list(json.loads(output("--show", "loops", "--format", "json"))["views"]) == ["loops"]
    page = output("--format", "html")
    assert 'data-value="loops"' in page and "The loops of stage 0." in page and "The loops of stage 1." in page


def test_the_help_and_completion_name_it():
    assert "loops" in option_parser(for_magic=False).format_help()
    assert Completer(choose_language, {}).complete("%%mlir --show lo", "") == ("lo", ["loops"])


def test_a_live_view_has_it_where_its_line_says():
    assert ">Loops<" not in Session(mlirnb.mlir(RATIO), "ir", None).html()
    session = Session(mlirnb.mlir(SCALE, ["cse"]), "ir", None)
    assert ">Loops<" in session.html()
    assert "The loops of stage 1." in session.handle({"action": "view", "value": "loops"})["html"]
    op = session.ids.of(session.report.rows[1].op)
    assert "It comes from" in session.handle({"action": "select", "value": op})["html"]
