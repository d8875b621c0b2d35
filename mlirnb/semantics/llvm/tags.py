"""The tag of a load or store: its TBAA type, and on a GPU its address space."""

import re
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.semantics.llvm.tbaa import TypeTag
from mlirnb.semantics.memory import Tag
from mlirnb.semantics.memory_spaces import MemorySpace

_NUMBERED = re.compile(r"(?:ptr addrspace\(|!llvm\.ptr<)(\d+)[)>]")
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


def pointer_space(pointer: SSAValue, near: Operation) -> MemorySpace | None:
    """By the pointer's type, and the target of the module that `near` is in."""
    numbered = _NUMBERED.fullmatch(text_of(pointer.type))
    if not numbered:
        return None
    from mlirnb.semantics.llvm.readers import reader_of  # IR without LLVM's pointers does not load them

    number, target = int(numbered[1]), reader_of(near).target(near)
    if target.startswith(("amdgcn", "nvptx")):
        return _ON_AMD_AND_NVIDIA.get(number)
    return _ON_ANY_GPU.get(number) if target == "gpu" else None
