import json
import subprocess
import sys

from tests.support import SCALE, STRIDES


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
