"""Whether an access is sure to find its memory there, so that it may run where it did not before.

It is if it stays inside one root of known size and inside each view on the way, is aligned, and nothing may have freed
that root. The indices come from `Program.strict`, since promises not to wrap hold only where the access used to run.

A memref argument is taken to be alive, and as large as its type says, when its function starts. A `dereferenceable`
pointer is so when it is made. Other accesses that would prove an address valid are left out.
"""

from collections.abc import Container
from functools import cached_property
from itertools import count
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.analysis.control.calls import callee_of
from mlirnb.analysis.control.conditions import Conditions
from mlirnb.analysis.control.order import Order
from mlirnb.analysis.memory.accesses import Access, synchronizes
from mlirnb.analysis.memory.conflicts import AccessIndex
from mlirnb.analysis.memory.effects import Effects
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.analysis.memory.wording import name_place
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import VISIBLE, Dereferenceable, Effect, Kind, Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import shape_of, within

_MAX_FREES = 500
_MAX_PROMISED = 2**20


class Destination(NamedTuple):
    """The place to which an access is to move."""

    known: Conditions
    speculated: Container[Operation]
    """The ops that move there too without being sure to run, and so drop their promises."""


class MissingPromise(NamedTuple):
    """What a function would have to say of an argument for a read through it to be valid anywhere."""

    argument: BlockArgument
    promise: Dereferenceable


class Validity:
    """Judges the accesses of one function."""

    def __init__(self, function: Operation, effects: Effects) -> None:
        self.function, self.effects = function, effects
        self.order = Order(function, effects.program)
        self._places = Places(effects.program.strict)

    @cached_property
    def _frees(self) -> AccessIndex:
        frees = []
        for access in self.effects.within(self.order.positions):
            if access.kind is Kind.FREE:
                frees.append(access)
            elif access.kind is Kind.WRITE and synchronizes(access):
                # It may tell another thread that this one is done with a buffer.
                frees.append(Access(Kind.FREE, Place.of_root(VISIBLE), access.op, access.cause, certain=False))
        return AccessIndex(frees, self.effects.aliases)

    def may_trap(self, op: Operation, destination: Destination | None = None) -> Message | None:
        """Why one of the op's own accesses may trap, said so as to follow "it"."""
        if callee_of(op, self.effects.program):
            return None  # the callee's summary says so
        for effect in model_of(op).effects(op):
            if reason := self._may_be_invalid(op, effect, destination):
                return reason
        return None

    def missing_promise(self, op: Operation) -> MissingPromise | None:
        """For a read through a pointer argument: the least promise about that argument which would cover it."""
        reads = self.effects.own(op)
        if len(reads) != 1 or not reads[0].size or reads[0].kind is not Kind.READ:
            return None
        root, box = reads[0].place.base, reads[0].place.box
        if not isinstance(root, Root) or root.storage is not Storage.ARGUMENT or not box:
            return None
        if not isinstance(root.subject, BlockArgument) or not within(box, (_MAX_PROMISED,)):
            return None
        size = max(box[0].high + 1, (root.shape[0] or 0) if root.shape else 0)
        return MissingPromise(root.subject, Dereferenceable(size, max(reads[0].alignment, root.alignment)))

    def _may_be_invalid(self, op: Operation, effect: Effect, destination: Destination | None) -> Message | None:
        place = self._places.of_effect(effect)
        root, name = place.base, name_place(place)
        if not isinstance(root, Root):
            return Message("accesses {}, which may be one of several buffers", name)
        shape, alignment = root.shape, root.alignment
        if shape is None and isinstance(root.subject, SSAValue) and (promise := self._promise(root.subject)):
            if objection := _may_not_hold(promise, root.subject, destination):
                return objection
            shape, alignment = (promise.size,), promise.alignment
        if shape is None or None in shape:
            return Message("accesses {}, whose size is not known", name)
        if place.box is None or not place.exact or not within(place.box, shape) or _leaves_a_view(place):
            return Message("may be outside the bounds of {}", name)
        start = [place.box[0].offset, *place.box[0].split()[0].terms.values()] if place.box else []
        if alignment < effect.alignment or any(part % effect.alignment for part in start):
            return Message("needs an alignment that {} may not have", name)
        freed = self._freed_before(op, root)
        if not freed:
            return None
        if synchronizes(freed):
            return Message("accesses {}, which another thread may free after {}", name, mention(freed.op))
        return Message("accesses {}, which {} may free", name, mention(freed.op))

    def _promise(self, pointer: SSAValue) -> Dereferenceable | None:
        """It is asked anew each time, since an op drops its promises when it is speculated."""
        if isinstance(pointer, BlockArgument) and pointer.block.prev_block is not None:
            return None
        return model_of(definer(pointer)).dereferenceable(pointer, self.effects.program.strict)

    def _freed_before(self, op: Operation, root: Root) -> Access | None:
        """A free of the root that may run after its pointer is made, and before the op."""
        if root.storage in (Storage.STACK, Storage.GLOBAL):
            return None
        maker = root.subject.op if isinstance(root.subject, OpResult) else None
        asked = count()

        def may_come_between(free: Access) -> bool:
            return next(asked) > _MAX_FREES or self.order.may_run_between(maker, free.op, op)

        freed = self._frees.conflict(Access(Kind.READ, Place.of_root(root), op, op), may_come_between)
        return freed.access if freed else None


def _may_not_hold(promise: Dereferenceable, pointer: SSAValue, destination: Destination | None) -> Message | None:
    if destination and definer(pointer) in destination.speculated:
        text = "accesses {}, which is promised to be valid only under the conditions of {}"
        return Message(text, pointer, mention(definer(pointer)))
    if promise.may_be_null and not (destination and destination.known.is_not_null(pointer)):
        return Message("accesses {}, which may be null", pointer)
    return None


def _leaves_a_view(place: Place) -> bool:
    """An index outside a view is undefined, even if it lands inside the root."""
    for view, box in place.views:
        for index, size in zip(box, shape_of(view) or (), strict=False):
            if index.low < 0 or (size is not None and index.high >= size):
                return True
    return False
