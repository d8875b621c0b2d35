"""Points the debug info of lowered MLIR at the program that the MLIR was made from."""

import re
from collections.abc import Sequence
from itertools import count

from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.syntax import quoted

_LOCATION = re.compile(r"!DILocation\(line: (\d+)(?:, column: \d+)?, scope: (!\d+)")
_FUNCTION_PLACE = re.compile(r"(!DISubprogram\(.*?)file: !\d+, line: (\d+)")
_DEFINED = re.compile(r"(?m)^!(\d+) = ")


def relocated(text: str, places: Sequence[SourcePlace | None]) -> str:
    """LLVM IR in whose debug info each line `n` has become `places[n - 1]`, or line 0 where that is `None`."""
    numbers = count(max(map(int, _DEFINED.findall(text)), default=0) + 1)
    added: dict[str, str] = {}

    def reference(node: str) -> str:
        if node not in added:
            added[node] = f"!{next(numbers)}"
        return added[node]

    def place_at(line: str) -> SourcePlace | None:
        return places[int(line) - 1] if 0 < int(line) <= len(places) else None

    def file_of(place: SourcePlace) -> str:
        return reference(f'!DIFile(filename: {quoted(place.path)}, directory: "")')

    def location(found: re.Match[str]) -> str:
        place = place_at(found[1])
        if not place:
            return f"!DILocation(line: 0, scope: {found[2]}"
        # A location has the file of its scope, and one function may have ops from several files.
        scope = reference(f"!DILexicalBlockFile(scope: {found[2]}, file: {file_of(place)}, discriminator: 0)")
        column = place.column if place.column < 2**16 else 0
        return f"!DILocation(line: {place.line}, column: {column}, scope: {scope}"

    def function_place(found: re.Match[str]) -> str:
        place = place_at(found[2])
        return f"{found[1]}file: {file_of(place)}, line: {place.line}" if place else f"{found[1]}line: 0"

    text = _FUNCTION_PLACE.sub(function_place, _LOCATION.sub(location, text))
    return text + "".join(f"{name} = {node}\n" for node, name in added.items())
