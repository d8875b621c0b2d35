"""The magics, in a real IPython shell."""

import random

import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import mlirnb
from mlirnb.engines.embedded import EmbeddedMlir
from mlirnb.notebook.session import Session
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


def callers(count):
    helper = "func.func private @helper(%m: memref<64xf32>) {\n  %v = affine.load %m[0] : memref<64xf32>\n  return\n}\n"
    call = "      func.call @helper(%w) : (memref<64xf32>) -> ()\n      %p ="
    calling = SCALE.replace("      %p =", call).replace("%w: memref<64xf32>", "%w: memref<64xf32> {llvm.noalias}")
    return f"{many_functions(count)}{helper}{calling}{SCALE.replace('@scale', '@last')}"


EDITS = [
    (
        "  %v = affine.load %m[0] : memref<64xf32>\n",
        "  %v = arith.constant 0.0 : f32\n  affine.store %v, %m[3] : memref<64xf32>\n",
    ),
    ("@scale7(%x: memref<64x64xf32>", "@scale7(%x: memref<64x64xf32> {llvm.noalias}"),
    ("func.func @scale9(", "// A note.\n\nfunc.func @scale9("),
    ("@scale3(", "@renamed("),
    ("@scale4(", "@scale5("),
    ("@helper(%m: memref<64xf32>)", "@helper(%m: memref<64xf32>, %extra: i1)"),
    ("  return\n}\nfunc.func @scale12(", "  return\nfunc.func @scale12("),
    ("func.func @scale15(", "#map = affine_map<() -> (1)>\nfunc.func @scale15("),
    ("@last(%x: memref<64x64xf32>, %w", "@last(%x: memref<64x64xf32>,\n %w"),
]


@pytest.mark.parametrize("seed", range(6))
def test_a_cell_run_again_after_edits_shows_what_a_fresh_run_would(shell, seed):
    source = f"module attributes {{my.note}} {{\n{callers(20)}}}\n" if seed % 2 else callers(20)
    run(shell, f"%%mlir -p licm\n{source}")
    for old, new in random.Random(seed).sample(EDITS, len(EDITS)):
        edited = source.replace(old, new, 1)
        outputs, error, _ = run(shell, f"%%mlir -p licm -o kept\n{edited}")
        try:
            fresh = mlirnb.mlir(f"\n{edited}", ["licm"])
        except mlirnb.Error as expected:
            assert str(error) == str(expected)
        else:
            kept = shell.user_ns["kept"]
            assert outputs == [fresh._repr_mimebundle_()]
            assert Session(kept, "hoisting", None).html() == Session(fresh, "hoisting", None).html()
            assert kept.ir == fresh.ir
            source = edited


def test_an_edit_to_a_callee_reads_only_it_and_its_callers(shell, monkeypatch):
    run(shell, f"%%mlir -p licm\n{callers(20)}")
    read, seen = EmbeddedMlir.read, []
    monkeypatch.setattr(
        EmbeddedMlir, "read", lambda self, text: seen.append(text.count("func.func")) or read(self, text)
    )
    (shown,), _, _ = run(shell, f"%%mlir -p licm -o kept\n{callers(20).replace(*EDITS[0])}")
    Session(shell.user_ns["kept"], "hoisting", None).handle({"action": "open"})
    assert seen == [3] and "through the affine.store on line 264" in " ".join(
        shown["text/plain"].replace("│", "").split()
    )


def test_a_new_cell_is_read_once(shell, monkeypatch):
    run(shell, f"%%mlir -p licm\n{many_functions(20)}")
    read, seen = EmbeddedMlir.read, []
    monkeypatch.setattr(EmbeddedMlir, "read", lambda self, text: seen.append(text) or read(self, text))
    run(shell, f"%%mlir -p licm\n{many_functions(100).replace('@scale', '@other')}")
    assert len(seen) == 1
