"""Splits bracketed text without understanding it."""

import re

from mlirnb.source import STRING

_TOKEN = re.compile(rf"{STRING}|->| >=|<=|[][(){{}}<>,]")


def closing(text: str, start: int) -> int:
    """The index just past the bracket that closes the one at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] in "([{<":
            depth += 1
        elif token[0] in ")]}>":
            depth -= 1
            if not depth:
                return token.end()
    return len(text)


def split_list(text: str) -> list[str]:
    """The items between the commas that no bracket encloses."""
    items, depth, start = [], 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in "([{<":
            depth += 1
        elif token[0] in ")]}>":
            depth -= 1
        elif token[0] == "," and not depth:
            items.append(text[start : token.start()].strip())
            start = token.end()
    last = text[start:].strip()
    return [*items, last] if last else items
