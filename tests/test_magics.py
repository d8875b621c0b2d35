"""The magics, in a real IPython shell."""

import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import mlirnb
from tests.support import SCALE, STRIDES, many_functions


@pytest.fixture
def shell():
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "mlirnb")
    yield shell
    InteractiveShell.clear_instance()


def run(shell, cell):
    with capture_output() as captured:
        error = shell.run_cell(cell).error_in_exec
    return [output.data for output in captured.outputs], error, captured.stdout


def test_a_cell_shows_text_and_html_with_the_editors_line_numbers(shell):
    (shown,), error, _ = run(shell, f"%%mlir --pass licm -o kept\n{SCALE}")
    assert not error and "blocks line 6" in shown["text/plain"] and "4,096 → 1" in shown["text/html"]
    assert isinstance(shell.user_ns["kept"], mlirnb.Result)


def test_inputs_from_files_and_variables(shell, tmp_path):
    (tmp_path / "a b.mlir").write_text(SCALE)
    outputs, error, _ = run(
        shell, f"%mlir --file '{tmp_path}/a b.mlir' -p affine-loop-tile{{tile-size=8 separate=true}} -o tiled --quiet"
    )
    assert (outputs, error) == ([], None)
    outputs, _, _ = run(shell, "%mlir --from tiled --show ir,aliases --function scale")
    assert "step 8" in outputs[0]["text/plain"] and "Aliases in @scale" in outputs[1]["text/plain"]
    assert "define amdgpu_kernel" in run(shell, f"%%llvm\n{STRIDES}")[0][0]["text/plain"]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (f"%%mlir\n{SCALE.replace('%a, %a', '%a, %b')}", "5:28: use of undeclared"),
        (f"%%mlir --pas licm\n{SCALE}", "Did you mean '--pass'"),
        (f"%%mlir --from x\n{SCALE}", "give one input"),
        ("%mlir --from nothing", "no variable 'nothing'"),
        (f"%%mlir -p 'cse\n{SCALE}", "quote"),
        (f"%%mlir --check\n// CHECK: scf.for\n{SCALE}", "2:1: --check failed"),
        (f"%%mlir --check\n{SCALE}", "--check failed"),
    ],
)
def test_errors_are_real_and_have_no_traceback(shell, cell, words):
    _, error, printed = run(shell, cell)
    assert isinstance(error, mlirnb.Error) and words in printed and "Traceback" not in printed


def test_a_terminal_lets_the_cell_be_typed_line_by_line(shell):
    assert shell.check_complete("%%mlir --pass licm\nmodule {")[0] == "incomplete"


def test_check_lines_hold(shell):
    assert run(shell, f"%%mlir -p licm --check\n// CHECK: %aa =\n// CHECK-NEXT: affine.for %i\n{SCALE}")[1] is None


def test_a_failing_pass_still_shows_the_stages_before_it(shell):
    (shown,), error, _ = run(shell, f"%%mlir -p licm -p nothing\n{SCALE}")
    assert "1 op hoisted" in shown["text/plain"] and "pass 'nothing'" in str(error)


def test_sections_run_one_at_a_time(shell):
    outputs, error, _ = run(shell, f"%%mlir -p licm\n{SCALE}// -----\nbroken\n// -----\n{SCALE}")
    assert len(outputs) == 2 and error.line == 16


def test_a_tool_can_be_configured(shell):
    run(shell, "%config IRMagics.mlir_tool = 'absent-opt'")
    assert "absent-opt" in str(run(shell, f"%%mlir\n{SCALE}")[1])


def test_listing_passes(shell):
    printed = run(shell, "%mlir --list-passes licm")[2]
    assert "licm  (mlirnb)" in printed
    assert "(xDSL)" in run(shell, "%mlir --list-passes riscv")[2] and "cpu" in run(shell, "%llvm --list-passes amd")[2]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("%%mlir --pass affine-loop-ti", "%%mlir --pass affine-loop-tile"),
        ("%%mlir -p cse,li", "%%mlir -p cse,licm"),
        ("%mlir -p affine-loop-tile{separate=1 cache-", "%mlir -p affine-loop-tile{separate=1 cache-size="),
        ("%%llvm --show pe", "%%llvm --show perf"),
        ("%%mlir --assume", "%%mlir --assume-noalias"),
    ],
)
def test_tab_completes(shell, line, wanted):
    with provisionalcompleter():
        assert wanted in [line[: each.start] + each.text for each in shell.Completer.completions(line, len(line))]


def test_a_cell_run_again_after_an_edit_to_a_quoted_callee_shows_the_new_answer(shell):
    def cell(body):
        return f"""%%mlir -p licm
        {many_functions(20)}
        func.func @"größe"(%m: memref<i32>, %x: i32) {{
          {body}
          return
        }}
        func.func @caller(%m: memref<i32>, %x: i32) {{
          affine.for %i = 0 to 4 {{
            %v = affine.load %m[] : memref<i32>
            func.call @"größe"(%m, %v) : (memref<i32>, i32) -> ()
          }}
          return
        }}"""

    (before,), _, _ = run(shell, cell("// nothing"))
    (after,), _, _ = run(shell, cell("affine.store %x, %m[] : memref<i32>"))
    assert before["text/plain"].startswith("22 ops hoisted") and after["text/plain"].startswith("20 ops hoisted")
