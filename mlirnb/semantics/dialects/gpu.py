"""The part of the gpu dialect that the loops of a kernel use."""

from mlirnb.semantics.buffers import Barrier, Observable
from mlirnb.semantics.dialects.func import Function
from mlirnb.semantics.model import FIXED, Model, SymbolTable
from mlirnb.semantics.pure import TOTAL

_IDS = "thread_id block_id block_dim grid_dim global_id lane_id subgroup_id subgroup_size num_subgroups"

MODELS: dict[str, Model] = {
    **dict.fromkeys(_IDS.split(), TOTAL.considering("dimension")),
    "barrier": Barrier(),
    "printf": Observable(),
    "module": SymbolTable(),
    "func": Function(),
    "return": FIXED,
    "terminator": FIXED,
}
