"""Which xDSL class stands for an op."""

from functools import cache
from typing import Any

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Dialect, Operation, OpTraits

USER_DIALECTS: dict[str, Dialect] = {}


class ForeignOp(Operation):
    """An op that xDSL has no class for. Unlike xDSL's own stand-in, it keeps its real `name`."""

    traits = OpTraits(tuple)

    @classmethod
    def has_trait(cls, trait: Any, *, value_if_unregistered: bool = True) -> bool:
        return value_if_unregistered


@cache
def context() -> Context:
    known = Context()
    for name, load in get_all_dialects().items():
        if name not in USER_DIALECTS:
            known.register_dialect(name, load)
    for dialect in USER_DIALECTS.values():
        known.load_dialect(dialect)
    return known


@cache
def op_class(name: str) -> type[Operation]:
    known = context().get_optional_op(name) if "." in name else None
    return known or type(name, (ForeignOp,), {"name": name})


def op_name(op: Operation) -> str:
    """Ops from xDSL's own parser may hide their name."""
    return op.op_name.data if op.name == UnregisteredOp.name and isinstance(op, UnregisteredOp) else op.name
