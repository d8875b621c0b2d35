"""`--run` and `--args`, in the command, the magics and a live view."""

import json
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import mlirnb
from mlirnb.frontends.command import main
from mlirnb.frontends.notebook.session import Session
from mlirnb.questions.execution.program import Executable
from tests.running_cases import AFFINE_LICM, FILL, SHIFT


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(source, *options):
        Path("k.mlir").write_text(source)
        return main(["k.mlir", *options]), *capsys.readouterr()

    return run


@pytest.fixture
def cell():
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "mlirnb")
    shell.user_ns.update(np=np, x=np.zeros(5, "int32"))

    def run(text):
        with capture_output() as captured:
            error = shell.run_cell(text).error_in_exec
        return "".join(output.data["text/plain"] for output in captured.outputs), error

    yield run
    InteractiveShell.clear_instance()


def forbid_running(monkeypatch):
    monkeypatch.setattr(Executable, "call", lambda *given, **named: pytest.fail("the IR ran"))


def test_a_difference_fails_only_with_check(command):
    status, out, _ = command(SHIFT, "-p", AFFINE_LICM, "--run")
    assert status == 0 and out.startswith("Differs.")
    status, _, err = command(SHIFT, "-p", AFFINE_LICM, "--run", "--check", "--quiet")
    assert status == 1 and f"--check failed: {AFFINE_LICM} changes" in err
    assert command(SHIFT, "-p", "licm", "--run", "--check")[0] == 0


def test_check_lines_still_count(command):
    status, _, err = command(f"{FILL}// CHECK: arith.divsi\n", "-p", "licm", "--run", "--check")
    assert status == 1 and "--check failed" in err


def test_the_verdict_goes_to_standard_error_when_the_output_is_ir(command):
    status, out, err = command(FILL + SHIFT, "-p", "licm", "--run", "--function", "fill", "--format", "ir")
    assert status == 0 and "func.func @shift" in out and err.startswith("mlirnb: same: All 2 stages of @fill")


def test_the_json_report_and_the_page_have_the_verdict(command):
    report = json.loads(command(SHIFT, "-p", f"cse,{AFFINE_LICM}", "--run", "--format", "json")[1])
    assert (report["version"], report["run"]["outcome"], report["run"]["culprit"]) == (1, "differs", 2)
    assert [stage["outcome"] for stage in report["run"]["stages"]] == ["agrees", "agrees", "differs"]
    page = command(SHIFT, "-p", f"cse,{AFFINE_LICM}", "--run", "--format", "html")[1]
    assert '<section data-stage="2" data-view="run">' in page


@pytest.mark.parametrize("form", ["ir", "text", "html", "json"])
def test_nothing_runs_without_the_option(command, monkeypatch, form):
    forbid_running(monkeypatch)
    status, out, _ = command(FILL, "-p", "licm", "--format", form)
    assert status == 0 and 'data-view="run"' not in out


@pytest.mark.parametrize("options", [("--show", "ir,run"), ("--args", "a.npz")])
def test_no_other_option_implies_it(command, options):
    status, _, err = command(FILL, *options)
    assert status == 1 and "add --run" in err


def test_arguments_come_from_a_file_by_order_or_name(command):
    np.savez("ordered.npz", np.zeros(6, "int32"), 3)
    np.savez("named.npz", k=3, m=np.zeros(6, "int32"))
    for file in ("ordered.npz", "named.npz"):
        assert "6 → 1" in command(FILL, "-p", "licm", "--run", "--args", file, "--show", "hoisting")[1]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("missing.npz", "cannot read missing.npz"),
        ("k.mlir", "not an .npz file"),
        ("objects.npz", "not an .npz file of numbers"),
        ("misnamed.npz", "--args has m, n, but @fill takes m, k"),
        ("floats.npz", "the array holds float64"),
    ],
)
def test_a_bad_file_of_arguments(command, file, cause):
    np.savez("objects.npz", np.array([{}]))
    np.savez("misnamed.npz", m=np.zeros(6, "int32"), n=3)
    np.savez("floats.npz", np.zeros(6), 3)
    status, _, err = command(FILL, "--run", "--args", file)
    assert status == 1 and cause in err


@pytest.mark.parametrize(
    "written",
    ["x,3", "x, 3", "(x, 3)", "[x, 1 + 2]", '(np.zeros(5, "int32"), 3)', "'x, 1 + 2'", "{'k': 3, 'm': x}"],
)
def test_arguments_are_a_python_expression(cell, written):
    text, error = cell(f"%%mlir --run --args {written} -p licm --show run,hoisting\n{FILL}")
    assert not error and "agree on 1 input" in text and "5 → 1" in text


@pytest.mark.parametrize(
    ("written", "cause"), [("y", "NameError"), ("x", "takes 2 arguments, not 1"), ("(x,1.5)", "was given a float")]
)
def test_bad_arguments_are_underlined(cell, written, cause):
    _, error = cell(f"%%mlir --run --args {written}\n{FILL}")
    assert cause in error.cause and (error.line, error.column) == (1, 21)


def test_a_cell_shows_the_difference_before_check_fails(cell):
    text, error = cell(f"%%mlir -p {AFFINE_LICM} --run --check\n{SHIFT}")
    assert text.startswith("Differs.") and "--check failed" in error.cause


def test_no_click_runs_the_ir_or_shows_another_pipelines_verdict(monkeypatch):
    result = mlirnb.mlir(SHIFT, ["cse", AFFINE_LICM])
    result.compare()
    forbid_running(monkeypatch)
    session = Session(result, "run", None, "%%mlir --run", has_run_option=True)

    def switch(key, value):
        return session.handle({"action": "set", "key": key, "value": value})["html"]

    html = switch("pass-1", 0)
    assert "iffers" not in html and ">Run<" not in html and "have not been run" in html
    assert session.handle({"action": "copy", "value": "magic"})["copy"] == "%%mlir --pass cse --run"
    assert "Differs." in switch("pass-1", 1)
    assert "Differs." in session.handle({"action": "stage", "value": 0})["html"]
    assert "· differs" in session.handle({"action": "view", "value": "effects"})["html"]
    assert "iffers" not in switch("assume-noalias", 1)
