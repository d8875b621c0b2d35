"""Fortran's words for what an address of FIR or HLFIR points at, such as `p%dt` or `u(i - 1, j)`."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.debug.expressions import UNNAMED, factor
from mlirnb.ir.syntax import closing, split_list
from mlirnb.semantics.shapes import segments

_DECLARES = ("fir.declare", "hlfir.declare")
_SAME_OBJECT = ("fir.convert", "fir.volatile_cast", "fir.box_addr", "fir.embox", "fir.rebox", "hlfir.no_reassoc")
_VARIABLE = re.compile(r"_Q.*EC?([a-z][a-z\d_$]*)")
_OPERATORS = {"arith.addi": "+", "arith.subi": "-", "arith.muli": "*"}
_MAX_STEPS = 100


def accessed_designator(op: Operation) -> str | None:
    """What a load, a store or an assignment touches."""
    if op.name == "fir.load":
        return designator(op.operands[0])
    if op.name in ("fir.store", "hlfir.assign"):
        return designator(op.operands[1])
    return None


def designator(value: SSAValue) -> str | None:
    """The variable, component or element that the value is, is the address of, or was loaded from."""
    return _Reader().designator(value)


class _Reader:
    """Follows one value back to the declarations, within a bound on the steps."""

    def __init__(self) -> None:
        self._steps = 0

    def designator(self, value: SSAValue) -> str | None:
        self._steps += 1
        op = value.owner
        if self._steps > _MAX_STEPS:
            return None
        if not isinstance(op, Operation) or op.name in ("fir.alloca", "fir.address_of"):
            return _declared_name(value)
        if op.name in _DECLARES:
            return _variable_name(attribute_text(op, "uniq_name"))
        if op.name not in (*_SAME_OBJECT, "fir.load", "fir.array_coor", "fir.coordinate_of", "hlfir.designate"):
            return None
        whole = self.designator(op.operands[0])
        if not whole:
            return None
        if op.name == "fir.array_coor":
            return self._element(whole, op)
        if op.name == "fir.coordinate_of":
            return _component(whole, op)
        if op.name == "hlfir.designate":
            return self._designated(whole, op)
        return f"{whole}({UNNAMED})" if _is_section(op) else whole

    def _element(self, array: str, op: Operation) -> str:
        _, _, section, indices, *_ = segments(op)
        return f"{array}({UNNAMED})" if section else self._subscripted(array, indices)

    def _designated(self, whole: str, op: Operation) -> str:
        _, _, indices, *_ = segments(op)
        if component := attribute_text(op, "component"):
            whole += "%" + component.strip('"')
        if "true" in (attribute_text(op, "is_triplet") or ""):
            return f"{whole}({UNNAMED})"
        return self._subscripted(whole, indices) if indices else whole

    def _subscripted(self, array: str, indices: Sequence[SSAValue]) -> str:
        if array.endswith(")"):  # an index into a section is not one into the array
            return array
        return f"{array}({', '.join(self._integer(index) or UNNAMED for index in indices)})"

    def _integer(self, value: SSAValue) -> str | None:
        self._steps += 1
        op = value.owner
        if not isinstance(op, Operation) or self._steps > _MAX_STEPS:
            return None
        if op.name == "arith.constant":
            return next(map(str, integers_in(op, "value")), None)
        if op.name in ("fir.convert", "hlfir.no_reassoc", "fir.no_reassoc"):
            return self._integer(op.operands[0])
        if op.name not in _OPERATORS:
            return self.designator(value) if op.name == "fir.load" else None
        left, right = map(self._integer, operands_of(op))
        if not left or not right:
            return None
        if op.name == "arith.muli":
            left = factor(left)
        if op.name != "arith.addi":
            right = factor(right)
        return f"{left} {_OPERATORS[op.name]} {right}".replace("+ -", "- ")


def _declared_name(storage: SSAValue) -> str | None:
    """Of an argument, a local or a global: the name that its first declaration gives it."""
    declares = [use.operation for use in storage.uses if use.operation.name in _DECLARES and use.index == 0]
    names = {_variable_name(attribute_text(declare, "uniq_name")) for declare in declares}
    if len(names) == 1:
        return names.pop()
    owner = storage.owner
    if isinstance(owner, Operation):
        return _variable_name(attribute_text(owner, "uniq_name") or attribute_text(owner, "symbol"))
    return None


def _variable_name(unique_name: str | None) -> str | None:
    """`k` for `_QFclipEk`. The compiler's own temporaries have no such name."""
    found = _VARIABLE.fullmatch((unique_name or "").strip('@"'))
    return found[1] if found else None


def _component(whole: str, op: Operation) -> str | None:
    """Only a selection of one component is read. The type lists them as in `!fir.type<name{dt:f32,n:i32}>`."""
    indices, kind = integers_in(op, "field_indices"), text_of(op.operands[0].type)
    if len(indices) != 1 or len(op.operands) != 1 or "{" not in kind:
        return None
    start = kind.index("{")
    components = split_list(kind[start + 1 : closing(kind, start) - 1])
    if not 0 <= indices[0] < len(components):
        return None
    return f"{whole}%{components[indices[0]].partition(':')[0]}"


def _is_section(op: Operation) -> bool:
    return any(text_of(operand.type).startswith("!fir.slice") for operand in operands_of(op))
