"""What a stage allocates and copies, and its peak. A stage on tensors is bufferized first, and the result counted."""

from collections.abc import Callable, Sequence
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.emitted import has_tensors
from mlirnb.analysis.usage.ledger import Entry, Ledger, Totals
from mlirnb.ir.message import Message, counted
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS, Bufferization
from mlirnb.questions.provenance import Attribution, Provenance, Tracer
from mlirnb.semantics.bufferizable.emitted import is_bridge
from mlirnb.semantics.bufferizable.func import is_function_boundary
from mlirnb.semantics.storage import awaits_memory, is_lowered


class Cost:
    """An op of the bufferized IR that allocates or copies. Its reason is worked out when first asked for."""

    def __init__(self, entry: Entry, trace: Callable[[Operation], Provenance]) -> None:
        self.op, self.size, self.count, self.total = entry
        self._trace = trace

    @cached_property
    def provenance(self) -> Provenance:
        return self._trace(self.op)

    @property
    def bytes(self) -> int | None:
        """Of one run. `None` if that is not a number; `size` then has the formula."""
        return self.size.bytes

    @property
    def runs(self) -> int | None:
        """`None` if unknown. It is an upper bound unless `count.exact`."""
        return self.count.number

    @property
    def reason(self) -> Message:
        return self.provenance.reason

    @property
    def made_by(self) -> str | None:
        return self.provenance.made_by

    @property
    def line(self) -> int | None:
        return line_of(self._placed)

    @property
    def source(self) -> SourcePlace | None:
        return source_place(self._placed)

    @property
    def _placed(self) -> Operation:
        """A copy for a layout has the location of what it reads, so the op that needs it is asked first."""
        attribution = self.provenance.attribution
        op = attribution.op if attribution else self.op
        return next(filter(line_of, (op, *ancestors(op))), op)

    def __repr__(self) -> str:
        return f"<{self.op.name} of {self.size} × {self.count} on line {self.line}>"


class Memory:
    """The account of one stage, or of one of its functions with all that it calls. May raise `Refusal`."""

    def __init__(self, stages: Sequence[Stage], at: int, function: str | None) -> None:
        self.stage, self._tracer = stages[at], Tracer(stages)
        root = find_function(self.stage.module, function) if function else None
        self.run = Bufferization.of(stages, at) if needs_bufferizing(self.stage) else None
        """How the stage was bufferized to be counted, if it had to be."""
        if self.run and root:
            root = self.run.emitted.function_from(root)
        self.ledger = Ledger(self.run.emitted.analyses if self.run else self.stage.analyses, root, self._name)

    def _name(self, value: SSAValue) -> str | None:
        listed = self.run.emitted.kept_value(value) if self.run else value
        return self.stage.listing.names.get(listed) if listed else None

    @cached_property
    def copies(self) -> list[Cost]:
        return [Cost(entry, self._trace) for entry in self.ledger.copies]

    @cached_property
    def allocations(self) -> list[Cost]:
        return [Cost(entry, self._trace) for entry in self.ledger.allocations]

    @property
    def totals(self) -> Totals:
        return self.ledger.totals

    @property
    def peak_bytes(self) -> int | None:
        """`None` if that is not a number, or if some ops have no buffers yet. `totals.peak` has the formula."""
        return None if self.undecided else self.totals.peak.bytes

    @cached_property
    def undecided(self) -> list[Operation]:
        """The ops of the stage that have no buffers yet, and whose memory is therefore not counted."""
        if not self.run:
            return [op for op in self.ledger.ops if any(map(awaits_memory, op.results))]
        covered = set(map(self.run.emitted.source_of, self.ledger.ops))
        return [op for op in self.run.left_on_tensors if op in covered]

    def _trace(self, op: Operation) -> Provenance:
        if not self.run:
            return self._tracer.in_stage(op, self.stage)
        if op in self._attributions:
            return self._tracer.in_emitted(self._attributions[op], self.run)
        return self._tracer.in_stage(self.run.emitted.source_of(op), self.stage)

    @cached_property
    def _attributions(self) -> dict[Operation, Attribution]:
        assert self.run
        attributions: list[Attribution] = [*self.run.copies, *self.run.allocations]
        return {attribution.emitted: attribution for attribution in attributions}

    def __repr__(self) -> str:
        copies, allocations = counted(len(self.copies), "copy", "copies"), counted(len(self.allocations), "allocation")
        return f"<Memory: {copies}, {allocations}, peak {self.totals.peak}>"


class _Accounts(dict[str | None, Memory]):
    """Those of one stage, by function."""


def memory_at(stages: Sequence[Stage], at: int, function: str | None = None) -> Memory:
    accounts = stages[at].remember(_Accounts, _Accounts)
    if function not in accounts:
        accounts[function] = Memory(stages, at, function)
    return accounts[function]


def needs_bufferizing(stage: Stage) -> bool:
    """Tensors that bufferization has left at the boundaries of functions do not count."""
    ops = filter(has_tensors, walk(stage.module))
    if _follows_bufferization(stage):
        return not all(is_bridge(op) or is_function_boundary(op) for op in ops)
    return any(ops)


def _follows_bufferization(stage: Stage) -> bool:
    while stage.previous and not (stage.name == PASS and stage.changed):
        stage = stage.previous
    return stage.previous is not None


def has_buffers(stages: Sequence[Stage], at: int) -> bool:
    """Whether no pass up to this stage has lowered buffers to pointers, after which nothing can be counted."""
    return is_lowered(stages[0].engine_text()) or not is_lowered(stages[at].engine_text())


def stage_that_is_emitted(stages: Sequence[Stage]) -> int:
    """The last stage that can be counted."""
    return next(at for at in reversed(range(len(stages))) if has_buffers(stages, at))
