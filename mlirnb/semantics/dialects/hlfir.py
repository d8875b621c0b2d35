"""Flang's HLFIR: FIR with assignments, and with array expressions as values.

An expression stands for a temporary that `hlfir.destroy` frees, so an op that makes one never leaves its loop. Any op
that copies or destroys a value of derived type may reach that value's allocatable parts and run its finalizers.
"""

from collections.abc import Sequence

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import Renamer
from mlirnb.semantics.dialects.fir.memory import Part, Selector, volatility
from mlirnb.semantics.dialects.fir.variables import variable_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import (
    HIDDEN,
    VISIBLE,
    Effect,
    Facts,
    Kind,
    Provenance,
    Root,
    Storage,
    View,
    anywhere,
    touches,
)
from mlirnb.semantics.model import Bounds, Model
from mlirnb.semantics.regions import Loop
from mlirnb.semantics.shapes import is_address

_INTRINSICS = """all any apply char_extremum char_trim cmpchar concat count cshift dot_product eoshift index matmul
matmul_transpose maxloc maxval minloc minval product reshape set_length sum transpose"""
_DECLARED = "uniq_name fortran_attrs storage_offset dummy_arg_no skip_rebox"
_MAKES_A_TEMPORARY = Message("makes a temporary, which each trip frees")


class Declare(Renamer):
    """Both results are the variable. Making them reads its descriptor, if it has one."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return Part().may_trap(op, facts)


class Designate(Selector):
    """An element, section, field or substring of a variable."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        if "true" in (attribute_text(op, "is_triplet") or ""):
            return Message("takes a section, which divides by its strides")
        return super().may_trap(op, facts)


class ValueOp(Model):
    """Reads the variables among its operands. The base of all ops that take whole Fortran values."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        if self.runs_other_code(op):
            return touches(VISIBLE, HIDDEN)
        effects = self.own_effects(op)
        return [*effects, Effect(Kind.WRITE, HIDDEN)] if _volatility(op) else effects

    def own_effects(self, op: Operation) -> list[Effect]:
        return [_anywhere_in(Kind.READ, variable) for variable in _variables(op)]

    def runs_other_code(self, op: Operation) -> bool:
        return any(map(_may_be_derived, operands_of(op)))

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op) if self.runs_other_code(op) else ()

    def may_not_return(self, op: Operation) -> Message | None:
        return Message("may not return") if self.runs_other_code(op) else None

    def must_not_move(self, op: Operation) -> Message | None:
        makes_expression = any(text_of(result.type).startswith("!hlfir.expr<") for result in op.results)
        return _MAKES_A_TEMPORARY if makes_expression else _volatility(op)


def _variables(op: Operation) -> list[SSAValue]:
    return list(filter(is_address, operands_of(op)))


def _volatility(op: Operation) -> Message | None:
    return next(filter(None, map(volatility, _variables(op))), None)


def _may_be_derived(value: SSAValue) -> bool:
    kind = text_of(value.type)
    return "!fir.type<" in kind or "none" in kind


def _anywhere_in(kind: Kind, variable: SSAValue) -> Effect:
    return Effect(kind, variable, anywhere, tag=variable_of(variable))


class Assign(ValueOp):
    """Gives its second operand the value of its first. With `realloc`, it may first allocate the variable anew."""

    def runs_other_code(self, op: Operation) -> bool:
        return attribute_text(op, "realloc") is not None or super().runs_other_code(op)

    def own_effects(self, op: Operation) -> list[Effect]:
        value, variable = operands_of(op)
        write = _anywhere_in(Kind.WRITE, variable)
        if is_address(value):
            return [_anywhere_in(Kind.READ, value), write]
        if text_of(variable.type) == f"!fir.ref<{text_of(value.type)}>":
            return [write._replace(extent=lambda facts: ())]
        return [write]


class Associate(ValueOp):
    """Puts a value in a temporary variable. The first two results are that variable."""

    def own_effects(self, op: Operation) -> list[Effect]:
        return [Effect(Kind.ALLOCATE, op.results[0])]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, OpResult)
        if value.index == 1:
            return View(value.op.results[0])
        return Root(Storage.UNKNOWN if self.runs_other_code(value.op) else Storage.HEAP, value)

    def runs_other_code(self, op: Operation) -> bool:
        return _may_own_a_variable(op.operands[0]) or super().runs_other_code(op)


def _may_own_a_variable(expression: SSAValue) -> bool:
    """Whether the expression may have taken over the memory of a variable, such as a function's result."""
    return text_of(expression.type).startswith("!hlfir.expr<") and definer(expression).name != "hlfir.elemental"


class EndAssociate(ValueOp):
    """Frees the variable of an `hlfir.associate`."""

    def own_effects(self, op: Operation) -> list[Effect]:
        return [Effect(Kind.FREE, op.operands[0], certain=False)]


class Destroy(ValueOp):
    """Frees the temporary of an expression, which has no address in the IR."""

    def runs_other_code(self, op: Operation) -> bool:
        return definer(op.operands[0]).name == "hlfir.as_expr" or super().runs_other_code(op)

    def must_not_move(self, op: Operation) -> Message:
        return Message("frees a temporary")


class Elemental(Loop):
    """An array expression, whose region computes each element."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        return [Bounds(index, (), (), Linear(1)) for index in op.regions[0].block.args]

    def effects(self, op: Operation) -> Sequence[Effect]:
        return touches(VISIBLE, HIDDEN) if _may_be_derived(op.results[0]) else ()

    def must_not_move(self, op: Operation) -> Message:
        return _MAKES_A_TEMPORARY


class YieldElement(ValueOp):
    """Copies one element into the array that the `hlfir.elemental` around it makes."""

    fixed = True


MODELS: dict[str, Model] = {
    **dict.fromkeys(_INTRINSICS.split(), ValueOp()),
    "declare": Declare().considering(*_DECLARED.split()),
    "designate": Designate().considering("component", "is_triplet", "complex_part", "fortran_attrs"),
    "assign": Assign(),
    "associate": Associate(),
    "end_associate": EndAssociate(),
    "destroy": Destroy(),
    "elemental": Elemental(),
    "yield_element": YieldElement(),
}
