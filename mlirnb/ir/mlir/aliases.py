"""Holds aliases to the input's limits. The core sees them written out, and a short chain can then be vast."""

import re
from typing import NamedTuple

from mlirnb.errors import Error
from mlirnb.input.source import MAX_BYTES, MAX_NESTING, STRING, position
from mlirnb.ir.mlir.locations import without_locations

_ALIAS = r"[!#][\w$-]++(?![.<])"
_DEFINITION = re.compile(rf"(?m)^[ \t]*({_ALIAS})\s*=\s*")
_NOT_CODE = rf"{STRING}|//[^\n]*"
_TOKEN = re.compile(rf"{_NOT_CODE}|->| >=|<=|{_ALIAS}|[][(){{}}<>\n]")
_USE = re.compile(rf"{_NOT_CODE}|{_ALIAS}")


class _Expansion(NamedTuple):
    """How deep and how long an alias is, with all the aliases in it written out."""

    depth: int
    size: int


def check_aliases(source: str) -> None:
    """Refuses a source that is too large or too deep once each use of an alias is written out."""
    if not _DEFINITION.search(source):
        return
    source = without_locations(source)
    expansions: dict[str, _Expansion] = {}
    between_definitions: list[range] = []
    at = 0
    while definition := _DEFINITION.search(source, at):
        between_definitions.append(range(at, definition.start()))
        expansions[definition[1]], at = _expand(source, definition.end(), expansions)
    between_definitions.append(range(at, len(source)))
    size = 0
    for stretch in between_definitions:
        for use in _USE.finditer(source, stretch.start, stretch.stop):
            if expansion := expansions.get(use[0]):
                size += expansion.size
                if excess := _excess(expansion.depth, size):
                    raise Error(f"with {use[0]} written out, the input is {excess}", *position(source, use.start()))


def _expand(source: str, start: int, known: dict[str, _Expansion]) -> tuple[_Expansion, int]:
    """The alias whose text begins at `start`, and where that text ends."""
    depth = deepest = size = 0
    end = len(source)
    for token in _TOKEN.finditer(source, start):
        if token[0] == "\n" and depth <= 0:
            end = token.start()
            break
        if inner := known.get(token[0]):
            deepest, size = max(deepest, depth + inner.depth), size + inner.size
        elif token[0] in "([{<":
            depth += 1
            deepest = max(deepest, depth)
        elif token[0] in ")]}>":
            depth -= 1
    return _Expansion(deepest, min(size + end - start, MAX_BYTES + 1)), end


def _excess(depth: int, size: int) -> str | None:
    """Words for the limit that is passed, if one is."""
    if depth > MAX_NESTING:
        return f"nested deeper than the limit of {MAX_NESTING} levels"
    if size > MAX_BYTES:
        return f"larger than the limit of {MAX_BYTES // 1_000_000} MB"
    return None
