"""Ops that the embedded MLIR cannot lower, written with ops that it can."""

import re
from itertools import product

from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, element_of, shape_of, space_of
from mlirnb.questions.execution.types import strided_layout

_PUNCTUATION = {"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose"}


def _rounded_division(op: Statement, new: Replacement) -> None:
    """Divides towards zero, then goes one further if that rounded the wrong way."""
    (a, b), kind = op.operands, op.result_type
    sign = "u" if op.name.endswith("ui") else "s"
    booleans = kind.replace(f"{element_of(kind)}>", "i1>") if shape_of(kind) is not None else "i1"
    quotient = new.value(f"arith.div{sign}i {a}, {b} : {kind}")
    remainder = new.value(f"arith.rem{sign}i {a}, {b} : {kind}")
    zero = new.constant(0, kind)
    adjusts = new.value(f"arith.cmpi ne, {remainder}, {zero} : {kind}")
    if sign == "s":
        signs = new.value(f"arith.xori {a}, {b} : {kind}")
        side = new.value(f"arith.cmpi {'slt' if 'floor' in op.name else 'sge'}, {signs}, {zero} : {kind}")
        adjusts = new.value(f"arith.andi {adjusts}, {side} : {booleans}")
    further = new.value(
        f"arith.{'subi' if 'floor' in op.name else 'addi'} {quotient}, {new.constant(1, kind)} : {kind}"
    )
    new.add(f"{op.result} = arith.select {adjusts}, {further}, {quotient} : {booleans}, {kind}")


def _per_lane(op: Statement, new: Replacement) -> None:
    """For math that is computed one number at a time."""
    kind, element = op.result_type, element_of(op.result_type)
    compute = _integer_power if op.name == "math.ipowi" else _library_call
    shape = shape_of(kind)
    if shape is None:
        result = compute(op, op.operands, element, new)
    else:
        lanes = []
        for position in product(*(range(size or 0) for size in shape)):
            numbers = [new.value(f"vector.extract {v}{list(position)} : {element} from {kind}") for v in op.operands]
            lanes.append(compute(op, numbers, element, new))
        result = new.value(f"vector.from_elements {', '.join(lanes)} : {kind}")
    new.add(f"{op.result} = arith.select {new.value('arith.constant true')}, {result}, {result} : {kind}")


def _library_call(op: Statement, numbers: list[str], kind: str, new: Replacement) -> str:
    function = op.name.removeprefix("math.")
    if kind == "f64":
        return new.call(function, {numbers[0]: kind}, kind)
    wide = new.call(function, {new.value(f"arith.extf {numbers[0]} : {kind} to f64"): "f64"}, "f64")
    return new.value(f"arith.truncf {wide} : f64 to {kind}")


def _integer_power(op: Statement, numbers: list[str], kind: str, new: Replacement) -> str:
    """By squaring. A negative power is one divided by the positive power, which is 0 unless the base is 0 or ±1."""
    base, power = numbers
    zero, one = new.constant(0, kind), new.constant(1, kind)
    is_negative = new.value(f"arith.cmpi slt, {power}, {zero} : {kind}")
    inverse = new.value(
        f"arith.divsi {one}, {new.value(f'arith.select {is_negative}, {base}, {one} : {kind}')} : {kind}"
    )
    square = new.value(f"arith.select {is_negative}, {inverse}, {base} : {kind}")
    negated = new.value(f"arith.subi {zero}, {power} : {kind}")
    result, bits = one, new.value(f"arith.select {is_negative}, {negated}, {power} : {kind}")
    for _ in range(64 if kind == "index" else int(kind[1:])):
        is_odd = new.value(f"arith.cmpi ne, {new.value(f'arith.andi {bits}, {one} : {kind}')}, {zero} : {kind}")
        times = new.value(f"arith.muli {result}, {square} : {kind}")
        result = new.value(f"arith.select {is_odd}, {times}, {result} : {kind}")
        square = new.value(f"arith.muli {square}, {square} : {kind}")
        bits = new.value(f"arith.shrui {bits}, {one} : {kind}")
    return result


def _copy(op: Statement, new: Replacement) -> None:
    """Only a copy between row-major buffers becomes a `memcpy`."""
    if not any(map(strided_layout, op.operand_types)):
        new.add(op.text)
        return
    (source, target), (source_type, target_type) = op.operands, op.operand_types
    zero, one = new.constant(0), new.constant(1)
    sizes = [new.size(source, source_type, axis) for axis in range(len(shape_of(source_type) or ()))]
    indices = [new.name() for _ in sizes]
    for index, size in zip(indices, sizes, strict=True):
        new.add(f"scf.for {index} = {zero} to {size} step {one} {{")
    element = new.value(f"memref.load {source}[{', '.join(indices)}] : {source_type}")
    new.add(f"memref.store {element}, {target}[{', '.join(indices)}] : {target_type}")
    new.lines += ["}"] * len(sizes)


def _clone(op: Statement, new: Replacement) -> None:
    source, kind = op.operands[0], op.operand_types[0]
    shape = shape_of(kind) or ()
    sizes = [new.size(source, kind, axis) for axis, size in enumerate(shape) if size is None]
    plain = f"memref<{''.join(f'{size}x'.replace('None', '?') for size in shape)}{element_of(kind)}{space_of(kind)}>"
    clone = new.value(f"memref.alloc({', '.join(sizes)}) : {plain}")
    copy = f"memref.copy {source}, {clone} : {kind} to {plain}"
    _copy(Statement(copy, "", "memref.copy", [source, clone], {}, [kind, plain], "", op.location), new)
    new.add(f"{op.result} = memref.cast {clone} : {plain} to {op.result_type}")


def _expand_shape(op: Statement, new: Replacement) -> None:
    """MLIR's own lowering crashes on a group with several dynamic sizes, so this gives the strides."""
    source, kind = op.operands[0], op.operand_types[0]
    if len(op.operands) < 3:
        new.add(op.text)
        return
    sizes = new.mixed(op.integers("static_output_shape"), op.operands[1:])
    buffer, offset, outer_strides = new.layout(source, kind)
    strides = dict.fromkeys(range(len(sizes)), "")
    for group, stride in zip(op.reassociation(), outer_strides, strict=True):
        for axis in reversed(group):
            strides[axis] = stride
            stride = new.value(f"arith.muli {stride}, {sizes[axis]} : index")
    element, space = element_of(kind), space_of(kind)
    general = f"memref<{'?x' * len(sizes)}{element}, strided<[{', '.join('?' * len(sizes))}], offset: ?>{space}>"
    layout = f"offset: [{offset}], sizes: [{', '.join(sizes)}], strides: [{', '.join(strides.values())}]"
    view = new.value(f"memref.reinterpret_cast {buffer} to {layout} : memref<{element}{space}> to {general}")
    new.add(f"{op.result} = memref.cast {view} : {general} to {op.result_type}")


def _dealloc(op: Statement, new: Replacement) -> None:
    """`free` takes a pointer into the default memory space."""
    memref, kind = op.operands[0], op.operand_types[0]
    if space := space_of(kind):
        plain = kind.removesuffix(f"{space}>") + ">"
        memref, kind = new.value(f"memref.memory_space_cast {memref} : {kind} to {plain}"), plain
    new.add(f"memref.dealloc {memref} : {kind}")


def _dma_start(op: Statement, new: Replacement) -> None:
    """Copies at once. A stride applies on the side whose memory space has the lower number."""
    first, second, tag = (n for n, kind in enumerate(op.operand_types) if kind.startswith("memref"))
    count = op.operands[tag - 1]
    striding = op.operands[tag + 1 + len(shape_of(op.operand_types[tag]) or ()) :]
    slower = min(first, second, key=lambda n: int("".join(re.findall(r"^, (\d+)", space_of(op.operand_types[n]))) or 0))
    zero, one, step = new.constant(0), new.constant(1), new.name()
    new.add(f"scf.for {step} = {zero} to {count} step {one} {{")
    strided = step
    if striding:
        stride, chunk = striding
        start = new.value(f"arith.muli {new.value(f'arith.divsi {step}, {chunk} : index')}, {stride} : index")
        strided = new.value(f"arith.addi {start}, {new.value(f'arith.remsi {step}, {chunk} : index')} : index")
    source, target = (_element_after(op, at, strided if at == slower else step, new) for at in (first, second))
    new.add(f"memref.store {new.value(f'memref.load {source}')}, {target}")
    new.add("}")


def _element_after(op: Statement, at: int, distance: str, new: Replacement) -> str:
    """The element that lies `distance` after the one that operand `at` and its indices name, as a load writes it."""
    kind = op.operand_types[at]
    buffer, offset, strides = new.layout(op.operands[at], kind)
    offset = new.value(f"arith.addi {offset}, {distance} : index")
    for index, stride in zip(op.operands[at + 1 :], strides, strict=False):
        offset = new.value(f"arith.addi {offset}, {new.value(f'arith.muli {index}, {stride} : index')} : index")
    element, space = element_of(kind), space_of(kind)
    cell = f"memref<{element}, strided<[], offset: ?>{space}>"
    cast = f"memref.reinterpret_cast {buffer} to offset: [{offset}], sizes: [], strides: []"
    return f"{new.value(f'{cast} : memref<{element}{space}> to {cell}')}[] : {cell}"


def _nothing(op: Statement, new: Replacement) -> None:
    """A DMA is done by the time that it is waited for."""


def _atomic(op: Statement, new: Replacement) -> None:
    """LLVM has no atomic product. The program has one thread, so a load and a store will do."""
    operation = {"12": "mulf", "13": "muli"}.get(op.properties["kind"].partition(" ")[0])
    if not operation:
        new.add(op.text)
        return
    value, memref, *indices = op.operands
    place = f"{memref}[{', '.join(indices)}] : {op.operand_types[1]}"
    new.add(f"{op.result} = memref.load {place}")
    new.add(f"memref.store {new.value(f'arith.{operation} {op.result}, {value} : {op.result_type}')}, {place}")


def _assert(op: Statement, new: Replacement) -> None:
    new.add(f"scf.if {op.operands[0]} {{")
    new.add("} else {")
    new.call("printString", {new.string(op.properties["msg"]): "!llvm.ptr"})
    new.call("printNewline", {})
    new.call("abort", {})
    new.add("}")


def _print(op: Statement, new: Replacement) -> None:
    if "stringLiteral" in op.properties:
        new.call("printString", {new.string(op.properties["stringLiteral"]): "!llvm.ptr"})
        return
    if op.operands:
        _print_value(op.operands[0], op.operand_types[0], [], new)
    punctuation = op.properties.get("punctuation", "<newline>").partition("<")[2][:-1]
    if punctuation in _PUNCTUATION:
        new.call(_PUNCTUATION[punctuation], {})


def _print_value(value: str, kind: str, position: list[int], new: Replacement) -> None:
    shape, element = shape_of(kind), element_of(kind)
    if shape is None:
        _print_number(value, kind, new)
    elif len(position) == max(len(shape), 1):
        _print_number(
            new.value(f"vector.extract {value}{position[: len(shape)]} : {element} from {kind}"), element, new
        )
    else:
        new.call("printOpen", {})
        for index in range(shape[len(position)] or 0 if shape else 1):
            if index:
                new.call("printComma", {})
            _print_value(value, kind, [*position, index], new)
        new.call("printClose", {})


def _print_number(value: str, kind: str, new: Replacement) -> None:
    if kind == "index":
        new.call("printU64", {new.value(f"arith.index_cast {value} : index to i64"): "i64"})
    elif "f" in kind:
        new.call("printF64", {value if kind == "f64" else new.value(f"arith.extf {value} : {kind} to f64"): "f64"})
    else:
        signless, is_unsigned = kind.lstrip("su"), kind == "i1" or kind.startswith("u")
        if signless != kind:
            value = new.value(f"builtin.unrealized_conversion_cast {value} : {kind} to {signless}")
        if signless != "i64":
            value = new.value(f"arith.ext{'u' if is_unsigned else 's'}i {value} : {signless} to i64")
        new.call("printU64" if is_unsigned else "printI64", {value: "i64"})


REPLACEMENTS: dict[str, Rule] = {
    **dict.fromkeys(("arith.floordivsi", "arith.ceildivsi", "arith.ceildivui"), _rounded_division),
    **{f"math.{name}": _per_lane for name in ("erf", "erfc", "cbrt", "acosh", "asinh", "atanh", "ipowi")},
    "memref.copy": _copy,
    "bufferization.clone": _clone,
    "memref.expand_shape": _expand_shape,
    "memref.dealloc": _dealloc,
    "memref.dma_start": _dma_start,
    "memref.dma_wait": _nothing,
    "memref.atomic_rmw": _atomic,
    "cf.assert": _assert,
    "vector.print": _print,
}
