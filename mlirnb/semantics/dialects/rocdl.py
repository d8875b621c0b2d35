"""The rocdl dialect: AMD's intrinsics. Thread numbers and arithmetic are pure, as the engine knows."""

from mlirnb.semantics.buffers import Reinterpreter
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import Model
from mlirnb.semantics.threads import BARRIER, CONVERGENT, SCHEDULING_HINT, BufferAccessor, Convergent

_CONVERGENT = """mfma.* smfmac.* wmma.* cvt.scale.* ballot ds_bpermute ds_swizzle readlane readfirstlane update.dpp
permlanex16 permlane16.swap permlane32.swap"""
# Copies that were started earlier go on until a wait returns.
_BARRIERS = "barrier s.barrier s.barrier.* s.waitcnt s.wait.* raw.ptr.buffer.atomic.*"
_HINTS = "sched.* iglp.opt s.setprio s.nop s.sleep"
_TRANSPOSING_LOADS = "ds.read.* ds.load.* global.load.tr.* global.load.tr4.* global.load.tr6.*"

MODELS: dict[str, Model] = {
    **dict.fromkeys(_CONVERGENT.split(), CONVERGENT),
    **dict.fromkeys(_BARRIERS.split(), BARRIER),
    **dict.fromkeys(_HINTS.split(), SCHEDULING_HINT),
    **dict.fromkeys(_TRANSPOSING_LOADS.split(), Convergent((Kind.READ, 0))),
    "make.buffer.rsrc": Reinterpreter(),
    "raw.ptr.buffer.load": BufferAccessor(0, Kind.READ),
    "raw.ptr.buffer.store": BufferAccessor(1, Kind.WRITE),
}
