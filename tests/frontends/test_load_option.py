"""`--load` gives the command a user's passes."""

import subprocess
import sys

import pytest

from tests.support import RATIO

PASS = """\
from __future__ import annotations

from dataclasses import dataclass

import mlirnb
from neighbour import NAME
from xdsl.passes import ModulePass

print("loading")


@mlirnb.register
@dataclass(frozen=True)
class Rename(ModulePass):
    name = NAME
    to: str = "other"

    def apply(self, context, module):
        from xdsl.dialects.builtin import StringAttr

        module.regions[0].block.first_op.properties["sym_name"] = StringAttr(self.to)


if __name__ == "__main__":
    raise SystemExit("not a script")
"""


@pytest.fixture
def loading(tmp_path):
    def loading(script, *arguments):
        (tmp_path / "passes").mkdir()
        (tmp_path / "passes/neighbour.py").write_text('NAME = "rename"')
        (tmp_path / "passes/mine.py").write_text(script)
        command = [sys.executable, "-m", "mlirnb", "-", "--load", "passes/mine.py", *arguments]
        return subprocess.run(command, input=RATIO, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return loading


def test_a_loaded_pass_runs_and_the_output_is_only_ir(loading):
    done = loading(PASS, "-p", "rename{to=share}")
    assert "@share" in done.stdout and "loading" not in done.stdout and done.stderr == "loading\n"


def test_a_loaded_pass_is_listed(loading):
    assert "rename" in loading(PASS, "--list-passes", "rena").stdout


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("x = 1\ndef f(:\n", "passes/mine.py:2:7: SyntaxError"),
        ("import json\ndef f():\n    json.loads('{')\nf()\n", "passes/mine.py:3:5: JSONDecodeError"),
        ("import mlirnb\nmlirnb.register(3)\n", "passes/mine.py:2:1: cannot register 3"),
        ("\nraise SystemExit(0)\n", "passes/mine.py:2:1: SystemExit"),
    ],
)
def test_an_error_names_the_files_line(loading, script, complaint):
    done = loading(script)
    assert done.returncode == 1 and complaint in done.stderr and "Traceback" not in done.stderr


def test_a_missing_file(loading):
    assert "cannot read none.py" in loading("", "--load", "none.py").stderr
