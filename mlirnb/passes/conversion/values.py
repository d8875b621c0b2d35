"""Keeps track of what replaces each value, and materializes a value in the types that a user asks for."""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.analysis.casts import types_text
from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import operands_of
from mlirnb.ir.origin import error_at, name_of
from mlirnb.ir.traverse import definer
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.mapping import ValueMapping, Vector, has_types
from mlirnb.passes.conversion.placement import first_point_after
from mlirnb.passes.conversion.trace import Kind, Materialization, Replacement, Trace
from mlirnb.passes.conversion.types import TypeConverter
from mlirnb.semantics.dialects.builtin import CAST


class Values:
    """What stands for each replaced value, and the materializations made so far, each of which is reused."""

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
        """The value in the converter's new types, for `user`."""
        wanted = converter.convert(value.type)
        found = self.mapping.lookup_or_default([value], wanted)
        if not wanted:
            return []
        if has_types(found, wanted):
            return list(found)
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
        """`value` in these types, built from `inputs`, which stand for it."""
        # A value that became nothing is rebuilt where it was defined.
        anchors = inputs or (value,)
        key = (anchors, types_text(types))
        if key not in self._made:
            builder = Builder(first_point_after(anchors, self.program), definer(value))
            custom = converter.source if kind == "source" else converter.target
            outputs = custom(builder, inputs, types) if custom else None
            if outputs is None:
                outputs = builder.op(CAST, *inputs, types=types)
            if not has_types(outputs, types):
                raise error_at(user, f"the {kind} materialization must give {types_text(types)}")
            for output, name in zip(outputs, part_names(value, len(types), converter), strict=True):
                if output.owner in builder.made and not output.name_hint:
                    output.name_hint = name
            self._made[key] = Materialization(kind, inputs, tuple(outputs), builder.made, [])
            self._unresolved += builder.made
            self.trace.built.update(dict.fromkeys(builder.made))
        made = self._made[key]
        if not made.users or made.users[-1] is not user:
            made.users.append(user)
        recorded = self.trace.materializations.setdefault(value, [])
        if not any(made is known for known in recorded):
            recorded.append(made)
        return made.outputs

    def rewire(self, ops: list[Operation]) -> None:
        """Give each operand of the ops that stay a value that stays, of the same type."""
        self._unresolved = ops
        for op in self._unresolved:  # it grows as materializations are made
            if any(operand in self._converters for operand in operands_of(op)):
                op.operands = [self._living(operand, op) for operand in operands_of(op)]

    def _living(self, value: SSAValue, user: Operation) -> SSAValue:
        """A value of the same type that is not about to be removed: itself, a replacement or a rebuilt one."""
        (found,) = self.mapping.lookup_or_default([value], [value.type])
        if found not in self._converters:
            return found
        deepest = self.mapping.lookup_or_default([found])
        return self._materialize("source", found, deepest, [value.type], self._converters[found], user)[0]


def part_names(value: SSAValue, count: int, converter: TypeConverter) -> list[str | None]:
    """Names for the values that replace `value`, such as `x.lo` and `x.hi`."""
    name = (name_of(value) or "").replace("#", ".")
    if not name:
        return [None] * count
    stem = f"v{name}" if name[0].isdigit() else name
    if count == 1:
        return [stem]
    parts = converter.parts if len(converter.parts) == count else range(count)
    return [f"{stem}.{part}" for part in parts]
