"""Turns an engine's custom-form print of numbered values into a listing with the user's names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.input.source import STRING
from mlirnb.ir.build import blocks_in, ops_in
from mlirnb.ir.dialects import op_name
from mlirnb.ir.listing import Listing
from mlirnb.ir.mlir.names import choose_names, results_text
from mlirnb.ir.mlir.reader import value_names
from mlirnb.ir.mlir.writer import GenericText

_VALUE = re.compile(rf"({STRING}|%v\d+(?:_\d+)?(?:#\d+|(?::\d+)?(?:, %v\d+_\d+(?::\d+)?)* = (?=[\"A-Za-z_]))?)")
_SEVERAL_RESULTS = re.compile(r"(?m)^ *((%v\d+)[,:][^=\n]*) = ")
_HEAD = re.compile(r'( *)(?:(%v\d+)[^=]*= |"?([\w.$-]+))')


class _Head(NamedTuple):
    """A printed line that starts an op."""

    line: int
    indent: int
    word: str
    """The number of the op's first result, or else the op's name."""


def listing_of(generic: GenericText, printed: str) -> Listing:
    """`printed` is what the engine made of `generic`, in which the values were numbered."""
    module = generic.module
    names = choose_names(module, generic.omitted)
    renamed = _renamings(generic, names, printed)
    pieces = _VALUE.split(printed)
    pieces[1::2] = [renamed.get(token, token) for token in pieces[1::2]]  # the matches are at the odd places
    text = "".join(pieces).rstrip("\n") + "\n"
    wrapper = None if module.attributes or module.properties else module
    return Listing(text, names, lambda: _locate(generic, printed.split("\n")), wrapper)


def _renamings(generic: GenericText, names: Mapping[SSAValue, str], printed: str) -> dict[str, str]:
    """What to write for each use, such as `%v3`, and for each definition, such as `%v3 = `."""
    renamed = {number: names[value] for value, number in generic.values.items()}
    renamed |= {f"{number} = ": f"{name} = " for number, name in renamed.items()}
    # The printer may group and suffix the results of one op in its own way.
    for written, number in _SEVERAL_RESULTS.findall(printed):
        uses = value_names(written)
        results = [renamed.get(f"{number}#{index}", "") for index in range(len(uses))]
        if all(results):
            renamed.update(zip(uses, results, strict=True))
            renamed[f"{written} = "] = f"{results_text(results)} = "
    return renamed


def _locate(generic: GenericText, lines: Sequence[str]) -> dict[Operation, int]:
    """The index of each op's first line.

    An op with results is found by their number. Any other is on the next line that starts an op, if that line has its
    name and lies deeper than its parent. If not, custom form has left the op out, as it does with an empty `scf.yield`.
    """
    heads = _heads(generic, lines)
    numbered = {head.word: at for at, head in enumerate(heads)}
    starts: dict[Operation, int] = {}
    indents: dict[Operation | None, int] = {None: -1}
    at = 0
    for op in _in_printed_order(generic):
        if op.results:
            number = generic.values[next(iter(op.results))].partition("#")[0]
            if number not in numbered:
                continue
            at = numbered[number]
        else:
            parent = None if op is generic.module else op.parent_op()
            if parent not in indents or at == len(heads):
                continue
            if heads[at].indent <= indents[parent] or heads[at].word not in _spellings(op_name(op)):
                continue
        starts[op] = heads[at].line
        if op.regions:
            indents[op] = heads[at].indent
        at += 1
    return starts


def _heads(generic: GenericText, lines: Sequence[str]) -> list[_Head]:
    op_names = {op_name(op) for op in generic.ops}
    known = {spelling for name in op_names for spelling in _spellings(name)}
    heads = []
    for index, line in enumerate(lines):
        if found := _HEAD.match(line):
            indent, number, name = found.groups()
            if number or name in known:
                heads.append(_Head(index, len(indent), number or name))
    return heads


def _spellings(name: str) -> tuple[str, str]:
    """Custom form may leave the dialect out, as in `return`."""
    return name, name.partition(".")[2]


def _in_printed_order(generic: GenericText) -> Iterator[Operation]:
    pending = [generic.module]
    while pending:
        op = pending.pop()
        if op.regions and op in generic.omitted:
            continue
        yield op
        if op.regions:
            regions = op.regions
            if op.name == "scf.index_switch":  # it holds its default region first and prints it last
                regions = regions[1:] + regions[:1]
            pending += reversed([child for region in regions for block in blocks_in(region) for child in ops_in(block)])
