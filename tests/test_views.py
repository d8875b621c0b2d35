"""What the renderers and the live view's state promise, without a browser."""

import pytest

import mlirnb
from mlirnb.engines.worker import WORKER
from mlirnb.notebook.session import Session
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


def test_folds_open_and_search_finds():
    session = Session(mlirnb.mlir(many_functions(100), ["licm"]), "hoisting", None)
    assert "@scale90" not in session.handle({"action": "open"})["html"].replace("scale90<", "")
    assert "@scale90<" in session.handle({"action": "search", "value": "scale90"})["html"]
    session.handle({"action": "search", "value": ""})
    assert "@scale80<" in session.handle({"action": "unfold", "value": 1100})["html"]
    assert session.handle({"action": "function", "value": "scale7"})["html"].count("func.func") == 1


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
        for action in ("stage", "set", "select", "function", "search", "unfold", "reveal", "copy", "tool", None):
            for value in ("/bin/sh", -1, 0, 1, 10**30, None, "%a", ["x"]):
                for key in ("tool", "pass-0", "first", "pair", "side-by-side"):
                    assert session.handle({"action": action, "value": value, "key": key, "row": value})
    assert session.result.job.language == session.job.language


def test_one_function_is_shown_without_what_follows_it():
    text = mlirnb.llvm(f"{STRIDES}declare void @other() nounwind").to_text(function="pair")
    assert text.endswith("}\n") and "other" not in text
