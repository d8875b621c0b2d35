"""Turns an engine's custom-form print of numbered values into a listing with the user's names."""

import re
from collections.abc import Iterator, Sequence

from xdsl.ir import Operation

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


def listing_of(generic: GenericText, printed: str) -> Listing:
    names = choose_names(generic.module)
    renamed = {number: names[value] for value, number in generic.values.items()}
    renamed |= {f"{number} = ": f"{name} = " for number, name in renamed.items()}
    # The printer may group and suffix the results of one op in its own way.
    for written, number in _SEVERAL_RESULTS.findall(printed):
        results = [renamed.get(f"{number}#{n}", "") for n in range(len(value_names(written)))]
        if all(results):
            renamed |= dict(zip(value_names(written), results, strict=True))
            renamed[f"{written} = "] = f"{results_text(results)} = "
    pieces = _VALUE.split(printed)
    pieces[1::2] = [renamed.get(token, token) for token in pieces[1::2]]
    module = generic.module
    is_bare = not (module.attributes or module.properties)
    text = "".join(pieces).rstrip("\n") + "\n"
    return Listing(text, names, lambda: _locate(generic, printed.split("\n")), module if is_bare else None)


def _locate(generic: GenericText, lines: Sequence[str]) -> dict[Operation, int]:
    """Match the ops with the lines that start an op: by number, or else by name, order and depth."""
    spellings = {word for name in {op_name(op) for op in generic.ops} for word in (name, name.partition(".")[2])}
    heads = [
        (index, len(found[1]), found[2] or found[3])
        for index, found in enumerate(map(_HEAD.match, lines))
        if found and (found[2] or found[3] in spellings)
    ]
    numbered = {word: at for at, (_, _, word) in enumerate(heads)}
    starts: dict[Operation, int] = {}
    depths: dict[Operation | None, int] = {None: -1}
    at = 0
    for op in _in_printed_order(generic.module):
        if op.results:
            found = numbered.get(generic.values[next(iter(op.results))].partition("#")[0])
            if found is None:
                continue
            at = found
        else:
            depth = depths.get(op.parent_op() if op is not generic.module else None)
            if depth is None or at == len(heads) or heads[at][1] <= depth:
                continue
            if heads[at][2] not in (op_name(op), op_name(op).partition(".")[2]):
                continue
        starts[op] = heads[at][0]
        if op.regions:
            depths[op] = heads[at][1]
        at += 1
    return starts


def _in_printed_order(module: Operation) -> Iterator[Operation]:
    pending = [module]
    while pending:
        yield (op := pending.pop())
        if op.regions:
            # A switch holds its default region first and prints it last.
            regions = op.regions[1:] + op.regions[:1] if op.name == "scf.index_switch" else op.regions
            pending += reversed([child for region in regions for block in blocks_in(region) for child in ops_in(block)])
