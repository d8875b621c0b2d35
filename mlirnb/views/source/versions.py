"""Recognizes a loop that LLVM has versioned: a test for overlap picks either a fast copy or the loop as it was.

LLVM marks the stores of the fast copy with alias scopes in a domain of a known name. Those, and the places in the
debug info, are all that is left to tell which stores and loads are copies of each other.
"""

from collections import defaultdict

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.flow import NaturalLoop
from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import ops_in
from mlirnb.ir.llvm.debug.places import attachment
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.places import frames_of
from mlirnb.ir.source_place import SourcePlace

_DOMAINS = ('!"LVerDomain"', '!"LVDomain"')

Frames = tuple[SourcePlace, ...]
Likeness = SSAValue | Frames


class Versions:
    """The fast copies of loops in one function of LLVM IR."""

    def __init__(self, function: Operation, program: Program) -> None:
        self._flow = program.flow(function.regions[0])
        self._loads: defaultdict[Likeness, list[Operation]] = defaultdict(list)
        self._fast_loops: defaultdict[Frames, set[NaturalLoop]] = defaultdict(set)
        """By the place of each of their stores."""
        for op in (op for block in self._flow.order for op in ops_in(block)):
            if op.name == "load":
                for likeness in _likenesses(op):
                    self._loads[likeness].append(op)
            elif _is_versioned_store(op) and (loop := self._loop_of(op)) and frames_of(op):
                self._fast_loops[frames_of(op)].add(loop)

    def is_hoisted_on_fast_path(self, load: Operation, blocker: Operation) -> bool:
        """Whether the load's loop is only a fallback, and each fast copy has the load before it and not inside."""
        copies = self._fast_loops.get(frames_of(blocker), set())
        if load.name != "load" or not copies or self._loop_of(load) in copies:
            return False
        return all(self._has_hoisted(copy, _likenesses(load)) for copy in copies)

    def _has_hoisted(self, loop: NaturalLoop, likenesses: set[Likeness]) -> bool:
        inside = (op for block in loop.blocks for op in ops_in(block) if op.name == "load")
        if any(likenesses & _likenesses(op) for op in inside):
            return False
        twins = (op for likeness in likenesses for op in self._loads[likeness])
        return any(op.parent and self._flow.dominates(op.parent, loop.header) for op in twins)

    def _loop_of(self, op: Operation) -> NaturalLoop | None:
        return self._flow.innermost.get(op.parent) if op.parent else None


def _is_versioned_store(op: Operation) -> bool:
    if op.name != "store":
        return False
    metadata = form_of(op).context.metadata
    scopes = metadata.operands(attachment(op, "alias.scope"))
    domains = (domain for scope in scopes for domain in metadata.operands(scope)[1:2])
    return any(name in _DOMAINS for domain in domains for name in metadata.operands(domain))


def _likenesses(load: Operation) -> set[Likeness]:
    """What a copy of the load shares with it. It may have lost its place, or compute its address anew, but not both."""
    frames = frames_of(load)
    return {load.operands[0], frames} if frames else {load.operands[0]}
