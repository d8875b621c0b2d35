"""The core of MLIR's llvm dialect. Accesses are told apart by their buffers only."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics import arithmetic
from mlirnb.semantics.buffers import OTHER_THREADS, Allocator, Reinterpreter, Toucher
from mlirnb.semantics.dialects import arith, cf, func
from mlirnb.semantics.memory import Effect, Facts, Kind, Storage
from mlirnb.semantics.model import FIXED, Model, Safe
from mlirnb.semantics.pure import PURE


class Function(func.Function):
    def may_trap(self, op: Operation, facts: Facts) -> Message:
        return Message("is not known to be safe to run early")  # no model reads its many attributes


class Call(func.DirectCall):
    def must_not_move(self, op: Operation) -> Message | None:
        return Message("is `convergent`") if attribute_text(op, "convergent") else None


class Access(Toucher):
    def effects(self, op: Operation) -> Sequence[Effect]:
        return [*super().effects(op), *OTHER_THREADS] if self.synchronizes(op) else super().effects(op)

    def synchronizes(self, op: Operation) -> bool:
        return bool(self.must_not_move(op))

    def must_not_move(self, op: Operation) -> Message | None:
        is_volatile = attribute_text(op, "volatile_") or attribute_text(op, "isVolatile") == "true"
        is_atomic = (attribute_text(op, "ordering") or "0")[0] != "0"
        return Message("is volatile or atomic, so each run of it counts") if is_volatile or is_atomic else None

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[:1] if op.name == "llvm.store" else ()


class AddressOf(Safe):
    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        variable = facts.symbol(op, symbol_name(op, "global_name"))
        return variable is None or attribute_text(variable, "thread_local_") is not None


class Division(arithmetic.Division):
    def __init__(self, signed: bool) -> None:
        super().__init__(arithmetic.nothing, signed)


_PURE = """add sub mul and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg fcmp trunc zext sext fptrunc fpext fptosi
fptoui sitofp uitofp bitcast ptrtoint inttoptr insertvalue extractvalue insertelement extractelement shufflevector
mlir.undef mlir.poison mlir.zero intr.fmuladd intr.fma intr.fabs intr.sqrt"""
_PURE_ATTRIBUTES = "overflowFlags fastmathFlags isExact isDisjoint nonNeg predicate position mask"
_COPY = Access((Kind.WRITE, 0), (Kind.READ, 1))

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PURE.split(), PURE.considering(*_PURE_ATTRIBUTES.split())),
    "mlir.addressof": AddressOf().considering("global_name"),
    "mlir.constant": arith.Constant(),
    "mlir.global": FIXED,
    "icmp": arith.Compare(),
    "select": arithmetic.SELECT.considering("fastmathFlags"),
    "sdiv": Division(signed=True),
    "srem": Division(signed=True),
    "udiv": Division(signed=False),
    "urem": Division(signed=False),
    "getelementptr": Reinterpreter().considering("rawConstantIndices", "elem_type", "noWrapFlags"),
    "alloca": Allocator(Storage.STACK),
    "load": Access((Kind.READ, 0)),
    "store": Access((Kind.WRITE, 1)),
    "intr.memcpy": _COPY,
    "intr.memmove": _COPY,
    "intr.memset": Access((Kind.WRITE, 0)),
    "func": Function(),
    "call": Call(),
    "return": func.Return(),
    "br": cf.Jump("llvm.br"),
    "cond_br": cf.TwoWay("llvm.br"),
}
