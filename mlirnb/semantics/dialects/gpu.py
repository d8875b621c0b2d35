"""The gpu dialect: kernels, their launches, and what their threads do together."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, function_sides, verbatim
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import Observable
from mlirnb.semantics.dialects.func import Function
from mlirnb.semantics.memory import Facts, Kind, Provenance, Root, Storage
from mlirnb.semantics.model import FIXED, MARKER, Model, SymbolTable
from mlirnb.semantics.pure import TOTAL
from mlirnb.semantics.shapes import is_memref, shape_of
from mlirnb.semantics.threads import BARRIER, CONVERGENT, Convergent, Team

_IDS = "thread_id block_id block_dim grid_dim global_id lane_id subgroup_id subgroup_size num_subgroups"
_CONVERGENT = """shuffle rotate subgroup_reduce subgroup_broadcast subgroup_mma_compute subgroup_mma_elementwise
subgroup_mma_constant_matrix"""


def _attributed_memory(value: SSAValue) -> Root:
    """Workgroup or private memory that a kernel gets for as long as it runs."""
    return Root(Storage.STACK, value, shape_of(value))


class KernelFunction(Function):
    """`gpu.func`, whose block arguments go on past its parameters, with its workgroup and private memory."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, BlockArgument)
        if value.index >= _parameter_count(definer(value)):
            return _attributed_memory(value)
        return super().source(value, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        """Other threads have this memory too, so a call that waits for them may see it change."""
        return op.regions[0].blocks[0].args[_parameter_count(op) :]


def _parameter_count(function: Operation) -> int:
    sides = function_sides(verbatim(attribute_text(function, "function_type") or ""))
    assert sides
    return len(sides[0])


class Launch(Team):
    """`gpu.launch`. Its block arguments are thread numbers, and then workgroup and private memory."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return _attributed_memory(value) if is_memref(value) else super().source(value, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return [*super().captures(op), *op.regions[0].blocks[0].args]


MODELS: dict[str, Model] = {
    **dict.fromkeys(_IDS.split(), TOTAL.considering("dimension")),
    **dict.fromkeys(_CONVERGENT.split(), CONVERGENT),
    "subgroup_mma_load_matrix": Convergent((Kind.READ, 0)),
    "subgroup_mma_store_matrix": Convergent((Kind.WRITE, 1)),
    "barrier": BARRIER,
    "all_reduce": BARRIER,
    "wait": BARRIER,
    "launch": Launch(),
    "launch_func": Team(),
    "printf": Observable(),
    "module": SymbolTable(),
    "func": KernelFunction(),
    "return": FIXED,
    "terminator": FIXED,
    "yield": MARKER,
}
