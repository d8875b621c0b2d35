"""The parts of a module that MLIR has printed, in custom or generic form."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from mlirnb.input.source import STRING, check_size
from mlirnb.ir.mlir.locations import without_locations
from mlirnb.ir.printed.part import Part, count_cycles

SYMBOL = rf"(?:[\w$.-]+|{STRING})"

_HEAD = re.compile(rf'( *)"?([\w.$]+)"?(?:(?: [\w"]+)* @({SYMBOL})(\()?|\(\) .*?\bsym_name = "([^"]*)")?')
_ALIAS_LINES = re.compile(r"(?:[#!][^\n]*\n?|\n)+|\{-#(?s:.*)")
_ALIAS_DEFINITION = re.compile(r"\n([#!](?!loc\d* )[\w$-]+) = ([^\n]*)")
_ALIAS_USE = re.compile(r"[#!][\w$-]++(?![.<])")
_LOCAL_NAME = re.compile(r"([%^][\w$.-]+)")
_COMMENT = re.compile(r"  // (?:\d+ preds|pred|no pred)[^\n]*")
_OP = re.compile(r'(?m)^ *(?:%[^=\n]*= )?"?([A-Za-z_][\w.$]*)(?![\w.$]| *[:=])')
_BLOCK_LINE = re.compile(r"(?m)^( *)(\^\w+)?[^\n^]*([^\n]*)")
_BLOCK_NAME = re.compile(r"\^\w+")
# Inside a function, custom form leaves out this dialect's name. Other bare words continue the op above them.
_BARE_NAMES = {name: f"func.{name}" for name in ("return", "call", "call_indirect", "constant")}


class Aliases:
    """The `#map = ...` and `!type = ...` lines of one printed module."""

    def __init__(self, module: str) -> None:
        self._module = module

    @cached_property
    def _meanings(self) -> dict[str, str]:
        meanings: dict[str, str] = {}
        for name, text in _ALIAS_DEFINITION.findall(f"\n{self._module}"):  # each uses only those above it
            meanings[name] = _expanded(text, meanings)
        return meanings

    def expand(self, text: str) -> str:
        return _expanded(text, self._meanings) if self._meanings else text


def _expanded(text: str, meanings: dict[str, str]) -> str:
    check_size(sum(len(meanings.get(name, "")) for name in _ALIAS_USE.findall(text)))
    return _ALIAS_USE.sub(lambda use: meanings.get(use[0], use[0]), text)


@dataclass(eq=False)
class MlirOp(Part):
    """An op that stands in a module. Of an inner module this is the first line; its ops and its last line follow."""

    name: str = ""
    """Empty for the last line of a module."""
    opens_module: bool = False
    aliases: Aliases = field(default_factory=lambda: Aliases(""))

    @property
    def self_contained(self) -> str:
        """The text without locations, and with its aliases written out."""
        return self.aliases.expand(without_locations(self.text))

    @cached_property
    def gist(self) -> str:
        pieces = _LOCAL_NAME.split(_COMMENT.sub("", self.self_contained))
        numbers: dict[str, str] = {}
        pieces[1::2] = [numbers.setdefault(name, f"%{len(numbers)}") for name in pieces[1::2]]
        return "".join(pieces).replace(" ", "").strip()

    @property
    def gist_of_body(self) -> str:
        return self.gist.partition("\n")[2] if self.has_body else self.gist

    def says_the_same(self, other: Part) -> bool:
        """Equal texts may differ in what their aliases stand for."""
        if self.text == other.text and not _ALIAS_USE.search(self.text):
            return True
        return self.gist == other.gist

    @cached_property
    def ops(self) -> Counter[str]:
        if self.opens_module:
            return Counter([self.name] if self.depth else [])
        names = (_BARE_NAMES.get(name, name) for name in _OP.findall(self.text))
        return Counter(name for name in names if "." in name)

    @cached_property
    def loops(self) -> int:
        """Only those that are made of branches."""
        if "^" not in self.text:
            return 0
        # Each region numbers its blocks anew, and the indentation of their labels tells the regions apart.
        regions: dict[int, dict[str, list[str]]] = {}
        targets: dict[int, list[str]] = {}
        finished = []
        for indent, label, rest in _BLOCK_LINE.findall(self.text):
            depth = len(indent) if label else len(indent) - 2
            if not label and depth + 2 in regions:
                finished.append(regions.pop(depth + 2))
            if depth not in regions:
                regions[depth] = {}
                if not label:
                    targets[depth] = regions[depth].setdefault("", [])
            if label:
                targets[depth] = regions[depth].setdefault(label, [])
            elif rest:
                targets[depth] += _BLOCK_NAME.findall(rest)
        return sum(map(count_cycles, (*finished, *regions.values())))


class MlirAliases(Part):
    """Aliases and resources. They count only through the ops that use them."""

    @cached_property
    def gist(self) -> str:
        return ""


def split_mlir(text: str, line: int) -> Iterator[Part]:
    aliases = Aliases(text)
    done = depth = 0
    while done < len(text):
        part: Part
        if between := _ALIAS_LINES.match(text, done):
            part = MlirAliases(between[0], line, depth=depth)
        else:
            part = _op_at(text, done, aliases)
            if not part.name and part.text.lstrip().startswith("}"):
                depth -= 1
            part.line, part.depth = line, depth
            if part.opens_module:
                depth += 1
        yield part
        done += len(part.text)
        line += part.text.count("\n")


def _op_at(text: str, start: int, aliases: Aliases) -> MlirOp:
    end = _line_end(text, start)
    first_line = text[start:end]
    head = _HEAD.match(first_line)
    if not head:
        return MlirOp(first_line, aliases=aliases)
    indent, name, custom_symbol, parenthesis, generic_symbol = head.groups()
    symbol = custom_symbol or generic_symbol or ""
    name = "builtin.module" if name == "module" else name
    has_region = first_line.rstrip().endswith("{")
    is_function = bool(parenthesis) or "function_type = " in first_line
    if has_region and not is_function and "global" not in name and (symbol or name == "builtin.module"):
        return MlirOp(first_line, symbol=symbol, name=name, opens_module=True, aliases=aliases)
    last_line = first_line
    while last_line.rstrip().endswith("{") and end < len(text):  # as in `} else {`, another region may follow
        closer = text.find(f"\n{indent}}}", end - 1)
        if closer < 0:
            end = len(text)
        else:
            end = _line_end(text, closer + 1)
            last_line = text[closer:end]
    body = text[start:end]
    has_body = is_function and "global" not in name and body.count("\n") > 2
    return MlirOp(body, symbol=symbol, has_body=has_body, name=name, aliases=aliases)


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end + 1
