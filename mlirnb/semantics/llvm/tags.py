"""The tag of a load or store: its TBAA type, and on a GPU its address space."""

from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.ir.llvm.syntax import address_space
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.tbaa import TypeTag
from mlirnb.semantics.memory import Tag
from mlirnb.semantics.memory_spaces import MemorySpace

# The other spaces overlap these: the generic one all, and the constant one global memory.
_ON_ANY_GPU = {1: MemorySpace("global"), 3: MemorySpace("workgroup")}
_ON_AMD_AND_NVIDIA = _ON_ANY_GPU | {5: MemorySpace("private")}


class AccessTag(NamedTuple):
    """Either part is enough to set two accesses apart."""

    type: TypeTag | None
    space: MemorySpace | None

    def apart_from(self, other: Tag) -> str | None:
        if not isinstance(other, AccessTag):
            return None
        by_space = self.space.apart_from(other.space) if self.space and other.space else None
        by_type = self.type.apart_from(other.type) if self.type and other.type else None
        return by_space or by_type


def space_of(op: Operation, position: int) -> MemorySpace | None:
    """That of the pointer which is this operand of the op."""
    reader = reader_of(op)
    number = address_space(reader.operand_type(op, position))
    if not number:
        return None
    target = reader.target(op)
    if target.startswith(("amdgcn", "nvptx")):
        return _ON_AMD_AND_NVIDIA.get(number)
    return _ON_ANY_GPU.get(number) if target == "gpu" else None
