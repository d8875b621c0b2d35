from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tests.support import RATIO, SCALE


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.mlir").write_text(SCALE)
    Path("my kernels").mkdir()
    Path("my kernels/ratio.mlir").write_text(RATIO)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "mlirnb")
    yield shell
    InteractiveShell.clear_instance()
