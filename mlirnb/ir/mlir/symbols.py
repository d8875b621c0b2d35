"""Finds the functions that the rest of a module can be printed without."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set

from xdsl.ir import Operation

from mlirnb.input.source import STRING
from mlirnb.ir.attributes import dictionary_text, symbol_name
from mlirnb.ir.traverse import walk

_REFERENCE = re.compile(rf"{STRING}|@({STRING}|[\w$.-]+)")
"""A plain string matches too, with no name, so that an `@` in it starts no reference."""


def unreferenced(functions: Set[Operation], module: Operation) -> set[Operation]:
    """Those of the functions that no other op refers to, however indirectly. Namesakes count as one."""
    functions = {function for function in functions if not any(result.uses for result in function.results)}
    if not functions:
        return set()
    by_name: defaultdict[str | None, list[Operation]] = defaultdict(list)
    for function in functions:
        by_name[symbol_name(function)].append(function)
    pending = walk(module, omitted=functions)
    while pending:
        for name in _references(pending.pop()):
            for function in by_name.pop(name, ()):
                pending += walk(function)
    return {function for namesakes in by_name.values() for function in namesakes}


def _references(op: Operation) -> Iterator[str]:
    for text in (dictionary_text(op.properties), dictionary_text(op.attributes)):
        for name in filter(None, _REFERENCE.findall(text)):
            yield name.strip('"')
