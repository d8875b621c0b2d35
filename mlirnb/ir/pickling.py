"""Pickles IR of any size, with the remarks that point into it.

Ops, values and uses form linked lists, which `pickle` would follow by recursion. Here each node is first written as
an empty shell, and its fields follow in a later batch. Nodes hash by identity, so a shell can already be a key.
"""

import io
import pickle
from collections.abc import Callable
from types import NotImplementedType

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue, Use

from mlirnb.ir.attributes import Verbatim, parse_attribute, text_of, verbatim
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.dialects import op_class, op_name
from mlirnb.ir.llvm.deferred import Define
from mlirnb.ir.llvm.form import Form
from mlirnb.ir.origin import NOWHERE, Origin

Fields = dict[str, object]
Recipe = tuple[Callable[..., object], tuple[object, ...]]
"""What `pickle` calls to make an object again, and with which arguments."""


class HoldsIr:
    """Gives `pickle` and `copy.deepcopy` to a class whose fields lead to IR."""

    def lasting_fields(self) -> Fields:
        """The fields to pickle. A subclass leaves out those that it works out on demand."""
        return vars(self)

    def __reduce__(self) -> Recipe:
        return _load, (_dump(self),)


class _Pickler(pickle.Pickler):
    """Writes each node as an empty shell, and keeps its fields in `unfilled` for a later batch."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.unfilled: list[tuple[object, Fields]] = []

    def reducer_override(self, thing: object) -> Recipe | NotImplementedType:
        if isinstance(thing, Operation) and not isinstance(thing, Define):
            self.unfilled.append((thing, vars(thing)))
            return _empty_op, (op_name(thing),)  # its class may have been made up at run time
        if isinstance(thing, HoldsIr):
            self.unfilled.append((thing, thing.lasting_fields()))
            return _empty, (type(thing),)
        if isinstance(thing, Define | SSAValue | Use | Block | Region):
            self.unfilled.append((thing, vars(thing)))
            return _empty, (type(thing),)
        if thing is NOWHERE:
            return _nowhere, ()
        if isinstance(thing, Verbatim):
            return verbatim, (thing.data,)
        if isinstance(thing, Attribute) and not isinstance(thing, Origin | Form):
            return parse_attribute, (text_of(thing),)
        return NotImplemented  # type: ignore[no-any-return]  # pickle then does as it always does


@collector_paused()
def _dump(root: HoldsIr) -> bytes:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(root)
    while pickler.unfilled:
        batch, pickler.unfilled = pickler.unfilled, []
        pickler.dump(batch)
    pickler.dump([])
    return file.getvalue()


@collector_paused()
def _load(content: bytes) -> object:
    unpickler = pickle.Unpickler(io.BytesIO(content))
    root = unpickler.load()
    while batch := unpickler.load():
        for node, fields in batch:
            vars(node).update(fields)
    return root


def _empty(kind: type) -> object:
    return object.__new__(kind)


def _empty_op(name: str) -> object:
    return _empty(op_class(name))


def _nowhere() -> Origin:
    return NOWHERE
