"""Runs a conversion.

Ops are visited in dominance order. A pattern only records what replaces its op's results: the old op and its
uses stay until the end, so each later pattern can ask for a value at any depth of the mapping. Then the uses
that are left get a value of their own type, the old ops go, and casts that cancel are removed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.casts import CAST, cancelled_to, types_text
from mlirnb.analysis.control.program import Program
from mlirnb.errors import Error
from mlirnb.ir.build import add_argument, blocks_in, drop_arguments, operands_of, ops_in
from mlirnb.ir.message import Message
from mlirnb.ir.origin import Origin, error_at, origin_of
from mlirnb.ir.traverse import definer, walk
from mlirnb.passes.conversion import structure
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.mapping import has_types
from mlirnb.passes.conversion.trace import Trace, values_in
from mlirnb.passes.conversion.types import TypeConverter
from mlirnb.passes.conversion.values import Values, part_names

Pattern = Callable[[Operation, list[list[SSAValue]], Builder], Sequence[Sequence[SSAValue]] | None]
_MAX_DEPTH = 32


class Rules(NamedTuple):
    converter: TypeConverter
    patterns: Mapping[str, Pattern]


class Driver:
    def __init__(self, module: Operation, rules: Sequence[Rules], partial: bool) -> None:
        self.module, self.rules, self.partial = module, rules, partial
        self.program = Program(module)
        self.trace = Trace(values_in(module))
        self.values = Values(self.program, self.trace)
        self._replaced: list[Operation] = []
        self._old_arguments: dict[Block, set[SSAValue]] = {}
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
            raise error_at(op, f"the patterns keep replacing '{op.name}' without end")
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
            raise error_at(op, f"{text} {types_text(converter.convert(value.type))}, but {missing}")

    def _apply(self, op: Operation, pattern: Pattern, converter: TypeConverter, builder: Builder) -> bool:
        operands = [self.values.converted(operand, converter, op) for operand in operands_of(op)]
        name = getattr(pattern, "__name__", "pattern")
        try:
            replacements = pattern(op, operands, builder)
        except Exception as error:
            cause = error.cause if isinstance(error, Error) else f"{type(error).__name__}: {error}"
            raise error_at(op, f"the pattern '{name}' failed on '{op.name}': {cause}") from error
        if replacements is None:
            builder.undo()
            return False
        if not isinstance(replacements, Sequence) or len(replacements) != len(op.results):
            raise error_at(op, f"the pattern '{name}' must return one list of values for each result of '{op.name}'")
        for result, values in zip(op.results, replacements, strict=True):
            wanted = converter.convert(result.type)
            if (
                not isinstance(values, Sequence)
                or not all(isinstance(v, SSAValue) for v in values)
                or not has_types(values, wanted)
            ):
                raise error_at(
                    op, f"the pattern '{name}' must replace {Message('{}', result)} by a list of {types_text(wanted)}"
                )
        self._replace(op, replacements, name, converter, builder)
        return True

    def _restructure(self, op: Operation, converter: TypeConverter, builder: Builder) -> None:
        fixed = structure.FIXED_OPERANDS[op.name]
        operands = [
            [v] if at < fixed else self.values.converted(v, converter, op) for at, v in enumerate(operands_of(op))
        ]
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
            self.values.replace(result, values, pattern, converter)
            for value, name in zip(values, part_names(result, len(values), converter), strict=True):
                if (
                    name
                    and not value.name_hint
                    and origin_of(definer(value)) is builder.origin
                    and value.owner is definer(value)
                ):
                    value.name_hint = name

    def _live_arguments(self, block: Block) -> list[SSAValue]:
        return [argument for argument in block.args if argument not in self._old_arguments.get(block, ())]

    def _convert_arguments(self, block: Block, converter: TypeConverter, fixed: int) -> None:
        """New arguments go after the old ones, which stay until the end."""
        for at, old in enumerate(self._live_arguments(block)):
            types, origin = [old.type] if at < fixed else converter.convert(old.type), origin_of(old)
            names = part_names(old, len(types), converter)
            new = [
                add_argument(block, t, Origin(origin.line, origin.column, (n,) if n else ()))
                for t, n in zip(types, names, strict=True)
            ]
            self._old_arguments.setdefault(block, set()).add(old)
            self.values.replace(old, new, "built-in block signature", converter)

    def _rewire(self) -> None:
        """Give each use that is left a living value of its type, then remove the old ops and arguments."""
        gone = {inner for op in self._replaced for inner in walk(op)}
        self.values.rewire([op for op in walk(self.module) if op not in gone])
        for op in self._replaced:
            op.detach()
            op.drop_all_references()
        for block, arguments in self._old_arguments.items():
            drop_arguments(block, arguments)

    def _remove_idle_casts(self) -> None:
        ops = walk(self.module)
        for op in ops:
            if op.name == CAST and (values := cancelled_to(op)) is not None:
                for result, value in zip(op.results, values, strict=True):
                    self.trace.cancelled[result] = value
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
