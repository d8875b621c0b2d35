"""The core of MLIR's llvm dialect. Accesses are told apart by their buffers only."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.message import Message
from mlirnb.semantics import arithmetic
from mlirnb.semantics.buffers import Allocator, Barrier, Reinterpreter, Toucher
from mlirnb.semantics.dialects import arith, cf, func
from mlirnb.semantics.memory import Effect, Kind, Storage
from mlirnb.semantics.model import FIXED, PURE, Model


class Function(func.Function):
    def is_replaceable(self, op: Operation) -> bool:
        return any(word in (attribute_text(op, "linkage") or "") for word in ("weak", "linkonce", "available"))


class Call(func.DirectCall):
    def pin(self, op: Operation) -> Message | None:
        return Message("is `convergent`") if attribute_text(op, "convergent") else None


class Access(Toucher):
    def effects(self, op: Operation) -> Sequence[Effect]:
        return Barrier().effects(op) if self.pin(op) else super().effects(op)

    def pin(self, op: Operation) -> Message | None:
        is_volatile = attribute_text(op, "volatile_") or attribute_text(op, "isVolatile") == "true"
        is_atomic = (attribute_text(op, "ordering") or "0")[0] != "0"
        return Message("is volatile or atomic, so each run of it counts") if is_volatile or is_atomic else None

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[:1] if op.name == "llvm.store" else ()


class Division(arithmetic.Division):
    def __init__(self, signed: bool) -> None:
        super().__init__(arithmetic.nothing, signed)


_PURE = """sub mul and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg fcmp trunc zext sext fptrunc fpext fptosi
fptoui sitofp uitofp bitcast ptrtoint inttoptr insertvalue extractvalue insertelement extractelement shufflevector
mlir.undef mlir.poison mlir.zero mlir.addressof intr.fmuladd intr.fma intr.fabs intr.sqrt"""
_COPY = Access((Kind.WRITE, 0), (Kind.READ, 1))

MODELS: dict[str, Model] = dict.fromkeys(_PURE.split(), PURE) | {
    "mlir.constant": arith.Constant(),
    "mlir.global": FIXED,
    "add": arithmetic.ADD,
    "icmp": arith.Compare(),
    "select": arithmetic.SELECT,
    "sdiv": Division(signed=True),
    "srem": Division(signed=True),
    "udiv": Division(signed=False),
    "urem": Division(signed=False),
    "getelementptr": Reinterpreter(),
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
