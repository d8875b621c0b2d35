"""Finds the write behind a remark that says only that some memory is in the way.

It looks at the IR that the pass saw. Our analyses are not LLVM's, so the write that they find is said only to be
possible, unless the addresses show that it is certain. Where they find none, nothing is added.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.analysis.control.flow import NaturalLoop, successors
from mlirnb.analysis.memory.aliases import AliasVerdict
from mlirnb.analysis.memory.conflicts import AccessIndex, Conflict
from mlirnb.analysis.memory.effects import Access
from mlirnb.ir.build import operands_of, ops_in
from mlirnb.ir.message import Message, counted, mention, sentences
from mlirnb.passes.licm.reasons import blocked_by
from mlirnb.pipeline.interior.remarks.locations import Location
from mlirnb.pipeline.interior.remarks.snapshots import Body, inputs_within
from mlirnb.pipeline.interior.remarks.statements import Statement
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.memory import destination_of
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.memory import Kind, Root, Storage

_INVALIDATED = re.compile(r"may invalidate its value")
_DEPENDENT = re.compile(r"unsafe dependent memory operations")
_DIRECTION = re.compile(r"(Backward|Forward) loop carried")
_OVERLAPPING = re.compile(r"cannot identify array bounds|reorder memory operations|write to a loop invariant address")
_UNCOUNTED = re.compile(r"could not determine number of loop iterations|uncountable loop")
_MAX_ACCESSES = 200


class Cause(NamedTuple):
    """Which write is in the way, and why."""

    reason: Message
    edits: list[tuple[int, ...]]
    """Sets of arguments, by position, that may remove it if they are declared to overlap nothing."""


def can_explain(said: Statement) -> bool:
    return any(kind.search(said.text) for kind in (_INVALIDATED, _DEPENDENT, _OVERLAPPING, _UNCOUNTED))


def find_cause(said: Statement, body: Body, ops: Sequence[Operation]) -> Cause | None:
    """`ops` are those of the body that the statement may be about."""
    loops = body.loops_at(said.loop) if said.loop else list(filter(None, map(body.loop_around, ops)))
    if len(loops) > 1:
        loops = [loop for loop in loops if any(op.parent in loop.blocks for op in ops)] or loops
    known = body.stage.remember(_KnownLoops, _KnownLoops)
    for loop in dict.fromkeys(loops):
        if loop not in known:
            known[loop] = _LoopMemory(body, loop)
        if cause := known[loop].cause_of(said, ops):
            return cause
    return None


class _LoopMemory:
    """The accesses of one loop."""

    def __init__(self, body: Body, loop: NaturalLoop) -> None:
        self.loop, self.analyses = loop, body.stage.analyses
        blocks = self.analyses.program.flow(body.function.regions[0]).blocks_of(loop)
        accesses = self.analyses.effects.within([op for block in blocks for op in ops_in(block)])
        self.accesses = [access for access in accesses if access.kind in (Kind.READ, Kind.WRITE)]
        self.writes = [access for access in self.accesses if access.kind is Kind.WRITE]
        self._by_op: defaultdict[Operation | None, list[Access]] = defaultdict(list)
        for access in self.accesses:
            self._by_op[access.op].append(access)
            self._by_op[_address_op(access)].append(access)  # the vectorizer may point at that op

    def cause_of(self, said: Statement, ops: Sequence[Operation]) -> Cause | None:
        text = said.text
        blamed = [access for op in ops for access in self._by_op[op]]
        if _INVALIDATED.search(text):
            return self._overwritten([access for access in blamed if access.op in ops])
        if _UNCOUNTED.search(text):
            return self._changing_bound()
        if len(self.accesses) > _MAX_ACCESSES:  # the rest compares pairs
            return None
        if _DEPENDENT.search(text):
            return self._dependence(said, blamed or self.writes)
        return self._clash(blamed or self.writes, lambda one, other: not _share_a_root(one, other))

    def _overwritten(self, reads: Sequence[Access]) -> Cause | None:
        """A write that may reach one of these loads, if its address does not change in the loop."""
        for read in reads:
            is_invariant_load = read.op.name == "load" and all(map(self._is_invariant, operands_of(read.op)))
            if is_invariant_load and (conflict := self._surest_conflict(read)):
                briefly = conflict.alias._replace(reason=self._why_may_overlap(read, conflict.access))
                return Cause(blocked_by(read, conflict._replace(alias=briefly)), self._edits(conflict))
        return None

    def _surest_conflict(self, read: Access) -> Conflict | None:
        """Of the writes that may reach the read, one that LLVM is least likely to have told apart from it."""
        if len(self.accesses) > _MAX_ACCESSES:
            return self._writers.conflict(read, lambda write: True)
        readers = {access.op for access in self.accesses if access.kind is Kind.READ}
        kinds: list[Callable[[Access], bool]] = [
            lambda write: self.analyses.aliases.of(read.place, write.place).verdict is AliasVerdict.MUST,
            lambda write: write.place.value is None and write.op in readers,  # a call that may do anything
            lambda write: write.place.value is not None,
            lambda write: True,
        ]
        return next(filter(None, (self._writers.conflict(read, is_of_kind) for is_of_kind in kinds)), None)

    def _changing_bound(self) -> Cause | None:
        """A load that decides when the loop ends, and has to be repeated on each trip."""
        exits = [b.last_op for b in self.loop.blocks if any(to not in self.loop.blocks for to in successors(b))]
        tested = set(inputs_within(self.loop, [branch for branch in exits if branch and branch.name == "br"]))
        for read in self.accesses:
            if read.op in tested and (cause := self._overwritten([read])):
                reason = Message("the loop's end depends on {}, and {}", mention(read.op), cause.reason)
                return cause._replace(reason=reason)
        return None

    def _dependence(self, said: Statement, blamed: Sequence[Access]) -> Cause | None:
        """The one that LLVM means: of its kind, and between its two places. A loop may have harmless ones too."""
        others = [access for access in self.accesses if _is_reported_at(access, said.other_access)]
        direction = _DIRECTION.search(said.text)
        carried = self._carried(blamed, others, is_backward=direction[1] == "Backward") if direction else None
        return carried or self._clash(blamed, lambda one, other: other in others and _share_a_root(one, other))

    def _carried(self, blamed: Sequence[Access], others: Sequence[Access], is_backward: bool) -> Cause | None:
        """The nearest dependence between trips that the addresses prove. A backward one leads up the loop's body."""
        pairs = [pair for one in blamed for other in others for pair in ((one, other), (other, one))]
        distances = []
        for write, other in pairs:
            if trips := self._trips_between(write, other):
                earlier, later = (write, other) if trips > 0 else (other, write)
                leads_up = self.accesses.index(later) < self.accesses.index(earlier)
                if leads_up == is_backward:
                    distances.append((trips, write, other))
        if not distances:
            return None
        trips, write, other = min(distances, key=lambda found: (found[0] < 0, abs(found[0])))
        verb = "reads" if other.kind is Kind.READ else "writes"
        when = f"{counted(abs(trips), 'trip')} {'later' if trips > 0 else 'earlier'}"
        return Cause(Message("{} writes where {} {} {}.", mention(write.op), mention(other.op), verb, when), [])

    def _trips_between(self, write: Access, other: Access) -> int | None:
        """How many trips after the write the other access starts at the same address."""
        program = self.analyses.program
        counter = program.counter(self.loop)
        if not counter or write.op.name != "store" or other.op.name not in ("load", "store"):
            return None
        (base, offset), (other_base, other_offset) = self._address(write), self._address(other)
        distance = (offset - other_offset).constant
        if not distance or base is not other_base or not self._is_invariant(base):
            return None
        owners = {symbol: program.symbol_owners.get(symbol) for symbol in offset.terms}
        varying = [symbol for symbol, owner in owners.items() if not owner or not self._is_invariant(owner)]
        # The counter's form is its start plus its step times a symbol that goes up by one on each trip.
        if len(varying) != 1 or program.integer(counter.variable).terms.get(varying[0]) != counter.step:
            return None
        trips, remainder = divmod(distance, offset.terms[varying[0]])
        return None if remainder else trips

    def _address(self, access: Access) -> tuple[SSAValue, Linear]:
        """As a pointer and a number of bytes. Unlike a place's, this offset may wrap, as equal ones are still equal."""
        pointer, total = access.place.value, Linear()
        assert pointer
        while isinstance(pointer, OpResult) and pointer.op.name == "getelementptr":
            layout = reader_of(pointer.op).layout(pointer.op)
            offset = destination_of(pointer.op, layout, self.analyses.program.integer).offset
            if offset is None:
                break
            pointer, total = pointer.op.operands[0], total + offset
        return pointer, total

    def _clash(self, blamed: Sequence[Access], is_suspect: Callable[[Access, Access], bool]) -> Cause | None:
        """A write that may meet another access, on any trips. One of the two is blamed by LLVM."""
        for access in blamed:
            others = self.accesses if access.kind is Kind.WRITE else self.writes
            suspects = [other for other in others if other is not access and is_suspect(access, other)]
            widened = access._replace(place=self.analyses.places.over_all_runs(access.place, self.loop.blocks))
            if conflict := AccessIndex(suspects, self.analyses.aliases).conflict(widened, lambda other: True):
                write, other = (access, conflict.access) if access.kind is Kind.WRITE else (conflict.access, access)
                verb = "reads" if other.kind is Kind.READ else "writes"
                clash = Message("{} may write where {} {} on another trip.", mention(write.op), mention(other.op), verb)
                if _share_a_root(write, other):
                    return Cause(clash, [])
                return Cause(sentences(clash, self._why_may_overlap(write, other)), self._edits(conflict))
        return None

    def _why_may_overlap(self, one: Access, other: Access) -> Message:
        """Without the way from each address to its root, whose values are not those of any IR that the user sees."""
        if _share_a_root(one, other) or one.place.value is None or other.place.value is None:
            return Message("")
        for access in (other, one):
            unknown = [root.subject for root in access.place.roots if root.storage is Storage.UNKNOWN]
            if any(isinstance(pointer, OpResult) and pointer.op.name == "load" for pointer in unknown):
                text = "The pointer behind {} is loaded from memory, so it may point anywhere."
                return Message(text, mention(access.op))
        return self.analyses.aliases.of(one.place, other.place).reason

    @cached_property
    def _writers(self) -> AccessIndex:
        return AccessIndex(self.writes, self.analyses.aliases)

    def _edits(self, conflict: Conflict) -> list[tuple[int, ...]]:
        """Each argument of the conflict alone, the written one first; then all that the loop writes through."""
        written = _arguments([root for write in self.writes for root in write.place.roots])
        involved = sorted(_arguments(conflict.alias.roots or ()), key=lambda index: index not in written)
        edits: list[tuple[int, ...]] = [(index,) for index in involved]
        return [*edits, tuple(sorted(written))] if len(written) > 1 else edits

    def _is_invariant(self, value: SSAValue) -> bool:
        """Whether it comes from outside the loop, or is computed only from such values and from loads of them."""
        if not isinstance(value, OpResult) or value.op.parent not in self.loop.blocks:
            return True
        inputs = inputs_within(self.loop, [value.op])
        return all(op.name not in ("phi", "call", "invoke") and not self._is_reloaded(op) for op in inputs)

    def _is_reloaded(self, op: Operation) -> bool:
        reads = self.analyses.effects.own(op)
        return any(self._writers.conflict(read, lambda write: True) for read in reads)


class _KnownLoops(dict[NaturalLoop, _LoopMemory]):
    """Those of one snapshot, since many remarks may be about one loop."""


def _address_op(access: Access) -> Operation | None:
    address = access.place.value
    return address.op if isinstance(address, OpResult) else None


def _is_reported_at(access: Access, line_and_column: tuple[int, int] | None) -> bool:
    """LLVM gives the place of the op that computes the address, if there is one. Without a place, any access fits."""
    locations = (Location.of(op) for op in (_address_op(access), access.op) if op)
    own = next(((location.line, location.column) for location in locations if location.line), None)
    return line_and_column in (None, own)


def _share_a_root(one: Access, other: Access) -> bool:
    return not set(one.place.roots).isdisjoint(other.place.roots)


def _arguments(roots: Sequence[Root]) -> list[int]:
    """The positions of the arguments among the roots that are not declared `noalias` yet."""
    subjects = (root.subject for root in roots if root.storage is Storage.ARGUMENT and not root.exclusive)
    return list(dict.fromkeys(subject.index for subject in subjects if isinstance(subject, BlockArgument)))
