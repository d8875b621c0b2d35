"""The part of the gpu dialect that the loops of a kernel use."""

from mlirnb.semantics.buffers import Barrier, Observable
from mlirnb.semantics.model import FIXED, PURE, Model

_IDS = "thread_id block_id block_dim grid_dim global_id lane_id subgroup_id subgroup_size num_subgroups"

MODELS: dict[str, Model] = dict.fromkeys(_IDS.split(), PURE) | {
    "barrier": Barrier(),
    "printf": Observable(),
    "module": FIXED,
    "return": FIXED,
    "terminator": FIXED,
}
