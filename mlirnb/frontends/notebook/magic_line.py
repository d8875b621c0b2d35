"""A magic's line: its words and where they stand in the cell, so that an error can point at the one at fault."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from mlirnb.errors import Error
from mlirnb.frontends.options import OptionError, parse_options
from mlirnb.input.source import position

WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_QUOTED = re.compile(r"""(['"])(.*?)\1""")
_COMMENT = re.compile(r"#|;|//(?!\S)")


class Word(NamedTuple):
    """`text` has no quotes; `start` and `end` are offsets of what was written."""

    text: str
    start: int
    end: int


def split_line(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """Split as a shell would, but keep an unquoted `name{a=1 b=2}` whole and a backslash as it is."""
    words: list[Word] = []
    for found in WORD.finditer(text, start, len(text) if end is None else end):
        word = Word(_QUOTED.sub(r"\2", found[0]), *found.span())
        if words and _is_open(words[-1].text):
            words[-1] = Word(f"{words[-1].text} {word.text}", words[-1].start, word.end)
        elif _COMMENT.match(found[0]):
            break
        else:
            words.append(word)
    return words


def _is_open(text: str) -> bool:
    return text.count("{") > text.count("}") or text.count("(") > text.count(")")


class MagicLine:
    def __init__(self, magic: str, arguments: str, cell: str) -> None:
        """`magic` is as written, such as `%%mlir`, and `cell` is all that the editor holds."""
        arguments = arguments.strip()
        pattern = re.compile(rf"(?m)^[^#\n]*?({magic})[ \t]*({re.escape(arguments)})[ \t\r]*$")
        if not pattern.search(cell):  # it was called from Python
            cell = f"{magic} {arguments}"
        found = pattern.search(cell)
        assert found
        self.cell = cell
        self.magic = Word(magic, *found.span(1))
        self.number = position(cell, self.magic.start)[0]
        self.words = split_line(cell, *found.span(2))

    def parse(self) -> argparse.Namespace:
        for word in self.words:
            if re.search("['\"]", _QUOTED.sub("", self.cell[word.start : word.end])):
                raise self.blame(Error("a quote in the options is not closed"), [word])
        try:
            return parse_options([word.text for word in self.words], for_magic=True)
        except OptionError as error:
            self.blame(error, self.flags(*error.flags)[-1:])
            raise

    def flags(self, *flags: str) -> list[Word]:
        """The words that are one of these, with or without `=value`."""
        return [word for word in self.words if word.text in flags or word.text.partition("=")[0] in flags]

    def values(self, *flags: str) -> list[Word]:
        """What follows each of these flags."""
        values = []
        for word in self.flags(*flags):
            flag, equals, value = word.text.partition("=")
            if equals:
                values.append(Word(value, word.start + len(flag) + 1, word.end))
            else:
                values.append(self.words[self.words.index(word) + 1])
        return values

    def names_in(self, words: Sequence[Word], name: str) -> list[Word]:
        """Where a name stands in lists and pipelines."""
        pattern = re.compile(rf"(?<![\w.:-]){re.escape(name)}(?![\w.:-])")
        found = (each for word in words for each in pattern.finditer(self.cell, word.start, word.end))
        return [Word(name, *each.span()) for each in found]

    def blame(self, error: Error, suspects: Sequence[Word]) -> Error:
        """Places an error at the first of these words, or else at the magic, unless it has a place in the IR."""
        if not error.line:
            word = suspects[0] if suspects else self.magic
            error.line, error.column = position(self.cell, word.start)
            error.quote(self.cell, width=word.end - word.start)
        return error

    @contextmanager
    def blaming(self, suspects: Sequence[Word]) -> Iterator[None]:
        try:
            yield
        except Error as error:
            self.blame(error, suspects)
            raise
