"""Keeps track of what replaces each value, and materializes a value in the types that a user asks for."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.analysis.casts import CAST, types_text
from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import operands_of
from mlirnb.ir.origin import error_at, name_of
from mlirnb.ir.traverse import definer
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.mapping import ValueMapping, Vector, has_types
from mlirnb.passes.conversion.placement import first_point_after
from mlirnb.passes.conversion.trace import Kind, Materialization, Replacement, Trace
from mlirnb.passes.conversion.types import TypeConverter


class Values:
    def __init__(self, program: Program, trace: Trace) -> None:
        self.program, self.trace, self.mapping = program, trace, ValueMapping()
        self._converters: dict[SSAValue, TypeConverter] = {}
        self._made: dict[tuple[Vector, str], Materialization] = {}
        self._unresolved: list[Operation] = []

    def replace(self, old: SSAValue, new: Sequence[SSAValue], pattern: str, converter: TypeConverter) -> None:
        self.mapping.map([old], new)
        self._converters[old] = converter
        self.trace.replacements[old] = Replacement(tuple(new), pattern)

    def converted(self, value: SSAValue, converter: TypeConverter, user: Operation) -> list[SSAValue]:
        wanted = converter.convert(value.type)
        found = self.mapping.lookup_or_default([value], wanted)
        if has_types(found, wanted) or not wanted:
            return list(found[: len(wanted)])
        return list(self._materialize("target", value, found, wanted, converter, user))

    def _materialize(
        self,
        kind: Kind,
        value: SSAValue,
        inputs: Vector,
        types: Sequence[Attribute],
        converter: TypeConverter,
        user: Operation,
    ) -> Vector:
        key = (inputs or (value,), types_text(types))
        if key not in self._made:
            builder = Builder(first_point_after(key[0], self.program), definer(value))
            custom = converter.source if kind == "source" else converter.target
            outputs = custom(builder, inputs, types) if custom else None
            if outputs is None:
                outputs = builder.op(CAST, *inputs, types=types)
            if not has_types(outputs, types):
                raise error_at(user, f"the {kind} materialization must give {types_text(types)}")
            for output, name in zip(outputs, part_names(value, len(types), converter), strict=True):
                output.name_hint = output.name_hint or name if output.owner in builder.made else output.name_hint
            self._made[key] = Materialization(kind, inputs, tuple(outputs), builder.made, [])
            self._unresolved += builder.made
            self.trace.built.update(dict.fromkeys(builder.made))
        made = self._made[key]
        if not made.users or made.users[-1] is not user:
            made.users.append(user)
        if not any(made is known for known in self.trace.materializations.setdefault(value, [])):
            self.trace.materializations[value].append(made)
        return made.outputs

    def rewire(self, ops: list[Operation]) -> None:
        """Give each operand of the ops that stay a value that stays, of the same type."""
        self._unresolved = ops
        for op in self._unresolved:  # it grows as materializations are made
            if any(operand in self._converters for operand in operands_of(op)):
                op.operands = [self._living(operand, op) for operand in operands_of(op)]

    def _living(self, value: SSAValue, user: Operation) -> SSAValue:
        (found,) = self.mapping.lookup_or_default([value], [value.type])
        if found not in self._converters:
            return found
        deepest = self.mapping.lookup_or_default([found])
        return self._materialize("source", found, deepest, [value.type], self._converters[found], user)[0]


def part_names(value: SSAValue, count: int, converter: TypeConverter) -> list[str | None]:
    name = (name_of(value) or "").replace("#", ".")
    if not name:
        return [None] * count
    stem = f"v{name}" if name[0].isdigit() else name
    parts = converter.parts if len(converter.parts) == count else range(count)
    return [stem] if count == 1 else [f"{stem}.{part}" for part in parts]
