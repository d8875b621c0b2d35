"""A first cell loads only what it uses."""

import subprocess
import sys

from tests.support import SCALE

FIRST_CELL = """import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "mlirnb")
shell.run_cell_magic("mlir", "-p licm", sys.stdin.read())
print(*sys.modules)"""

UNUSED = {
    "matplotlib",
    "numpy",
    "mlirnb.analysis.bufferization",
    "mlirnb.views.source.names",
    "mlirnb.analysis.usage",
    "mlirnb.ir.llvm.reader",
    "mlirnb.passes.conversion",
    "mlirnb.passes.promote",
    "mlirnb.pipeline.interior.llvm",
    "mlirnb.pipeline.interior.mlir",
    "mlirnb.pipeline.logs",
    "mlirnb.semantics.dialects.fir",
    "mlirnb.semantics.llvm.readers",
    "mlirnb.views.kinds.pipeline",
    "mlirnb.views.source",
}


def test_a_plain_cell_loads_no_other_feature():
    done = subprocess.run([sys.executable, "-c", FIRST_CELL], input=SCALE, capture_output=True, encoding="utf-8")
    loaded = set(done.stdout.split())
    assert "mlirnb.views.kinds.hoisting" in loaded, done.stderr
    assert not loaded & UNUSED
