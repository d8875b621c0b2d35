"""The values that one location holds in a loop, in SSA form.

Each store makes a version, and so does each place where control flow joins. `Tracker` only finds them. Those that a
load or an exit needs are built afterwards, as phis, block arguments or results.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.control.trips import surely_runs
from mlirnb.ir.traverse import blocks_of
from mlirnb.passes.licm.exits import BranchExit, Exit
from mlirnb.passes.licm.loops import BranchLoop, Loop, StructuredLoop
from mlirnb.passes.promote.locations import Location, plain_access
from mlirnb.semantics.model import Carried, Forwarding
from mlirnb.semantics.regions import Branching
from mlirnb.semantics.registry import model_of


class Version:
    """What the location holds at some point. This class stands for what it holds before the loop."""

    built: SSAValue
    anchor: Operation | Block | None = None
    """Where control flow joins, if that is what makes it."""

    def value(self) -> SSAValue:
        return self.built

    def inputs(self) -> Sequence["Version"]:
        """The versions that it is made from."""
        return ()

    def obstacle(self) -> Operation | None:
        """An op that cannot hand it on."""
        return None

    def build(self) -> None:
        """Make its value, from versions that were found before it."""

    def adopt(self, twin: "Version") -> None:
        """Take the value that was built at the same anchor for an inner loop."""
        self.built = twin.built

    def connect(self) -> None:
        """Give it the inputs that come round a loop, once all versions are built."""


class Stored(Version):
    """What a store puts there."""

    def __init__(self, store: Operation) -> None:
        self.store = store

    def value(self) -> SSAValue:
        return plain_access(self.store).value


class Joined(Version):
    """What comes into a block by the branch that was taken. Any other edge brings `first`."""

    def __init__(self, block: Block, first: Version) -> None:
        self.anchor = self.block = block
        self.first = first
        self.edges: dict[Operation, Version] = {}

    def inputs(self) -> Sequence[Version]:
        return [self.first, *self.edges.values()]

    def obstacle(self) -> Operation | None:
        return next((branch for branch in self.edges if not model_of(branch).can_carry(branch, self.block)), None)

    def build(self) -> None:
        branch = next(iter(self.edges))
        self.built = model_of(branch).add_carried_value(branch, self.block, self.first.value()).starts[0]

    def connect(self) -> None:
        values = {branch: version.value() for branch, version in self.edges.items()}
        model_of(next(iter(values))).set_incoming_values(self.built, values)


class JoinedAtExit(Joined):
    """The same for an exit, whose block may be new."""

    def __init__(self, way_out: BranchExit, first: Version) -> None:
        super().__init__(way_out.target, first)
        self.anchor, self.way_out = None, way_out

    def build(self) -> None:
        self.block = self.way_out.target
        super().build()


class Chosen(Version):
    """What the region of an `if` that ran leaves there."""

    def __init__(self, op: Operation, ends: list[Version]) -> None:
        self.anchor = self.op = op
        self.ends = ends

    def inputs(self) -> Sequence[Version]:
        return self.ends

    def obstacle(self) -> Operation | None:
        terminators = (block.last_op for block in blocks_of(self.op))
        can_yield = all(last and isinstance(model_of(last), Forwarding) for last in terminators)
        return None if can_yield and isinstance(model_of(self.op), Branching) else self.op

    def build(self) -> None:
        self.built = model_of(self.op).add_result(self.op, [end.value() for end in self.ends])


class AfterLoop(Version):
    """What a structured loop leaves there. Building it makes the loop carry the location."""

    carried: Carried

    def __init__(self, op: Operation, entry: Version) -> None:
        self.anchor = self.op = op
        self.entry = entry
        self.ends: list[Version] = []
        """What each region hands on."""

    def inputs(self) -> Sequence[Version]:
        return [self.entry, *self.ends]

    def obstacle(self) -> Operation | None:
        return None if model_of(self.op).can_carry(self.op, blocks_of(self.op)[0]) else self.op

    def build(self) -> None:
        self.carried = model_of(self.op).add_carried_value(self.op, blocks_of(self.op)[0], self.entry.value())
        assert self.carried.result
        self.built = self.carried.result

    def adopt(self, twin: Version) -> None:
        assert isinstance(twin, AfterLoop)
        self.built, self.carried = twin.built, twin.carried

    def connect(self) -> None:
        for start, end in zip(self.carried.starts, self.ends, strict=True):
            model_of(self.op).set_next_value(self.op, start, end.value())


class RegionStart(Version):
    """What it holds when a region of a structured loop starts."""

    def __init__(self, loop: AfterLoop, index: int) -> None:
        self.loop, self.index = loop, index

    def inputs(self) -> Sequence[Version]:
        return [self.loop]

    def value(self) -> SSAValue:
        return self.loop.carried.starts[self.index]


class State(NamedTuple):
    """The location at one point, and what every path from the start of the loop to that point has done to it."""

    version: Version
    is_accessed: bool = False
    is_stored: bool = False


def _meet(version: Version, states: Sequence[State]) -> State:
    return State(version, all(state.is_accessed for state in states), all(state.is_stored for state in states))


class Tracker:
    """Follows one location through one loop. A structured loop is taken to run at least once."""

    def __init__(self, location: Location, loop: Loop, program: Program, sure_blocks: set[Block]) -> None:
        self.loop, self.program, self.sure_blocks = loop, program, sure_blocks
        self.initial = Version()
        self.seen_by: dict[Operation, Version] = {}
        """For each load, in order."""
        self.obstacle: Operation | None = None
        """An op through which the location cannot be followed."""
        self.first_access: Operation | None = None
        """The op in a sure block by the end of which the first trip has accessed the location."""
        self.is_stored_on_first_trip = False
        self._versions = [self.initial]
        self._ends: dict[Block, State] = {}
        self._stores, self._loads = set(location.stores), set(location.loads)
        self._holding_stores = {op for store in location.stores for op in self._with_parents(store)}
        self._steps: defaultdict[Block | None, dict[Operation, None]] = defaultdict(dict)
        """For each block, the accesses in it and the ops that hold some."""
        for access in location.ops:
            for op in self._with_parents(access):
                self._steps[op.parent][op] = None
        if isinstance(loop, BranchLoop):
            self._through_branches(loop)
        elif isinstance(loop, StructuredLoop):
            self._after = self._through_loop(loop.op, State(self.initial), is_entered=True)

    def at_exit(self, way_out: Exit) -> State:
        if not isinstance(way_out, BranchExit):
            return self._after
        ends = {branch: self._ends[branch.parent] for branch in way_out.branches if branch.parent}
        states = list(ends.values())
        if _agree(states):
            return _meet(states[0].version, states)
        joined = JoinedAtExit(way_out, states[0].version)
        joined.edges = {branch: state.version for branch, state in ends.items()}
        self._versions.append(joined)
        return _meet(joined, states)

    def to_build(self, wanted: Iterable[Version], built: Iterable[Version]) -> list[Version]:
        """These versions and all that they are made from, in order. Those that inner loops have `built` are reused."""
        twins = {twin.anchor: twin for twin in built if twin.anchor}
        pending = list(dict.fromkeys(wanted))
        seen = set(pending)
        for version in pending:
            if version.anchor in twins:
                version.adopt(twins[version.anchor])
            else:
                earlier = [source for source in dict.fromkeys(version.inputs()) if source not in seen]
                seen.update(earlier)
                pending += earlier
        return [version for version in self._versions if version in seen and version.anchor not in twins]

    def _with_parents(self, op: Operation) -> list[Operation]:
        chain = [op]
        while (parent := chain[-1].parent_op()) and parent.parent in self.loop.blocks:
            chain.append(parent)
        return chain

    def _through_branches(self, loop: BranchLoop) -> None:
        joins: list[Joined] = []
        for block in loop.order:
            state = self._at_start(block, loop, joins)
            if state.is_accessed and block in self.sure_blocks:
                self.first_access = self.first_access or block.first_op
            self._ends[block] = self._through_block(block, state)
        for joined in joins:
            sources = _sources(joined.block, loop)
            joined.edges = {branch: self._ends[block].version for block, branch in sources.items()}

    def _at_start(self, block: Block, loop: BranchLoop, joins: list[Joined]) -> State:
        """Only the edges from earlier blocks decide what every path has done, since a way round can only do more."""
        sources = _sources(block, loop)
        states = [self._ends[source] for source in sources if source in self._ends] or [State(self.initial)]
        going_back = [source for source in sources if source not in self._ends]
        if not going_back and _agree(states):
            return _meet(states[0].version, states)
        for source in going_back:
            if not loop.flow.dominates(block, source):
                self.obstacle = sources[source]  # it closes a cycle with several entries
        joined = Joined(block, states[0].version)
        joins.append(joined)
        self._versions.append(joined)
        return _meet(joined, states)

    def _through_block(self, block: Block | None, state: State) -> State:
        for op in self._steps.get(block, ()):
            state = self._through_op(op, state)
            if block in self.sure_blocks and state.is_accessed:
                self.first_access = self.first_access or op
        if block in self.sure_blocks and state.is_stored:
            self.is_stored_on_first_trip = True
        return state

    def _through_op(self, op: Operation, state: State) -> State:
        if op in self._loads:
            self.seen_by[op] = state.version
            return state._replace(is_accessed=True)
        if op in self._stores:
            return State(Stored(op), is_accessed=True, is_stored=True)
        model = model_of(op)
        has_branches = any(region.first_block is not region.last_block for region in op.regions)
        if not (model.is_loop or model.is_branching) or (has_branches and op in self._holding_stores):
            self.obstacle = op
        elif op not in self._holding_stores:
            for block in blocks_of(op):
                self._through_block(block, state)
        elif model.is_loop:
            return self._through_loop(op, state, surely_runs(op, self.program))
        else:
            ends = [self._through_block(region.first_block, state) for region in op.regions]
            self._versions.append(Chosen(op, [end.version for end in ends]))
            return _meet(self._versions[-1], ends)
        return state

    def _through_loop(self, op: Operation, entry: State, is_entered: bool) -> State:
        """A loop of two regions is left at the end of the first."""
        after = AfterLoop(op, entry.version)
        self._versions.append(after)
        ends = []
        for index, region in enumerate(op.regions):
            if region.first_block is not region.last_block:
                self.obstacle = op
            ends.append(self._through_block(region.first_block, entry._replace(version=RegionStart(after, index))))
        after.ends = [end.version for end in ends]
        return (ends[0] if is_entered else entry)._replace(version=after)


def _agree(states: Sequence[State]) -> bool:
    return all(state.version is states[0].version for state in states)


def _sources(block: Block, loop: BranchLoop) -> dict[Block, Operation]:
    """The blocks of the loop that lead to this one, each with its branch."""
    branches = (edge.operation for edge in block.uses)
    return {branch.parent: branch for branch in branches if branch.parent and branch.parent in loop.loop.blocks}
