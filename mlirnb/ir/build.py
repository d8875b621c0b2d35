"""Makes and moves ops several times faster than xDSL's checked methods do.

This is the one file that touches xDSL's private fields.
"""

import re
from collections.abc import Container, Sequence

from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, Region, SSAValue, SSAValues, Use

from mlirnb.ir.attributes import LazyAttributes
from mlirnb.ir.dialects import op_class
from mlirnb.ir.origin import NOWHERE, Origin, as_location

_NUMBER_SUFFIX = re.compile(r"(?:_\d+)+$")


def make_op(
    name: str,
    operands: Sequence[SSAValue] = (),
    types: Sequence[Attribute] = (),
    properties: str = "",
    attributes: str = "",
    origin: Origin = NOWHERE,
    regions: Sequence[Region] = (),
) -> Operation:
    """An op from its name; `properties` and `attributes` are generic-form text without the braces."""
    op = object.__new__(op_class(name))
    op._operands = SSAValues(operands)
    uses = []
    for index, value in enumerate(operands):
        first = value.first_use
        use = Use(op, index, None, first)
        value.first_use = use
        if first is not None:
            first._prev_use = use
        uses.append(use)
    op._operand_uses = tuple(uses)
    # xDSL declares plain dictionaries and its own kinds of location, but needs no more than these can do.
    op.properties = LazyAttributes(properties)  # type: ignore[assignment]
    op.attributes = LazyAttributes(attributes)  # type: ignore[assignment]
    op.location = origin  # type: ignore[assignment]
    if types:
        results, hints = [], origin.names
        for index, kind in enumerate(types):
            results.append(OpResult(kind, op, index))
            if index < len(hints):
                _set_name_hint(results[index], hints[index])
        op.results = SSAValues(results)
    if regions:
        op.regions = tuple(regions)
        for region in regions:
            region.parent = op
    return op


def add_argument(block: Block, kind: Attribute, origin: Origin = NOWHERE) -> BlockArgument:
    argument = BlockArgument(kind, block, len(block._args), as_location(origin))
    block._args = (*block._args, argument)
    if origin.names:
        _set_name_hint(argument, origin.names[0])
    return argument


def drop_arguments(block: Block, unused: Container[SSAValue]) -> None:
    block._args = tuple(argument for argument in block._args if argument not in unused)
    for index, argument in enumerate(block._args):
        argument.index = index


def _set_name_hint(value: SSAValue, name: str) -> None:
    if "_" in name:  # xDSL's printer calls the second `x` `x_1`, so no hint may end like that
        name = _NUMBER_SUFFIX.sub("", name)
    if name.isidentifier() and name.isascii():  # xDSL's clone refuses other names
        value._name = name


def append(block: Block, op: Operation) -> None:
    last = block._last_op
    op.parent = block
    op._prev_op = last
    block._last_op = op
    if last is None:
        block._first_op = op
    else:
        last._next_op = op


def insert_before(op: Operation, anchor: Operation) -> None:
    """Put `op`, which may be in a block already, right before `anchor`."""
    if op.parent is not None:
        op.parent.detach_op(op)
    block, previous = anchor.parent, anchor._prev_op
    assert block is not None
    op.parent = block
    op._prev_op, op._next_op = previous, anchor
    anchor._prev_op = op
    if previous is None:
        block._first_op = op
    else:
        previous._next_op = op


def erase(op: Operation) -> None:
    """Take an op out of the IR. It keeps its operands and origin, so that a remark can still speak of it."""
    op.detach()
    op.drop_all_references()


def replace_uses(old: SSAValue, new: SSAValue) -> None:
    """Unlike xDSL's method, this does not hand on the name, which a constant must not get."""
    for use in list(old.uses):
        use.operation.operands[use.index] = new


def operands_of(op: Operation) -> tuple[SSAValue, ...]:
    """`op.operands` without the wrapper object, for hot loops."""
    return op._operands


def ops_in(block: Block) -> list[Operation]:
    ops, op = [], block._first_op
    while op is not None:
        ops.append(op)
        op = op._next_op
    return ops


def blocks_in(region: Region) -> list[Block]:
    blocks, block = [], region._first_block
    while block is not None:
        blocks.append(block)
        block = block._next_block
    return blocks


def children_backwards(op: Operation) -> list[Operation]:
    """The ops in the op's own blocks, from the last to the first."""
    children = []
    for region in reversed(op.regions):
        block = region._last_block
        while block is not None:
            child = block._last_op
            while child is not None:
                children.append(child)
                child = child._prev_op
            block = block._prev_block
    return children
