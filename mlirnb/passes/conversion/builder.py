"""What patterns and materializations make ops with."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.ir.attributes import parse_attribute, text_of
from mlirnb.ir.build import insert_before, make_op
from mlirnb.ir.origin import set_origin
from mlirnb.semantics.editing import unnamed_origin

Type = Attribute | str


def as_type(kind: Type) -> Attribute:
    return parse_attribute(kind) if isinstance(kind, str) else kind


class Builder:
    """Puts each op before `anchor`, with the origin of `source`. Types and properties may be given as MLIR text."""

    def __init__(self, anchor: Operation, source: Operation) -> None:
        self.anchor, self.origin = anchor, unnamed_origin(source)
        self.made: list[Operation] = []

    def insert(self, op: Operation) -> Operation:
        """Insert an op that is already made, as with an xDSL class."""
        set_origin(op, self.origin)
        insert_before(op, self.anchor)
        self.made.append(op)
        return op

    def op(self, name: str, *operands: SSAValue, types: Sequence[Type] = (), **properties: Type) -> list[SSAValue]:
        """Insert an op of any name, and give its results."""
        if not all(isinstance(operand, SSAValue) for operand in operands):
            raise Error(f"each operand of the new '{name}' must be one value, not a list of them")
        texts = (f"{key} = {value if isinstance(value, str) else text_of(value)}" for key, value in properties.items())
        return list(self.insert(make_op(name, operands, list(map(as_type, types)), ", ".join(texts))).results)

    def value(self, name: str, *operands: SSAValue, type: Type | None = None, **properties: Type) -> SSAValue:
        """An op with one result, by default of its last operand's type."""
        return self.op(name, *operands, types=[type or getattr(operands[-1], "type", "none")], **properties)[0]

    def constant(self, number: int | float, type: Type) -> SSAValue:
        literal = f"{number:.17e}" if isinstance(number, float) else str(number)
        return self.value("arith.constant", type=type, value=f"{literal} : {text_of(as_type(type))}")

    def undo(self) -> None:
        """Remove all that this builder has made."""
        for op in reversed(self.made):
            op.detach()
            op.drop_all_references()
        self.made.clear()
