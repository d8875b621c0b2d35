"""The entry function as LLVM IR declares it, and the function through which the runner calls it."""

import re
from collections.abc import Iterator

from mlirnb.engines.runner import ENTRY
from mlirnb.errors import Error
from mlirnb.ir.llvm.form import Slot
from mlirnb.ir.llvm.syntax import NAME, split_type
from mlirnb.ir.syntax import split_list
from mlirnb.questions.execution.llvm.elements import PointerFlow
from mlirnb.questions.execution.llvm.module import UNDEFINED, Function, Module
from mlirnb.questions.execution.types import Parameter, Pointer, Prototype, llvm_type

_CONVENTION = re.compile(r"\b(?:\w+cc|cc \d+)\b")
_ABI_ATTRIBUTE = re.compile(r"\b(?:zeroext|signext|inreg|(?:byval|sret)\(.*\))")
_CONSTRUCTOR = re.compile(rf"\{{ i32 (\d+), ptr (@{NAME}),")


def signature_of(module: Module, function: Function) -> Prototype:
    name, result = function.signature.name, _result_of(function)
    results = [] if result == "void" else module.layout.fields(result) or [result]
    flow = PointerFlow(module)
    parameters = tuple(_parameter(module, function, slot, flow) for slot in function.signature.parameters)
    return Prototype(name, parameters, tuple(map(llvm_type, results)))


def _result_of(function: Function) -> str:
    return split_type(function.signature.head)[1]


def _parameter(module: Module, function: Function, slot: Slot, flow: PointerFlow) -> Parameter:
    kind, attributes = llvm_type(slot.type), slot.attributes
    if isinstance(kind, Pointer):
        sizes = [int(size) for size in re.findall(r"dereferenceable(?:_or_null)?\((\d+)", attributes)]
        sizes += map(module.size_of, re.findall(r"(?:byval|sret)\(([^()]*)\)", attributes))
        alignment = re.search(r"align (\d+)", attributes)
        is_nonnull = bool(re.search(r"nonnull|dereferenceable\(|byval|sret", attributes))
        element = flow.element_at(function, slot.value)
        kind = Pointer(element, max(sizes, default=0), is_nonnull, int(alignment[1]) if alignment else 1)
    bounds = re.search(r"range\(i\d+ (-?\d+), (-?\d+)\)", attributes)
    is_noalias = bool(re.search(r"noalias|sret", attributes))
    return Parameter(slot.value, kind, is_noalias, (int(bounds[1]), int(bounds[2])) if bounds else None)


def caller_of(module: Module, function: Function, signature: Prototype, is_checked: bool) -> str:
    """The definition of `ENTRY`."""
    parameters, result = function.signature.parameters, _result_of(function)
    if len(parameters) != signature.lowered_count:
        raise Error(f"the lowering has changed the parameters of @{signature.name}")
    lines = [f"define void @{ENTRY}(ptr %slots) {{"]
    for number in range(len(parameters) + len(signature.results)):
        lines.append(f"%place{number} = getelementptr ptr, ptr %slots, i64 {number}")
        lines.append(f"%slot{number} = load ptr, ptr %place{number}")
    lines += [f"%in{n} = load {slot.type}, ptr %slot{n}, align 1" for n, slot in enumerate(parameters)]
    if is_checked:
        lines += _registrations(module)
    lines += _constructor_calls(module)
    lines.append(_call(function, result))
    fields = module.layout.fields(result) or []
    if len(signature.results) == 1:
        lines.append(f"store {result} %out, ptr %slot{len(parameters)}, align 1")
    elif len(fields) != len(signature.results):
        raise Error(f"the lowering has changed the results of @{signature.name}")
    else:
        for number, kind in enumerate(fields):
            lines.append(f"%out{number} = extractvalue {result} %out, {number}")
            lines.append(f"store {kind} %out{number}, ptr %slot{len(parameters) + number}, align 1")
    return "\n".join([*lines, "ret void", "}", ""])


def _call(function: Function, result: str) -> str:
    keywords, _, name = function.signature.head.partition("@")
    arguments = ", ".join(
        f"{slot.type} {' '.join(_ABI_ATTRIBUTE.findall(slot.attributes))} %in{number}"
        for number, slot in enumerate(function.signature.parameters)
    )
    convention = "".join(_CONVENTION.findall(keywords)[:1])
    call = f"call {convention} {result} @{name}{arguments})"
    return call if result == "void" else f"%out = {call}"


def _registrations(module: Module) -> list[str]:
    lines = []
    for variable in module.variables:
        if not variable.name.startswith("@llvm."):
            pointer = variable.pointer_type
            place = f"{pointer} {variable.name}, i64 {module.allocated_size_of(variable.type)}"
            lines.append(f"call void @mlirnb.object({place})")
            for offset, size in _undefined_parts(module, variable.type, split_list(variable.initializer)[0]):
                start = f"{pointer} getelementptr (i8, {pointer} {variable.name}, i64 {offset})"
                lines.append(f"call void @mlirnb.undefine(i1 true, {start}, i64 {size})")
    return lines


def _undefined_parts(module: Module, kind: str, constant: str, offset: int = 0) -> Iterator[tuple[int, int]]:
    """The offset and size of each `undef` or `poison` in a constant, such as the payload of Rust's `None`."""
    if constant in ("undef", "poison"):
        yield offset, module.allocated_size_of(kind)
    elif constant.startswith(("{", "<", "[")) and UNDEFINED.search(constant):
        measure = module.layout.measure(kind)
        assert measure
        brackets = 2 if constant.startswith("<{") else 1
        for number, item in enumerate(split_list(constant[brackets:-brackets].strip())):
            _, member, value = split_type(item)
            start = measure.offsets[number] if measure.offsets else number * module.allocated_size_of(member)
            yield from _undefined_parts(module, member, value, offset + start)


def _constructor_calls(module: Module) -> list[str]:
    tables = (variable.initializer for variable in module.variables if variable.name == "@llvm.global_ctors")
    constructors = sorted(_CONSTRUCTOR.findall("".join(tables)), key=lambda entry: int(entry[0]))
    return [f"call void {name}()" for _, name in constructors]
