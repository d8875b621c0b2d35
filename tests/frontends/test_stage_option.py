"""`--stage`, and the steps of a stage in a live view."""

import json
import re
from html import unescape

import pytest

import mlirnb
from mlirnb.frontends.command import main
from mlirnb.frontends.notebook.session import Session
from mlirnb.ir.llvm.language import Llvm
from tests.frontends.support import completed, run
from tests.support import SCALE, TWO_LOOPS, long_log

LOWER = ["-p", "cse", "-p", "lower-affine", "-p", "convert-scf-to-cf"]


@pytest.fixture
def command(tmp_path, capfd):
    def command(text, *arguments):
        (tmp_path / "input").write_text(text)
        status = main([str(tmp_path / "input"), *arguments])
        return status, *capfd.readouterr()

    return command


@pytest.fixture
def reads(monkeypatch):
    """The texts that have been parsed into the core IR."""
    texts, read = [], Llvm.read
    monkeypatch.setattr(Llvm, "read", lambda self, text, *rest: texts.append(text) or read(self, text, *rest))
    return texts


def optimizing(*passes):
    return Session(mlirnb.llvm(TWO_LOOPS, passes or ["default<O2>"]), "changes", None)


def press(session, action, value="", key=""):
    return unescape(session.handle({"action": action, "value": value, "key": key})["html"])


def step_of(session, name):
    steps = session.scene.result.stages[1].steps
    return next(f"1.{number}" for number, step in enumerate(steps, 1) if step.name == name and step.changed)


@pytest.mark.parametrize("stage", ["lower-affine", "2"])
def test_each_format_has_the_stage(command, stage):
    def output(*options):
        return command(SCALE, *LOWER, "--stage", stage, *options)[1]

    assert "scf.for" in output() and "scf.for" in output("--show", "ir")
    assert "scf.for" in json.loads(output("--format", "json"))["ir"]
    assert re.findall(r'<section data-stage="(\w+)"[^>]*(?<! hidden)>', output("--format", "html")) == ["2"]


def test_a_step_in_each_format(command):
    def output(*options):
        return command(TWO_LOOPS, "-p", "default<O2>", "--stage", "sroa#1", *options)[1]

    assert output().count("alloca") == 1 and "alloca" in output("--format", "text")
    assert re.search(r'<section data-stage="1\.\d+" data-view="changes"[^>]*(?<! hidden)>', output("--format", "html"))


def test_check_reads_the_stage(command):
    checked = f"{SCALE}// CHECK: scf.for\n"
    assert command(checked, *LOWER, "--check", "--stage", "lower-affine")[0] == 0
    assert command(checked, *LOWER, "--check")[0] == 1


@pytest.mark.parametrize(("stage", "cause"), [("lower-afine", "Did you mean 'lower-affine'"), ("9", "the last is 5"), ("symbol-dce", "4 or 5")])  # fmt: skip
def test_an_unknown_or_ambiguous_stage(command, shell, stage, cause):
    status, printed, complaint = command(SCALE, *LOWER, "-p", "symbol-dce,symbol-dce", "--stage", stage)
    assert status == 1 and not printed and cause in complaint
    line = f"%%mlir {' '.join(LOWER)} -p symbol-dce,symbol-dce --quiet --stage "
    _, error, _ = run(shell, f"{line}{stage}\n{SCALE}")
    assert cause in error.cause and (error.line, error.column) == (1, len(line) + 1)


def test_a_magic_shows_the_stages_own_view(shell):
    (shown,), error, _ = run(shell, f"%%mlir -p licm -p lower-affine --stage licm\n{SCALE}")
    assert not error and "1 op hoisted" in shown["text/plain"]
    assert completed(shell, "%%mlir -p licm --stage l", " -p lower-affine") == [
        "%%mlir -p licm --stage licm",
        "%%mlir -p licm --stage lower-affine",
    ]


def test_a_stage_opens_into_its_steps_and_closes():
    session = optimizing()
    assert 'aria-expanded="false"' in session.html() and "steps" not in vars(session.stage)
    html = press(session, "steps", key="1")
    assert session.stage.parent and session.stage.changed and 'aria-label="Go to step"' in html
    assert session.handle({"action": "copy", "value": "ir"})["copy"] == session.stage.ir
    magic = session.handle({"action": "copy", "value": "magic"})["copy"]
    assert magic == f"%%llvm --pass 'default<O2>' --stage {session.scene.address}"
    assert "Go to step" not in press(session, "steps", key="1") and not session.stage.parent


def test_every_view_works_on_a_step():
    session = optimizing()
    address = step_of(session, "loop-rotate")
    press(session, "stage", address)
    for view in session.scene.views:
        assert "not available" not in press(session, "view", view)
        assert (session.view, session.scene.address) == (view, address)


def test_an_ops_history_names_steps_and_goes_on_after_them():
    session = optimizing("default<O1>", "reg2mem")
    html = press(session, "stage", step_of(session, "sroa"))
    number = re.search(r'data-id="(\d+)"(?:(?!<div).)*<b>fmul', html)[1]
    history = re.sub("<.*?>", "", press(session, "select", number))
    assert "Later, instcombine rewrote it" in history and "reg2mem removes" not in history
    for address in (step_of(session, "loop-rotate"), "0"):
        press(session, "stage", address)
        assert session.request.op in session.stage.listing.starts and "fmul" in session.request.op.name


def test_a_picked_function_holds_for_steps(reads):
    session = optimizing()
    press(session, "function", "second")
    last = max(number for number, step in enumerate(session.stage.steps, 1) if step.changed)
    press(session, "stage", f"1.{last - 1}")
    assert session.request.function == "second" and len(reads) <= 4
    press(session, "stage", "0")
    assert session.request.function == "second"


def test_a_switch_keeps_the_reader_on_a_step():
    session = optimizing()
    address = step_of(session, "sroa")
    press(session, "stage", address)
    press(session, "view", "aliases")
    press(session, "set", "1", "assume-noalias")
    assert session.scene.address == address and session.stage.assume_noalias


def test_a_message_names_a_stage_only_by_its_number():
    session = optimizing()
    for address in ("sroa", "7", "-1", "1.", None):
        press(session, "stage", address)
    with pytest.raises(mlirnb.Error, match="there is no step"):
        press(session, "stage", "1.99999")
    assert session.scene.address == "1"


def test_the_bar_of_a_long_log_is_short_and_parses_only_what_is_shown(reads):
    session = Session(mlirnb.llvm(long_log(2000)), "changes", "count")
    for address in ("1000", "1001", "3"):
        html = press(session, "stage", address)
        assert html.count('<button data-action="stage"') <= 7 and html.count("<option") >= 2000
        assert session.scene.address == address and session.request.function == "count"
    assert len(reads) <= 8


def test_a_dump_that_does_not_parse_leaves_the_others_within_reach():
    session = Session(mlirnb.llvm(long_log(9).replace("add i32 %x, 4", "sum i32 %x, 4")), "changes", "count")
    broken = next(str(at) for at in range(9) if "not available" in press(session, "stage", str(at)))
    for view in session.scene.views:
        press(session, "stage", broken)
        press(session, "view", view)
    assert "not available" not in press(session, "stage", "8")


def test_a_page_of_a_long_log_has_the_stages_near_its_own(command):
    page = command(long_log(200), "--format", "html", "--stage", "100")[1]
    stages = set(map(int, re.findall(r'<section data-stage="(\d+)"', page)))
    assert {0, 99, 100, 101} <= stages and len(stages) < 30


def test_line_filters_the_pipeline_view(command):
    line = str(TWO_LOOPS.split("\n").index("  %product = fadd float %as_float, %by") + 1)
    whole = command(TWO_LOOPS, "-p", "default<O2>", "--show", "pipeline")[1]
    filtered = command(TWO_LOOPS, "-p", "default<O2>", "--line", line)[1]
    assert "loop-rotate" in whole and "instcombine" in filtered and len(filtered) < len(whole) / 2
    assert "filters the Pipeline view" in command(TWO_LOOPS, "--line", line, "--show", "ir")[2]


def test_the_pipeline_view_offers_a_function_that_a_pass_removed():
    session = Session(mlirnb.llvm(TWO_LOOPS.replace("define", "define internal", 1), ["default<O2>"]), "pipeline", None)
    assert '<option value="first">' in session.html()
    assert "not available" not in press(session, "function", "first")
    press(session, "line", "5")
    magic = session.handle({"action": "copy", "value": "magic"})["copy"]
    assert magic.endswith("--show pipeline --function first --line 5")


@pytest.mark.parametrize("form", ["text", "html"])
def test_metadata_is_listed_when_asked_for(command, form):
    tagged = TWO_LOOPS.replace("ptr %at\n", "ptr %at, !note !0\n") + '!0 = !{!"a remark of ours"}\n'
    assert "a remark of ours" not in command(tagged, "--format", form)[1]
    assert "a remark of ours" in command(tagged, "--format", form, "--metadata")[1]
