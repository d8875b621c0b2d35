"""Memory spaces of GPUs, which keep accesses apart whatever their addresses."""

import re
from functools import lru_cache
from typing import NamedTuple

from xdsl.ir import SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.semantics.memory import Tag

# A memref with no space is generic, and a number means what its target says, so neither is apart from any other.
_SPACE = re.compile(r"memref<.*, #gpu\.address_space<(global|workgroup|private)>>")


class MemorySpace(NamedTuple):
    """A tag for the accesses to one space."""

    name: str

    def apart_from(self, other: Tag) -> str | None:
        if isinstance(other, MemorySpace) and other != self:
            return f"One is in {self.name} memory and the other in {other.name} memory."
        return None


def memory_space(buffer: SSAValue) -> MemorySpace | None:
    return _space_of_type(text_of(buffer.type))


@lru_cache(maxsize=1024)
def _space_of_type(text: str) -> MemorySpace | None:
    found = _SPACE.fullmatch(text)
    return MemorySpace(found[1]) if found else None
