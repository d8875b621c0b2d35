"""The strict checks of the first stage: it must not let an undefined value decide anything.

A value that may be poison, or read from memory that was never written, has a shadow: an `i1`, or one for each lane.
Making such a value is harmless. The run is cut short where one steers a branch, an address or a division, or is passed
to a function or returned. Stored, it makes those bytes undefined.

A small struct of scalars has a lane for each field, and its shadow goes back to the caller with it. That is how Rust
returns an `Option`, whose payload is undefined in `None`.

This errs on the safe side. A shadow covers all bits of a value, and `freeze` does not clear it, since its result is
still arbitrary. An input that is dropped for no good reason costs a proof, but never raises a false alarm.
"""

import re
from collections import defaultdict
from dataclasses import replace

from mlirnb.engines.runner import Cause
from mlirnb.ir.llvm.form import Slot
from mlirnb.ir.syntax import split_list, unquoted
from mlirnb.questions.execution.llvm.checks import (
    Checker,
    element_of,
    global_in,
    lanes_of,
    shaped_like,
    splat,
    typed,
)
from mlirnb.questions.execution.llvm.module import UNDEFINED, Function, Line, Module, derived_name

_FLAGS = frozenset(("nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "fast"))
_MAY_MAKE_POISON = frozenset(
    ("load", "atomicrmw", "cmpxchg", "shl", "lshr", "ashr", "fptosi", "fptoui", "extractelement", "insertelement")
)
_POISON_AT_AN_END = re.compile(r"llvm\.(abs|ctlz|cttz)\.")
_SMALL_STRUCT = re.compile(r"\{ (\w+(?:, \w+){0,63}) \}")
_RETURNED = "ptr @mlirnb.returned_shadow"
"""It is zero except between a `ret` and its caller."""
_FLOATS = ("half", "bfloat", "float", "double", "x86_fp80", "fp128")
_NAN, _INFINITY = 0x3, 0x204  # classes of `llvm.is.fpclass`


class StrictChecker(Checker):
    """Also follows poison, to where using it is undefined."""

    is_strict = True

    def __init__(self, module: Module, function: Function) -> None:
        super().__init__(module, function)
        self._definitions = {one.result: one for one in function.instructions() if one.result}
        self._shadowed = self._find_shadowed()
        keywords = function.signature.head.partition("@")[0]
        self._may_return_undefined = "noundef" not in keywords and unquoted(function.signature.name) != module.entry

    def _find_shadowed(self) -> set[str]:
        users: defaultdict[str, list[str]] = defaultdict(list)
        for name, instruction in self._definitions.items():
            for operand in instruction.operands if _passes_poison_on(instruction) else ():
                users[operand.value].append(name)
        pending = [name for name, instruction in self._definitions.items() if _may_make_poison(instruction)]
        shadowed = set(pending)
        while pending:
            new = set(users[pending.pop()]) - shadowed
            shadowed |= new
            pending += new
        return shadowed

    def base_of(self, pointer: Slot) -> str:
        seen = set()  # dead code may define a value by itself
        while (step := self._definitions.get(pointer.value)) and pointer.value not in seen:
            seen.add(pointer.value)
            if step.form.opcode != "getelementptr":
                break
            pointer = step.operands[0]
        is_expression = pointer.value.startswith("getelementptr") and pointer.type == "ptr"
        return f"ptr {global_in(pointer.value) or pointer.value}" if is_expression else typed(pointer)

    def write(self, instruction: Line) -> None:
        opcode = instruction.form.opcode
        for operand in self._shadows(_decisive_operands(instruction)):
            if opcode == "ret" and self._may_return_undefined and _field_count(instruction.operands[0].type):
                self.lines.append(f"store {typed(operand)}, {_RETURNED}")
            else:
                self.forbid(self.any_lane(operand.value, operand.type), Cause.UNDEFINED_VALUE, instruction)
        if _returns_small_struct(instruction):
            self._call_with_shadow(instruction)
            return
        if opcode == "alloca":
            super().write(instruction)
            return
        reads_undefined = self.check(instruction)
        self.lines.append(_without_flags(instruction))
        if opcode == "store":
            self._after_store(instruction)
        elif opcode == "phi" and instruction.result in self._shadowed:
            self._phi(instruction)
        elif instruction.result in self._shadowed:
            self._define_shadow(instruction, Slot("i1", reads_undefined) if reads_undefined else None)

    def _call_with_shadow(self, call: Line) -> None:
        """Nothing can follow an `invoke`. No exception is ever thrown, so it becomes a call and an empty `invoke`."""
        text, successors = _without_flags(call), ""
        if call.form.opcode == "invoke":
            text, _, successors = text.replace(" = invoke ", " = call ", 1).rpartition(" to label ")
        self.lines.append(text)
        booleans = _shadow_type(call.form.result)
        returned = self.value(f"load {booleans}, {_RETURNED}")
        self.lines.append(f"store i64 0, {_RETURNED}")
        self._define_shadow(call, Slot(booleans, returned))
        if "noundef" in call.form.keywords:
            self.forbid(self.any_lane(returned, booleans), Cause.UNDEFINED_VALUE, call)
        if successors:
            self.lines.append(f"invoke void @llvm.donothing() to label {successors}")

    def _shadow(self, operand: Slot) -> str | None:
        """`None` if the operand is never poison."""
        if operand.value in self._shadowed:
            return _shadow_name(operand.value)
        if not _has_undefined_lanes(operand):
            return None
        if operand.value.startswith(("<", "{")):
            lanes = (f"i1 {str(bool(UNDEFINED.search(lane))).lower()}" for lane in split_list(operand.value[1:-1]))
            return f"<{', '.join(lanes)}>"
        return splat(_shadow_type(operand.type), "true")

    def _typed_shadow(self, operand: Slot) -> str:
        return f"{_shadow_type(operand.type)} {self._shadow(operand) or 'zeroinitializer'}"

    def _after_store(self, store: Line) -> None:
        value, pointer = store.operands
        if shadow := self._shadow(value):
            place = f"{typed(pointer)}, i64 {self.module.size_of(value.type)}"
            is_undefined = self.any_lane(shadow, _shadow_type(value.type))
            self.lines.append(f"call void @mlirnb.undefine(i1 {is_undefined}, {place})")

    def _phi(self, phi: Line) -> None:
        pairs = zip(phi.operands[::2], phi.operands[1::2], strict=True)
        incoming = ", ".join(f"[{self._shadow(value) or 'zeroinitializer'}, {label.value}]" for value, label in pairs)
        self.lines.append(f"{_shadow_name(phi.result)} = phi {_shadow_type(phi.form.result)} {incoming}")

    def _define_shadow(self, instruction: Line, other_cause: Slot | None) -> None:
        booleans = _shadow_type(instruction.form.result)
        causes = [*self._inherited(instruction), *self._own_causes(instruction)]
        if other_cause:
            causes.append(other_cause)
        shadow, *others = [self._reshaped(cause, booleans) for cause in causes] or ["zeroinitializer"]
        for other in others:
            shadow = self.value(f"or {booleans} {shadow}, {other}")
        self.lines.append(f"{_shadow_name(instruction.result)} = bitcast {booleans} {shadow} to {booleans}")

    def _reshaped(self, cause: Slot, kind: str) -> str:
        """`cause.value` has a lane for each of `cause.type`. Where `kind` has other lanes, one spoils all."""
        if lanes_of(cause.type) == lanes_of(kind):
            return cause.value
        whole, booleans = self.any_lane(cause.value, cause.type), shaped_like(kind, "i1")
        if not lanes_of(kind):
            return whole
        return self.value(f"select i1 {whole}, {booleans} splat (i1 true), {booleans} zeroinitializer")

    def _inherited(self, instruction: Line) -> list[Slot]:
        """The shadows that the operands hand on."""
        opcode, kind, operands = instruction.form.opcode, instruction.form.result, instruction.operands
        if opcode == "shufflevector":
            mask = split_list(instruction.text)[2]
            moved = self.value(f"shufflevector {', '.join(map(self._typed_shadow, operands))}, {mask}")
            unset = self._shadow(Slot(kind, mask.partition("> ")[2]))
            return [
                Slot(kind, self.value(f"freeze {shaped_like(kind, 'i1')} {moved}")),
                Slot(kind, unset or "zeroinitializer"),
            ]
        if opcode in ("extractelement", "insertelement"):
            *moved_operands, index = operands
            moved = self.value(f"{opcode} {', '.join(map(self._typed_shadow, moved_operands))}, {typed(index)}")
            return [Slot(kind, moved), *self._shadows([index])]
        if opcode in ("extractvalue", "insertvalue") and _field_count(operands[0].type):
            shadows, field = ", ".join(map(self._typed_shadow, operands)), split_list(instruction.text)[-1]
            moved = self.value(f"{opcode.replace('value', 'element')} {shadows}, i32 {field}")
            return [Slot(_shadow_type(kind), moved)]
        if opcode == "select":
            condition, *choices = operands
            chosen = self.value(f"select {typed(condition)}, {', '.join(map(self._typed_shadow, choices))}")
            return [Slot(_shadow_type(kind), chosen), *self._shadows([condition])]
        if instruction.callee.startswith(("llvm.masked.load", "llvm.masked.gather")):
            mask_lanes, fallback = typed(operands[2]), self._typed_shadow(operands[3])
            return [
                Slot(kind, self.value(f"select {mask_lanes}, {shaped_like(kind, 'i1')} zeroinitializer, {fallback}"))
            ]
        causes = self._shadows(operands if _passes_poison_on(instruction) else [])
        if instruction.callee.startswith("llvm.vector."):  # these move lanes about
            return [Slot("i1", self.any_lane(cause.value, cause.type)) for cause in causes]
        return causes

    def _shadows(self, operands: list[Slot]) -> list[Slot]:
        return [Slot(_shadow_type(operand.type), shadow) for operand in operands if (shadow := self._shadow(operand))]

    def _own_causes(self, instruction: Line) -> list[Slot]:
        """The conditions under which the instruction itself makes poison."""
        opcode, kind, operands = instruction.form.opcode, instruction.form.result, instruction.operands
        flags = _FLAGS.intersection(instruction.form.keywords.split())
        if opcode == "load":
            return self._broken_promises(instruction)
        if opcode in ("extractelement", "insertelement"):
            index = self.as_i64(operands[-1])
            return [Slot("i1", self.value(f"icmp uge i64 {index}, {lanes_of(operands[0].type)}"))]
        if flags & {"nnan", "ninf", "fast"}:
            return self._not_finite(instruction, flags)
        if (end := _POISON_AT_AN_END.match(instruction.callee)) and operands[2].value == "true":
            excluded = -(1 << int(element_of(kind)[1:]) - 1) if end[1] == "abs" else 0
            return [Slot(kind, self.value(f"icmp eq {typed(operands[1])}, {splat(kind, excluded)}"))]
        if exposed := _exposed_float(instruction):
            return [Slot(exposed.type, self.value(f"fcmp uno {typed(exposed)}, zeroinitializer"))]
        if opcode == "getelementptr":
            return []  # the access is checked instead
        conditions = [self._broken_flag(instruction, flag) for flag in sorted(flags)]
        if opcode in ("shl", "lshr", "ashr") and element_of(kind) != "i1":
            conditions.append(self.value(f"icmp uge {typed(operands[1])}, {splat(kind, element_of(kind)[1:])}"))
        if opcode in ("fptosi", "fptoui"):
            conditions += self._out_of_range(operands[0], int(element_of(kind)[1:]), is_signed=opcode == "fptosi")
        return [Slot(kind, condition) for condition in conditions]

    def _out_of_range(self, number: Slot, bits: int, is_signed: bool) -> list[str]:
        doubles = shaped_like(number.type, "double")
        conversion = {"double": "bitcast", "x86_fp80": "fptrunc", "fp128": "fptrunc"}.get(
            element_of(number.type), "fpext"
        )
        wide = self.value(f"{conversion} {typed(number)} to {doubles}")
        whole = self.value(f"call {doubles} @llvm.trunc({doubles} {wide})")
        low, high = (-(1 << bits - 1), 1 << bits - 1) if is_signed else (0, 1 << bits)
        return [
            self.value(f"fcmp ult {doubles} {whole}, {splat(doubles, f'{low}.0')}"),
            self.value(f"fcmp uge {doubles} {whole}, {splat(doubles, f'{high}.0')}"),
        ]

    def _broken_flag(self, instruction: Line, flag: str) -> str:
        opcode, result = instruction.form.opcode, f"{instruction.form.result} {instruction.result}"
        first, last = instruction.operands[0], instruction.operands[-1]
        kind, both, sign = first.type, f"{typed(first)}, {last.value}", "s" if flag == "nsw" else "u"
        if opcode in ("add", "sub", "mul"):
            pair = f"{{ {kind}, {shaped_like(kind, 'i1')} }}"
            checked = self.value(f"call {pair} @llvm.{sign}{opcode}.with.overflow({typed(first)}, {typed(last)})")
            return self.value(f"extractvalue {pair} {checked}, 1")
        if flag in ("nneg", "samesign"):
            signs = self.value(f"xor {both}") if flag == "samesign" else first.value
            return self.value(f"icmp slt {kind} {signs}, zeroinitializer")
        if flag == "disjoint":
            return self.value(f"icmp ne {kind} {self.value(f'and {both}')}, zeroinitializer")
        # The rest promise that nothing is lost, so undoing them must give the operand back.
        undone = {
            "trunc": f"{'sext' if sign == 's' else 'zext'} {result} to {kind}",
            "shl": f"{'ashr' if sign == 's' else 'lshr'} {result}, {last.value}",
            **dict.fromkeys(("lshr", "ashr"), f"shl {result}, {last.value}"),
            **dict.fromkeys(("sdiv", "udiv"), f"mul {result}, {last.value}"),
        }
        return self.value(f"icmp ne {typed(first)}, {self.value(undone[opcode])}")

    def _not_finite(self, instruction: Line, flags: frozenset[str]) -> list[Slot]:
        classes = sum(bits for flag, bits in (("nnan", _NAN), ("ninf", _INFINITY)) if flags & {flag, "fast"})
        values = [*instruction.operands, Slot(instruction.form.result, instruction.result)]
        floats = [value for value in values if element_of(value.type) in _FLOATS]
        return [
            Slot(
                one.type,
                self.value(f"call {shaped_like(one.type, 'i1')} @llvm.is.fpclass({typed(one)}, i32 {classes})"),
            )
            for one in floats
        ]

    def _broken_promises(self, load: Line) -> list[Slot]:
        """What the metadata of a load says of its value."""
        kind, result, causes = load.form.result, load.result, []
        nodes = {
            name: [item.split()[-1] for item in self.module.context.node(node)] for name, node in load.metadata.items()
        }
        if "nonnull" in nodes:
            causes.append(self.value(f"icmp eq {kind} {result}, null"))
        if bounds := nodes.get("range"):
            outside = splat(shaped_like(kind, "i1"), "true")
            for low, high in zip(bounds[::2], bounds[1::2], strict=True):
                above = self.value(f"sub {kind} {result}, {splat(kind, low)}")
                width = self.value(f"sub {kind} {splat(kind, high)}, {splat(kind, low)}")
                beyond = self.value(f"icmp uge {kind} {above}, {width}")
                outside = self.value(f"and {shaped_like(kind, 'i1')} {outside}, {beyond}")
            causes.append(outside)
        if size := nodes.get("dereferenceable"):
            self.access("read", load, Slot(kind, result), size[0], is_aligned=False)
        if size := nodes.get("dereferenceable_or_null"):
            promised = self.value(f"select i1 {self.value(f'icmp eq {kind} {result}, null')}, i64 0, i64 {size[0]}")
            self.access("read", load, Slot(kind, result), promised, is_aligned=False)
        return [Slot(kind, cause) for cause in causes]


def _without_flags(instruction: Line) -> str:
    """The code generator must not take for granted what we are about to check."""
    keywords = instruction.form.keywords
    kept = " ".join(word for word in keywords.split(" ") if word not in _FLAGS)
    return str(replace(instruction, text=instruction.text.replace(keywords, kept, 1)))


def _shadow_name(value: str) -> str:
    return derived_name("shadow", value)


def _field_count(kind: str) -> int:
    """Zero for any type but a small struct of scalars."""
    struct = _SMALL_STRUCT.fullmatch(kind)
    return len(split_list(struct[1])) if struct else 0


def _shadow_type(kind: str) -> str:
    fields = _field_count(kind)
    return f"<{fields} x i1>" if fields else shaped_like(kind, "i1")


def _returns_small_struct(instruction: Line) -> bool:
    """Nothing may follow a `musttail` call, so its shadow goes on to the next caller."""
    is_call = instruction.callee and not instruction.callee.startswith("llvm.")
    return bool(is_call and _field_count(instruction.form.result)) and not instruction.text.startswith("musttail")


def _has_undefined_lanes(operand: Slot) -> bool:
    """Other structs and arrays have one shadow for all, and are built up from `poison`, so theirs does not count."""
    is_aggregate = operand.type.startswith(("{", "<{", "[", "%")) and not _field_count(operand.type)
    return not is_aggregate and operand.value[:1] not in ("%", "@") and bool(UNDEFINED.search(operand.value))


def _exposed_float(instruction: Line) -> Slot | None:
    """An operand whose bits show in the result. The sign and payload of a NaN are not defined."""
    if instruction.form.opcode != "bitcast" and not instruction.callee.startswith("llvm.copysign."):
        return None
    operand = instruction.operands[-1]
    return operand if element_of(operand.type) in _FLOATS else None


def _is_pure_intrinsic(instruction: Line) -> bool:
    has_pointers = any("ptr" in operand.type for operand in instruction.operands[1:])
    return instruction.callee.startswith("llvm.") and bool(instruction.result) and not has_pointers


def _passes_poison_on(instruction: Line) -> bool:
    if instruction.callee:
        return _is_pure_intrinsic(instruction)
    return instruction.form.opcode not in ("alloca", "load", "landingpad", "va_arg")


def _may_make_poison(instruction: Line) -> bool:
    form = instruction.form
    if instruction.callee.startswith(("llvm.masked.load", "llvm.masked.gather")) or _returns_small_struct(instruction):
        return True
    if form.opcode in _MAY_MAKE_POISON or _POISON_AT_AN_END.match(instruction.callee) or _exposed_float(instruction):
        return True
    has_flags = form.opcode not in ("getelementptr", "invoke") and bool(_FLAGS.intersection(form.keywords.split()))
    if has_flags and not instruction.text.startswith("musttail"):  # nothing may follow that call
        return True
    has_unset_lanes = form.opcode == "shufflevector" and bool(UNDEFINED.search(instruction.text))
    return has_unset_lanes or (_passes_poison_on(instruction) and any(map(_has_undefined_lanes, instruction.operands)))


def _decisive_operands(instruction: Line) -> list[Slot]:
    """Those that must not be undefined."""
    opcode, operands, callee = instruction.form.opcode, instruction.operands, instruction.callee
    if opcode in ("store", "sdiv", "udiv", "srem", "urem"):
        return operands[1:]
    if callee.startswith(("llvm.masked.load", "llvm.masked.gather")):
        return operands[1:3]
    if callee:
        return [] if _is_pure_intrinsic(instruction) or callee.startswith("llvm.lifetime.") else operands
    if opcode in ("br", "switch", "ret", "load", "alloca", "atomicrmw", "cmpxchg"):
        return [operand for operand in operands if operand.type != "label"]
    return []
