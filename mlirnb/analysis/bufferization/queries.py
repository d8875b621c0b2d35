"""The questions of MLIR's `AnalysisState` about operands and values. An operand is given as an op and an index.

Each is answered as upstream does, from the op's model and from which tensors share a buffer.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product

from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from mlirnb.analysis.bufferization.decisions import Decisions, accessed_arguments, value_of
from mlirnb.analysis.bufferization.options import is_on, list_option
from mlirnb.analysis.bufferization.sharing import Sharing
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.program import Program
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import ancestors, block_of, definer
from mlirnb.semantics.bufferizable.base import (
    UNKNOWN,
    AliasingOperand,
    AliasingValue,
    Bufferizable,
    CalleeSummary,
    Relation,
    bufferizable,
)
from mlirnb.semantics.bufferizable.func import is_function_boundary
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor


@dataclass(frozen=True)
class TraversalConfig:
    """Where `find_value_in_reverse_use_def_chain` stops."""

    always_include_leaves: bool = True
    follow_in_place_only: bool = False
    follow_equivalent_only: bool = False
    follow_unknown_ops: bool = False
    follow_same_type_or_casts_only: bool = False
    revisit_already_visited_values: bool = False


class Queries:
    """Answers about one module, given the decisions of the pass. Users get them as an `AnalysisState`."""

    def __init__(self, module: Operation, options: Mapping[str, str], decisions: Decisions) -> None:
        self.module, self.decisions, self.facts = module, decisions, Program(module)
        self._options = dict(options)
        self._read: dict[SSAValue, bool] = {}
        self._feeding: dict[Operation, dict[SSAValue, list[AliasingOperand]]] = {}
        self.sharing = Sharing(module)

    def is_analysed(self, op: Operation) -> bool:
        """Whether the options leave the analysis on for the op's function."""
        if is_on(self._options, "copy-before-write"):
            return False
        skipped = list_option(self._options, "no-analysis-func-filter")
        return not skipped or symbol_name(function_of(op)) not in skipped

    def is_outside_scope(self, op: Operation) -> bool:
        """Whether it is part of a function boundary, and the options leave those on tensors."""
        return is_function_boundary(op) and not is_on(self._options, "bufferize-function-boundaries")

    def model(self, op: Operation) -> Bufferizable:
        return UNKNOWN if self.is_outside_scope(op) else bufferizable(op.name)

    def get_options(self) -> dict[str, str]:
        """Those of the `one-shot-bufferize` pass that was asked."""
        return dict(self._options)

    def reset_cache(self) -> None:
        self._read.clear()
        self._feeding.clear()

    def get_aliasing_values(self, op: Operation, index: int) -> list[AliasingValue]:
        """The values that alias the operand if it bufferizes in place."""
        return list(self.model(op).aliases(op, index, self)) if is_tensor(operands_of(op)[index]) else []

    def get_aliasing_op_operands(self, value: SSAValue) -> list[AliasingOperand]:
        """The operands that alias the value if they bufferize in place."""
        if (yielded := self.model(definer(value)).yielded(value)) is not None:
            return list(yielded)
        feeders = [definer(value)]
        if isinstance(value, BlockArgument) and value.block.prev_block:
            feeders = list({use.operation: None for use in value.block.uses})
        return [operand for op in feeders for operand in self._operands_by_alias(op).get(value, ())]

    def _operands_by_alias(self, op: Operation) -> dict[SSAValue, list[AliasingOperand]]:
        """Kept, since a loop or a call may have hundreds of results, and each is asked about."""
        if op not in self._feeding:
            operands: dict[SSAValue, list[AliasingOperand]] = {}
            for index in range(len(op.operands)):
                for value, relation, is_definite in self.get_aliasing_values(op, index):
                    operands.setdefault(value, []).append(AliasingOperand(op, index, relation, is_definite))
            self._feeding[op] = operands
        return self._feeding[op]

    def bufferizes_to_memory_read(self, op: Operation, index: int) -> bool:
        return self.model(op).reads(op, index, self)

    def bufferizes_to_memory_write(self, subject: Operation | SSAValue, index: int = 0) -> bool:
        """For an operand, whether the op writes it. For a value, whether it has contents of its own."""
        if isinstance(subject, Operation):
            return self.model(subject).writes(subject, index, self)
        op = definer(subject)
        if isinstance(subject, BlockArgument) or self.model(op) is UNKNOWN:
            return True
        operands = self.get_aliasing_op_operands(subject)
        if not operands:
            return self.model(op).defines_contents(op)

        def is_written_inside(value: SSAValue) -> bool:
            return op in ancestors(definer(value)) and self.bufferizes_to_memory_write(value)

        if any(self.bufferizes_to_memory_write(*operand[:2]) for operand in operands):
            return True
        starts = [value_of(operand[:2]) for operand in operands if op.regions]
        return bool(self._search(starts, is_written_inside, TraversalConfig(always_include_leaves=False)))

    def bufferizes_to_alias_only(self, op: Operation, index: int) -> bool:
        touches = self.bufferizes_to_memory_read(op, index) or self.bufferizes_to_memory_write(op, index)
        return not touches and bool(self.get_aliasing_values(op, index))

    def can_omit_tensor_copy(self, op: Operation, index: int) -> bool:
        """Whether a new buffer for the operand could stay unfilled."""
        if self.has_undefined_contents(op, index):
            return True
        if self.bufferizes_to_memory_read(op, index):
            return False
        aliases = self.get_aliasing_values(op, index)
        return self.bufferizes_to_memory_write(op, index) or not any(self.is_value_read(a.value) for a in aliases)

    def is_value_read(self, value: SSAValue) -> bool:
        """Whether an op reads the value, directly or through ops that only make an alias."""
        if value not in self._read:
            self._read[value] = False  # a loop's model asks again, about the value that the loop carries
            try:
                self._read[value] = self._has_reader(value)
            except BaseException:  # an interrupt must not make the provisional answer last
                del self._read[value]
                raise
        return self._read[value]

    def _has_reader(self, value: SSAValue) -> bool:
        pending, seen = [value], {value}
        while pending:
            for use in pending.pop().uses:
                if self.bufferizes_to_memory_read(use.operation, use.index):
                    return True
                if self.bufferizes_to_alias_only(use.operation, use.index):
                    aliases = {alias.value for alias in self.get_aliasing_values(use.operation, use.index)}
                    pending += aliases - seen
                    seen |= aliases
        return False

    def find_value_in_reverse_use_def_chain(
        self, value: SSAValue, condition: Callable[[SSAValue], bool], config: TraversalConfig | None = None
    ) -> list[SSAValue]:
        """Follow aliasing operands back from the value, to the first values that meet the condition."""
        return self._search([value], condition, config or TraversalConfig())

    def find_definitions(self, value: SSAValue) -> list[SSAValue]:
        """The values that may give the value its contents."""
        return self._search([value], self.bufferizes_to_memory_write, TraversalConfig(always_include_leaves=False))

    def _search(
        self, starts: Iterable[SSAValue], condition: Callable[[SSAValue], bool], config: TraversalConfig
    ) -> list[SSAValue]:
        """Walk back from the starts along aliasing operands, and collect the values at which the walk stops."""
        found: dict[SSAValue, None] = {}
        pending, seen = list(starts), set()
        while pending:
            value = pending.pop()
            is_repeat = value in seen
            seen.add(value)
            if not is_repeat and condition(value):
                found[value] = None
                continue
            if is_repeat and config.revisit_already_visited_values:
                continue  # a second visit would find the same values, or never end
            is_opaque = self.model(definer(value)) is UNKNOWN and not config.follow_unknown_ops
            operands = [] if is_repeat or is_opaque else self.get_aliasing_op_operands(value)
            followed = [value_of(operand[:2]) for operand in operands if self._follows(operand, value, config)]
            if config.always_include_leaves and (not operands or len(followed) < len(operands)):
                found[value] = None
            pending += followed
        return list(found)

    def _follows(self, operand: AliasingOperand, value: SSAValue, config: TraversalConfig) -> bool:
        """Whether the config lets the search step from the value to this operand."""
        same_type = value_of(operand[:2]).type == value.type or self.model(operand.op).is_cast
        if config.follow_equivalent_only and operand.relation is not Relation.EQUIVALENT:
            return False
        if config.follow_in_place_only and not self.is_in_place(operand.op, operand.index):
            return False
        return same_type or not config.follow_same_type_or_casts_only

    def is_in_place(self, op: Operation, index: int) -> bool:
        return (op, index) not in self.decisions.out_of_place

    def are_equivalent_bufferized_values(self, first: SSAValue, second: SSAValue) -> bool:
        return self.sharing.are_equivalent(first, second)

    def are_aliasing_bufferized_values(self, first: SSAValue, second: SSAValue) -> bool:
        return self.sharing.are_aliasing(first, second)

    def has_undefined_contents(self, op: Operation, index: int) -> bool:
        return not self.find_definitions(operands_of(op)[index])

    def get_enclosing_repetitive_region(self, subject: Operation | SSAValue | Block) -> Region | None:
        """The nearest region around an op, a block or a value's definition that may run more than once."""
        block = block_of(subject) if isinstance(subject, SSAValue) else subject
        region = block.parent_region() if block else None
        while region and region.parent and not self.model(region.parent).repeats(region.parent, self):
            region = region.parent.parent_region()
        return region

    def callee(self, op: Operation) -> Operation | None:
        call = model_of(op).call(op)
        return self.facts.symbol(op, call.callee) if call else None

    def signature(self, call: Operation) -> CalleeSummary | None:
        """What the callee does with its tensors, if the call can rely on that."""
        callee = self.callee(call)
        if not callee or callee not in self.sharing.signatures or not self.is_analysed(call):
            return None
        if callee.regions[0].first_block:
            return self.sharing.signatures[callee]
        # Without a body, any result may be any argument.
        operands = [index for index, value in enumerate(call.operands) if is_tensor(value)]
        results = [index for index, value in enumerate(call.results) if is_tensor(value)]
        attributes = self.decisions.accesses.get(callee) or ['"read-write"'] * len(call.operands)
        read, written = accessed_arguments(attributes)
        return CalleeSummary(read, written, aliases=frozenset(product(operands, results)), equivalents=frozenset())
