"""Whether an access is sure to find its memory there, so that it may run where it did not before.

It is if it stays inside one root of known size and inside each view on the way, is aligned, and nothing may have freed
that root. The indices come from `Program.strict`, since promises not to wrap hold only where the access used to run.

A memref argument is taken to be alive, and as large as its type says, when its function starts. Other accesses that
would prove an address valid are left out.
"""

from functools import cached_property
from itertools import takewhile

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import callee_of
from mlirnb.analysis.memory.accesses import Access, synchronizes
from mlirnb.analysis.memory.conflicts import AccessIndex
from mlirnb.analysis.memory.effects import Effects
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.analysis.memory.wording import name_place
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.semantics.memory import VISIBLE, Effect, Kind, Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import shape_of, within


class Validity:
    """Judges the accesses of one function."""

    def __init__(self, function: Operation, effects: Effects) -> None:
        self.function, self.effects = function, effects
        self._places = Places(effects.program.strict)

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(walk(self.function))}

    @cached_property
    def _frees(self) -> AccessIndex:
        frees = []
        for access in self.effects.within(self._positions):
            if access.kind is Kind.FREE:
                frees.append(access)
            elif access.kind is Kind.WRITE and synchronizes(access):
                # It may tell another thread that this one is done with a buffer.
                frees.append(Access(Kind.FREE, Place.of_root(VISIBLE), access.op, access.cause, certain=False))
        return AccessIndex(frees, self.effects.aliases)

    def may_trap(self, op: Operation) -> Message | None:
        """Why one of the op's own accesses may trap, said so as to follow "it"."""
        if callee_of(op, self.effects.program):
            return None  # the callee's summary says so
        for effect in model_of(op).effects(op):
            if reason := self._may_be_invalid(op, effect):
                return reason
        return None

    def _may_be_invalid(self, op: Operation, effect: Effect) -> Message | None:
        place = self._places.of_effect(effect)
        root, name = place.base, name_place(place)
        if not isinstance(root, Root):
            return Message("accesses {}, which may be one of several buffers", name)
        if root.shape is None or None in root.shape:
            return Message("accesses {}, whose size is not known", name)
        if place.box is None or not place.exact or not within(place.box, root.shape) or _leaves_a_view(place):
            return Message("may be outside the bounds of {}", name)
        start = [place.box[0].offset, *place.box[0].split()[0].terms.values()] if place.box else []
        if root.alignment < effect.alignment or any(part % effect.alignment for part in start):
            return Message("needs an alignment that {} may not have", name)
        if root.storage in (Storage.STACK, Storage.GLOBAL):
            return None
        whole = Access(effect.kind, Place.of_root(root), op, op)
        freed = self._frees.conflict(whole, lambda free: not self._comes_after(free.op, op))
        if not freed:
            return None
        if synchronizes(freed.access):
            return Message("accesses {}, which another thread may free after {}", name, mention(freed.access.op))
        return Message("accesses {}, which {} may free", name, mention(freed.access.op))

    def _comes_after(self, later: Operation, op: Operation) -> bool:
        """Whether `later` can only run after every run of `op` and of the loops around it."""
        around = {op, *ancestors(op)}
        common = next(parent for parent in ancestors(later) if parent in around)
        shared = list(takewhile(lambda parent: parent is not self.function, (common, *ancestors(common))))
        if not all(model_of(parent).is_branching for parent in shared):
            return False
        regions = (region for parent in (*shared, self.function) for region in parent.regions)
        if any(region.first_block is not region.last_block for region in regions):
            return False
        return self._positions[later] > self._positions[op]


def _leaves_a_view(place: Place) -> bool:
    """An index outside a view is undefined, even if it lands inside the root."""
    for view, box in place.views:
        for index, size in zip(box, shape_of(view) or (), strict=False):
            if index.low < 0 or (size is not None and index.high >= size):
                return True
    return False
