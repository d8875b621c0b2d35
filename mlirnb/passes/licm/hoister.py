"""Goes through the loops from the inside out, moves what the rules allow, and keeps the remarks."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from xdsl.ir import Block, Operation, OpResult, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.calls import callee_of, callees_first, function_of
from mlirnb.analysis.runs import RunCounts, Runs
from mlirnb.analysis.validity import Validity
from mlirnb.ir.build import blocks_in, insert_before, operands_of, ops_in
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import block_of, blocks_of, walk
from mlirnb.message import Message, mention, sentences
from mlirnb.passes.licm.loops import BranchLoop, Doubt, Loop, StructuredLoop
from mlirnb.passes.licm.remarks import Blocked, Hoisted, Work, loop_names
from mlirnb.passes.licm.rules import FREE, Decision, Rules, stall_doubt
from mlirnb.semantics.registry import model_of


class _Content(NamedTuple):
    blocks: set[Block | None]
    captured: list[SSAValue]
    """The values from outside that the op's regions use."""


class Hoister:
    def __init__(self, analyses: Analyses) -> None:
        self.analyses, self.program = analyses, analyses.program
        self.remarks: list[Hoisted | Blocked] = []
        self._hoisted: dict[Operation, Hoisted] = {}
        self._contents: dict[Operation, _Content] = {}
        self._validity: dict[Operation, Validity] = {}

    def run(self, ops: list[Operation]) -> dict[Operation, Work]:
        """`ops` are a module or function and all ops in it, in source order."""
        root = ops[0]
        owners = [op for op in ops if op.regions]
        before = _executed(owners, self.analyses.runs)
        # Callees go first, so that what is said of a function does not depend on who else calls it.
        functions = [op for op in owners if model_of(op).is_function]
        for cycle, _ in callees_first(functions, self._callees(root, ops)):
            for function in sorted(cycle, key=place_of):
                self._nested_first(function)
        if not model_of(root).is_function:
            self._nested_first(root)
        self.remarks.sort(key=lambda remark: remark.line or 0)
        counts = RunCounts(self.analyses.effects)
        for remark in self.remarks:
            if isinstance(remark, Hoisted):
                remark.reason = sentences(
                    Message("Leaves {}.", loop_names(remark.loops)), remark.reason, _why_safe(remark)
                )
                remark.runs_after = counts.of_op(remark.subject)
            else:
                remark.runs = counts.of_op(remark.subject)
        after = _executed(owners, counts)
        return {function: _work(runs, after[function]) for function, runs in before.items()}

    def _callees(self, root: Operation, ops: list[Operation]) -> Callable[[Operation], list[Operation]]:
        callees: defaultdict[Operation, list[Operation]] = defaultdict(list)
        for op in ops if not model_of(root).is_function else ():
            if model_of(op).call(op) and (callee := callee_of(op, self.program)):
                callees[function_of(op)].append(callee)
        return callees.__getitem__

    def _nested_first(self, op: Operation) -> None:
        for region in op.regions:
            blocks = blocks_in(region)
            for block in blocks:
                for child in ops_in(block):
                    if child.regions and not model_of(child).is_function:
                        self._nested_first(child)
            if len(blocks) > 1:
                flow = self.program.flow(region)
                for loop in flow.loops:
                    self._hoist_from(BranchLoop(loop, flow, self.program))
        if model_of(op).is_loop:
            self._hoist_from(StructuredLoop(op, self.program))

    def _hoist_from(self, loop: Loop) -> None:
        rules = Rules(loop, self.analyses.effects, self._validity_at)
        stalled = None
        for block, doubt, is_own in loop.sections():
            stalled = self._visit(block, rules, doubt, stalled, is_own)

    def _visit(
        self, block: Block, rules: Rules, doubt: Doubt | None, stalled: Doubt | None, is_own: bool
    ) -> Doubt | None:
        """Gives the first doubt so far that control goes on."""
        for op in ops_in(block):
            model = model_of(op)
            if is_own and not model.fixed and op.next_op is not None:
                if self._try(op, rules, stalled or doubt):
                    continue
                for region in op.regions if model.is_branching else ():
                    if region.first_block and region.first_block is region.last_block:
                        skipped = Doubt(Message("{} may skip it", mention(op)), op) if model.is_conditional else doubt
                        self._visit(
                            region.first_block, rules, skipped, None if model.is_conditional else stalled, is_own
                        )
            if not stalled and (stall := self.analyses.effects.stall(op)):
                stalled = stall_doubt(op, stall)
        return stalled

    def _try(self, op: Operation, rules: Rules, doubt: Doubt | None) -> bool:
        loop = rules.loop
        inside = loop.blocks
        for operand in operands_of(op):
            if (operand.op.parent if type(operand) is OpResult else operand.owner) in inside:
                return False
        earlier, content = self._hoisted.get(op), self._content(op) if op.regions else None
        if varying := content and next((value for value in content.captured if block_of(value) in inside), None):
            if model_of(op).is_loop:
                return False
            decision = Decision(False, Message("its region uses {}, which is computed in the loop.", varying))
        elif loop.opt_out:
            reason = Message("{} carries an annotation that switches LICM off.", mention(loop.opt_out))
            decision = Decision(False, reason, loop.opt_out)
        elif earlier and earlier.plain:
            decision = rules.thread_refusal(op) or FREE
        else:
            decision = rules.decide(op, doubt)
        entrance = loop.entrance() if decision.moves else None
        if entrance is None:
            reason = Message("there is no place before the loop to put it.") if decision.moves else decision.reason
            self.remarks.append(
                Blocked(op, "blocked", Message("Stays in {}: {}", loop.name, reason), decision.blocker, decision.edit)
            )
            return False
        self._note_move(op, loop, decision)
        if doubt:
            model_of(op).drop_promises(op)
        if content:
            inside -= content.blocks
        insert_before(op, entrance)
        return True

    def _content(self, op: Operation) -> "_Content":
        """Kept, since an op with regions is tried again only after it has moved as a whole."""
        if op not in self._contents:
            inner = walk(op)[1:]
            blocks: set[Block | None] = {child.parent for child in inner}
            used = {operand: None for child in inner for operand in operands_of(child)}
            self._contents[op] = _Content(blocks, [value for value in used if block_of(value) not in blocks])
        return self._contents[op]

    def _note_move(self, op: Operation, loop: Loop, decision: Decision) -> None:
        if op not in self._hoisted:
            assert op.parent
            runs = self.analyses.runs.of_op(op)
            self._hoisted[op] = Hoisted(op, "hoisted", decision.reason, [], False, op.parent, op.prev_op, runs, runs)
            self.remarks.append(self._hoisted[op])
        remark = self._hoisted[op]
        remark.loops.append(loop.name)
        remark.reason, remark.plain = decision.reason, decision is FREE
        remark.speculated |= decision.speculated

    def _validity_at(self, op: Operation) -> Validity:
        function = function_of(op)
        if function not in self._validity:
            self._validity[function] = Validity(function, self.analyses.effects)
        return self._validity[function]


def _why_safe(remark: Hoisted) -> Message | None:
    if remark.plain:
        return None
    if remark.speculated:
        return Message("It cannot trap, so it may run early.")
    if remark.subject.regions:  # what is inside may still never run
        return Message("The first trip always reaches it, so it may go first.")
    return Message("It surely runs, so it may run first.")


def _executed(owners: list[Operation], counts: RunCounts) -> dict[Operation, list[Runs]]:
    """For each function, how many ops each block in a loop runs in all. Control flow is not counted."""
    totals: dict[Operation, list[Runs]] = defaultdict(list)
    for owner in owners:
        for block in blocks_of(owner):
            if (runs := counts.of(block)).in_loop:
                size = sum(not (model.is_loop or model.fixed) for model in map(model_of, ops_in(block)[:-1]))
                totals[function_of(owner)].append(runs.times(Runs(size)))
    return totals


def _work(before: list[Runs], after: list[Runs]) -> Work:
    totals = (sum(runs.number or 0 for runs in blocks) for blocks in (before, after))
    known = [runs for runs in before if runs.number is not None]
    return Work(next(totals), next(totals), all(runs.exact for runs in known), len(known) == len(before))
