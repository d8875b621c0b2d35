"""The ops of nvgpu that the threads of a warp run together, which the engine would let move."""

from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import Model
from mlirnb.semantics.threads import CONVERGENT, Convergent

MODELS: dict[str, Model] = {
    "mma.*": CONVERGENT,
    "ldmatrix": Convergent((Kind.READ, 0)),
}
