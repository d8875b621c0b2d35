"""Finds a magic's IR, in its cell, a file or a variable, and tells the editor's line links which text that was."""

import argparse
import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mlirnb.api import compiled, source_of
from mlirnb.engines.compilers.base import Compiler
from mlirnb.errors import Error, suggestion
from mlirnb.frontends.running import Arguments
from mlirnb.input.source import Source, is_bitcode, read_file, written_source
from mlirnb.ir.language import Language

_VARIABLE = re.compile(r"\$?\{([^{}]*)\}|\$(\w+)")

Namespace = Mapping[str, object]


class Input(NamedTuple):
    """The IR that a magic was given."""

    source: Source
    written: bytes | None = None
    """The whole cell or file that the source's line numbers count in, if there is one."""

    def link_metadata(self, starting_folder: str) -> dict[str, object]:
        """For labextension/src/links.ts, which follows a link only into the text that has this checksum."""
        if self.written is None:
            return {}
        target: dict[str, object] = {"crc32": zlib.crc32(self.written.replace(b"\r\n", b"\n"))}
        if self.source.compiled_from:
            target["source"] = Path(self.source.compiled_from.name).name
        if file := written_source(self.source).file:
            # A kernel starts in its notebook's folder: the one place that both it and the browser can name.
            absolute = Path(file).expanduser().absolute()
            path = absolute.parent.resolve() / absolute.name
            if path.anchor != Path(starting_folder).anchor:
                return {}
            target["path"] = Path(os.path.relpath(path, starting_folder)).as_posix()
        return {"mlirnb": target}


def read_input(
    options: argparse.Namespace, body: str, cell: str, reader: Language | Compiler, variables: Namespace
) -> Input:
    """The one input that the magic names. `body` is the code in `cell`, with an empty line for each line above it."""
    named = [each for each in (options.file, options.variable, body.strip()) if each]
    if len(named) != 1:
        code = "source code" if isinstance(reader, Compiler) else "IR"
        raise Error(f"give one input: {code} in the cell, --file PATH or --from NAME")
    if body.strip():
        return Input(_source(body, reader), cell.encode(errors="replace"))
    given = Path(expand(options.file, variables)) if options.file else _variable(options.variable, variables)
    if isinstance(given, os.PathLike):
        content = read_file(Path(given))
        if isinstance(reader, Compiler):
            return Input(reader.compile_file(os.fspath(given), content), content)
        return Input(reader.decode(content, os.fspath(given)), None if is_bitcode(content) else content)
    return Input(_source(given, reader))


def _source(given: object, reader: Language | Compiler) -> Source:
    return compiled(given, reader) if isinstance(reader, Compiler) else source_of(given, reader)


def evaluate_arguments(expression: str, variables: dict[str, object]) -> Arguments:
    """A tuple, list or dict holds the arguments. Any other value is the only one."""
    try:
        value = eval(expression, variables)  # the user's own code, in the user's own cell
    except Exception as error:
        raise Error(f"--args: {type(error).__name__}: {error}") from None
    return value if isinstance(value, tuple | list | Mapping) else (value,)


def expand(path: str, variables: Namespace) -> str:
    """Puts in the value of each `{name}` and `$name`, unless a file has that very name."""
    if os.path.exists(path):  # noqa: PTH110  # Path's may raise
        return path

    def value(found: re.Match[str]) -> str:
        name = found[2] or found[1]
        if not name.isidentifier():
            raise Error(f"only a variable's name can stand in a path. Write p = {name}, and then {{p}} here.")
        return str(_variable(name, variables))

    return _VARIABLE.sub(value, path)


def _variable(name: str, variables: Namespace) -> object:
    if name not in variables:
        raise Error(f"there is no variable '{name}'.{suggestion(name.strip('${}'), variables)}")
    return variables[name]
