"""A deep copy that parses no attribute, and so is much faster than xDSL's `clone`."""

from typing import TYPE_CHECKING, Any, TypeVar

from xdsl.ir import Block, Operation, Region, SSAValue

from mlirnb.ir.build import add_argument, append, blocks_in, make_op, operands_of, ops_in
from mlirnb.ir.dialects import op_name
from mlirnb.ir.origin import origin_of

Node = TypeVar("Node", Operation, Block, SSAValue)


class Copies(dict[Any, Any]):
    """Maps an op to its copy, and so for blocks and values. A plain `dict` type cannot say that the kinds agree."""

    if TYPE_CHECKING:

        def __getitem__(self, original: Node) -> Node: ...

    def originals(self) -> "Copies":
        """The other way round: from each copy to what it was made from."""
        return Copies({copy: original for original, copy in self.items()})


def copy_op(root: Operation) -> Copies:
    """The copy of each op, block and value in `root`. Values from outside are shared with the original."""
    copier = _Copier()
    copier.copy_op(root)
    copier.resolve_early_uses()
    return copier.copies


class _Copier:
    """Copies ops in source order, in which a use may come before its definition."""

    def __init__(self) -> None:
        self.copies = Copies()
        self.early_users: list[Operation] = []

    def copy_op(self, op: Operation) -> Operation:
        copies = self.copies
        regions = [self._copy_region(region) for region in op.regions]
        operands = [copies.get(operand, operand) for operand in operands_of(op)]
        new = make_op(op_name(op), operands, op.result_types, origin=origin_of(op), regions=regions)
        new.properties, new.attributes = op.properties.copy(), op.attributes.copy()
        copies[op] = new
        for old_result, result in zip(op.results, new.results, strict=True):
            copies[old_result] = result
            if old_result.name_hint and not result.name_hint:
                result.name_hint = old_result.name_hint
        if op.successor_uses:
            new.successors = [copies[block] for block in op.successors]
        if any(used is original for used, original in zip(operands, operands_of(op), strict=True)):
            self.early_users.append(new)
        return new

    def _copy_region(self, region: Region) -> Region:
        copies = self.copies
        blocks = blocks_in(region)
        for block in blocks:
            copies[block] = Block()
            for argument in block.args:
                copies[argument] = add_argument(copies[block], argument.type, origin_of(argument))
        for block in blocks:
            for op in ops_in(block):
                append(copies[block], self.copy_op(op))
        return Region([copies[block] for block in blocks])

    def resolve_early_uses(self) -> None:
        for op in self.early_users:
            op.operands = [self.copies.get(operand, operand) for operand in operands_of(op)]
