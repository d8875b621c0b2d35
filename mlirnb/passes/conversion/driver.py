"""Runs a conversion.

Ops are visited in dominance order. A pattern only records what replaces its op's results: the old op and its
uses stay until the end, so each later pattern can ask for a value at any depth of the mapping. Then the uses
that are left get a value of their own type, the old ops go, and casts that cancel are removed.

The IR stays well typed because every use gets a value of just the type that it asks for, by a materialization if
need be, at a point that dominates it. That a pattern computes what its op did is up to the pattern.

A pattern that has succeeded is never rolled back. Types inside attributes are left as they are, except for a
function's own, and so are the entry arguments of an op that neither has a pattern nor passes values through.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.casts import cancelled_to, is_cast, types_text
from mlirnb.analysis.control.program import Program
from mlirnb.errors import Error
from mlirnb.ir.build import add_argument, blocks_in, drop_arguments, operands_of, ops_in
from mlirnb.ir.message import Message
from mlirnb.ir.origin import error_at, origin_of
from mlirnb.ir.traverse import walk
from mlirnb.passes.conversion import structure
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.mapping import has_types
from mlirnb.passes.conversion.trace import Trace, values_in
from mlirnb.passes.conversion.types import TypeConverter
from mlirnb.passes.conversion.values import Values, part_names
from mlirnb.semantics.model import PassThrough

Pattern = Callable[[Operation, list[list[SSAValue]], Builder], Sequence[Sequence[SSAValue]] | None]
_MAX_DEPTH = 32


class PatternSet(NamedTuple):
    """A type converter, with its patterns by op name."""

    converter: TypeConverter
    patterns: Mapping[str, Pattern]


class Driver:
    """One run of a conversion, which changes the module in place."""

    def __init__(self, module: Operation, rules: Sequence[PatternSet], partial: bool) -> None:
        self.module, self.rules, self.partial = module, rules, partial
        self.program = Program(module)
        self.trace = Trace(values_in(module))
        self.values = Values(self.program, self.trace)
        self._replaced: list[Operation] = []
        self._old_arguments: dict[Block, set[SSAValue]] = {}
        self._frozen: set[Operation | None] = set()
        """Ops whose blocks keep their arguments."""

    def run(self) -> Trace:
        pending = self._children(self.module)[::-1]
        while pending:
            replacements = self._legalize(pending.pop(), depth=0)
            pending += reversed([child for op in replacements for child in self._children(op)])
        self._rewire()
        self._remove_idle_casts()
        return self.trace

    def _children(self, op: Operation) -> list[Operation]:
        """The ops to visit inside `op`, in dominance order. It first converts the arguments of inner blocks."""
        children = []
        for region in op.regions:
            blocks = blocks_in(region)
            if len(blocks) > 1:
                # Blocks that are never reached come last.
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
                converter = self._converter_for(self._live_arguments(block))
                if converter is None:
                    break
                self._convert_arguments(block, converter, fixed=0)

    def _converter_for(self, values: Sequence[SSAValue]) -> TypeConverter | None:
        """The first converter that would change the type of one of the values."""
        for converter, _ in self.rules:
            if not all(converter.is_legal(value.type) for value in values):
                return converter
        return None

    def _legalize(self, op: Operation, depth: int) -> list[Operation]:
        """Convert the op, and then what replaces it. Gives the ops that stand for it in the end."""
        if depth > _MAX_DEPTH:
            raise error_at(op, f"the patterns keep replacing '{op.name}' without end")
        rule, signature = structure.pass_through(op), structure.signature(op)
        declined = False
        stuck: tuple[SSAValue, TypeConverter] | None = None
        for converter, patterns in self.rules:
            illegal = next((value for value in self._convertible(op, rule) if not converter.is_legal(value.type)), None)
            if illegal is None and (signature is None or converter.is_legal(signature)):
                continue
            builder = Builder(op, op)
            if op.name in patterns:
                if self._apply(op, patterns[op.name], converter, builder):
                    return [final for new in builder.made for final in self._legalize(new, depth + 1)]
                declined = True
            if rule is not None:
                self._restructure(op, rule, converter, builder)
                return self._legalize(builder.made[0], depth + 1)
            if stuck is None and illegal is not None:
                stuck = illegal, converter
        if stuck is not None and not is_cast(op):
            self._give_up(op, *stuck, declined)
        return [op]

    def _convertible(self, op: Operation, rule: PassThrough | None) -> Iterator[SSAValue]:
        """The operands and results whose types decide whether the op has to be converted."""
        if op.successor_uses and op.parent_op() in self._frozen:
            return
        fixed = 0 if rule is None else rule.fixed_operands
        yield from operands_of(op)[fixed:]
        yield from op.results

    def _give_up(self, op: Operation, value: SSAValue, converter: TypeConverter, declined: bool) -> None:
        """Record that the op keeps an old type, which is an error unless the conversion is partial."""
        self.trace.unconverted[op] = declined
        if not self.partial:
            missing = f"the pattern for '{op.name}' declined it" if declined else f"there is no pattern for '{op.name}'"
            text = f"cannot convert '{op.name}': {Message('{}', value)} is {types_text([value.type])} and must become"
            raise error_at(op, f"{text} {types_text(converter.convert(value.type))}, but {missing}")

    def _apply(self, op: Operation, pattern: Pattern, converter: TypeConverter, builder: Builder) -> bool:
        """Run the pattern and check what it gives. False if it declines."""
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
            is_value_list = isinstance(values, Sequence) and all(isinstance(value, SSAValue) for value in values)
            if not is_value_list or not has_types(values, wanted):
                raise error_at(
                    op, f"the pattern '{name}' must replace {Message('{}', result)} by a list of {types_text(wanted)}"
                )
        self._replace(op, replacements, name, converter, builder)
        return True

    def _restructure(self, op: Operation, rule: PassThrough, converter: TypeConverter, builder: Builder) -> None:
        """Convert an op that only passes values through."""
        operands = [[value] for value in operands_of(op)[: rule.fixed_operands]]
        operands += [self.values.converted(value, converter, op) for value in operands_of(op)[rule.fixed_operands :]]
        for region in op.regions:
            if region.first_block:
                self._convert_arguments(region.first_block, converter, rule.fixed_arguments)
        results = structure.rebuild(op, operands, converter, builder)
        self._replace(op, results, f"built-in {op.name}", converter, builder)

    def _replace(
        self,
        op: Operation,
        replacements: Sequence[Sequence[SSAValue]],
        pattern: str,
        converter: TypeConverter,
        builder: Builder,
    ) -> None:
        """Record what stands for each result of the op, and name the new values after the old."""
        self._replaced.append(op)
        for result, values in zip(op.results, replacements, strict=True):
            self.values.replace(result, values, pattern, converter)
            for value, name in zip(values, part_names(result, len(values), converter), strict=True):
                is_new = isinstance(value.owner, Operation) and origin_of(value.owner) is builder.origin
                if name and is_new and not value.name_hint:
                    value.name_hint = name

    def _live_arguments(self, block: Block) -> list[SSAValue]:
        return [argument for argument in block.args if argument not in self._old_arguments.get(block, ())]

    def _convert_arguments(self, block: Block, converter: TypeConverter, fixed: int) -> None:
        """Add new arguments after the old ones, which stay until the end. The first `fixed` keep their types."""
        for at, old in enumerate(self._live_arguments(block)):
            types = [old.type] if at < fixed else converter.convert(old.type)
            origin = origin_of(old)
            new = []
            for kind, name in zip(types, part_names(old, len(types), converter), strict=True):
                names = (name,) if name else ()
                new.append(add_argument(block, kind, origin.named(names)))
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
        """Bypass the casts that cancel, then remove the casts and materializations that nothing uses."""
        ops = walk(self.module)
        for op in ops:
            if is_cast(op) and (values := cancelled_to(op)) is not None:
                for result, value in zip(op.results, values, strict=True):
                    self.trace.cancelled[result] = value
                    for use in list(result.uses):
                        use.operation.operands[use.index] = value
        for op in reversed(ops):
            if not is_cast(op) and op not in self.trace.built:
                continue
            if op.results and not any(result.first_use for result in op.results):
                op.detach()
                op.drop_all_references()
