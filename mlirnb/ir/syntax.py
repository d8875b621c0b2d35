"""Splits bracketed text without understanding it."""

import re

from mlirnb.input.source import STRING

# Strings, arrows and comparisons are tokens so that the brackets in them do not count.
_TOKEN = re.compile(rf"{STRING}|->| >=|<=|[][(){{}}<>,]")
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')
_ESCAPE = re.compile(rb'\\([0-9A-Fa-f]{2}|["\\])')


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


def quoted(text: str) -> str:
    """As a string literal of MLIR or LLVM."""
    escaped = _NEEDS_ESCAPE.sub(lambda byte: b"\\%02X" % byte[0][0], text.encode(errors="replace"))
    return f'"{escaped.decode()}"'


def unquoted(name: str) -> str:
    """A name as people write it. MLIR and LLVM print `größe` in quotes, with each byte past ASCII in hex."""
    name = name.strip('"')
    if "\\" not in name:
        return name
    text = _ESCAPE.sub(_escaped_byte, name.encode(errors="replace")).decode(errors="backslashreplace")
    return text if text.isprintable() else name


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    is_hex = len(escape[1]) == 2
    return bytes([int(escape[1], 16)]) if is_hex else escape[1]
