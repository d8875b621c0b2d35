"""A tutorial that compiles code skips where its compiler is not installed."""

import os
import re
import shutil

import pytest

_COMPILER = re.compile(r'= "((?:clang|flang)[\w+-]*)')
"""A tutorial's first cell puts its compiler in a variable."""


def pytest_runtest_setup(item):
    missing = [name for name in _COMPILER.findall(_code_of(item)) if not shutil.which(name)]
    if missing and not os.environ.get("CI"):  # there every outside program is installed, so a skip would hide a test
        pytest.skip(f"{missing[0]} is not installed")


def _code_of(item):
    """That of the item's whole notebook, since later cells use what earlier ones made."""
    return "\n".join(cell.source for cell in item.parent.nb.cells if cell.cell_type == "code")
