"""Which resource holds a kernel's occupancy down, and how much of it would allow more waves.

The back end prints the occupancy but not its cause, so this is a model of LLVM 22's rules (AMDGPUBaseInfo.cpp and
AMDGPUSubtarget.cpp). Each resource allows some number of waves, and the least of those is the occupancy. Like LLVM,
it takes the best work-group size that the kernel allows, and knows nothing of LDS that is added at the launch.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum
from math import ceil
from typing import NamedTuple

from mlirnb.engines.amdgpu import GENERATIONS, GRAPHICS_SHADER
from mlirnb.engines.amdgpu_assembly import Resources

_UNIFIED_REGISTER_FILE = ("gfx90a", "gfx942", "gfx950")
_LARGE_REGISTER_FILE = ("gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201")
_MAX_GROUP_SIZE = 1024
_ADDRESSABLE_VGPRS = 256
_WAVES_BY_SGPRS = {80: 10, 88: 9, 100: 8}  # before gfx10; any more allow 7


class Resource(Enum):
    """What can limit occupancy."""

    VGPRS = "VGPRs"
    SGPRS = "SGPRs"
    LDS = "LDS"
    GROUP_SIZE = "the work-group size"
    REQUEST = "amdgpu-waves-per-eu"


class Demand(NamedTuple):
    """What a kernel takes of the resources that waves share."""

    vgprs: int
    """With the AGPRs, as the processor adds them up."""
    sgprs: int
    lds_bytes: int


@dataclass(frozen=True)
class Processor:
    """A processor in one mode. Its compute unit is all that a work-group shares: from gfx10 on, by default a WGP."""

    max_waves: int
    """For each SIMD."""
    wave_size: int
    vgprs: int
    vgpr_granule: int
    has_unified_registers: bool
    shares_sgprs: bool
    simds: int
    barriers: int
    lds_bytes: int
    lds_granule: int
    """LLVM's figure ignores it. A size that is advised is a multiple of it, and so holds on the hardware too."""

    @staticmethod
    def of(cpu: str, features: list[str]) -> "Processor":
        if GENERATIONS[cpu] == 9:
            return _gfx9(cpu)
        return _gfx10_or_later(cpu, features)

    def vector_registers(self, vgprs: int, agprs: int) -> int:
        """In a unified file the AGPRs follow the VGPRs. Otherwise they have a file of the same size."""
        if self.has_unified_registers and agprs:
            return _round_up(vgprs, 4) + agprs
        return max(vgprs, agprs)

    def waves_by_vgprs(self, vgprs: int) -> int:
        return self._clamped(self.vgprs // _round_up(max(vgprs, 1), self.vgpr_granule))

    def most_vgprs(self, waves: int) -> int:
        return _round_down(self.vgprs // waves, self.vgpr_granule)

    def waves_by_sgprs(self, sgprs: int) -> int:
        if not self.shares_sgprs:
            return self.max_waves
        return self._clamped(next((waves for most, waves in _WAVES_BY_SGPRS.items() if sgprs <= most), 7))

    def waves_by_groups(self, sizes: tuple[int, int], lds_bytes: int) -> int:
        """The most that whole work-groups of a size in this range bring, if each takes that much LDS."""
        fitting = self.lds_bytes // max(lds_bytes, 1)
        if not fitting:
            return 1
        small, large = (ceil(size / self.wave_size) for size in sizes)  # in waves
        small_groups, large_groups = (min(self._most_groups(waves), fitting) for waves in (small, large))
        waves = small * small_groups
        if large * large_groups < waves:
            # The slots that the smallest groups leave may hold as many groups of a larger size.
            spare = (self.max_waves * self.simds - waves) // small_groups
            waves += small_groups * min(spare, large - small)
        else:
            waves = large * large_groups
        return self._clamped(ceil(waves / self.simds))

    def _most_groups(self, waves_per_group: int) -> int:
        slots = self.max_waves * self.simds
        if waves_per_group == 1:  # it needs no barrier
            return slots
        return min(slots // waves_per_group, self.barriers)

    def _clamped(self, waves: int) -> int:
        return min(max(waves, 1), self.max_waves)


def _gfx9(cpu: str) -> Processor:
    plain = Processor(
        max_waves=10,
        wave_size=64,
        vgprs=256,
        vgpr_granule=4,
        has_unified_registers=False,
        shares_sgprs=True,
        simds=4,
        barriers=16,
        lds_bytes=64 * 1024,
        lds_granule=512,
    )
    if cpu not in _UNIFIED_REGISTER_FILE:
        return plain
    unified = replace(plain, max_waves=8, vgprs=512, vgpr_granule=8, has_unified_registers=True)
    return replace(unified, lds_bytes=160 * 1024, lds_granule=1280) if cpu == "gfx950" else unified


def _gfx10_or_later(cpu: str, features: list[str]) -> Processor:
    is_first_rdna = cpu.startswith("gfx101")
    vgprs, granule = 1024, 16  # in wave32
    if is_first_rdna:
        granule = 8
    elif cpu in _LARGE_REGISTER_FILE:
        vgprs, granule = 1536, 24
    wave_size = 64 if "+wavefrontsize64" in features else 32
    compute_units = 1 if "+cumode" in features else 2
    return Processor(
        max_waves=20 if is_first_rdna else 16,
        wave_size=wave_size,
        vgprs=vgprs * 32 // wave_size,
        vgpr_granule=granule * 32 // wave_size,
        has_unified_registers=False,
        shares_sgprs=False,
        simds=2 * compute_units,
        barriers=16 * compute_units,
        lds_bytes=64 * 1024 * compute_units,
        lds_granule=512,
    )


@dataclass(frozen=True)
class Gain:
    """The nearest demand that allows more waves, and the occupancy that it gets."""

    demand: Demand
    occupancy: int


@dataclass(frozen=True)
class Occupancy:
    """The rules for one kernel, and its demand."""

    processor: Processor
    group_sizes: tuple[int, int]
    """The least and the most work-items in a group."""
    requested_waves: tuple[int, int]
    demand: Demand

    @staticmethod
    def of(resources: Resources, cpu: str, header: str) -> "Occupancy | None":
        """`header` has the calling convention and attributes. `None` if it is no kernel, or the cpu is not known."""
        if resources.lds_bytes is None or cpu not in GENERATIONS:
            return None
        processor = Processor.of(cpu, _values(header, "target-features"))
        default_sizes = 1, (processor.wave_size if GRAPHICS_SHADER.search(header) else _MAX_GROUP_SIZE)
        sizes = _range(_values(header, "amdgpu-flat-work-group-size"), _MAX_GROUP_SIZE) or default_sizes
        waves = _range(_values(header, "amdgpu-waves-per-eu"), processor.max_waves) or (1, processor.max_waves)
        vgprs = processor.vector_registers(resources.vgprs, resources.agprs)
        return Occupancy(processor, sizes, waves, Demand(vgprs, resources.sgprs, resources.lds_bytes))

    @property
    def ceilings(self) -> dict[Resource, int]:
        """The waves that each resource would allow by itself. That of LDS is for whole work-groups."""
        processor, demand = self.processor, self.demand
        by_lds = self._waves_by_lds(demand.lds_bytes)
        return {
            Resource.VGPRS: processor.waves_by_vgprs(demand.vgprs),
            Resource.SGPRS: processor.waves_by_sgprs(demand.sgprs),
            Resource.LDS: by_lds,
            Resource.GROUP_SIZE: max(self._waves_by_lds(0), by_lds),  # fewer groups may fill the slots better
            Resource.REQUEST: self._waves_by_request(),
        }

    @property
    def waves(self) -> int:
        return min(self.ceilings.values())

    @property
    def limits(self) -> list[Resource]:
        """All that would have to change for one more wave. None, if the processor holds no more."""
        if self.waves == self.processor.max_waves:
            return []
        limits = [resource for resource, waves in self.ceilings.items() if waves == self.waves]
        if Resource.GROUP_SIZE in limits:
            limits.remove(Resource.LDS)  # it is no better without any
        return limits

    @property
    def gain(self) -> Gain | None:
        """`None` if using less would gain nothing."""
        limits, wanted = self.limits, self.waves + 1
        if not limits or Resource.GROUP_SIZE in limits or Resource.REQUEST in limits:
            return None
        demand = self.demand
        if Resource.VGPRS in limits:
            demand = demand._replace(vgprs=self.processor.most_vgprs(wanted))
        if Resource.SGPRS in limits:
            demand = demand._replace(sgprs=max(most for most, waves in _WAVES_BY_SGPRS.items() if waves >= wanted))
        if Resource.LDS in limits:
            smaller = reversed(range(0, demand.lds_bytes, self.processor.lds_granule))
            demand = demand._replace(lds_bytes=next(size for size in smaller if self._waves_by_lds(size) >= wanted))
        occupancy = replace(self, demand=demand).waves
        return Gain(demand, occupancy) if occupancy >= wanted else None

    @property
    def is_capped_by_group_size(self) -> bool:
        """Whether it has all the VGPRs that it may, if the waves of its largest work-group are to fit at once."""
        cap = self.processor.most_vgprs(self._waves_of_largest_group)
        return self.demand.vgprs == cap and cap < _ADDRESSABLE_VGPRS

    @property
    def _waves_of_largest_group(self) -> int:
        """For each SIMD."""
        return ceil(self.group_sizes[1] / (self.processor.wave_size * self.processor.simds))

    def _waves_by_lds(self, lds_bytes: int) -> int:
        return self.processor.waves_by_groups(self.group_sizes, lds_bytes)

    def _waves_by_request(self) -> int:
        """LLVM keeps to the most waves that a kernel asks for by giving it registers that it does not use."""
        processor, (least, most) = self.processor, self.requested_waves
        possible = self._waves_by_lds(self.demand.lds_bytes)
        if most == processor.max_waves or not min(self._waves_of_largest_group, possible) <= least <= possible:
            return processor.max_waves  # it ignores a request that it cannot meet
        addressable = processor.vector_registers(_ADDRESSABLE_VGPRS, _ADDRESSABLE_VGPRS)
        return processor.waves_by_vgprs(min(processor.most_vgprs(most), addressable))


def _values(attributes: str, name: str) -> list[str]:
    found = re.search(rf'"{name}"="([^"]*)"', attributes)
    return [value.strip() for value in found[1].split(",")] if found else []


def _range(values: list[str], highest: int) -> tuple[int, int] | None:
    """An attribute's least and most, which is `highest` if left out. LLVM ignores a range that is not valid."""
    numbers = [int(value) for value in values if value.isdecimal()]
    if not numbers:
        return None
    least, most = numbers[0], (numbers[1] if len(numbers) > 1 else highest)
    return (least, most) if 1 <= least <= most <= highest else None


def _round_up(number: int, granule: int) -> int:
    return ceil(number / granule) * granule


def _round_down(number: int, granule: int) -> int:
    return number // granule * granule
