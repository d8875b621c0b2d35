"""The nvvm dialect: NVIDIA's intrinsics. Most special registers are pure, as the engine knows."""

from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import Model
from mlirnb.semantics.threads import BARRIER, CONVERGENT, Convergent

_CONVERGENT = "shfl.sync vote.sync match.sync redux.sync elect.sync mma.*"
# Copies that were started earlier go on until a wait returns.
_BARRIERS = """barrier0 barrier barrier.arrive bar.warp.sync cluster.* memory.barrier fence.* mbarrier.*
cp.async.wait.group"""

MODELS: dict[str, Model] = {
    **dict.fromkeys(_CONVERGENT.split(), CONVERGENT),
    **dict.fromkeys(_BARRIERS.split(), BARRIER),
    "ldmatrix": Convergent((Kind.READ, 0)),
    "stmatrix": Convergent((Kind.WRITE, 0)),
}
