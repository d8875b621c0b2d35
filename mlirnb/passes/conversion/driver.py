"""Runs a conversion.

Ops are visited in dominance order. A pattern only records what replaces its op's results: the old op and its
uses stay until the end, so each later pattern can ask for a value at any depth of the mapping. Then the uses
that are left get a value of their own type, the old ops go, and casts that cancel are removed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Block, Operation, SSAValue

from mlirnb.analysis.calls import function_of
from mlirnb.analysis.casts import CAST, cancelled_to, types_text
from mlirnb.analysis.program import Program
from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import add_argument, blocks_in, drop_arguments, operands_of, ops_in
from mlirnb.ir.origin import Origin, name_of, origin_of
from mlirnb.ir.traverse import definer, values_of, walk
from mlirnb.message import Message
from mlirnb.passes.conversion import structure
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.mapping import ValueMapping, Values, has_types
from mlirnb.passes.conversion.placement import first_point_after
from mlirnb.passes.conversion.trace import Kind, Materialization, Replacement, Trace
from mlirnb.passes.conversion.types import TypeConverter

Pattern = Callable[[Operation, list[list[SSAValue]], Builder], Sequence[Sequence[SSAValue]] | None]
_MAX_DEPTH = 32


class Rules(NamedTuple):
    converter: TypeConverter
    patterns: Mapping[str, Pattern]


class Driver:
    def __init__(self, module: Operation, rules: Sequence[Rules], partial: bool) -> None:
        self.module, self.rules, self.partial = module, rules, partial
        self.program, self.mapping = Program(module), ValueMapping()
        self.trace = Trace({value for op in walk(module) for value in values_of(op)})
        self._replaced: list[Operation] = []
        self._old_arguments: dict[Block, set[SSAValue]] = {}
        self._converters: dict[SSAValue, TypeConverter] = {}
        self._made: dict[tuple[Values, str], Materialization] = {}
        self._unresolved: list[Operation] = []
        self._frozen: set[Operation | None] = set()

    def run(self) -> Trace:
        pending = self._children(self.module)[::-1]
        while pending:
            pending += reversed([child for op in self._legalize(pending.pop(), 0) for child in self._children(op)])
        self._rewire()
        self._remove_idle_casts()
        return self.trace

    def _children(self, op: Operation) -> list[Operation]:
        children = []
        for region in op.regions:
            blocks = blocks_in(region)
            if len(blocks) > 1:
                blocks = list(dict.fromkeys([*self.program.flow(region).order, *blocks]))
                self._convert_inner_blocks(op, blocks[1:])
            children += [child for block in blocks for child in ops_in(block)]
        return [child for child in children if child not in self.trace.built]

    def _convert_inner_blocks(self, op: Operation, blocks: list[Block]) -> None:
        if structure.has_foreign_branch(op):
            self._frozen.add(op)
            return
        for block in blocks:
            for _ in range(_MAX_DEPTH):
                arguments = self._live_arguments(block)
                converter = next((c for c, _ in self.rules if not all(c.is_legal(a.type) for a in arguments)), None)
                if converter:
                    self._convert_arguments(block, converter, 0)
                else:
                    break

    def _legalize(self, op: Operation, depth: int) -> list[Operation]:
        """The ops that stand for `op` in the end."""
        if depth > _MAX_DEPTH:
            raise _error(op, f"the patterns keep replacing '{op.name}' without end")
        declined, stuck = False, None
        for converter, patterns in self.rules:
            illegal = next((value for value in self._convertible(op) if not converter.is_legal(value.type)), None)
            signature = structure.function_type(op) if op.name == "func.func" else None
            if not illegal and (not signature or converter.is_legal(signature)):
                continue
            builder = Builder(op, op)
            if op.name in patterns and self._apply(op, patterns[op.name], converter, builder):
                return [final for new in builder.made for final in self._legalize(new, depth + 1)]
            if structure.is_structural(op):
                self._restructure(op, converter, builder)
                return self._legalize(builder.made[0], depth + 1)
            declined, stuck = declined or op.name in patterns, stuck or (illegal, converter)
        if stuck and stuck[0] and op.name != CAST:
            self._give_up(op, stuck[0], stuck[1], declined)
        return [op]

    def _convertible(self, op: Operation) -> Iterator[SSAValue]:
        if op.successor_uses and op.parent_op() in self._frozen:
            return
        fixed = structure.FIXED_OPERANDS[op.name] if structure.is_structural(op) else 0
        yield from operands_of(op)[fixed:]
        yield from op.results

    def _give_up(self, op: Operation, value: SSAValue, converter: TypeConverter, declined: bool) -> None:
        self.trace.unconverted[op] = declined
        if not self.partial:
            missing = f"the pattern for '{op.name}' declined it" if declined else f"there is no pattern for '{op.name}'"
            text = f"cannot convert '{op.name}': {Message('{}', value)} is {types_text([value.type])} and must become"
            raise _error(op, f"{text} {types_text(converter.convert(value.type))}, but {missing}")

    def _apply(self, op: Operation, pattern: Pattern, converter: TypeConverter, builder: Builder) -> bool:
        operands = [self._converted(operand, converter, op) for operand in operands_of(op)]
        name = getattr(pattern, "__name__", "pattern")
        try:
            replacements = pattern(op, operands, builder)
        except Exception as error:
            cause = error.cause if isinstance(error, Error) else f"{type(error).__name__}: {error}"
            raise _error(op, f"the pattern '{name}' failed on '{op.name}': {cause}") from error
        if replacements is None:
            builder.undo()
            return False
        if not isinstance(replacements, Sequence) or len(replacements) != len(op.results):
            raise _error(op, f"the pattern '{name}' must return one list of values for each result of '{op.name}'")
        for result, values in zip(op.results, replacements, strict=True):
            wanted = converter.convert(result.type)
            if (
                not isinstance(values, Sequence)
                or not all(isinstance(v, SSAValue) for v in values)
                or not has_types(values, wanted)
            ):
                raise _error(
                    op, f"the pattern '{name}' must replace {Message('{}', result)} by a list of {types_text(wanted)}"
                )
        self._replace(op, replacements, name, converter, builder)
        return True

    def _restructure(self, op: Operation, converter: TypeConverter, builder: Builder) -> None:
        fixed = structure.FIXED_OPERANDS[op.name]
        operands = [[v] if at < fixed else self._converted(v, converter, op) for at, v in enumerate(operands_of(op))]
        for region in op.regions:
            if region.first_block:
                self._convert_arguments(region.first_block, converter, op.name in structure.COUNTED_LOOPS)
        self._replace(
            op, structure.rebuild(op, operands, converter, builder), f"built-in {op.name}", converter, builder
        )

    def _replace(
        self,
        op: Operation,
        replacements: Sequence[Sequence[SSAValue]],
        pattern: str,
        converter: TypeConverter,
        builder: Builder,
    ) -> None:
        self._replaced.append(op)
        for result, values in zip(op.results, replacements, strict=True):
            self._record(result, values, pattern, converter)
            for value, name in zip(values, _part_names(result, len(values), converter), strict=True):
                if (
                    name
                    and not value.name_hint
                    and origin_of(definer(value)) is builder.origin
                    and value.owner is definer(value)
                ):
                    value.name_hint = name

    def _record(self, old: SSAValue, new: Sequence[SSAValue], pattern: str, converter: TypeConverter) -> None:
        self.mapping.map([old], new)
        self._converters[old] = converter
        self.trace.replacements[old] = Replacement(tuple(new), pattern, symbol_name(function_of(definer(old))))

    def _live_arguments(self, block: Block) -> list[SSAValue]:
        return [argument for argument in block.args if argument not in self._old_arguments.get(block, ())]

    def _convert_arguments(self, block: Block, converter: TypeConverter, fixed: int) -> None:
        """New arguments go after the old ones, which stay until the end."""
        for at, old in enumerate(self._live_arguments(block)):
            types, origin = [old.type] if at < fixed else converter.convert(old.type), origin_of(old)
            names = _part_names(old, len(types), converter)
            new = [
                add_argument(block, t, Origin(origin.line, origin.column, (n,) if n else ()))
                for t, n in zip(types, names, strict=True)
            ]
            self._old_arguments.setdefault(block, set()).add(old)
            self._record(old, new, "built-in block signature", converter)

    def _converted(self, value: SSAValue, converter: TypeConverter, user: Operation) -> list[SSAValue]:
        wanted = converter.convert(value.type)
        found = self.mapping.lookup_or_default([value], wanted)
        if has_types(found, wanted) or not wanted:
            return list(found[: len(wanted)])
        return list(self._materialize("target", value, found, wanted, converter, user))

    def _materialize(
        self,
        kind: Kind,
        value: SSAValue,
        inputs: Values,
        types: Sequence[Attribute],
        converter: TypeConverter,
        user: Operation,
    ) -> Values:
        key = (inputs or (value,), types_text(types))
        if key not in self._made:
            builder = Builder(first_point_after(key[0], self.program), definer(value))
            custom = converter.source if kind == "source" else converter.target
            outputs = custom(builder, inputs, types) if custom else None
            if outputs is None:
                outputs = builder.op(CAST, *inputs, types=types)
            if not has_types(outputs, types):
                raise _error(user, f"the {kind} materialization must give {types_text(types)}")
            for output, name in zip(outputs, _part_names(value, len(types), converter), strict=True):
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

    def _rewire(self) -> None:
        """Give each use that is left a living value of its type, then remove the old ops and arguments."""
        gone = {inner for op in self._replaced for inner in walk(op)}
        self._unresolved = [op for op in walk(self.module) if op not in gone]
        for op in self._unresolved:  # it grows as materializations are made
            if any(operand in self._converters for operand in operands_of(op)):
                op.operands = [self._living(operand, op) for operand in operands_of(op)]
        for op in self._replaced:
            op.detach()
            op.drop_all_references()
        for block, arguments in self._old_arguments.items():
            drop_arguments(block, arguments)

    def _living(self, value: SSAValue, user: Operation) -> SSAValue:
        (found,) = self.mapping.lookup_or_default([value], [value.type])
        if found not in self._converters:
            return found
        deepest = self.mapping.lookup_or_default([found])
        return self._materialize("source", found, deepest, [value.type], self._converters[found], user)[0]

    def _remove_idle_casts(self) -> None:
        ops = walk(self.module)
        for op in ops:
            if op.name == CAST and (values := cancelled_to(op)) is not None:
                for result, value in zip(op.results, values, strict=True):
                    for use in list(result.uses):
                        use.operation.operands[use.index] = value
        for op in reversed(ops):
            if (
                (op.name == CAST or op in self.trace.built)
                and op.results
                and not any(result.first_use for result in op.results)
            ):
                op.detach()
                op.drop_all_references()


def _part_names(value: SSAValue, count: int, converter: TypeConverter) -> list[str | None]:
    name = (name_of(value) or "").replace("#", ".")
    if not name:
        return [None] * count
    stem = f"v{name}" if name[0].isdigit() else name
    parts = converter.parts if len(converter.parts) == count else range(count)
    return [stem] if count == 1 else [f"{stem}.{part}" for part in parts]


def _error(op: Operation, cause: str) -> Error:
    origin = origin_of(op)
    return Error(cause, origin.line or None, origin.column)
