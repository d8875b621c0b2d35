"""The IR that a pass saw, and the ops and loops in it that a remark may speak of."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from xdsl.ir import Operation, OpResult

from mlirnb.analysis.control.flow import NaturalLoop
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.debug.places import attachment, debug_frames, loop_frames
from mlirnb.ir.llvm.form import form_of, is_debug_record, is_label
from mlirnb.ir.llvm.language import read_for_analysis
from mlirnb.ir.origin import line_of, origin_of, set_origin
from mlirnb.ir.places import loop_place
from mlirnb.ir.source_place import SourcePlace, users_frame
from mlirnb.ir.traverse import children
from mlirnb.pipeline.interior.remarks.excerpts import Excerpts
from mlirnb.pipeline.interior.remarks.locations import INPUT_FILE, Location
from mlirnb.pipeline.interior.remarks.statements import Statement
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage

MAX_CHARACTERS = 16_000_000
"""Of all the snapshots of one module or excerpt together."""
SMALL_MODULE = 100_000
"""Up to this many characters, one run on the whole module is as cheap as a run on each function's excerpt."""


class Body:
    """One function of one stage, with its ops by location."""

    def __init__(self, stage: Stage, function: Operation) -> None:
        self.stage, self.function = stage, function

    @staticmethod
    def of(stage: Stage, symbol: str | None) -> "Body | None":
        return stage.remember(_Bodies, lambda: _Bodies(stage)).get(symbol)

    @staticmethod
    def all_of(stage: Stage) -> "Iterable[Body]":
        return stage.remember(_Bodies, lambda: _Bodies(stage)).values()

    @cached_property
    def _ops(self) -> dict[Location, list[Operation]]:
        ops = defaultdict(list)
        for op in children(self.function):
            if not is_label(op) and not is_debug_record(op):
                ops[Location.of(op)].append(op)
        return ops

    def ops_at(self, location: Location, opcodes: Collection[str] = ()) -> list[Operation]:
        ops = self._ops.get(location, []) if location.line else []
        return [op for op in ops if not opcodes or op.name in opcodes]

    def ops_meant(self, said: Statement) -> list[Operation]:
        """Those that it may be about. All inlined copies of a getter's load share one location."""
        ops = self.ops_at(said.location, said.opcodes)
        if said.needs_invariant_address:
            return [op for op in ops if not self._loads_from_moving_address(op)]
        return ops

    def _loads_from_moving_address(self, op: Operation) -> bool:
        loop = self.loop_around(op) if op.name == "load" else None
        return loop is not None and any(source.name == "phi" for source in inputs_within(loop, [op]))

    def heir_of(self, earlier: Operation) -> Operation | None:
        """The op that comes from the same line of the input as an op of an earlier stage."""
        return self._by_origin.get((line_of(earlier), earlier.name)) if line_of(earlier) else None

    @cached_property
    def _by_origin(self) -> dict[tuple[int | None, str], Operation]:
        return {(line_of(op), op.name): op for op in reversed(children(self.function))}

    def loop_around(self, op: Operation) -> NaturalLoop | None:
        assert op.parent
        return self.stage.analyses.program.loop_around(op.parent)

    @cached_property
    def _loops(self) -> dict[Location, list[NaturalLoop]]:
        loops = defaultdict(list)
        for loop in self.stage.analyses.program.flow(self.function.regions[0]).loops:
            if frames := start_of(loop):
                loops[Location.at(frames[0])].append(loop)
        return loops

    def loops_at(self, location: Location) -> list[NaturalLoop]:
        return self._loops.get(location, [])


class _Bodies(dict[str | None, Body]):
    """The functions of a stage, by symbol."""

    def __init__(self, stage: Stage) -> None:
        super().__init__((symbol_name(op), Body(stage, op)) for op in children(stage.module) if op.name == "define")


def inputs_within(loop: NaturalLoop, ops: list[Operation]) -> Iterator[Operation]:
    """These ops, and all those of the loop whose results lead to them."""
    seen, pending = set(ops), list(ops)
    while pending:
        op = pending.pop()
        yield op
        for value in operands_of(op):
            if isinstance(value, OpResult) and value.op.parent in loop.blocks and value.op not in seen:
                seen.add(value.op)
                pending.append(value.op)


def latch_of(loop: NaturalLoop) -> Operation:
    branch = loop.latches[0].last_op
    assert branch
    return branch


def start_of(loop: NaturalLoop) -> tuple[SourcePlace, ...]:
    """The frames of the place where LLVM reports on the loop (`Loop::getLocRange`)."""
    if frames := loop_frames(latch_of(loop)):
        return frames
    entering = [block for block in loop.header.predecessors() if block not in loop.blocks]
    preheader_end = entering[0].last_op if len(entering) == 1 else None
    branches = [preheader_end] if preheader_end and len(preheader_end.successors) == 1 else []
    return next(filter(None, map(debug_frames, filter(None, [*branches, loop.header.last_op]))), ())


def place_of_loop(loop: NaturalLoop) -> SourcePlace | None:
    """The user's line among those frames."""
    return loop_place(latch_of(loop)) if loop_frames(latch_of(loop)) else users_frame(start_of(loop))


def is_vectorized(loop: NaturalLoop) -> bool:
    """Whether the vectorizer made the loop, or left it to run the trips that its vector loop does not."""
    return ['!"llvm.loop.isvectorized"', "i32 1"] in _properties_of(loop)


def is_kept_scalar(loop: NaturalLoop) -> bool:
    """Whether it has what Clang makes of `#pragma clang loop vectorize(disable)`."""
    return ['!"llvm.loop.vectorize.width"', "i32 1"] in _properties_of(loop)


def _properties_of(loop: NaturalLoop) -> list[list[str]]:
    latch = latch_of(loop)
    metadata = form_of(latch).context.metadata
    return [metadata.operands(node) for node in metadata.operands(attachment(latch, "llvm.loop"))]


class _Batch:
    """The module before each of some passes. One run fetches them all, and each is parsed when it is asked for."""

    def __init__(self, rerun: Rerun, start: Stage, numbers: Iterable[int]) -> None:
        """The `numbers` that come first are kept, as far as the budget goes."""
        self._rerun, self._start = rerun, start
        self._numbers = list(dict.fromkeys(numbers))[: MAX_CHARACTERS // len(rerun.text)]
        self._stages: dict[int, Stage] = {}

    @cached_property
    def _texts(self) -> dict[int, str]:
        return self._rerun.modules_before(self._numbers)

    def before(self, number: int) -> Stage | None:
        if number in self._numbers and number not in self._stages:
            module = read_for_analysis(self._texts[number])
            self._stages[number] = Stage(self._start.language, module, assume_noalias=False)
        return self._stages.get(number)


class Snapshots:
    """The IR that some statements were made of: in a large module the function's excerpt if it has one, or else all."""

    def __init__(self, rerun: Rerun, start: Stage, needy: Sequence[Statement], excerpts: Excerpts) -> None:
        self._start, self._excerpts = start, excerpts
        self._is_small = len(rerun.text) <= SMALL_MODULE
        self._numbers: defaultdict[str | None, list[int]] = defaultdict(list)
        if rerun.can_print_modules:
            for said in needy:
                self._numbers[said.function].append(said.number)
        self._whole = _Batch(rerun, start, (said.number for said in needy))
        self._of_excerpts: dict[str | None, _Batch] = {}
        self._bodies: dict[tuple[int, str | None], Body | None] = {}

    def before(self, number: int, symbol: str | None) -> Body | None:
        """The function as that pass got it, if the budget has room for it."""
        if (number, symbol) not in self._bodies:
            stage = self._stage_before(number, symbol) if number in self._numbers[symbol] else None
            body = Body.of(stage, symbol) if stage else None
            if body:
                _prepare_for_sentences(body)
            self._bodies[number, symbol] = body
        return self._bodies[number, symbol]

    def is_past_budget(self, number: int, symbol: str | None) -> bool:
        return number in self._numbers[symbol] and not self._stage_before(number, symbol)

    def _stage_before(self, number: int, symbol: str | None) -> Stage | None:
        excerpt = None if self._is_small else self._excerpts.of(symbol)
        if not excerpt:
            return self._whole.before(number)
        if symbol not in self._of_excerpts:
            numbers = (excerpt.numbers[in_whole] for in_whole in self._numbers[symbol])
            self._of_excerpts[symbol] = _Batch(excerpt.rerun, self._start, numbers)
        return self._of_excerpts[symbol].before(excerpt.numbers[number])


def _prepare_for_sentences(body: Body) -> None:
    """Makes the ops' names and lines those that the user knows."""
    for op in children(body.function):
        origin = origin_of(op)
        if origin.names and origin.names[0].isdigit():  # `%7` is another value in the IR that the user sees
            origin = replace(origin, names=())
        # LLVM drops the origin of ops that it merges.
        if not origin.line and not is_debug_record(op) and (location := Location.of(op)).path == INPUT_FILE:
            origin = replace(origin, line=location.line)
        set_origin(op, origin)
