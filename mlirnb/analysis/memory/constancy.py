"""Whether the memory that a read sees is promised not to change, whatever a loop may write.

The promise may be about the root, come with the read, or be made by an op that runs before the loop. One that comes
with the read holds only if the read runs, but only then is its value used.
"""

from collections import defaultdict
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.control.order import Order
from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.indices import is_subset
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.analysis.memory.wording import describe_roots, name_place
from mlirnb.ir.message import Message, Reworded, mention
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.registry import model_of

_MAX_MARKS = 16
_NEVER_CHANGES = Message("The compiler has marked this memory as never changing.")


class Constancy:
    """Judges the reads of one function."""

    def __init__(self, order: Order, places: Places) -> None:
        self.order, self.places = order, places

    def why_constant(self, read: Access, entry: Operation) -> Message | None:
        """Why nothing changes what it reads from `entry` on."""
        roots = read.place.roots
        if all(root.constant for root in roots):
            return _why_constant_roots(read.place)
        if read.immutable_by:
            return Reworded(Message("Its {} says that this memory never changes.", read.immutable_by), _NEVER_CHANGES)
        for op, marked in self._marks.get(read.place.base, [])[:_MAX_MARKS]:
            if _covers(marked, read.place) and self.order.dominates(op, entry):
                reason = Message("This memory is constant from {} on.", mention(op))
                return Reworded(reason, _NEVER_CHANGES)
        return None

    @cached_property
    def _marks(self) -> dict[object, list[tuple[Operation, Place]]]:
        """By base: the ops from which on some memory is constant."""
        marks: defaultdict[object, list[tuple[Operation, Place]]] = defaultdict(list)
        for op in self.order.positions:
            if effect := model_of(op).made_constant(op):
                place = self.places.of_effect(effect)
                marks[place.base].append((op, place))
        return marks


def _covers(outer: Place, inner: Place) -> bool:
    if not outer.exact or not outer.box or not inner.box or len(outer.box) != len(inner.box):
        return False
    return all(map(is_subset, inner.box, outer.box))


def _why_constant_roots(place: Place) -> Message:
    arguments: list[Root] = [root for root in place.roots if root.storage is Storage.ARGUMENT]
    if len(arguments) != 1 or len(place.roots) > 1:
        return Message("{} is constant.", name_place(place))
    name = describe_roots(arguments)
    return Reworded(
        Message("{} is `noalias` and `readonly`, so nothing changes it while the function runs.", name),
        Message("Nothing may change what {} points to while the function runs.", name),
    )
