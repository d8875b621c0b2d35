"""`--check` and the prefixes and flags that RUN lines name."""

import random
import subprocess

import pytest

import mlirnb
from mlirnb.frontends.checking import check_output
from mlirnb.input.source import Source
from tests.support import program

TWO_RUNS = """\
// RUN: mlir-opt %s | FileCheck %s --check-prefixes=BOTH,PLAIN
// RUN: mlir-opt %s -cse | FileCheck %s --check-prefixes=BOTH,CSE
// BOTH: apple
// PLAIN: pear
// CSE: plum
"""


def failure(text, prefixes=None, output="apple\npear\n"):
    try:
        check_output(Source(text), output, prefixes)
    except mlirnb.Error as error:
        return error
    return None


@pytest.mark.parametrize(
    "run",
    [
        "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,FRUIT",
        "; RUN: opt -S %s | FileCheck -check-prefix CHECK -check-prefix=FRUIT %s",
        "// RUN: mlir-opt %s | FileCheck %s \\\n// RUN:   --check-prefixes='FRUIT,CHECK,UNUSED'",
        "// RUN: xdsl-opt %s | filecheck %s --check-prefixes FRUIT,CHECK\n// RUN: xdsl-opt %s --verify",
    ],
)
def test_a_run_lines_prefixes_are_all_checked(run):
    assert failure(f"// CHECK: apple\n// FRUIT-NEXT: pear\n{run}") is None
    assert failure(f"// CHECK: apple\n// FRUIT-NEXT: plum\n{run}").line == 2


def test_runs_that_differ_need_a_choice():
    error = failure(TWO_RUNS)
    assert error.line == 2 and "--check-prefix BOTH,PLAIN  (line 1)" in str(error)
    assert failure(TWO_RUNS, "BOTH,PLAIN") is None
    assert failure(TWO_RUNS, "BOTH,CSE").line == 5


def test_check_lines_that_no_run_names_are_not_passed_over():
    assert "several runs" in str(failure("// RUN: FileCheck --check-prefix=A\n// A: apple\n// CHECK: plum"))


@pytest.mark.parametrize("prefixes", ["BOTH,PLANE", "BOTH,", ""])
def test_a_prefix_without_lines_is_a_slip(prefixes):
    assert "no line has the prefix" in str(failure(TWO_RUNS, prefixes))


def test_only_a_real_comment_hides_a_line():
    assert failure("// A: apple\n// COM: A: plum", "A") is None
    assert failure("// A: apple\n// COMMON: A plum", "A,COMMON").line == 2


@pytest.mark.parametrize(
    ("flags", "checks", "passes"),
    [
        ("--implicit-check-not=pear", "CHECK: apple", False),
        ("--implicit-check-not apple", "CHECK: pear", False),
        ("--implicit-check-not='{{plum|pear}}'", "CHECK: apple", False),
        ("--implicit-check-not=pear", "CHECK: pear", True),
        ("--implicit-check-not=pear", "", False),
        ("--implicit-check-not=plum", "", True),
        ("2>&1 --match-full-lines", "CHECK: app", False),
        ("--match-full-lines", "CHECK: apple\nCHECK-NEXT: pear", True),
        ("--match-full-lines", "CHECK: apple\nCHECK-NOT: ea", False),
        ("-DFRUIT=pear", "CHECK: [[FRUIT]]", True),
        ("-DFRUIT=plum", "CHECK: [[FRUIT]]", False),
        ("", "CHECK: [[A:a]]\nCHECK-LABEL: pe\nCHECK: [[A]]", True),
        ("-enable-var-scope", "CHECK: [[A:a]]\nCHECK-LABEL: pe\nCHECK: [[A]]", False),
        ("--dump-input fail -vv", "CHECK: apple", True),
    ],
)
def test_a_run_lines_flags_apply(flags, checks, passes):
    text = f"// RUN: mlir-opt %s | FileCheck %s {flags}\n{checks}"
    assert (failure(text) is None) == passes
    if checks:
        assert (failure(text, "CHECK") is None) == passes


@pytest.mark.parametrize("flag", ["--ignore-case", "-D#N=1", "%{flags}", "--no-such-flag"])
def test_a_flag_that_cannot_be_applied_is_refused(flag):
    error = failure(f"// CHECK: apple\n// RUN: mlir-opt %s | FileCheck %s {flag}")
    assert error.line == 2 and f"cannot apply `{flag}`" in str(error)


def test_only_the_chosen_runs_flags_apply():
    text = TWO_RUNS.replace("BOTH,CSE", "BOTH,CSE --ignore-case")
    assert failure(text, "BOTH,PLAIN") is None
    assert "--ignore-case" in str(failure(text, "BOTH,CSE"))


def test_random_checks_get_filechecks_verdict(tmp_path):
    filecheck = program("FileCheck")
    rng, file = random.Random(0), tmp_path / "checks"
    words = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu"]
    output = "ant\n  bee cat\ndog\neel\nfox  gnu\n"
    for _ in range(100):
        flags = [f"--implicit-check-not={word}" for word in rng.sample(words, rng.randrange(2))]
        flags += rng.sample(["--match-full-lines", "--strict-whitespace", "--enable-var-scope"], rng.randrange(2))
        first, *others = sorted(rng.sample([*words, "bee cat", "fox gnu"], 3))
        lines = [f"CHECK: {first}"]
        for word in others:
            kind = rng.choice(["", "-NEXT", "-NOT", "-DAG", "-LABEL", "-SAME"])
            lines.insert(0 if kind in ("-NOT", "-DAG") and rng.random() < 0.3 else len(lines), f"CHECK{kind}: {word}")
        file.write_text("\n".join([f"RUN: FileCheck %s {' '.join(flags)}", *lines]))
        real = subprocess.run([filecheck, file, *flags], input=output, text=True, capture_output=True, check=False)
        assert (failure(file.read_text(), output=output) is None) == (real.returncode == 0), file.read_text()


def test_an_excluded_match_has_its_line_of_the_output():
    error = failure("// CHECK: apple\n// CHECK-NOT: plum\n", output="apple\npear\na plum\n")
    assert "output:3:" in error.cause
