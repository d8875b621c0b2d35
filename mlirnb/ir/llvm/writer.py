"""xDSL objects to LLVM IR."""

import re
from collections.abc import Iterator, Set
from itertools import count

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.ir.listing import Listing
from mlirnb.ir.llvm.debug.places import debug_place
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.marks import origin_mark
from mlirnb.ir.llvm.syntax import HOLE, NAME
from mlirnb.ir.origin import line_of, name_of, origin_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import place_mark
from mlirnb.ir.traverse import children, definer

_BLOCK_ADDRESS = re.compile(rf"blockaddress\(@({NAME}), (%\d+)\)")
_SOURCE_FOLDER = re.compile(r'\A((?:;.*\n)*source_filename = ")(?:/|[A-Za-z]:)[^"]*(?:/|\\\\)')


def listing_of(module: Operation, omitted: Set[Operation] = frozenset()) -> Listing:
    """Unnamed values keep the numbers that the user knows, even where they are now out of order."""
    writer = _Writer(module, renumber=False, with_origins=False, omitted=omitted)
    starts: dict[Operation, int] = {}
    stops: dict[Operation, int] = {}
    line = 0
    for op, text in writer.pieces:
        stop = line + text.count("\n") + 1
        if op:
            starts.setdefault(op, line)
            stops[op] = stop
        line = stop
    # A listing is saved in notebooks, which should not tell where their author keeps the source.
    text = _SOURCE_FOLDER.sub(r"\1…/", writer.text(), count=1)
    return Listing(text, writer.names, lambda: starts, stops=stops)


def print_llvm(module: Operation, with_origins: bool, with_lost_places: bool = False) -> str:
    """Text that LLVM accepts: unnamed values are numbered anew, also where a `blockaddress` names them."""
    writer = _Writer(module, renumber=True, with_origins=with_origins)
    if with_lost_places:
        writer.pieces = [(op, _with_lost_place(op, text) if op else text) for op, text in writer.pieces]

    def follow(found: re.Match[str]) -> str:
        function, block = found.groups()
        renumbered = writer.renumbered.get((function.strip('"'), block), block)
        return f"blockaddress(@{function}, {renumbered})"

    return _BLOCK_ADDRESS.sub(follow, writer.text())


def _with_lost_place(op: Operation, text: str) -> str:
    """A comment keeps the place of an instruction whose `!dbg` LLVM has dropped, as it does when it hoists one."""
    place = origin_of(op).source
    return f"{text} ; {place_mark(place)}" if place and not debug_place(op) else text


def _spelling(constant: SSAValue) -> str:
    return attribute_text(definer(constant), "spelling") or ""


class _Writer:
    """Prints a module into `pieces`: each text with the op that it belongs to."""

    def __init__(
        self, module: Operation, renumber: bool, with_origins: bool, omitted: Set[Operation] = frozenset()
    ) -> None:
        self.renumber, self.with_origins = renumber, with_origins
        self.names: dict[SSAValue, str] = {}
        self.renumbered: dict[tuple[str | None, str], str] = {}
        self.pieces: list[tuple[Operation | None, str]] = []
        for op in children(module):
            if op in omitted:
                continue
            if op.name == "define":
                self.pieces += self._function(op)
            elif op.name == "constants":
                self.names |= {value: _spelling(value) for inner in children(op) for value in inner.results}
            else:
                self.pieces.append((None if op.name == "text" else op, form_of(op).text))

    def text(self) -> str:
        return "\n".join([text for _, text in self.pieces]) + "\n"

    def _function(self, function: Operation) -> Iterator[tuple[Operation | None, str]]:
        ops, arguments = children(function), function.regions[0].blocks[0].args
        numbers, symbol = count(), symbol_name(function)
        for value in (*arguments, *(result for op in ops for result in op.results)):
            name = name_of(value) or ""
            self.names[value] = f"%{name}"
            if self.renumber and name.isdigit():
                self.names[value] = self.renumbered[symbol, f"%{name}"] = f"%{next(numbers)}"
        header = self._filled(form_of(function).text, list(arguments))
        if self.with_origins and (line := line_of(function)):
            header = f"{header[:-1]}{origin_mark('mlirnb', line)} {{"
        yield function, header
        for op in ops:
            if op.name != "label":
                yield op, self._instruction(op)
            elif op is not ops[0]:
                yield from ((None, ""), (op, f"{self.names[op.results[0]][1:]}:"))
            elif not (name := self.names[op.results[0]][1:]).isdigit():
                yield op, f"{name}:"
        yield function, "}"

    def _instruction(self, op: Operation) -> str:
        form = form_of(op)
        values = [value for value, slot in zip(operands_of(op), form.slots, strict=True) if slot.value == HOLE]
        text = self._filled(form.text, values) + (attribute_text(op, "metadata") or "")
        if op.name == "dbg":
            return f"    {text}"
        # LLVM's parser drops the fast-math flags of a phi that has metadata.
        can_be_marked = "!annotation" not in text and not (op.name == "phi" and form.keywords.strip())
        if self.with_origins and can_be_marked and (line := line_of(op)):
            text += f", {origin_mark('annotation', line, source_place(op))}"
        if op.results:
            return f"  {self.names[op.results[0]]} = {text}"
        return f"  {text}"

    def _filled(self, text: str, values: list[SSAValue]) -> str:
        return text.replace("%", "%%").replace(HOLE, "%s") % tuple(
            [self.names.get(value) or _spelling(value) for value in values]
        )
