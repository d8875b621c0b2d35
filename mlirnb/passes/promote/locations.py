"""Finds the locations that a loop stores to at the same address on every trip.

Two accesses are of one location only if their addresses are computed in the same way from the same values. That the
alias analysis holds them equal would not do: one address may be poison on a path that only the other access takes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.analysis.memory.effects import Effects
from mlirnb.ir.attributes import entry_texts, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.passes.licm.invariants import Invariants
from mlirnb.semantics.memory import Kind, Root, Storage, View
from mlirnb.semantics.model import PlainAccess
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address

_MAX_DEPTH = 12
_NOT_PLAIN = Message("is not known to store one whole value that a load would give back")
_NOT_A_PLAIN_VECTOR = Message(
    "stores a vector, which is promoted only from a `vector.transfer_write` of a fixed size, `in_bounds` and unmasked"
)


def plain_access(op: Operation) -> PlainAccess:
    """Of an op that is known to be one. It is asked anew each time, since edits replace operands."""
    access = model_of(op).plain_access(op)
    assert access
    return access


@dataclass(eq=False)
class Location:
    """The plain loads and stores, in one loop, of one piece of memory."""

    ops: list[Operation]

    @property
    def holds_vector(self) -> bool:
        """One of MLIR's, which may be of any size."""
        return _is_vector(plain_access(self.ops[0]).value)

    @cached_property
    def stores(self) -> list[Operation]:
        return [op for op in self.ops if plain_access(op).is_store]

    @cached_property
    def loads(self) -> list[Operation]:
        return [op for op in self.ops if not plain_access(op).is_store]


class Addresses:
    """Numbers values so that those which are computed alike get the same number."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self._numbers: dict[SSAValue, int] = {}
        self._expressions: dict[Hashable, int] = {}

    def location_key(self, access: PlainAccess) -> Hashable:
        """Equal for accesses of one location."""
        address = tuple(self._number(value, 0) for value in access.address)
        return text_of(access.value.type), address, tuple(access.attributes)

    def _number(self, value: SSAValue, depth: int) -> int:
        if value not in self._numbers:
            expression: Hashable = value
            if isinstance(value, OpResult) and depth < _MAX_DEPTH and self._depends_only_on_operands(value):
                operands = tuple(self._number(operand, depth + 1) for operand in operands_of(value.op))
                expression = (_computation(value), operands)
            self._numbers[value] = self._expressions.setdefault(expression, len(self._expressions))
        return self._numbers[value]

    def _depends_only_on_operands(self, value: OpResult) -> bool:
        """True of views, the addresses of globals and integer arithmetic, but not of `freeze`, for one."""
        op, model = value.op, model_of(value.op)
        if op.regions or model.fixed or model.effects(op):
            return False
        source = self.effects.places.source(value)
        if isinstance(source, View) or (isinstance(source, Root) and source.storage is Storage.GLOBAL):
            return True
        return len(op.results) == 1 and model.integer(op, self.effects.program) is not None


def _computation(value: OpResult) -> Hashable:
    op = value.op
    texts = {**entry_texts(op.properties), **entry_texts(op.attributes)}
    texts.pop("metadata", None)  # such as an LLVM instruction's debug location
    return op.name, value.index, text_of(value.type), frozenset(texts.items())


def locations_in(invariants: Invariants, addresses: Addresses) -> list[Location]:
    """In the order of their first accesses. A location that the loop only loads is left to `licm`."""
    accesses = {op: access for op in invariants.loop.ops if (access := model_of(op).plain_access(op))}
    if not any(access.is_store for access in accesses.values()):
        return []
    groups: defaultdict[Hashable, list[Operation]] = defaultdict(list)
    for op, access in accesses.items():
        if all(value in invariants for value in reversed(access.address)):
            groups[addresses.location_key(access)].append(op)
    return [location for location in map(Location, groups.values()) if location.stores]


def special_stores(invariants: Invariants) -> Iterator[tuple[Operation, Message]]:
    """The ops that write to one address on every trip but are no plain stores, each with what sets it apart."""
    for op in invariants.loop.ops:
        model = model_of(op)
        if op.regions or model.call(op) or model.plain_access(op):
            continue
        writes_a_part = any(effect.kind is Kind.WRITE and effect.extent for effect in model.effects(op))
        choosers = (value for value in operands_of(op) if is_address(value) or text_of(value.type) == "index")
        if writes_a_part and all(value in invariants for value in choosers):
            cause = _NOT_A_PLAIN_VECTOR if any(map(_is_vector, operands_of(op))) else _NOT_PLAIN
            yield op, Message("it {}.", model.must_not_move(op) or cause)


def _is_vector(value: SSAValue) -> bool:
    return text_of(value.type).startswith("vector<")
