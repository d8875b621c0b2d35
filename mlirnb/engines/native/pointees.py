"""Follows the pointers that a checked call leaves behind. Memory has no types, so any word may be one."""

import ctypes
import mmap
from collections.abc import Callable

from mlirnb.engines.native.runtime import LIBC, Runtime
from mlirnb.engines.runner import POINTER_SIZE, Link, Memory

_ADDRESSES = range(mmap.PAGESIZE, 1 << 47)
# Below this, a word that points into no object is more likely a number than the address of code or of the stack.
_LOWEST_MAPPING = 1 << 32
_MS_ASYNC = 1


class Pointees:
    """Collects in `objects` the heap objects and global variables that some pointer leads to."""

    def __init__(self, runtime: Runtime, arguments: range, read: Callable[[int, int], Memory]) -> None:
        self.objects: list[Memory] = []
        self._arguments, self._read = arguments, read
        self._reach = runtime.function("reach", 2)
        self._extents: list[range] = []
        self._numbers_by_page: dict[int, list[int]] = {}

    def linked(self, memory: Memory) -> Memory:
        """The memory with its links. All that those lead to is added to `objects`."""
        memory = self._with_links(memory)
        while len(self.objects) < len(self._extents):
            extent = self._extents[len(self.objects)]
            self.objects.append(self._with_links(self._read(extent.start, len(extent))))
        return memory

    def _with_links(self, memory: Memory) -> Memory:
        whole_words = len(memory.data) // POINTER_SIZE * POINTER_SIZE
        links = {}
        for number, word in enumerate(memoryview(memory.data)[:whole_words].cast("Q")):
            if word in _ADDRESSES and (link := self._link(word)):
                links[number * POINTER_SIZE] = link
        return memory._replace(links=links)

    def _link(self, address: int) -> Link | None:
        if address in self._arguments:
            return Link("arguments", address - self._arguments.start)
        for byte in (address, address - 1):  # a pointer may be one past its object's end
            number = self._object_at(byte)
            if number is not None:
                return Link(number, address - self._extents[number].start)
        return Link("elsewhere") if address >= _LOWEST_MAPPING and _is_mapped(address) else None

    def _object_at(self, byte: int) -> int | None:
        for number in self._numbers_by_page.get(byte // mmap.PAGESIZE, ()):
            if byte in self._extents[number]:
                return number
        ahead = self._reach(byte, 1)
        if not ahead:
            return None
        extent = range(byte + 1 - self._reach(byte, -1), byte + ahead)
        number = len(self._extents)
        self._extents.append(extent)
        for page in range(extent[0] // mmap.PAGESIZE, extent[-1] // mmap.PAGESIZE + 1):
            self._numbers_by_page.setdefault(page, []).append(number)
        return number


def _is_mapped(address: int) -> bool:
    page = ctypes.c_void_p(address - address % mmap.PAGESIZE)
    return not LIBC.msync(page, ctypes.c_size_t(1), _MS_ASYNC)
