"""Ops that the embedded MLIR cannot lower, written with ops that it can."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from mlirnb.questions.execution.mlir.memory import MEMORY_REPLACEMENTS
from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, booleans_like, element_of, shape_of

_PUNCTUATION = {"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose"}


def _rounded_division(op: Statement, new: Replacement) -> None:
    """Divides towards zero, then goes one further if that rounded the wrong way."""
    (a, b), kind = op.operands, op.result_type
    sign = "u" if op.name.endswith("ui") else "s"
    booleans = booleans_like(kind)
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
    if shape_of(kind) is None:
        result = compute(op, op.operands, element, new)
    else:
        operands = ([_lane(vector, kind, position, new) for vector in op.operands] for position in _positions(kind))
        result = _vector_of([compute(op, numbers, element, new) for numbers in operands], kind, new)
    new.define(op, [result])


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


def _clamp(op: Statement, new: Replacement) -> None:
    value, low, high = op.operands
    capped = new.value(f"arith.minimumf {value}, {high} : {op.result_type}")
    new.add(f"{op.result} = arith.maximumf {capped}, {low} : {op.result_type}")


def _scan(op: Statement, new: Replacement) -> None:
    """An inclusive scan starts from the first lane, and an exclusive one from the initial value."""
    (source, initial), (kind, outer_kind) = op.operands, op.operand_types
    element, axis = element_of(kind), op.integers("reduction_dim")[0]
    is_inclusive = op.properties["inclusive"] == "true"
    combination = op.properties["kind"].removeprefix("#vector.kind")
    lanes = []
    latest: dict[tuple[int, ...], str] = {}
    for position in _positions(kind):
        outer, step = position[:axis] + position[axis + 1 :], position[axis]
        if step:
            taken = position if is_inclusive else (*position[:axis], step - 1, *position[axis + 1 :])
            term = new.value(f"vector.broadcast {_lane(source, kind, taken, new)} : {element} to vector<1x{element}>")
            lane = new.value(
                f"vector.reduction {combination}, {term}, {latest[outer]} : vector<1x{element}> into {element}"
            )
        else:
            lane = _lane(source, kind, position, new) if is_inclusive else _lane(initial, outer_kind, outer, new)
        lanes.append(lane)
        latest[outer] = lane
    new.define(op, [_vector_of(lanes, kind, new), _vector_of(latest.values(), outer_kind, new)])


def _positions(vector: str) -> Iterator[tuple[int, ...]]:
    return product(*(range(size or 0) for size in shape_of(vector) or ()))


def _lane(vector: str, kind: str, position: Sequence[int], new: Replacement) -> str:
    return new.value(f"vector.extract {vector}{list(position)} : {element_of(kind)} from {kind}")


def _vector_of(lanes: Iterable[str], kind: str, new: Replacement) -> str:
    return new.value(f"vector.from_elements {', '.join(lanes)} : {kind}")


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
        _print_number(_lane(value, kind, position[: len(shape)], new), element, new)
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
    "math.clampf": _clamp,
    "vector.scan": _scan,
    **MEMORY_REPLACEMENTS,
    "cf.assert": _assert,
    "vector.print": _print,
}
