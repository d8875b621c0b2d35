"""What `--load` does: it runs a Python file, for the passes, dialects and descriptions that the file registers."""

import contextlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from mlirnb.errors import Error
from mlirnb.input.source import read_file


def load_script(path: str) -> None:
    """The file may import its neighbours. What it prints goes to standard error, since the output may be piped."""
    file = Path(path).expanduser()
    content = read_file(file)
    # Dataclasses and xDSL look a class's annotations up in its module. The prefix keeps it from hiding another one.
    module = ModuleType(f"mlirnb_loaded_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    sys.path.append(str(file.absolute().parent))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(content, file, "exec"), vars(module))  # the user's own code, which the user named
    except (Exception, SystemExit) as exception:
        error = _placed(exception, str(file))
        error.quote(content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"), path)
        raise error from None


def _placed(exception: BaseException, file: str) -> Error:
    """The exception as an error at the last line of the file that it went through."""
    if isinstance(exception, SyntaxError) and exception.filename == file:
        return Error(f"{type(exception).__name__}: {exception.msg}", exception.lineno, exception.offset or 1)
    cause = str(exception) if isinstance(exception, Error) else f"{type(exception).__name__}: {exception}"
    frames = [frame for frame in traceback.extract_tb(exception.__traceback__) if frame.filename == file]
    if not frames:
        return Error(cause)
    return Error(cause, frames[-1].lineno, (frames[-1].colno or 0) + 1)
