"""Inside a built-in pipeline, the culprit is a step."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlirnb
from mlirnb.frontends.notebook.session import Session
from mlirnb.questions.execution.bisection import bisect_steps

# The attribute is untrue, so the first pass that relies on it changes the result.
UNTRUE = """\
define void @bump(ptr %p) noinline optnone memory(none) nounwind willreturn {
  store i32 7, ptr %p
  ret void
}
define i32 @main() {
  %p = alloca i32
  %zero = add i32 0, 0
  store i32 %zero, ptr %p
  call void @bump(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}"""


@pytest.fixture(scope="module")
def result():
    result = mlirnb.llvm(UNTRUE, passes=["licm", "default<O2>"])
    result.compare()
    return result


def test_the_culprit_is_the_first_step_that_differs(result):
    verdict, stage = result.verdict, result.stages[2]
    first = next(step for step in stage.steps if step.changed and step.run().values != (7,))
    assert verdict.culprit is first and verdict.of(first).outcome == verdict.of(stage).outcome == "differs"
    number = stage.steps.index(first) + 1
    assert verdict.reason.startswith(f"{first.name} on @main (step {number} of {stage.name}) changes what @main does")
    run = result.to_dict()["run"]
    assert (run["culprit"], run["step"]["pass"]) == (2, first.name)


def test_the_view_shows_that_step_from_anywhere(result):
    culprit = result.verdict.culprit
    text = result.to_text("run")
    assert f"What {culprit.name} changed" in text and "Steps that the bisection ran" in text
    assert result.to_text("run", stage=f"2.{culprit.parent.steps.index(culprit) + 1}") == text
    assert result.to_text("run", stage="2.1").startswith("Differs.")


def test_a_live_view_opens_on_that_step(result):
    session = Session(result, "run", None, "%%llvm --run", has_run_option=True)
    assert session.scene.stage is result.verdict.culprit


class Step(SimpleNamespace):
    __hash__ = object.__hash__
    __eq__ = object.__eq__


@given(st.lists(st.sampled_from(["agrees", "differs", "skipped"])))
def test_only_skipped_steps_lie_between_the_culprit_and_one_that_agrees(outcomes):
    steps = [Step(changed=True, outcome=outcome) for outcome in [*outcomes, "differs"]]
    tried = bisect_steps(steps, lambda step: step)
    culprit = next(step for step in tried if step.outcome == "differs")
    earlier = [step for step in steps[: steps.index(culprit)] if step.outcome != "skipped"]
    assert not earlier or (earlier[-1].outcome == "agrees" and earlier[-1] in tried)
