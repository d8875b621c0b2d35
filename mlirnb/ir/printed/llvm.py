"""The parts of a module that LLVM has printed."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from mlirnb.ir.llvm.syntax import NAME
from mlirnb.ir.printed.part import Part, count_cycles

FUNCTION_ATTRIBUTES = "; Function Attrs: "

_HEADER = re.compile(rf"\n(define|declare) [^@\n]*@({NAME})[^\n]*")
_OPCODE = re.compile(rf"\n  (?:%{NAME} = )?(?:(?:tail|musttail|notail) )?([a-z]\w*)(?![^\n]*@llvm\.dbg\.)")
_LABEL = re.compile(rf"\n({NAME}):")
_TARGET = re.compile(rf"label %({NAME})")
_GLOBAL = re.compile(r"(?m)^@")
_ORIGIN_MARK = re.compile(r"!(?:annotation|mlirnb) !(?:\d+|\{[^}\n]*\})")
_REFERENCE = re.compile(r"[!#]\d+")
_PREDECESSORS = re.compile(r": +; (?:preds|No pred)[^\n]*")
_DECLARING_LINE = re.compile(r"(?m)^(?:[@%$]|target |module asm ).*\n")


class LlvmFunction(Part):
    """A `define` or a `declare`, with the comment that lists its attributes."""

    @cached_property
    def gist(self) -> str:
        text = _ORIGIN_MARK.sub("\0", self.text).replace(", \0", "").replace(" \0", "")
        return _PREDECESSORS.sub(":", _REFERENCE.sub("", text)).rstrip()

    @property
    def gist_of_body(self) -> str:
        return self.gist.partition("{\n")[2]

    @cached_property
    def ops(self) -> Counter[str]:
        if not self.has_body:
            return Counter(declare=1)
        ops = Counter(_OPCODE.findall(self.text))
        ops.update(define=1, label=len(_LABEL.findall(self.text)))
        return +ops

    @cached_property
    def loops(self) -> int:
        return count_loops(self.text)


def count_loops(function: str) -> int:
    """The cycles that the entry block leads to. Each line of the body must follow a line break."""
    entry, *pieces = _LABEL.split(function)
    blocks = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if _OPCODE.search(entry):  # an unnamed entry block has no label
        blocks = {"": entry} | blocks
    return count_cycles({label: _TARGET.findall(body) for label, body in blocks.items()})


def count_body_lines(text: str) -> int:
    """Two printings of the same IR have as many, whatever marks they carry."""
    return text.count("\n  ")


class LlvmText(Part):
    """What stands between functions. Attribute groups and metadata are no part of its gist."""

    @cached_property
    def gist(self) -> str:
        return _REFERENCE.sub("", "".join(_DECLARING_LINE.findall(self.text)))

    @cached_property
    def ops(self) -> Counter[str]:
        return Counter("global" for _ in _GLOBAL.findall(self.text))


def split_llvm(text: str, line: int) -> Iterator[Part]:
    text = f"\n{text}"  # so that every line follows a line break
    done = 1
    while header := _HEADER.search(text, done - 1):
        start = header.start() + 1
        above = text.rfind("\n", 0, header.start()) + 1
        if text.startswith(FUNCTION_ATTRIBUTES, above):
            start = above
        end = _function_end(text, header)
        if start > done:
            yield LlvmText(text[done:start], line)
            line += text.count("\n", done, start)
        yield LlvmFunction(text[start:end], line, header[2], has_body=header[1] == "define")
        line += text.count("\n", start, end)
        done = end
    if done < len(text):
        yield LlvmText(text[done:], line)


def _function_end(text: str, header: re.Match[str]) -> int:
    """Past its last line, and past the blank line after that, which would otherwise be a part of its own."""
    end = header.end() + 1
    if header[1] == "define":
        brace = text.find("\n}", header.end())
        end = len(text) if brace < 0 else brace + len("\n}\n")
    return end + 1 if text.startswith("\n", end) else min(end, len(text))
