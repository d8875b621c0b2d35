"""The magics, in a real IPython shell."""

import re
import zlib
from pathlib import Path

import nbformat
import pytest
from IPython.utils.capture import capture_output
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient
from xdsl.passes import ModulePass

import mlirnb
from tests.frontends.support import completed, run
from tests.pausing import pausing_pass
from tests.support import RATIO, SCALE, STRIDES, many_functions

UNBUFFERIZABLE = """%t = "test.make"() : () -> tensor<4xf32>\n"""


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


def marked(error):
    """What stands above each `^~~` of the message."""
    quotes = re.findall(r"(?m)^ +\d+ \| (.*)\n +\| ( *)(\^~*)", str(error))
    return [line[len(indent) :][: len(marker)] for line, indent, marker in quotes]


@pytest.mark.parametrize(
    ("arguments", "word", "says"),
    [
        ("--file k.mlir --pas licm", "--pas", "Did you mean '--pass'"),
        ("--file k.mlir --cse", "--cse", "write --pass cse"),
        ("--file k.mlir --affine-loop-tile='tile-size=4'", "--affine-loop-tile='tile-size=4'", "--pass affine-loop-tile{tile-size=4}"),
        ("--file k.mlir --show", "--show", "expected one argument"),
        ("--file k.mlir -p 'cse", "'cse", "quote"),
        ("--file k.mlir -p cse,lcim --function lcim", "lcim", "Did you mean 'licm'"),
        ("--file k.mlir --pass-pipeline='builtin.module(func.func(cse, nothing))'", "nothing", "no such pass"),
        ("k.mlir -pnope", "nope", "no such pass"),
        ("k.mlir -passes=cse -plicm{fast=1}", "fast", "no option 'fast'"),
        ("--file k.mlir -p licm{fast}", "fast", "no option 'fast'"),
        ("--file k.mlir -p cse -p cse,,cse", "cse,,cse", "expected a pass name"),
        ("--file k.mlir --show=ir,hoistng", "hoistng", "Did you mean 'hoisting'"),
        ("--file k.mlir --function scael", "scael", "Did you mean 'scale'"),
        ("--file k.mlir --tool absent-opt", "absent-opt", "cannot run the tool"),
        ("--file k.mlir -o 2x", "2x", "Python variable"),
        ("--file k.mlir --check", "--check", "--check failed"),
        ("--file 'no such.mlir'", "'no such.mlir'", "cannot read"),
        ("absent.mlir", "absent.mlir", "cannot read"),
        ("k.mlir other.mlir", "other.mlir", "one file at a time"),
        ("kernel", "kernel", "--from before a variable"),
        ("--file {nothing}/k.mlir", "{nothing}/k.mlir", "no variable 'nothing'"),
        ("--file {paths[0]}", "{paths[0]}", "p = paths[0]"),
        ("--from {x}", "{x}", "Did you mean 'x'"),
        ("", "%mlir", "give one input"),
    ],
)  # fmt: skip
def test_an_error_of_the_magics_line_points_at_its_word(shell, arguments, word, says):
    _, error, _ = run(shell, f"x = 1\nif x:\n    %mlir {arguments}\n")
    assert (error.file, error.line, marked(error)) == (None, 3, [word]) and says in str(error)


def test_an_error_on_a_continued_line_points_at_its_word(shell):
    _, error, _ = run(shell, "x = 1\n%mlir k.mlir \\\n  -p cse\\\n  -p nope \\\n  --quiet\n")
    assert (error.line, error.column, marked(error)) == (4, 6, ["nope"])


def test_of_two_passes_with_one_name_the_one_that_failed_is_blamed(shell):
    line = "%mlir k.mlir -p affine-loop-tile{tile-size=8} -p affine-loop-tile{tile-size=big}"
    assert run(shell, line)[1].column == line.rindex("tile-size") + 1


@pytest.mark.parametrize(
    "line",
    [
        "%mlir k.mlir -p licm",
        "%mlir -p licm k.mlir",
        "%mlir k.mlir --pass-pipeline='builtin.module(func.func(licm))'",
        "%mlir k.mlir -pass-pipeline=builtin.module(licm)",
        "%mlir k.mlir -passes=licm",
        "%mlir k.mlir -p licm  # it's not -p lower-affine",
        "%mlir k.mlir -p licm // or cse",
        "%mlir --file {p} -p licm",
        "%mlir --file $p -p licm",
        "%mlir {folder}/k.mlir -p licm",
        "%mlir {p} -p licm",
        "%mlir -p licm $p",
        "%mlir {folder}/{p} -plicm",
        "%mlir \\\n  k.mlir \\\n  -p licm",
        "%mlir --from p -p licm",
    ],
)
def test_other_ways_to_write_the_line(shell, line):
    shell.user_ns.update(p=Path("k.mlir"), folder=Path.cwd())
    (shown,), error, _ = run(shell, line)
    assert not error and shown["text/plain"] == mlirnb.mlir(SCALE, ["licm"]).to_text()


def test_a_string_that_is_a_path_says_what_to_write(shell):
    assert "pathlib.Path('k.mlir'), or use --file" in str(run(shell, "p = 'k.mlir'\n%mlir --from p")[1])


def test_lines_above_the_magic_count(shell):
    (shown,), _, _ = run(shell, f"\n  \n%%mlir --pass licm\n{SCALE}")
    assert "blocks line 8" in shown["text/plain"]
    error = run(shell, f"\n %%mlir\n{SCALE.replace('%a, %a', '%a, %b')}")[1]
    assert (error.line, error.column) == (6, 28)


def test_a_magic_called_from_python_is_line_1(shell):
    with pytest.raises(mlirnb.Error, match="2:1: "):
        shell.run_cell_magic("mlir", "-p cse", "broken")


def test_an_interrupt_is_one_line_and_still_an_error(shell):
    @mlirnb.register
    class Interrupted(ModulePass):
        name = "interrupted"

        def apply(self, context, module):
            raise KeyboardInterrupt

    _, error, printed = run(shell, "%mlir k.mlir -p interrupted")
    assert isinstance(error, KeyboardInterrupt) and printed == "mlirnb: interrupted\n"


def test_a_files_view_names_it_from_the_folder_where_the_kernel_started(shell, monkeypatch):
    monkeypatch.chdir("my kernels")
    with capture_output() as captured:
        shell.run_cell("%mlir ratio.mlir")
    target = {"path": "my kernels/ratio.mlir", "crc32": zlib.crc32(RATIO.encode())}
    assert captured.outputs[0].metadata == {"mlirnb": target}


def test_a_terminal_lets_the_cell_be_typed_line_by_line(shell):
    assert shell.check_complete("%%mlir --pass licm\nmodule {")[0] == "incomplete"


def test_check_lines_hold(shell):
    assert run(shell, f"%%mlir -p licm --check\n// CHECK: %aa =\n// CHECK-NEXT: affine.for %i\n{SCALE}")[1] is None


def test_check_prefixes_pick_the_lines(shell):
    lines = f"// CHECK: scf.for\n// MOVED: %aa =\n// MOVED-NEXT: affine.for %i\n{SCALE}"
    assert run(shell, f"%%mlir -p licm --check-prefix MOVED\n{lines}")[1] is None
    assert run(shell, f"%%mlir --check-prefix MOVED\n{lines}")[1].line == 4


def test_a_failing_pass_still_shows_the_stages_before_it(shell):
    (shown,), error, _ = run(shell, f"%%mlir -p licm -p one-shot-bufferize\n{SCALE}{UNBUFFERIZABLE}")
    assert "1 op hoisted" in shown["text/plain"] and "pass 'one-shot-bufferize'" in str(error)


def test_sections_run_one_at_a_time(shell):
    outputs, error, _ = run(shell, f"%%mlir -p licm\n{SCALE}// -----\nbroken\n// -----\n{SCALE}")
    assert len(outputs) == 2 and error.line == 16


def test_each_failed_section_is_told_of_and_a_common_fault_once(shell):
    assert marked(run(shell, f"%%mlir\nfirst\n// -----\n{SCALE}// -----\n  second")[1]) == ["f", "s"]
    assert marked(run(shell, f"%%mlir -p lcim\n{SCALE}// -----\n{SCALE}")[1]) == ["lcim"]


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
        ("%%mlir --pass-pipeline=func.func(li", "%%mlir --pass-pipeline=func.func(licm"),
        ("%mlir --file ", "%mlir --file k.mlir"),
        ("%mlir --file=./k", "%mlir --file=./k.mlir"),
        ("%mlir --file my", "%mlir --file 'my kernels'/"),
        ("%mlir --file 'my kernels'/r", "%mlir --file 'my kernels'/ratio.mlir"),
        ("%mlir --file ./m", "%mlir --file ./'my kernels'/"),
        ('%mlir --file "my kernels/r', '%mlir --file "my kernels/ratio.mlir"'),
        ("%mlir k.mlir -p engine:cs", "%mlir k.mlir -p engine:cse"),
        ("%mlir --file 'my k", "%mlir --file 'my kernels'/"),
        ("x = 1\n%mlir k.mlir --function ", "x = 1\n%mlir k.mlir --function scale"),
        ("%mlir k.mlir --function @s", "%mlir k.mlir --function @scale"),
    ],
)
def test_tab_completes(shell, line, wanted):
    assert wanted in completed(shell, line)


def test_tab_offers_the_functions_of_the_cell_and_nothing_else(shell):
    offered = completed(shell, "\n%%mlir --function ", f" -p cse\n{SCALE}func.func private @bare()\n// -----\n{RATIO}")
    assert [line.split()[-1] for line in offered] == ["ratio", "scale"]
    assert completed(shell, "%%llvm --function p", f"\n{STRIDES}") == ["%%llvm --function pair"]


def test_tab_offers_variables_that_can_hold_ir_and_leaves_python_alone(shell):
    shell.user_ns.update(kernel_text=SCALE, kernel_size=3)
    assert completed(shell, "%mlir --from kernel_") == ["%mlir --from kernel_text"]
    assert "print(kernel_size" in completed(shell, "print(kernel_")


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


def test_a_kernel_sends_progress_a_static_view_a_widget_and_a_placed_error(tmp_path):
    """The pass waits until its progress line has been seen."""
    seen, shown = tmp_path / "seen", []

    def receive(message):
        shown.append(message["content"].get("data", {}))
        if shown[-1].get("text/plain") == "mlirnb: pause (1 of 1) …":
            seen.touch()

    with run_kernel(startup_timeout=120) as client:
        client.execute_interactive(f"%load_ext mlirnb\n{pausing_pass(seen)}", timeout=120)
        reply = client.execute_interactive(f"%%mlir -p pause\n{SCALE}", timeout=120, output_hook=receive)
        failure = client.execute_interactive(f"\n%%mlir -p lcim\n{SCALE}", timeout=120, output_hook=receive)
    assert reply["content"]["status"] == "ok" and failure["content"]["evalue"].startswith("2:11: pass 'lcim'")
    assert any("affine.for" in data.get("text/html", "") for data in shown)
    assert any("application/vnd.jupyter.widget-view+json" in data for data in shown)


def test_a_slow_run_saves_the_same_outputs_as_a_quick_one(tmp_path):
    """Strict nbval depends on it."""
    signal = tmp_path / "signal"
    start = f"%load_ext mlirnb\n%config IRMagics.widgets = False\n{pausing_pass(signal)}"
    delay = f"import threading; threading.Timer(3, pathlib.Path({str(signal)!r}).touch).start()"
    cells = [start, delay, *[f"%%mlir -p pause\n{SCALE}"] * 2]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    *_, slow, quick = NotebookClient(notebook, startup_timeout=120).execute().cells
    assert slow.outputs == quick.outputs and all(output.data for output in slow.outputs)
