"""The AMDGPU processors that mlirnb knows, and which constant offsets their memory instructions can hold."""

import re

from mlirnb.errors import Error, suggestion

DEFAULT_CPU = "gfx900"
GRAPHICS_SHADER = re.compile(r" amdgpu_[vlhegp]s ")
FLAT, GLOBAL, REGION, LOCAL, CONSTANT, PRIVATE, CONSTANT_32BIT = range(7)
_BUFFERS = (7, 8, 9)
_FLAT_OFFSET_BITS = {9: 13, 10: 12, 11: 13, 12: 24}  # by generation

_CPUS = {
    9: "900 902 904 906 908 909 90a 90c 942 950",
    10: "1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036",
    11: "1100 1101 1102 1103 1150 1151 1152 1153",
    12: "1200 1201",
}
GENERATIONS = {f"gfx{number}": generation for generation, numbers in _CPUS.items() for number in numbers.split()}


def generation_of(cpu: str) -> int:
    if cpu not in GENERATIONS:
        raise Error(f"there is no cpu '{cpu}' among gfx9 to gfx12.{suggestion(cpu, GENERATIONS)}")
    return GENERATIONS[cpu]


def cpu_in(attributes: str) -> str | None:
    """A function's own processor, which comes before any option."""
    found = re.search(r'"target-cpu"="([^"]+)"', attributes)
    return found[1] if found else None


def folds_offset(cpu: str, space: int, offset: int, size: int | None) -> bool:
    """Whether an access of `size` bytes can add `offset` to a register for free."""
    generation = generation_of(cpu)
    fits_flat = _fits_signed(offset, _FLAT_OFFSET_BITS[generation])
    fits_buffer = _fits_unsigned(offset, 23 if generation == 12 else 12)
    if space == FLAT:
        if offset == 0:
            return True
        if cpu.startswith("gfx101"):  # these get the offset of a flat access wrong
            return False
        return fits_flat and (offset > 0 or generation == 12)
    has_global_data_share = generation < 12 and cpu not in ("gfx90a", "gfx942", "gfx950")
    if space == LOCAL or (space == REGION and has_global_data_share):
        return _fits_unsigned(offset, 16)
    if space == PRIVATE:
        return fits_flat if generation > 10 else fits_buffer
    if space not in (CONSTANT, CONSTANT_32BIT, *_BUFFERS):
        return fits_flat
    # The rest are scalar loads, unless they are unaligned or, before gfx12, smaller than a word.
    if offset % 4:
        return fits_buffer
    if generation < 12 and size is not None and size < 4:
        return fits_flat
    if offset < 0 and space not in _BUFFERS:
        return False
    return _fits_signed(offset, 24 if generation == 12 else 21)


def _fits_signed(number: int, bits: int) -> bool:
    limit = 1 << (bits - 1)
    return -limit <= number < limit


def _fits_unsigned(number: int, bits: int) -> bool:
    return 0 <= number < (1 << bits)
