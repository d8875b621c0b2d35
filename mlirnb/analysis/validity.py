"""Whether an access is sure to find its memory there, so that it may run where it did not before.

A memref argument is taken to be alive, and as large as its type says, when its function starts.
"""

from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.conflicts import AccessIndex
from mlirnb.analysis.effects import Access, Effects
from mlirnb.analysis.places import Place
from mlirnb.analysis.wording import name_place
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.message import Message, mention
from mlirnb.semantics.memory import Kind, Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import within


class Validity:
    """For the accesses of one function."""

    def __init__(self, function: Operation, effects: Effects) -> None:
        self.function, self.effects = function, effects

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(walk(self.function))}

    @cached_property
    def _frees(self) -> AccessIndex:
        accesses = self.effects.within(self._positions)
        return AccessIndex((access for access in accesses if access.kind is Kind.FREE), self.effects.aliases)

    def doubt(self, access: Access) -> Message | None:
        """Why the access may trap, said so as to follow "it"."""
        place, root = access.place, access.place.base
        name = name_place(place)
        if not isinstance(root, Root) or root.shape is None or None in root.shape:
            return Message("accesses {}, whose size is not known", name)
        if place.box is None or not place.exact or not within(place.box, root.shape):
            return Message("may be outside the bounds of {}", name)
        start = [place.box[0].offset, *place.box[0].split()[0].terms.values()] if place.box else []
        if root.alignment < access.alignment or any(part % access.alignment for part in start):
            return Message("needs an alignment that {} may not have", name)
        if root.storage in (Storage.STACK, Storage.GLOBAL):
            return None
        whole = access._replace(place=Place.of_root(root), tag=None)
        freed = self._frees.conflict(whole, lambda free: not self._comes_after(free.op, access.op))
        return freed and Message("accesses {}, which {} may have freed", name, mention(freed.access.op))

    def _comes_after(self, later: Operation, op: Operation) -> bool:
        """Whether `later` can only run after every run of `op` and of the loops around it."""
        around = {op, *ancestors(op)}
        common = next(parent for parent in ancestors(later) if parent in around)
        for shared in (common, *ancestors(common)):
            model = model_of(shared)
            if any(region.first_block is not region.last_block for region in shared.regions):
                return False
            if shared is self.function:
                break
            if not model.is_branching:
                return False
        return self._positions[later] > self._positions[op]
