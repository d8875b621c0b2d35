"""`--compile` in the magics and the command."""

import io
import json
import sys
from pathlib import Path

import pytest
from IPython.utils.capture import capture_output

from mlirnb.engines.compilers.base import Compiler
from mlirnb.frontends.command import main
from mlirnb.frontends.notebook.session import Session
from tests.frontends.support import completed, run
from tests.support import DAMP_C, DAMP_FORTRAN, program

UNDERLINED = "wave[i] -= wave[i] * *rate;"


@pytest.fixture
def clang():
    return program("clang")


def source_lines(result):
    return {remark.source.line for remark in result.remarks if remark.source and remark.verdict == "blocked"}


def test_a_cell_opens_the_source_view_with_the_editors_line_numbers(shell, clang):
    (shown,), error, _ = run(shell, f"\n%%llvm --compile {clang} --pass sroa --pass licm -o kept\n{DAMP_C}")
    assert not error and source_lines(shell.user_ns["kept"]) == {5}
    assert UNDERLINED in shown["text/plain"] and 'title="cell.c:5"' in shown["text/html"]
    assert str(Path.cwd()) not in shown["text/html"] + shell.user_ns["kept"].ir


def test_a_later_cell_goes_on_with_the_same_source(shell, clang):
    run(shell, f"%%llvm --compile {clang} --pass sroa -o first\n{DAMP_C}")
    (shown,), error, _ = run(shell, "%llvm --from first --pass licm --show source")
    assert not error and UNDERLINED in shown["text/plain"]


def test_files_and_variables(shell, clang):
    Path("my kernels/damp.c").write_text(DAMP_C)
    shell.user_ns.update(code=DAMP_C, path=Path("my kernels/damp.c"), cc=clang, level="-O1")
    for given in ("'my kernels/damp.c'", "--file {path}", "--from code", "--from path"):
        _, error, _ = run(shell, f"%llvm {given} --compile '{{cc}} $level' -p sroa -p licm -o kept")
        assert not error and source_lines(shell.user_ns["kept"]) == {3}


def test_fortran_finds_its_tool_whatever_is_configured(shell):
    run(shell, "%config IRMagics.mlir_tool = 'no-such-opt'")
    (shown,), error, _ = run(shell, f"%%mlir --compile {program('flang')} --pass licm\n{DAMP_FORTRAN}")
    assert not error and "wave(i) = wave(i) * rate" in shown["text/plain"]


@pytest.mark.parametrize(
    ("options", "body", "underlined", "cause"),
    [
        ("--compile clang-0", DAMP_C, "clang-0", "cannot run the compiler"),
        ("--compile flang", DAMP_C, "flang", "use it with %%mlir"),
        ("--compile {clang} -O3", DAMP_C, "-O3", "go in quotes with its name"),
        ("--compile '{clang} -fnothing'", DAMP_C, "'/", "unknown argument"),
        ("--compile {clang} --file none.c", "\n", "none.c", "cannot read"),
        ("--compile {clang}", DAMP_C.replace("*rate;", "*speed;"), "speed", "undeclared identifier"),
        ("--pass licm", DAMP_C, "void", "--compile clang"),
    ],
)
def test_an_error_points_at_its_word(shell, clang, options, body, underlined, cause):
    cell = f"%%llvm {options.format(clang=clang)}\n{body}"
    _, error, _ = run(shell, cell)
    assert cause in error.cause and str(error).startswith(f"{error.line}:{error.column}: ")
    assert cell.split("\n")[error.line - 1][error.column - 1 :].startswith(underlined)


def test_warnings_are_shown(shell, clang):
    with capture_output() as captured:
        shell.run_cell(f"%%llvm --compile {clang}\nint f(int a) {{ return a / 0; }}")
    assert captured.stderr.startswith("cell.c:2:") and "division by zero" in captured.stderr and captured.outputs


def test_check_lines_are_the_sources(shell, clang):
    cell = f"%%llvm --compile {clang} --pass sroa --check --quiet\n{DAMP_C}// CHECK: @damp\n// CHECK-NOT: alloca\n"
    assert not run(shell, cell)[1]
    assert run(shell, cell.replace("--pass sroa", ""))[1].line == 7


def test_neither_a_click_nor_tab_compiles(shell, clang, monkeypatch):
    run(shell, f"%%llvm --compile {clang} --pass sroa,loop-rotate,licm -o kept\n{DAMP_C}")
    monkeypatch.setattr(Compiler, "call", lambda *given: pytest.fail("compiled again"))
    session = Session(shell.user_ns["kept"], "source", None)
    assert "restrict" in session.html()
    assert "restrict" not in session.handle({"action": "set", "key": "assume-noalias", "value": 1})["html"]
    completed(shell, f"%%llvm --compile {clang} --function ", f"\n{DAMP_C}")


def test_tab_offers_the_installed_compilers(shell, clang):
    assert f"%%llvm --compile '{Path(clang).name}" in completed(shell, "%%llvm --compile 'cl")
    assert "%%llvm --compile" in completed(shell, "%%llvm --comp")
    assert not any("clang" in line for line in completed(shell, "%%mlir --compile "))


def test_the_command_takes_its_language_from_the_compiler(tmp_path, monkeypatch, capfd):
    path = tmp_path / "damp.f90"
    path.write_text(DAMP_FORTRAN)
    assert main([str(path), "--compile", program("flang"), "-p", "licm", "--format", "json"]) == 0
    report = json.loads(capfd.readouterr().out)
    assert (report["language"], list(report["views"])) == ("mlir", ["source"])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"int f(int a) { return a / 0; }")))
    assert main(["-", "--compile", program("clang")]) == 0
    printed = capfd.readouterr()
    assert "define" in printed.out and "warning" in printed.err and "warning" not in printed.out
