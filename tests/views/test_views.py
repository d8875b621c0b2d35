"""What the renderers and the live view's state promise, without a browser."""

import re

import pytest

import mlirnb
from mlirnb.engines.worker import WORKER
from mlirnb.frontends.notebook.session import Session
from mlirnb.views.render.page import article
from mlirnb.views.report import Request
from mlirnb.views.table import VIEWS
from tests.support import RATIO, SCALE, STRIDES, UPDATE, many_functions


def test_the_hoisting_view_as_text():
    assert mlirnb.mlir(SCALE, ["licm"]).to_text().split("\n")[:9] == [
        "1 op hoisted, 1 blocked. Ops executed in loops: 24,576 → 20,480",
        "",
        " 1   func.func @scale(%x: memref<64x64xf32>, %w: memref<64xf32>, %a: f32) {",
        "   +   %aa = arith.mulf %a, %a : f32                         ◂ 4,096 → 1",
        " 2     affine.for %i = 0 to 64 {",
        " 3       affine.for %j = 0 to 64 {",
        " 4 -       %aa = arith.mulf %a, %a : f32                     ◂ pure: leaves the %j loop and the %i loop",
        " 5 ■       %wi = affine.load %w[%i] : memref<64xf32>         ◂ 4,096",
        "             │ Stays in the %j loop: the affine.store on line 9 may overwrite what it reads.",
    ]


MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("language", ["mlir", "llvm"])
def test_users_text_stays_text_and_pages_repeat(language):
    sources = {
        "mlir": SCALE.replace("@scale", f'@"{MARKUP}"').replace(
            "  return", f'"{MARKUP}.op"(%w) {{a = "{{}}`"}} : (memref<64xf32>) -> ()\nreturn'
        ),
        "llvm": STRIDES.replace("@pair", f'@"{MARKUP}"').replace("%out", f'%"{MARKUP}{{}}"'),
    }
    first, second = (getattr(mlirnb, language)(sources[language] + "\n" * 100, ["licm"]) for _ in range(2))
    for view in (name for name, view in VIEWS.items() if language in view.languages):
        assert "<img src=x" not in first.to_html(view) + Session(first, view, None).html()
        assert first.to_html(view) == second.to_html(view)


def test_a_small_cell_is_small_and_a_large_one_is_folded():
    def size(result):
        return sum(len(text.encode()) for text in result._repr_mimebundle_().values())

    large = mlirnb.mlir(many_functions(1000), ["licm"])
    assert size(mlirnb.mlir(SCALE, ["licm"])) < 30_000 and size(large) < 300_000
    assert "of them marked" in large.to_text(rows=400) and "@scale999" in large.to_text()


def shown_text(session, action="open", value="", **more):
    html = session.handle({"action": action, "value": value, **more})["html"]
    return re.sub(r"<[^>]*>", "", re.sub(r"(?s)<select.*</select>", "", html))


def test_folds_open_and_search_finds():
    session = Session(mlirnb.mlir(many_functions(100), ["licm"]), "hoisting", None)
    assert "@scale90(" not in shown_text(session)
    assert "@scale90(" in shown_text(session, "search", "SCALE90")
    assert "No matches" in shown_text(session, "search", "scale900")
    assert "@scale80(" in shown_text(session, "unfold", 1100)
    assert shown_text(session, "function", "scale7").count("func.func") == 1


def test_every_match_is_reached_in_turn():
    session = Session(mlirnb.mlir(many_functions(90)), "ir", None)
    session.handle({"action": "search", "value": "func @scale"})
    for number in [*range(1, 90), 0]:
        html = session.handle({"action": "match", "value": "next"})["html"]
        assert f"{number + 1} of 90" in html
        assert re.search(r'class="current".*?<mark>@scale</mark>(\d+)', html)[1] == str(number)
    assert "90 of 90" in shown_text(session, "match", "previous")


def test_folds_and_search_see_the_left_column():
    dead = SCALE.replace("@scale", "@last").replace("  return", "  %dead = arith.negf %a : f32\n  return")
    session = Session(mlirnb.mlir(many_functions(60) + dead, ["cse"]), "changes", None)
    assert "%dead" in shown_text(session, "set", 1, key="side-by-side")
    text = shown_text(session, "search", "negf")
    assert "1 of 1" in text and "%dead" in text and "@last" in text


def test_selecting_an_op_folds_nothing_away():
    session = Session(mlirnb.mlir(many_functions(60)), "ir", None)
    before = shown_text(session).count("func.func")
    assert shown_text(session, "select", session.ids.of(session.report.rows[1].op)).count("func.func") == before


def test_an_interrupted_click_changes_nothing(monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    session = Session(mlirnb.mlir(SCALE, ["cse", "licm"]), "hoisting", None)
    before = session.html()
    with monkeypatch.context() as patch:
        patch.setattr(WORKER, "call", interrupt)
        for message in ({"action": "set", "key": "assume-noalias", "value": 1}, {"action": "stage", "value": 0}):
            with pytest.raises(KeyboardInterrupt):
                session.handle(message)
    assert session.html() == before


def test_a_page_offers_no_click_that_needs_a_kernel():
    result = mlirnb.llvm(STRIDES + STRIDES.replace("@pair", "@other"))
    html = article(result.stages, result.job.source, "perf", Request())
    assert set(re.findall(r'data-action="(\w+)"', html)) <= {"view", "stage", "explain"}
    assert "Explain this function" in Session(result, "perf", None).html() and "Explain this function" not in html


def test_the_magic_line_keeps_the_other_options():
    session = Session(mlirnb.mlir(SCALE, ["cse", "licm"]), "hoisting", None, "%mlir --file 'a b.mlir' --check")
    session.handle({"action": "set", "key": "pass-0", "value": 0})
    assert session.handle({"action": "copy", "value": "magic"})["copy"] == "%mlir --pass licm --file 'a b.mlir' --check"


def test_a_view_that_lost_its_tab_to_the_switches_comes_back():
    session = Session(mlirnb.mlir(SCALE, ["cse", "licm"]), "hoisting", None)
    for number, is_on, view in [(1, 0, "changes"), (0, 0, "ir"), (0, 1, "changes"), (1, 1, "hoisting")]:
        session.handle({"action": "set", "key": f"pass-{number}", "value": is_on})
        assert session.view == view
    session.handle({"action": "set", "key": "pass-1", "value": 0})
    session.handle({"action": "view", "value": "ir"})
    session.handle({"action": "set", "key": "pass-1", "value": 1})
    assert session.view == "ir"


def test_sliders_tabs_and_steps_that_were_seen_ask_no_engine(monkeypatch):
    session = Session(mlirnb.llvm(STRIDES, ["dce", "amdgpu-perf-hint"]), "perf", None)
    tour = [("view", "changes"), ("stage", 1), ("stage", 2), ("view", "perf")]
    for action, value in tour:
        session.handle({"action": action, "value": value})
    monkeypatch.setattr(WORKER, "call", None)
    for action, value in tour:
        session.handle({"action": action, "value": value})
    assert (
        "with no wave limit" in session.handle({"action": "set", "key": "large_stride_threshold", "value": 400})["html"]
    )


@pytest.mark.parametrize("source", [SCALE, UPDATE, RATIO])
def test_no_message_from_the_browser_breaks_the_view_or_names_a_program(source):
    session = Session(mlirnb.mlir(source, ["split-wide-ints", "licm"]), "hoisting", None)
    for view in VIEWS:
        session.handle({"action": "view", "value": view})
        for action in (
            "stage",
            "set",
            "select",
            "function",
            "search",
            "unfold",
            "reveal",
            "copy",
            "reset",
            "match",
            None,
        ):
            for value in ("/bin/sh", -1, 0, 1, 10**30, None, "%a", ["x"]):
                for key in ("tool", "pass-0", "first", "pair", "side-by-side"):
                    assert session.handle({"action": action, "value": value, "key": key, "row": value, "size": value})
    assert session.scene.result.job.language == session.scene.job.language


def test_one_function_is_shown_without_what_follows_it():
    text = mlirnb.llvm(f"{STRIDES}declare void @other() nounwind").to_text(function="pair")
    assert text.endswith("}\n") and "other" not in text
