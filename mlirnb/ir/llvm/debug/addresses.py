"""Follows an address back through the instructions that compute it, to a variable of the source."""

import re
from collections.abc import Mapping
from math import gcd
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.debug.expressions import UNNAMED, Access, Expression, Notation, Offset, Term, factor
from mlirnb.ir.llvm.debug.symbols import global_variable, subprogram_of, symbol_used
from mlirnb.ir.llvm.debug.types import DebugType
from mlirnb.ir.llvm.debug.variables import Binding, Variables
from mlirnb.ir.llvm.form import form_of

_POINTER_CASTS = ("bitcast", "addrspacecast", "freeze")
_INTEGER_CASTS = ("sext", "zext", "trunc", "freeze")
_EXTERNAL_SCALAR = re.compile(r" (?:global|constant) \w")
_MAX_STEPS = 100
"""For one question. It bounds the recursion, and the work on values that many paths lead to."""


class Address(NamedTuple):
    """A distance from the start of an object, or from where a pointer points."""

    base: Expression | SSAValue
    """A phi stands for itself while its own operands are being followed."""
    is_pointer: bool
    offset: Offset = Offset()
    is_parameter: bool = False
    """Whether the pointer is a parameter of the function itself."""


class AddressReader:
    """Answers one question, in the names that the source line of one op can use."""

    def __init__(
        self, op: Operation, variables: Variables, notation: Notation, symbols: Mapping[str, Operation]
    ) -> None:
        self._op, self._variables, self._notation, self._symbols = op, variables, notation, symbols
        self._context = form_of(op).context
        self._open_phis: set[SSAValue] = set()
        self._steps = 0

    def accessed(self, access: Operation) -> Expression | None:
        """What a load, a store or an atomic update touches."""
        operands = operands_of(access)
        if access.name == "load":
            pointer, kind = operands[0], form_of(access).subject
        elif access.name == "store":
            pointer, kind = operands[1], form_of(access).slots[0].type
        elif access.name in ("atomicrmw", "cmpxchg"):
            pointer, kind = operands[0], form_of(access).slots[1].type
        else:
            return None
        measure = self._context.effective_layout.measure(kind)
        return self._object_at(pointer, Access(measure.stored)) if measure else None

    def _object_at(self, pointer: SSAValue, access: Access) -> Expression | None:
        address = self._address(pointer)
        if not address or not isinstance(address.base, Expression):
            return None
        if address.is_pointer:
            return self._notation.target(address.base, address.offset, access)
        if not address.base.type.reference:  # a number or a pointer that another file defines
            return address.base if address.offset == Offset() else None
        return self._notation.part(address.base, address.offset, access)

    def _address(self, pointer: SSAValue) -> Address | None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            return None
        if pointer in self._open_phis:
            return Address(pointer, True)
        binding = self._variables.binding_at(pointer, self._op)
        named = self._named_address(binding) if binding else None
        if named and not _is_private(named):
            return named
        # The pointer inside an iterator says less than the container that it came from.
        op = pointer.owner
        computed = self._computed_address(op) if isinstance(op, Operation) else None
        return computed or named

    def _named_address(self, binding: Binding) -> Address | None:
        if binding.is_address:
            start = binding.variable.fragment.start if binding.variable.fragment else 0
            return Address(Expression(binding.name, binding.type), False, Offset(start))
        held = self._held(binding)
        return Address(held, True, is_parameter=binding.is_own_parameter) if held and held.type.is_pointer else None

    def _computed_address(self, op: Operation) -> Address | None:
        operands = operands_of(op)
        if op.name in _POINTER_CASTS:
            return self._address(operands[0])
        if op.name == "getelementptr":
            base = self._address(operands[0])
            offset = self._offset(op, base) if base else None
            return base._replace(offset=base.offset.plus(offset)) if base and offset else None
        if op.name == "load":
            loaded = self.accessed(op)
            return Address(loaded, True) if loaded else None
        if op.name == "phi":
            return self._merged(op.results[0], operands[::2])
        if op.name in ("call", "invoke"):
            return self._returned(op)
        declaration = self._symbols.get(symbol_used(op.results[0]) or "")
        variable = global_variable(declaration) if declaration else None
        if not declaration or not variable:
            return None
        if not variable.type.reference and not _EXTERNAL_SCALAR.search(form_of(declaration).text):
            return None
        return Address(variable, False)

    def _held(self, binding: Binding) -> Expression | None:
        """The variable, or the field of it, that holds a value."""
        whole, fragment = Expression(binding.name, binding.type), binding.variable.fragment
        if fragment:
            return self._notation.part(whole, Offset(fragment.start), Access(len(fragment)))
        if binding.type.is_struct:  # it has a single field
            return self._notation.part(whole, Offset(), Access(binding.type.size))
        return whole

    def _merged(self, phi: SSAValue, incoming: tuple[SSAValue, ...]) -> Address | None:
        """The address that all edges bring. If it moves on with each trip, it gets an index that has no name."""
        self._open_phis.add(phi)
        addresses = [self._address(value) for value in dict.fromkeys(incoming)]
        self._open_phis.remove(phi)
        known = [address for address in addresses if address]
        starts = [address for address in known if address.base is not phi]
        if len(known) < len(addresses) or len({(start.base, start.is_pointer) for start in starts}) != 1:
            return None
        first = starts[0]
        steps = [address.offset for address in known if address.base is phi]
        if len(set(starts)) > 1:
            if not first.is_pointer or _points_at_struct(first.base):
                return None  # the starts may be in different fields
            steps += [start.offset for start in starts]
        stride = gcd(*(step.constant for step in steps), *(term.stride for step in steps for term in step.terms))
        if not any(step != Offset() for step in steps):
            return first
        return first._replace(offset=first.offset.plus(Offset(0, (Term(None, stride or 1),))))

    def _returned(self, call: Operation) -> Address | None:
        """What an overloaded `[]`, `*` or `->` returns, where that has not been inlined."""
        callee, *arguments = operands_of(call)
        function = self._symbols.get(symbol_used(callee) or "")
        if not function:
            return None
        metadata, subprogram = self._context.metadata, subprogram_of(function)
        listed = metadata.operands(metadata.node(subprogram.field("type")).field("types"))
        types = [DebugType.of(self._context, reference) for reference in listed]
        operator = _operator(subprogram.string("name"), types)
        if not operator or len(arguments) < len(types) - 1:
            return None
        operand = self._object_at(arguments[0], Access(1, types[1].element))
        if not operand or (operand.private and operand.private.field):
            return None
        result = types[0].element
        if operator != "[]":
            return Address(Expression(f"*{operand.text}", result, pointer=operand.text), False)
        index = self._integer(arguments[1]) or UNNAMED
        return Address(Expression(f"{self._notation.indexable(operand)}[{index}]", result), False)

    def _offset(self, gep: Operation, base: Address) -> Offset | None:
        layout, kind = self._context.effective_layout, form_of(gep).subject
        offset = Offset()
        for position, index in enumerate(operands_of(gep)[1:]):
            constant = _constant(index)
            if position and layout.fields(kind) is not None:
                measure = layout.measure(kind)
                if not measure or constant is None:
                    return None
                offset = offset.plus(Offset(measure.offsets[constant]))
                kind = layout.member(kind, constant)
                continue
            if position:
                kind = layout.member(kind, 0)
            measure = layout.measure(kind)
            if not measure:
                return None
            if constant is None:
                offset = offset.plus(Offset(0, (self._term(index, measure.allocated, base),)))
            else:
                offset = offset.plus(Offset(constant * measure.allocated))
        return offset

    def _term(self, index: SSAValue, stride: int, base: Address) -> Term:
        op = index.owner
        if isinstance(op, Operation) and op.name == "mul" and _has_rows_of_variable_length(base):
            # The length of a parameter's rows is fixed on entry, so a factor that changes is the index.
            changing = [operand for operand in operands_of(op) if _is_phi(operand)]
            if len(changing) == 1:
                return Term(self._integer(changing[0]), 0)
        if isinstance(op, Operation) and stride == 1 and (scale := _scale(op)) and not self._named(index):
            return Term(self._integer(op.operands[0]), scale)
        return Term(self._integer(index), stride)

    def _named(self, value: SSAValue) -> str | None:
        binding = self._variables.binding_at(value, self._op)
        held = self._held(binding) if binding and not binding.is_address else None
        return held.text if held and not held.private else None

    def _integer(self, value: SSAValue) -> str | None:
        """An index in the source's words, if all that it is computed from has a name."""
        self._steps += 1
        if (constant := _constant(value)) is not None:
            return str(constant)
        if self._steps > _MAX_STEPS:
            return None
        if name := self._named(value):
            return name
        op = value.owner
        if not isinstance(op, Operation):
            return None
        if op.name in _INTEGER_CASTS:
            return None if _drops_bits(op) else self._integer(op.operands[0])
        if op.name == "load":
            loaded = self.accessed(op)
            return loaded.text if loaded and not loaded.private else None
        return self._arithmetic(op)

    def _arithmetic(self, op: Operation) -> str | None:
        is_sum = op.name == "add" or (op.name == "or" and "disjoint" in form_of(op).keywords)
        scale = _scale(op)
        if not (is_sum or scale or op.name in ("sub", "mul")):
            return None
        left, right = map(self._integer, operands_of(op))
        if not left or not right:
            return None
        if scale:
            return f"{scale} * {factor(left)}"
        if is_sum:
            return f"{left} + {right}".replace("+ -", "- ")
        return f"{left} - {factor(right)}" if op.name == "sub" else f"{factor(left)} * {factor(right)}"


def _operator(name: str, types: list[DebugType]) -> str | None:
    """The operator that a function overloads, if it leads to an object. `types` has its result and its parameters."""
    if len(types) >= 3 and name.startswith(("index<", "index_mut<")) and types[2].name == "usize":  # Rust
        return "[]" if types[0].is_pointer else None
    if len(types) == 3 and name == "operator[]" and types[0].is_reference:
        return "[]"
    if len(types) == 2 and name == "operator*" and types[0].is_reference:
        return "*"
    if len(types) == 2 and name == "operator->" and types[0].is_pointer:
        return "->"
    return None


def _constant(value: SSAValue) -> int | None:
    spelling = attribute_text(value.owner, "spelling") if isinstance(value.owner, Operation) else None
    is_integer = text_of(value.type).startswith("i") and re.fullmatch(r"-?\d{1,20}", spelling or "")
    return int(spelling) if spelling and is_integer else None


def _scale(op: Operation) -> int | None:
    """The positive constant that the op multiplies its first operand by."""
    constant = _constant(op.operands[1]) if op.name in ("mul", "shl") else None
    if constant is None or constant <= 0:
        return None
    if op.name == "shl":
        return 1 << constant if constant < 32 else None
    return constant


def _drops_bits(cast: Operation) -> bool:
    """Whether it makes an index wrap round, as `(unsigned char)i` does."""
    is_narrow = text_of(cast.results[0].type) in ("i1", "i8", "i16")
    return cast.name == "trunc" and is_narrow and not re.search(r"\bn[su]w\b", form_of(cast).keywords)


def _is_phi(value: SSAValue) -> bool:
    """Whether it is one, perhaps in another width."""
    op = value.owner
    if isinstance(op, Operation) and op.name in _INTEGER_CASTS:
        op = op.operands[0].owner
    return isinstance(op, Operation) and op.name == "phi"


def _is_private(address: Address) -> bool:
    return isinstance(address.base, Expression) and address.base.private is not None


def _has_rows_of_variable_length(address: Address) -> bool:
    if not (address.is_parameter and isinstance(address.base, Expression)):
        return False
    row = address.base.type.element
    return row.is_array and not row.size and not row.element.is_array


def _points_at_struct(pointer: Expression | SSAValue) -> bool:
    return not isinstance(pointer, Expression) or pointer.type.element.is_struct
