"""The basic facts about a module that every other analysis builds on: symbols, control flow and integers.

An integer is a `Linear` form over unknowns, and equals the value read as signed. A form that could wrap is
dropped for a fresh unknown; for an `index` it gains an unknown multiple of 2^64 instead, so that `k + 1` still
differs from `k`. Ops marked `nsw`, affine maps and the counters of `index` loops are taken not to wrap. That trust
is good only for code that really runs, so whether an op may be speculated is asked of `Program.strict`.

Conditions are left out: a value has one form, whichever branches lead to its use.
"""

import copy
from collections.abc import Sequence
from functools import cached_property

from xdsl.ir import Block, Operation, Region, SSAValue

from mlirnb.analysis.caches import Caches
from mlirnb.analysis.control.flow import Flow, NaturalLoop, incoming
from mlirnb.analysis.control.induction import Counter, find_counter
from mlirnb.ir.attributes import symbol_name, text_of
from mlirnb.ir.traverse import ancestors, block_of, children, definer
from mlirnb.semantics.linear import Linear, Symbol, fits, modulo_width, signed_range, wrapped
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Bounds
from mlirnb.semantics.regions import may_wrap
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_MAX_DEPTH = 24
_MAX_TERMS = 8


class Program:
    """Answers what models and other analyses ask about a module's symbols, loops and integers."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.caches = Caches()
        self._symbol_tables: dict[Operation, dict[str | None, Operation]] = {}
        self._flows: dict[Region, Flow] = self.caches.by_region()
        self._reset_integers(trusts_no_wrap=True)

    def _reset_integers(self, trusts_no_wrap: bool) -> None:
        self.trusts_no_wrap = trusts_no_wrap
        self.symbol_owners: dict[Symbol, SSAValue] = {}
        """For an unknown, the value that brought it in: it changes only when that value is computed again."""
        self._counters: dict[Block, Counter | None] = self.caches.by_block()
        """For each loop, by its header."""
        self._bounds: dict[Operation, Sequence[Bounds] | None] = self.caches.by_op()
        self._integers: dict[SSAValue, Linear] = self.caches.by_value()
        self._depth = 0

    @cached_property
    def strict(self) -> "Program":
        """The same symbols and control flow, with integers that may wrap wherever their ranges allow."""
        strict = copy.copy(self)
        strict._reset_integers(trusts_no_wrap=False)
        return strict

    def symbol(self, user: Operation, name: str | None) -> Operation | None:
        """The op that `name` refers to where `user` stands."""
        table = next((op for op in ancestors(user) if model_of(op).is_symbol_table(op)), self.module)
        if table not in self._symbol_tables:
            self._symbol_tables[table] = {symbol_name(op): op for op in children(table)}
        definition = self._symbol_tables[table].get(name) if name else None
        if definition is not None:
            self.caches.record_use(user, definition)
        return definition

    def flow(self, region: Region) -> Flow:
        if region not in self._flows:
            self._flows[region] = Flow(region)
        return self._flows[region]

    def loop_around(self, block: Block) -> NaturalLoop | None:
        assert block.parent
        return self.flow(block.parent).innermost.get(block)

    def bounds(self, loop: Operation) -> Sequence[Bounds] | None:
        if loop not in self._bounds:
            self._bounds[loop] = model_of(loop).bounds(loop, self)
        return self._bounds[loop]

    def counter(self, loop: NaturalLoop) -> Counter | None:
        if loop.header not in self._counters:
            assert loop.header.parent
            self._counters[loop.header] = None  # its own start or limit may lead back here
            try:
                self._counters[loop.header] = find_counter(loop, self.flow(loop.header.parent), self)
            except BaseException:  # an interrupt must not make the provisional answer last
                del self._counters[loop.header]
                raise
        return self._counters[loop.header]

    def integer(self, value: SSAValue) -> Linear:
        """The value, read as a signed number."""
        known = self._integers.get(value)
        if known is not None:
            return known
        width = integer_width(value)
        # Until its form is known the value is a plain unknown, which also ends cycles.
        self._integers[value] = form = Linear.between(*signed_range(width or 64))
        self._depth += 1
        try:
            if width and self._depth <= _MAX_DEPTH:
                self._integers[value] = form = self._derive(value, width) or form
            for symbol in form.terms:
                if symbol not in self.symbol_owners:
                    self.caches.store(self.symbol_owners, symbol, value, self.caches.function_of_value(value))
        except BaseException:  # an interrupt must not make the provisional answer last
            del self._integers[value]
            raise
        finally:
            self._depth -= 1
        return form

    def _derive(self, value: SSAValue, width: int) -> Linear | None:
        """The value's form from how it is defined, or `None` if nothing is known beyond its width."""
        if incoming(value):
            return self._counted(value)
        op = definer(value)
        if value.owner is not op:
            return self._induction_variable(value, op)
        return result_form(op, width, self)

    def _induction_variable(self, value: SSAValue, loop: Operation) -> Linear | None:
        """The form of a structured loop's variable: its lower bound plus some number of steps."""
        bounds = next((b for b in self.bounds(loop) or () if b.variable is value), None)
        if not bounds or not bounds.lower or not bounds.upper:
            return None
        if may_wrap(bounds) and not (self.trusts_no_wrap and _is_index(value)):
            return None
        lower, upper = max(bounds.lower, key=lambda b: b.low), min(bounds.upper, key=lambda b: b.high)
        reach = upper - lower - 1
        step = max(bounds.step.constant or 1, 1) if len(bounds.lower) == 1 else 1
        limit = reach if step == 1 and reach.terms else None
        # The upper bound's form may be loose, but the bound itself fits its type.
        farthest = min(reach.high, signed_range(integer_width(value) or 64)[1] - 1 - lower.low)
        return lower + Linear.between(0, max(farthest // step, 0), limit) * step

    def _counted(self, value: SSAValue) -> Linear | None:
        """The form of a phi that is its loop's counter."""
        header = block_of(value)
        loop = self.loop_around(header) if header else None
        counter = self.counter(loop) if loop else None
        if not loop or not counter or counter.variable is not value:
            return None
        most_steps = counter.passes - 1 if self._only_used_after_test(loop, counter) else counter.passes
        return counter.start + Linear.between(0, most_steps) * counter.step

    def _only_used_after_test(self, loop: NaturalLoop, counter: Counter) -> bool:
        """Whether the counter is tested at the top, and no other op sees the value that fails the test."""
        branch = counter.test.last_op
        assert branch
        test = model_of(branch).condition(branch)
        if not test or not counter.passes or counter.test is not loop.header or loop.header in loop.latches:
            return False
        users = (use.operation for use in counter.variable.uses if use.operation is not test.owner)
        return test.has_one_use() and all(u.parent in loop.blocks and u.parent is not loop.header for u in users)


def result_form(op: Operation, width: int, facts: Facts) -> Linear | None:
    """The form of an op's one result from those of its operands, as an integer of that width holds it."""
    model = model_of(op)
    form = model.integer(op, facts) if len(op.results) == 1 else None
    if form is None:
        return None
    if form.constant is not None:
        return Linear(wrapped(form.offset, width))
    if not fits(form, width) and not (facts.trusts_no_wrap and model.never_wraps(op)):
        if not _is_index(op.results[0]):
            return None
        form = modulo_width(form, width)
    if len(form.terms) <= _MAX_TERMS:
        return form
    least, greatest = signed_range(width)
    return Linear.between(max(form.low, least), min(form.high, greatest))


def _is_index(value: SSAValue) -> bool:
    return text_of(value.type) == "index"
