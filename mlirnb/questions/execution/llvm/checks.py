"""Puts calls of the runtime's checks between a function's instructions.

Every stage of a comparison gets the checks for faults that no correct pass introduces: an access outside every object,
a division by zero, reaching `unreachable`. The first stage is checked strictly, as a result that it leaves undefined
proves nothing: see `poison.py`.
"""

import re
from itertools import count

from mlirnb.engines.runner import Cause
from mlirnb.ir.llvm.form import Slot
from mlirnb.ir.llvm.syntax import NAME, SYMBOL
from mlirnb.questions.execution.llvm.module import Function, Line, Module

_VECTOR = re.compile(r"<(\d+) x (.*)>")
_ALIGNMENT = re.compile(r", align (\d+)$")
_LABELS = re.compile(rf"label %({NAME})")
_COPY = re.compile(r"(?:llvm\.)?mem(cpy|move)(?:\.|$)")
_FILL = re.compile(r"(?:llvm\.)?memset(?:\.|$)")
_MASKED = re.compile(r"llvm\.masked\.(load|store|gather|scatter)\.")

DECLARATIONS = """
declare void @mlirnb.step()
declare void @mlirnb.object(ptr, i64)
declare void @mlirnb.stack_object(ptr, i64)
declare void @mlirnb.undefine(i1, ptr, i64)
declare void @mlirnb.forget(ptr)
declare i1 @mlirnb.read(ptr, ptr, i64, i64, i64)
declare void @mlirnb.write(ptr, ptr, i64, i64, i64)
declare void @mlirnb.copy(ptr, ptr, i64, i1, i64)
declare void @mlirnb.forbid(i1, i64, i64)
declare double @mlirnb.noise()
@mlirnb.returned_shadow = internal global i64 0
"""


def lanes_of(kind: str) -> int | None:
    vector = _VECTOR.fullmatch(kind)
    return int(vector[1]) if vector else None


def element_of(kind: str) -> str:
    vector = _VECTOR.fullmatch(kind)
    return vector[2] if vector else kind


def shaped_like(kind: str, element: str) -> str:
    """`element`, or a vector of it with the lanes of `kind`."""
    lanes = lanes_of(kind)
    return f"<{lanes} x {element}>" if lanes else element


def splat(kind: str, number: object) -> str:
    return f"splat ({element_of(kind)} {number})" if lanes_of(kind) else str(number)


class Checker:
    """Writes one function's body with checks."""

    is_strict = False

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function
        self.lines: list[str] = []
        self._numbers = count()

    def body(self) -> list[str]:
        earlier: set[str] = set()
        for block in self.function.blocks:
            earlier.add(block.label)
            if block.label:
                self.lines.append(f"{block.label}:")
            if block is self.function.blocks[0]:
                self._enter()
            for instruction in block.instructions:
                if instruction is block.instructions[-1] and earlier.intersection(_LABELS.findall(instruction.text)):
                    self.lines.append("call void @mlirnb.step()")  # each cycle has a branch to an earlier block
                self.write(instruction)
        return self.lines

    def _enter(self) -> None:
        self.lines.append("call void @mlirnb.step()")
        for parameter in self.function.signature.parameters:
            for copied in re.findall(r"byval\(([^()]*)\)", parameter.attributes):
                self.lines.append(f"call void @mlirnb.object({typed(parameter)}, i64 {self.module.size_of(copied)})")

    def write(self, instruction: Line) -> None:
        if instruction.form.opcode == "alloca":
            self._alloca(instruction)
        else:
            self.check(instruction)
            self.lines.append(str(instruction))

    def check(self, instruction: Line) -> str | None:
        """For a load, gives the value that says whether it reads undefined bytes."""
        opcode, operands, callee = instruction.form.opcode, instruction.operands, instruction.callee
        if opcode in ("load", "atomicrmw", "cmpxchg"):
            kind = instruction.form.subject or operands[-1].type
            return self.access("read", instruction, operands[0], self.module.size_of(kind))
        if opcode == "store":
            self.access("write", instruction, operands[1], self.module.size_of(operands[0].type))
        elif opcode in ("sdiv", "udiv", "srem", "urem"):
            self._division(instruction)
        elif opcode == "unreachable":
            self.forbid("true", Cause.UNREACHABLE, instruction)
        elif callee == "llvm.assume":
            self.forbid(self.value(f"xor i1 {operands[1].value}, true"), Cause.ASSUMPTION, instruction)
        elif callee.startswith("llvm.lifetime."):
            self.lines.append(f"call void @mlirnb.forget({typed(operands[-1])})")
        elif (copy := _COPY.match(callee)) and len(operands) > 3:
            apart = "true" if copy[1] == "cpy" and self.is_strict else "false"
            sides = f"{typed(operands[1])}, {typed(operands[2])}, i64 {self.as_i64(operands[3])}"
            self.lines.append(f"call void @mlirnb.copy({sides}, i1 {apart}, i64 {instruction.line})")
        elif _FILL.match(callee) and len(operands) > 3:
            self.access("write", instruction, operands[1], self.as_i64(operands[3]))
        elif masked := _MASKED.match(callee):
            return self._masked(instruction, masked[1])
        return None

    def base_of(self, pointer: Slot) -> str:
        """A pointer into the object that an access must stay in."""
        return typed(pointer)

    def access(self, kind: str, instruction: Line, pointer: Slot, size: int | str, is_aligned: bool = True) -> str:
        stated = _ALIGNMENT.search(instruction.text)
        alignment = stated[1] if stated and is_aligned and self.is_strict else 1
        arguments = f"{self.base_of(pointer)}, {typed(pointer)}, i64 {size}, i64 {alignment}, i64 {instruction.line}"
        if kind == "read":
            return self.value(f"call i1 @mlirnb.read({arguments})")
        self.lines.append(f"call void @mlirnb.write({arguments})")
        return "false"

    def _masked(self, instruction: Line, kind: str) -> str | None:
        """Each lane is an access of its own, of no bytes if it is masked off."""
        writes = kind in ("store", "scatter")
        pointer, mask = instruction.operands[2:4] if writes else instruction.operands[1:3]
        element = element_of(instruction.operands[1].type if writes else instruction.form.result)
        undefined = "false"
        for lane in range(lanes_of(mask.type) or 0):
            if lanes_of(pointer.type):
                address = self.value(f"extractelement {typed(pointer)}, i32 {lane}")
            else:
                address = self.value(f"getelementptr {element}, {typed(pointer)}, i64 {lane}")
            is_active = self.value(f"extractelement {typed(mask)}, i32 {lane}")
            size = self.value(f"select i1 {is_active}, i64 {self.module.size_of(element)}, i64 0")
            found = self.access(
                "write" if writes else "read", instruction, Slot(element_of(pointer.type), address), size
            )
            undefined = self.value(f"or i1 {undefined}, {found}")
        return None if writes else undefined

    def _division(self, instruction: Line) -> None:
        dividend, divisor = instruction.operands
        if re.fullmatch(r"[1-9]\d*", divisor.value):
            return
        kind, booleans = divisor.type, shaped_like(divisor.type, "i1")
        fails = self.value(f"icmp eq {typed(divisor)}, zeroinitializer")
        if instruction.form.opcode.startswith("s"):
            least = -(1 << int(element_of(kind)[1:]) - 1)
            is_least = self.value(f"icmp eq {typed(dividend)}, {splat(kind, least)}")
            negates = self.value(f"icmp eq {typed(divisor)}, {splat(kind, -1)}")
            fails = self.value(f"or {booleans} {fails}, {self.value(f'and {booleans} {is_least}, {negates}')}")
        self.forbid(self.any_lane(fails, kind), Cause.DIVISION, instruction)

    def _alloca(self, instruction: Line) -> None:
        """Pads the object, so that a pointer that walks off its end meets no neighbour."""
        kind, operands = instruction.form.subject, instruction.operands
        tail = "".join(re.findall(r", align \d+|, addrspace\(\d+\)", instruction.text[len(kind) :]))
        each = self.module.allocated_size_of(kind)
        number = operands[0].value if operands else "1"
        if number.isdigit():
            size = str(each * int(number))
            padded = str(int(size) + 16)
        else:
            size = self.value(f"mul i64 {self.as_i64(operands[0])}, {each}")
            padded = self.value(f"add i64 {size}, 16")
        self.lines.append(f"{instruction.result} = alloca i8, i64 {padded}{tail}")
        self.lines.append(f"call void @mlirnb.stack_object({instruction.form.result} {instruction.result}, i64 {size})")

    def value(self, text: str) -> str:
        name = f"%mlirnb.{next(self._numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def forbid(self, condition: str, cause: Cause, instruction: Line) -> None:
        self.lines.append(f"call void @mlirnb.forbid(i1 {condition}, i64 {cause.value}, i64 {instruction.line})")

    def any_lane(self, booleans: str, kind: str) -> str:
        """`booleans` has a lane for each of `kind`."""
        lanes = lanes_of(kind)
        if not lanes:
            return booleans
        return self.value(f"icmp ne i{lanes} {self.value(f'bitcast <{lanes} x i1> {booleans} to i{lanes}')}, 0")

    def as_i64(self, number: Slot) -> str:
        if number.type == "i64":
            return number.value
        return self.value(f"{'zext' if int(number.type[1:]) < 64 else 'trunc'} {typed(number)} to i64")


def typed(slot: Slot) -> str:
    return f"{slot.type} {slot.value}"


def global_in(constant: str) -> str | None:
    """The variable that a constant address points into."""
    found = SYMBOL.search(constant)
    return found[0] if found else None
