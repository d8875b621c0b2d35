"""MLIR's llvm dialect. What its ops mean is in semantics/llvm, and its branches are those of cf.

This file says which attributes of each op its reader accounts for. An op with any other is never speculated.
"""

from collections.abc import Sequence

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.build import insert_before, make_op
from mlirnb.ir.message import Message
from mlirnb.semantics.dialects import cf, func
from mlirnb.semantics.editing import unnamed_origin
from mlirnb.semantics.llvm import calls, memory, opcodes, values
from mlirnb.semantics.llvm.readers.dialect import METADATA
from mlirnb.semantics.llvm.readers.dialect_attributes import TRANSLATED
from mlirnb.semantics.llvm.readers.intrinsics import INTRINSICS
from mlirnb.semantics.memory import HIDDEN, Dereferenceable, Effect, Kind
from mlirnb.semantics.model import FIXED, FORWARDING, Model, Undescribed
from mlirnb.semantics.shapes import segments


class Constant(values.Constant):
    """Unlike LLVM IR's constants, it has a place in the code."""

    is_constant = True


class InlineAssembly(Undescribed):
    """MLIR gives it no effects unless it is volatile. To LLVM it is a call with no attributes, and may use memory."""

    def may_not_return(self, op: Operation) -> Message:
        return Message("is assembly, so it may not return")

    def must_not_move(self, op: Operation) -> Message:
        return Message("is assembly, so it may do anything")


class ConstrainedConversion(Model):
    """MLIR calls it pure, but it may read the rounding mode and raise a floating-point exception."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.WRITE, HIDDEN, certain=False)]

    def must_not_move(self, op: Operation) -> Message:
        return Message("uses the floating-point environment")


class Function(calls.Function):
    """`llvm.func`, with a body or without."""

    def mark_exclusive(self, op: Operation, index: int) -> str | None:
        return func.Function().mark_exclusive(op, index)

    def mark_dereferenceable(self, op: Operation, index: int, promise: Dereferenceable) -> str:
        size, alignment = f"llvm.dereferenceable = {promise.size} : i64", f"llvm.align = {promise.alignment} : i64"
        return func.set_argument_attributes(op, index, size, alignment)


class Invoke(calls.Invoke, cf.Branch):
    """`llvm.invoke`, which is both a call and a branch."""

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return segments(op)[1 + index]

    def set_successor_operands(self, op: Operation, index: int, values: Sequence[SSAValue]) -> None:
        cf.TwoWay().set_successor_operands(op, index, values)  # its operands are grouped in the same way

    def can_retarget(self, op: Operation, target: Block) -> bool:
        """Only an unwinding edge may lead to a landing pad."""
        return target is not op.successors[1]


class Transfer(memory.LoadOrStore):
    """What it builds has the type and alignment of its pattern, and none of its metadata."""

    def build_load(self, op: Operation, before: Operation) -> SSAValue:
        kind = op.operands[0].type if self.is_store else op.results[0].type
        load = make_op("llvm.load", [op.operands[self.position]], [kind], _alignment(op), origin=unnamed_origin(op))
        insert_before(load, before)
        return load.results[0]

    def build_store(self, op: Operation, value: SSAValue, before: Operation) -> Operation:
        store = make_op(
            "llvm.store", [value, op.operands[self.position]], (), _alignment(op), origin=unnamed_origin(op)
        )
        insert_before(store, before)
        return store

    def copy_type_tag(self, op: Operation, built: Operation) -> None:
        if tag := attribute_text(op, "tbaa"):
            built.properties["tbaa"] = verbatim(tag)


def _alignment(op: Operation) -> str:
    """As a property for a new op."""
    stated = attribute_text(op, "alignment")
    return f"alignment = {stated}" if stated else ""


_FLAGS = ("overflowFlags", "fastmathFlags", "isExact", "isDisjoint", "nonNeg", "predicate", "position", "mask")
_ON_VALUES = ("arg_attrs", "res_attrs")
_ON_ACCESSES = ("alignment", "ordering", "syncscope", "volatile_", *METADATA)
_BUNDLES = ("op_bundle_sizes", "op_bundle_tags")
_ON_CALLS = ("callee", "intrin", "var_callee_type", "CConv", "TailCallKind", "fastmathFlags", *_BUNDLES, *_ON_VALUES)
_ON_INTRINSICS = ("fastmathFlags", "is_int_min_poison", "is_zero_poison", "bit", "prob", *_ON_VALUES)
_ON_FUNCTIONS = """sym_name sym_visibility function_type linkage visibility_ dso_local unnamed_addr CConv alignment
section comdat personality function_entry_count"""
_CALL = calls.CallInstruction().considering(*_ON_CALLS, *TRANSLATED, *METADATA)

MODELS: dict[str, Model] = {
    **{opcode: model.considering(*_FLAGS) for opcode, model in opcodes.MODELS.items() if opcode != "ptrtoaddr"},
    **{f"intr.{name}": calls.CallInstruction().considering(*_ON_INTRINSICS) for name in INTRINSICS},
    **dict.fromkeys(("intr.dbg.value", "intr.dbg.declare", "intr.dbg.label"), FORWARDING),
    **dict.fromkeys(("mlir.constant", "mlir.zero", "mlir.undef", "mlir.poison"), Constant().considering("value")),
    # MLIR calls these pure, although they are undefined for a zero divisor.
    **dict.fromkeys(("intr.vp.sdiv", "intr.vp.udiv", "intr.vp.srem", "intr.vp.urem"), Model()),
    "intr.experimental.constrained.*": ConstrainedConversion(),
    "inline_asm": InlineAssembly(),
    "mlir.addressof": values.Constant().considering("global_name"),
    "mlir.global": FIXED,
    "mlir.alias": FIXED,
    "inttoptr": memory.IntegerToPointer().considering("dereferenceable"),
    "getelementptr": memory.ElementPointer().considering("rawConstantIndices", "elem_type", "noWrapFlags"),
    "load": Transfer(is_store=False).considering(*_ON_ACCESSES),
    "store": Transfer(is_store=True).considering(*_ON_ACCESSES),
    "func": Function().considering(*_ON_FUNCTIONS.split(), *_ON_VALUES, *TRANSLATED),
    "call": _CALL,
    "call_intrinsic": _CALL,
    "invoke": Invoke("llvm.br"),
    "return": func.Return(),
    "br": cf.Jump("llvm.br"),
    "cond_br": cf.TwoWay("llvm.br"),
    "switch": cf.Switch("llvm.br"),
}
