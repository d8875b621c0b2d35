"""The AMDGPU processors that mlirnb knows, and which constant offsets their memory instructions can hold."""

from mlirnb.errors import Error, suggestion

DEFAULT_CPU = "gfx900"
FLAT, GLOBAL, REGION, LOCAL, CONSTANT, PRIVATE, CONSTANT_32BIT = range(7)
_BUFFERS = (7, 8, 9)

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


def folds_offset(cpu: str, space: int, offset: int, size: int | None) -> bool:
    """Whether an access of `size` bytes can add `offset` to a register for free."""
    generation = generation_of(cpu)

    def signed(bits: int) -> bool:
        return -(1 << bits - 1) <= offset < 1 << bits - 1

    flat = signed({10: 12, 12: 24}.get(generation, 13))
    buffer = 0 <= offset < (1 << 23 if generation == 12 else 1 << 12)
    if space == FLAT:
        return not offset or (flat and not cpu.startswith("gfx101") and (offset > 0 or generation == 12))
    if space == LOCAL or (space == REGION and generation < 12 and cpu not in ("gfx90a", "gfx942", "gfx950")):
        return 0 <= offset < 1 << 16
    if space == PRIVATE:
        return flat if generation > 10 else buffer
    if space not in (CONSTANT, CONSTANT_32BIT, *_BUFFERS):
        return flat
    if offset % 4:
        return buffer
    if generation < 12 and size is not None and size < 4:
        return flat
    return signed(24 if generation == 12 else 21) and (offset >= 0 or space in _BUFFERS)
