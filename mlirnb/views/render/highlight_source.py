"""Syntax colours for a line of the user's own program, in the tags that IR is drawn with."""

from functools import cache
from html import escape
from pathlib import PurePath

from pygments.lexer import Lexer  # type: ignore[import-untyped]
from pygments.lexers import get_lexer_by_name  # type: ignore[import-untyped]
from pygments.token import Comment, Keyword, Literal, Operator  # type: ignore[import-untyped]

# Asking Pygments by a file's name would load every installed plugin.
_LEXERS = {".c": "c", ".rs": "rust", ".py": "python", ".f": "fortranfixed", ".for": "fortranfixed"}
_FORTRAN = (".f90", ".f95", ".f03", ".f08", ".f18")
_TAGS = {Keyword: "b", Operator.Word: "b", Comment: "i", Literal: "samp"}


def highlighted_source(line: str, file: str) -> str:
    pieces = []
    for token, text in _lexer(PurePath(file).suffix.lower()).get_tokens(line):
        tag = next((tag for kind, tag in _TAGS.items() if token in kind), None)
        words = escape(text.rstrip("\n"), quote=False)
        pieces.append(f"<{tag}>{words}</{tag}>" if tag and words.strip() else words)
    return "".join(pieces)


@cache
def _lexer(suffix: str) -> Lexer:
    """C++ stands in for all its relatives, such as HIP and CUDA, and for headers."""
    return get_lexer_by_name("fortran" if suffix in _FORTRAN else _LEXERS.get(suffix, "cpp"))
