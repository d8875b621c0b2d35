"""The Pipeline view, the summary that text opens with, and views of a step."""

import re

import pytest

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.ir.traverse import walk
from mlirnb.views.history import history
from tests.support import RATIO, SCALE

FILL = """\
define void @NAME(ptr %out, i64 %n) {
entry:
  %counter = alloca i64
  store i64 0, ptr %counter
  br label %test
test:
  %i = load i64, ptr %counter
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i64, ptr %out, i64 %i
  %twice = mul i64 %i, 2
  store volatile i64 %twice, ptr %at
  %next = add i64 %i, 1
  store i64 %next, ptr %counter
  br label %test
done:
  ret void
}
"""
TWO = FILL.replace("NAME", "first") + FILL.replace("NAME", "second")
LOWERING = ["licm", "cse", "lower-affine", "convert-scf-to-cf"]


@pytest.fixture(scope="module")
def optimized():
    return mlirnb.llvm(TWO, ["default<O1>"])


def rows(result, **options):
    return result.to_dict("pipeline", **options)["pipeline"]


def test_each_stage_has_a_row_with_its_change_and_remarks():
    table = rows(mlirnb.mlir(SCALE, LOWERING))
    assert [row["pass"] for row in table] == ["input", *LOWERING]
    assert table[1]["change"] == "ops moved" and table[1]["remarks"] == {"hoisted": 1, "blocked": 1}
    assert table[2]["change"] is None and "−2 scf.for" in table[4]["change"]
    assert all(row["loops"] == [2, 2] for row in table)


@pytest.mark.parametrize("language", ["mlir", "llvm"])
def test_its_counts_are_those_of_the_changes_view(language, optimized):
    result = optimized if language == "llvm" else mlirnb.mlir(SCALE + RATIO, LOWERING)
    for row in rows(result)[1:]:
        assert result.report("changes", stage=row["stage"]).detail == "Ops: {} → {}".format(*row["ops"])


def test_idle_steps_fold_and_unfold(optimized):
    steps = optimized.stages[1].steps
    assert len(rows(optimized)) == 2 + sum(not step.is_idle for step in steps)
    session = Session(optimized, "pipeline", None)
    html = session.handle({"action": "set", "key": "idle", "value": 1})["html"]
    assert html.count('<tr data-action="step"') == 2 + len(steps)


def test_a_function_leaves_the_passes_that_touched_it(optimized):
    picked = [optimized.stage(row["stage"]) for row in rows(optimized, function="second")[2:]]
    assert {step.function for step in picked} == {"second", None} and "sroa" in {step.name for step in picked}
    with pytest.raises(mlirnb.Error, match="Did you mean 'second'"):
        rows(optimized, function="secnd")


def test_a_line_leaves_the_passes_that_touched_it(optimized):
    alloca = [(row["pass"], row["change"], row["ops"]) for row in rows(optimized, line=3)[2:]]
    assert alloca == [("sroa", "−1 alloca", [1, 0])]
    assert optimized.to_text("pipeline", line=999).startswith("No op comes from line 999.")


def test_a_verdict_stands_beside_its_stage():
    result = mlirnb.mlir(RATIO, ["cse", "canonicalize"])
    result.compare()
    assert [row["run"] for row in rows(result)] == ["runs", "agrees", "agrees"]


def test_text_of_several_passes_opens_with_a_summary_that_makes_no_steps():
    result = mlirnb.llvm(TWO, ["default<O1>", "dce"])
    assert re.match(r"1 of 2 passes changed the IR.*default<O1>.*No op changed", result.to_text(), re.DOTALL)
    assert "steps" not in vars(result.stages[1])
    assert "passes changed" not in mlirnb.mlir(SCALE, ["cse"]).to_text()


def test_names_stay_text_in_html():
    name = "<img src=x>"
    html = mlirnb.llvm(FILL.replace("NAME", f'"{name}"'), ["default<O1>"]).to_html("pipeline")
    assert name not in html and "&lt;img src=x&gt;" in html


@pytest.mark.parametrize("view", ["ir", "changes", "effects", "aliases", "pipeline"])
def test_every_view_shows_a_step(view, optimized):
    assert optimized.to_text(view, "first", stage="sroa#1") and optimized.to_html(view, stage="sroa#1")
    assert optimized.to_dict(view, stage="sroa#1")["ir"].count("alloca") == 1


def test_history_goes_through_the_steps_and_on():
    result = mlirnb.llvm(TWO, ["default<O1>", "dce"])
    stages, at = result.locate("sroa#1")
    last_mul = [op for op in walk(stages[at].module) if op.name == "mul"][-1]
    events = " ".join(map(str, history(stages, at, last_mul)))
    assert "It comes from line 31" in events and "instcombine" in events


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("7", "the last is 1"),
        ("1.9999", "they go from 1.1"),
        ("0.1", "has no steps"),
        ("sroa", "Say which"),
        ("sroa#99", "sroa ran"),
        ("instcombin", "Did you mean 'instcombine'"),
    ],
)
def test_a_wrong_address_is_explained(address, words, optimized):
    with pytest.raises(mlirnb.Error, match=words):
        optimized.stage(address)
