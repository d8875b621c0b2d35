"""What later passes made of the thing that a statement is about. LLVM's passes each speak only for themselves."""

from collections import defaultdict
from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.analysis.control.flow import NaturalLoop
from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import ops_in
from mlirnb.ir.source_place import SourcePlace
from mlirnb.pipeline.interior.remarks.locations import Location, is_written_at
from mlirnb.pipeline.interior.remarks.snapshots import Body, is_kept_scalar, is_vectorized, place_of_loop
from mlirnb.pipeline.interior.remarks.statements import VECTORIZER, Statement
from mlirnb.pipeline.stage import Stage


class Aftermath:
    """For the statements of the passes that made `end` of `start`."""

    def __init__(self, statements: Sequence[Statement], start: Stage, end: Stage) -> None:
        self.start, self.end = start, end
        self._vectorized_functions = {said.function for said in statements if said.is_vectorization}
        self._by_location: defaultdict[tuple[str | None, Location], list[Statement]] = defaultdict(list)
        for said in statements:
            self._by_location[said.function, said.loop or said.location].append(said)

    def is_outdated(self, said: Statement) -> bool:
        """Whether a later pass did what this one missed, or it is only about what the vectorizer added."""
        others = self._by_location[said.function, said.location]
        if said.is_missed_hoist:
            return not self.loops_that_keep(said, None)
        if said.verdict == "missed" and said.callee:
            later = (other for other in others if other.number > said.number and other.callee == said.callee)
            return any(other.verdict == "passed" for other in later)
        if said.pass_name == "licm" or said.text.startswith("unrolled"):
            return any(other.is_vectorization and other.number < said.number for other in others)
        return False

    def loops_that_keep(self, said: Statement, place: SourcePlace | None) -> list[NaturalLoop]:
        """The loops that in the end still hold the op which LICM did not move."""
        body = Body.of(self.end, said.function)
        if not body:  # it was inlined, and LICM has spoken again of each copy
            return []
        ops = (op for op in body.ops_meant(said) if is_written_at(op, place))
        return list(filter(None, map(body.loop_around, ops)))

    def agrees_on_loop(self, said: Statement, place: SourcePlace | None) -> bool:
        """Whether the inlined loop at this place ends up as the vectorizer's statement says."""
        body = Body.of(self.end, said.function)
        copies = body.loops_at(said.loop) if body and said.loop else []
        loops = [loop for loop in copies if place_of_loop(loop) == place]
        if not loops:  # it has been unrolled, which does not tell
            return True
        return any(map(is_vectorized, loops)) == (said.verdict == "passed")

    def of_missed_hoist(self, said: Statement, place: SourcePlace | None) -> str:
        """A sentence on the loop's vectorization, or nothing."""
        loops = list(filter(is_vectorized, self.loops_that_keep(said, place)))
        if not loops or said.function not in self._vectorized_functions:
            return ""
        if any(_is_vector_op(op) for loop in loops for block in loop.blocks for op in ops_in(block)):
            return "LLVM later vectorized the loop all the same."
        return "LLVM later vectorized the loop, and only the scalar loop that it keeps beside it repeats the load."

    def of_loop(self, said: Statement, loop: Location) -> str:
        """A sentence on what else happened to the loop, or nothing."""
        others = [other for other in self._by_location[said.function, loop] if other.loop]
        if said.pass_name != VECTORIZER:
            if any(other.is_vectorization and other.number < said.number for other in others):
                return "These are not the source's trips: the vectorizer had rewritten the loop."
            return ""
        if said.verdict == "passed":
            return ""
        written = Body.of(self.start, said.function)
        if written and any(map(is_kept_scalar, written.loops_at(loop))):
            return "A pragma has switched vectorization off for this loop."
        if any(other.is_vectorization for other in others):
            return "LLVM did vectorize another copy of this loop."
        if any(other.text.startswith("completely") and other.number > said.number for other in others):
            return "LLVM later unrolled the loop completely."
        return ""


def _is_vector_op(op: Operation) -> bool:
    return any(text_of(value.type).startswith("<") for value in op.operands)
