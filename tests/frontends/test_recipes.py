"""The recipes of docs/compilers.md, as they are printed there."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs/compilers.md"


@pytest.mark.parametrize(
    ("package", "line"),
    [("JAX", "return state * jnp.exp(rate) + row"), ("numba", "out[i] *= k[0]")],
    ids=["jax", "numba"],
)
def test_a_recipe_gives_findings_on_its_python_line(package, line, tmp_path):
    if not find_spec(package.lower()):
        pytest.skip(f"{package} is not installed")
    recipe = re.search(rf"(?s)## {package}\n.*?```python\n(.*?)```", PAGE.read_text())[1]
    (tmp_path / "recipe.py").write_text(f"{recipe}print(*(remark.source for remark in result.remarks))")
    done = subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stderr
    view, _, places = done.stdout.strip().rpartition("\n")
    number = recipe[: recipe.index(line)].count("\n") + 1
    assert line in view and f"recipe.py:{number}" in places.split()
