import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import SCALE, STRIDES, fake_tool, program


def mlirnb(*arguments, text=SCALE):
    return subprocess.run(
        [sys.executable, "-m", "mlirnb", *arguments], input=text, capture_output=True, encoding="utf-8"
    )


def test_it_pipes():
    hoisted = mlirnb("-", "--pass", "licm").stdout
    assert mlirnb("-", "-p", "licm", "--format", "text", text=hoisted).stdout.startswith("0 ops hoisted, 1 blocked.")


def test_the_language_comes_from_the_name_or_the_content(tmp_path):
    (tmp_path / "k.ll").write_text(STRIDES)
    assert mlirnb(tmp_path / "k.ll").stdout == mlirnb("-", text=STRIDES).stdout != ""


def test_a_terminal_is_told_when_the_time_is_the_engines_own(tmp_path):
    seen, real = tmp_path / "seen", program("mlir-opt")
    tool = fake_tool(
        tmp_path,
        f"while '--pass-pipeline=builtin.module(cse)' in sys.argv and not os.path.exists({str(seen)!r}):\n"
        f"    time.sleep(0.05)\nos.execv({str(real)!r}, sys.argv)",
    )
    (tmp_path / "k.mlir").write_text(SCALE)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "mlirnb", tmp_path / "k.mlir", "-p", "licm,cse", "--tool", tool]
    wide = os.environ | {"COLUMNS": "500"}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=wide):
        os.close(terminal)
        shown = b""
        while b" s on cse" not in shown:
            shown += os.read(screen, 1000)
        seen.touch()
        while b"@scale" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert f"mlirnb: cse (2 of 2) … {tool} itself has spent " in shown.decode()
    assert shown.rpartition(b"\r\x1b[K")[2].startswith(b"module {")


def test_the_json_report():
    report = json.loads(mlirnb("-", "-p", "licm", "--format", "json").stdout)
    hoisted, blocked = report["stages"][1]["remarks"]
    assert (report["version"], report["language"], list(report["views"])) == (1, "mlir", ["hoisting"])
    assert (hoisted["results"], hoisted["runs_before"], hoisted["runs_after"]) == (["%aa"], 4096, 1)
    assert (blocked["line"], blocked["blocker"]) == (5, 9) and "llvm.noalias" in blocked["fix"]


def test_an_error_goes_to_standard_error_and_other_sections_still_run():
    done = mlirnb("-", text=f"{SCALE}// -----\nbroken\n// -----\n{SCALE}")
    assert done.returncode == 1 and done.stdout.count("@scale") == 2
    assert done.stderr.startswith("mlirnb: error: 15:1: ") and "Traceback" not in done.stderr


def test_check_sets_the_exit_status():
    statuses = [
        mlirnb("-", "--check", "--quiet", text=f"// CHECK: {word}\n{SCALE}").returncode for word in ("%aa", "%zz")
    ]
    assert statuses == [0, 1]


def test_check_prefix_chooses_the_lines():
    text = f"// CHECK: %zz\n// MINE: %aa\n{SCALE}"
    assert mlirnb("-", "--check-prefix", "MINE", "--quiet", text=text).returncode == 0


@pytest.mark.parametrize("form", ["ir", "text", "html"])
def test_a_failed_section_keeps_its_place(form):
    done = mlirnb("-", "--format", form, text=f"{SCALE}// -----\nbroken\n// -----\n{SCALE.replace('@scale', '@last')}")
    assert done.stdout.index("@scale") < done.stdout.index("This section failed") < done.stdout.index("@last")


def test_json_reports_say_which_section_they_are():
    done = mlirnb("-", "--format", "json", text=f"{SCALE}// -----\nbroken\n// -----\n{SCALE}")
    assert [report["section"] for report in json.loads(done.stdout)] == [1, 3]


def test_a_wrong_pass_is_reported_once():
    assert mlirnb("-", "-p", "lcim", text=f"{SCALE}// -----\n{SCALE}").stderr.count("no such pass") == 1


@pytest.mark.parametrize(
    ("redirection", "words"),
    [
        (">/dev/full", "cannot write the output: No space"),
        (">&-", "output: it is closed"),
        ("<&-", "input: it is closed"),
    ],
)
def test_a_stream_that_cannot_be_used(redirection, words):
    if "/dev/full" in redirection and not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    command = ["sh", "-c", f'"$0" -m mlirnb - {redirection}', sys.executable]
    done = subprocess.run(command, input=SCALE, capture_output=True, text=True)
    assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(("word", "status"), [("%aa", 0), ("%zz", 1)])
def test_a_reader_that_leaves_early_does_not_change_the_status(word, status):
    command, pipe = [sys.executable, "-m", "mlirnb", "-", "--check"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
        process.stdin.write(f"// CHECK: {word}\n{SCALE}".encode())
    assert process.returncode == status
