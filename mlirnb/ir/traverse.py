"""Ways around the IR that need no recursion."""

from collections.abc import Iterator, Set

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.build import blocks_in, children_backwards, operands_of


def blocks_of(op: Operation) -> list[Block]:
    return [block for region in op.regions for block in blocks_in(region)]


def children(op: Operation) -> list[Operation]:
    return children_backwards(op)[::-1]


def walk(root: Operation, omitted: Set[Operation] = frozenset()) -> list[Operation]:
    """The op and all ops inside it, in source order, but for those that are `omitted` and all in them."""
    ops, pending = [], [root]
    while pending:
        op = pending.pop()
        if omitted and op in omitted:
            continue
        ops.append(op)
        if op.regions:
            pending += children_backwards(op)
    return ops


def ancestors(op: Operation) -> Iterator[Operation]:
    """The ops around `op`, from the inside out."""
    parent = op.parent_op()
    while parent is not None:
        yield parent
        parent = parent.parent_op()


def root_of(op: Operation) -> Operation:
    """The outermost op around `op`, which tells what module it is in."""
    return [op, *ancestors(op)][-1]


def block_of(value: SSAValue) -> Block | None:
    # Types are compared first because `isinstance` is slow on xDSL's classes.
    if type(value) is OpResult:
        return value.op.parent
    if type(value) is BlockArgument:
        return value.block
    owner = value.owner
    return owner.parent if isinstance(owner, Operation) else owner


def definer(value: SSAValue) -> Operation:
    """The op that has the value as a result, or as an argument of one of its blocks."""
    if type(value) is OpResult:
        return value.op
    op = value.owner.parent_op()
    assert op is not None
    return op


def values_of(op: Operation) -> list[SSAValue]:
    """The op's results and the arguments of its blocks."""
    return [*op.results, *(argument for block in blocks_of(op) for argument in block.args)]


def captured_values(op: Operation) -> list[SSAValue]:
    """The values that the op's regions use but do not define."""
    inner = walk(op)[1:]
    blocks = {child.parent for child in inner}
    used = dict.fromkeys(operand for child in inner for operand in operands_of(child))
    return [value for value in used if block_of(value) not in blocks]
