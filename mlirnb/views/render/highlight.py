"""Syntax colours for MLIR and LLVM IR, in tags that still tell tokens apart where a notebook drops the styles."""

import re
from collections.abc import Iterable
from html import escape, unescape
from itertools import groupby

from mlirnb.input.source import STRING
from mlirnb.ir.llvm.syntax import OPCODES

_TOKEN = re.compile(
    rf"([%@]{STRING}|{STRING}|[%@^][\w$.-]+(?:#\d+)?| ?: [^%@^{{\n]+(?<! )|(?<![\w#!.])[a-z_][\w.]*|[<>&])", re.ASCII
)
_TYPE = re.compile(r"i\d+|ptr|void|half|bfloat|float|double|label|metadata|token")
_KEYWORDS = frozenset({"return", "module", "define", "declare", *OPCODES})
"""The ops that are printed without a dialect's prefix."""
_NOT_CODE = re.compile(r"(<sub>\d+</sub>|<[^>]*>)")
"""Tags, and the number of a badge."""


class _Markup(dict[str, str]):
    """The HTML of each token, which is worked out once, as tokens repeat."""

    def __missing__(self, token: str) -> str:
        text = escape(token, quote=False)
        if token[0] == "%":
            text = f"<var>{text}</var>"
        elif token[0] in '@^"':
            text = f"<samp>{text}</samp>"
        elif token[0] in " :" or _TYPE.fullmatch(token):
            text = f"<i>{text}</i>"
        elif "." in token or token in _KEYWORDS:
            text = f"<b>{text}</b>"
        self[token] = text
        return text


def highlighted(lines: Iterable[str]) -> list[str]:
    pieces = _TOKEN.split("\n".join(lines))
    markup = _Markup()
    pieces[1::2] = [markup[token] for token in pieces[1::2]]
    return "".join(pieces).split("\n")


def with_matches_marked(code: str, pattern: re.Pattern[str]) -> str:
    """Marks each match in a highlighted line. A match may span tokens, so each token gets a mark of its own."""
    pieces = _NOT_CODE.split(code)
    texts = [unescape(piece) for piece in pieces[::2]]
    matched = {at for found in pattern.finditer("".join(texts)) for at in range(*found.span())}
    offset = 0
    for number, text in enumerate(texts):
        pieces[2 * number] = _marked(text, offset, matched)
        offset += len(text)
    return "".join(pieces)


def _marked(text: str, offset: int, matched: set[int]) -> str:
    """The HTML of a piece of the line that starts at `offset`. `matched` has the offsets of the characters to mark."""
    pieces = []
    for is_match, positions in groupby(range(len(text)), lambda at: offset + at in matched):
        run = escape("".join(text[at] for at in positions), quote=False)
        pieces.append(f"<mark>{run}</mark>" if is_match else run)
    return "".join(pieces)
