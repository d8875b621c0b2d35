"""A magic's line: its words and where they stand in the cell, so that an error can point at the one at fault."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from mlirnb.errors import Error
from mlirnb.frontends.options import PASS_FLAGS, OptionError, parse_options
from mlirnb.input.source import position

WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_QUOTED = re.compile(r"""(['"])(.*?)\1""")
_CONTINUATION = "\\\n"
_COMMENT = re.compile(r"#|;|//(?!\S)")


class Word(NamedTuple):
    """A word of the line without its quotes, and the offsets in the cell of what was written."""

    text: str
    start: int
    end: int


def split_line(text: str, start: int = 0) -> list[Word]:
    """Split as a shell would, but keep an unquoted `name{a=1 b=2}` whole and a backslash as it is."""
    words: list[Word] = []
    for found in WORD.finditer(text, start):
        word = Word(_QUOTED.sub(r"\2", found[0]), *found.span())
        if words and (_is_open(words[-1].text) or _is_in_expression(words, word)):
            words[-1] = Word(f"{words[-1].text} {word.text}", words[-1].start, word.end)
        elif _COMMENT.match(found[0]):
            break
        else:
            words.append(word)
    return words


def _is_open(text: str) -> bool:
    return text.count("{") > text.count("}") or text.count("(") > text.count(")")


def _is_in_expression(words: list[Word], following: Word) -> bool:
    """Whether the value of `--args` goes on, after a comma or in square brackets."""
    last = words[-1].text
    if not last.startswith("--args=") and [word.text for word in words[-2:-1]] != ["--args"]:
        return False
    ends_value = re.match(r"--|-[poh]", following.text) or _COMMENT.match(following.text)
    return last.count("[") > last.count("]") or (last.endswith(",") and not ends_value)


def _find_magic(magic: str, arguments: str, cell: str) -> re.Match[str] | None:
    """Groups 1 and 2 are the magic and its arguments. IPython has put a space for each backslash that ends a line."""
    space = r"(?: |\\\n)"
    written = space.join(map(re.escape, arguments.split(" ")))
    return re.search(rf"(?m)^[^#\n]*?({magic})(?:{space}|\t)*({written})(?:{space}|[\t\r])*$", cell)


class MagicLine:
    """The words of one magic, placed in its cell."""

    def __init__(self, magic: str, arguments: str, cell: str) -> None:
        """`magic` is as written, such as `%%mlir`, and `cell` is all that the editor holds."""
        arguments = arguments.strip()
        if not _find_magic(magic, arguments, cell):  # it was called from Python
            cell = f"{magic} {arguments}"
        found = _find_magic(magic, arguments, cell)
        assert found
        self.cell = cell
        self.magic = Word(magic, *found.span(1))
        self.number = position(cell, self.magic.start)[0]
        start, end = found.span(2)
        # Two spaces for two characters, so that each word keeps its offset.
        self.words = split_line(cell[:end].replace(_CONTINUATION, "  "), start)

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
        for at, word in enumerate(self.words):
            flag, equals, value = word.text.partition("=")
            if flag in flags and equals:
                values.append(Word(value, word.start + len(flag) + 1, word.end))
            elif flag in flags:
                values.append(self.words[at + 1])
            elif word.text[:2] in flags and flag not in PASS_FLAGS:  # `-pcse`, but not `-passes`
                values.append(Word(word.text[2:], word.start + 2, word.end))
        return values

    def expression(self, flag: str) -> str:
        """The last value of a flag as Python code, which keeps its quotes unless they are around all of it."""
        word = self.values(flag)[-1]
        written = self.cell[word.start : word.end].replace(_CONTINUATION, " ")
        quoted = _QUOTED.match(written)
        return quoted[2] if quoted and quoted.end() == len(written) else written

    def names_in(self, words: Sequence[Word], name: str) -> list[Word]:
        """Each place where a name stands in these lists or pipelines."""
        pattern = re.compile(rf"(?<![\w.:-]){re.escape(name)}(?![\w.:-])")
        return [
            Word(name, word.start + found.start(), word.start + found.end())
            for word in words
            for found in pattern.finditer(self.cell[word.start : word.end])
        ]

    def blame(self, error: Error, suspects: Sequence[Word]) -> Error:
        """Places an error at the first of these words, or else at the magic, unless it has a place in the IR."""
        if not error.line:
            word = suspects[0] if suspects else self.magic
            error.line, error.column = position(self.cell, word.start)
            on_first_line = self.cell[word.start : word.end].partition(_CONTINUATION)[0]
            error.quote(self.cell, width=len(on_first_line))
        return error

    @contextmanager
    def blaming(self, suspects: Sequence[Word]) -> Iterator[None]:
        """Applies `blame` to an error of the block."""
        try:
            yield
        except Error as error:
            self.blame(error, suspects)
            raise
