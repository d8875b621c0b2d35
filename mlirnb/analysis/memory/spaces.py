"""Sets places apart that are in different memory spaces of a GPU, as the types of their addresses say."""

from xdsl.ir import SSAValue

from mlirnb.analysis.memory.places import Place
from mlirnb.ir.traverse import definer
from mlirnb.semantics.llvm.tags import pointer_space
from mlirnb.semantics.memory import Root, Tag
from mlirnb.semantics.memory_spaces import memory_space


def apart_by_spaces(first: Place, first_root: Root, second: Place, second_root: Root) -> str | None:
    """Why two places cannot overlap, if they are in these of their roots."""
    one = _space_of(first, first_root)
    other = _space_of(second, second_root) if one else None
    return one.apart_from(other) if one and other else None


def _space_of(place: Place, root: Root) -> Tag | None:
    """A cast to or from the generic space leaves the memory where it is, so either end may tell."""
    return space_by_type(place.value) or space_by_type(root.subject) or root.space


def space_by_type(address: SSAValue | str | None) -> Tag | None:
    """The space that a memref's or a pointer's type names, if any."""
    if not isinstance(address, SSAValue):
        return None
    return memory_space(address) or pointer_space(address, definer(address))
