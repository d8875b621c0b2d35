"""A deep copy that parses no attribute, and so is much faster than xDSL's `clone`."""

from typing import Any

from xdsl.ir import Block, Operation, Region

from mlirnb.ir.build import add_argument, append, blocks_in, make_op, operands_of, ops_in
from mlirnb.ir.dialects import op_name
from mlirnb.ir.origin import origin_of


def copy_op(root: Operation) -> dict[Any, Any]:
    """The copy of each op, block and value in `root`. Values from outside are shared with the original."""
    copies: dict[Any, Any] = {}
    unfinished: list[Operation] = []

    def copy(op: Operation) -> Operation:
        regions = [copy_region(region) for region in op.regions]
        operands = [copies.get(operand, operand) for operand in operands_of(op)]
        copies[op] = new = make_op(op_name(op), operands, op.result_types, origin=origin_of(op), regions=regions)
        new.properties, new.attributes = op.properties.copy(), op.attributes.copy()
        for old_result, result in zip(op.results, new.results, strict=True):
            copies[old_result] = result
            if old_result.name_hint and not result.name_hint:
                result.name_hint = old_result.name_hint
        if op.successor_uses:
            new.successors = [copies[block] for block in op.successors]
        if any(a is b for a, b in zip(operands, operands_of(op), strict=True)):
            unfinished.append(new)
        return new

    def copy_region(region: Region) -> Region:
        blocks = blocks_in(region)
        for block in blocks:
            copies[block] = Block()
            for argument in block.args:
                copies[argument] = add_argument(copies[block], argument.type, origin_of(argument))
        for block in blocks:
            for op in ops_in(block):
                append(copies[block], copy(op))
        return Region([copies[block] for block in blocks])

    copy(root)
    for op in unfinished:  # they use a value that is defined further down
        op.operands = [copies.get(operand, operand) for operand in operands_of(op)]
    return copies
