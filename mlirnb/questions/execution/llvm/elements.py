"""Guesses what kind of number lies behind a `ptr`, which has no type of its own."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from mlirnb.questions.execution.llvm.module import Function, Line, Module
from mlirnb.questions.execution.types import BYTE, Scalar, llvm_elements


class _Holder(NamedTuple):
    """What may hold a pointer: a value of a function, or the memory at that value."""

    function: str
    value: str
    place: Literal["value", "memory"] = "value"


class PointerFlow:
    """Where pointers go: through address arithmetic, calls, and the variables in which unoptimized code keeps them."""

    def __init__(self, module: Module) -> None:
        self._next: defaultdict[_Holder, list[_Holder]] = defaultdict(list)
        self._accesses: defaultdict[_Holder, Counter[Scalar]] = defaultdict(Counter)
        self._parameters = {f"@{one.signature.name}": one.signature.parameters for one in module.functions}
        for function in module.functions:
            name = f"@{function.signature.name}"
            for instruction in function.instructions():
                self._note(name, instruction)

    def _note(self, function: str, instruction: Line) -> None:
        opcode, operands = instruction.form.opcode, instruction.operands
        result = _Holder(function, instruction.result)
        if opcode in ("getelementptr", "phi", "select"):
            for operand in operands:
                self._next[_Holder(function, operand.value)].append(result)
        elif opcode in ("load", "store"):
            address = _Holder(function, operands[-1].value)
            if element := llvm_elements(instruction.form.subject or operands[0].type)[1]:
                self._accesses[address][element] += 1
            elif opcode == "load":
                self._next[address._replace(place="memory")].append(result)
            else:
                self._next[_Holder(function, operands[0].value)].append(address._replace(place="memory"))
        elif instruction.callee:
            callee, *arguments = operands
            for argument, parameter in zip(arguments, self._parameters.get(callee.value, ()), strict=False):
                self._next[_Holder(function, argument.value)].append(_Holder(callee.value, parameter.value))

    def element_at(self, function: Function, pointer: str) -> Scalar | None:
        """The kind of number that is most often accessed through the pointer, or else through any.

        Floats go first, since the bits of a negative integer are a NaN.
        """
        pending = [_Holder(f"@{function.signature.name}", pointer)]
        reached = set(pending)
        while pending:
            new = set(self._next[pending.pop()]) - reached
            reached |= new
            pending += new
        own, everywhere = Counter[Scalar](), Counter[Scalar]()
        for address, elements in self._accesses.items():
            everywhere.update(elements)
            if address in reached:
                own.update(elements)
        commonest = (_floats(own) or own or _floats(everywhere) or everywhere).most_common(1)
        return commonest[0][0] if commonest else None


def _floats(uses: Counter[Scalar]) -> Counter[Scalar]:
    return Counter({element: count for element, count in uses.items() if element.dtype.kind == "f"})


def stored_element(module: Module) -> Scalar:
    """A guess at what memory of no known type holds: the widest float that is stored, or else the widest integer."""
    stores = (one for one in module.instructions() if one.form.opcode == "store")
    elements = [element for store in stores if (element := llvm_elements(store.operands[0].type)[1])]
    whole = [element for element in elements if element.bits == 8 * element.stored.itemsize]
    return max(whole, key=lambda element: (element.dtype.kind == "f", element.bits), default=BYTE)
