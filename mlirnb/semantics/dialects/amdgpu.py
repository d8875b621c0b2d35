"""The amdgpu dialect. Its conversions between number formats are pure, as the engine knows."""

from mlirnb.semantics.buffers import Reinterpreter
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import Model
from mlirnb.semantics.threads import BARRIER, CONVERGENT, SCHEDULING_HINT, BufferAccessor, Convergent

_CONVERGENT = """mfma scaled_mfma sparse_mfma wmma scaled_wmma dpp permlane_swap swizzle_bitmode
scaled_ext_packed_matrix"""
_ATOMICS = "cmpswap fadd fmax smax umin"

MODELS: dict[str, Model] = {
    **dict.fromkeys(_CONVERGENT.split(), CONVERGENT),
    **{f"raw_buffer_atomic_{name}": BARRIER for name in _ATOMICS.split()},
    "lds_barrier": BARRIER,
    "memory_counter_wait": BARRIER,  # copies that were started earlier go on until it returns
    "sched_barrier": SCHEDULING_HINT,
    "fat_raw_buffer_cast": Reinterpreter().considering("boundsCheck", "resetOffset"),
    "raw_buffer_load": BufferAccessor(0, Kind.READ),
    "raw_buffer_store": BufferAccessor(1, Kind.WRITE),
    "transpose_load": Convergent((Kind.READ, 0)),
}
