"""Syntax colours for MLIR and LLVM IR, in tags that still tell tokens apart where a notebook drops the styles."""

import re
from collections.abc import Iterable
from html import escape, unescape
from itertools import count, groupby

from mlirnb.input.source import STRING

_TOKEN = re.compile(
    rf"([%@]{STRING}|{STRING}|[%@^][\w$.-]+(?:#\d+)?| ?: [^%@^{{\n]+(?<! )|(?<![\w#!.])[a-z_][\w.]*|[<>&])", re.ASCII
)
_TYPE = re.compile(r"i\d+|ptr|void|half|bfloat|float|double|label|metadata|token")
_OPS = """return call module define declare ret br switch invoke resume unreachable add sub mul udiv sdiv urem srem
fneg fadd fsub fmul fdiv frem shl lshr ashr and or xor extractelement insertelement shufflevector extractvalue
insertvalue alloca load store fence cmpxchg atomicrmw getelementptr trunc zext sext fptrunc fpext fptoui fptosi
uitofp sitofp ptrtoint inttoptr bitcast addrspacecast icmp fcmp phi select freeze landingpad"""
_KEYWORDS = frozenset(_OPS.split())
_NOT_CODE = re.compile(r"(<sub>\d+</sub>|<[^>]*>)")
"""Tags, and the number of a badge."""


class _Markup(dict[str, str]):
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
    pieces[1::2] = map(_Markup().__getitem__, pieces[1::2])
    return "".join(pieces).split("\n")


def with_matches_marked(code: str, pattern: re.Pattern[str]) -> str:
    """Marks each match in a highlighted line. A match may span tokens, so each token gets a mark of its own."""
    pieces = _NOT_CODE.split(code)
    texts = [unescape(piece) for piece in pieces[::2]]
    matched = {at for found in pattern.finditer("".join(texts)) for at in range(*found.span())}
    offsets = count()
    for number, text in enumerate(texts):
        runs = groupby(text, lambda _: next(offsets) in matched)
        escaped = [(is_match, escape("".join(run), quote=False)) for is_match, run in runs]
        pieces[2 * number] = "".join(f"<mark>{run}</mark>" if is_match else run for is_match, run in escaped)
    return "".join(pieces)
