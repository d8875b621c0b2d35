"""The Buffers view: each allocation and copy and why, how long buffers live, and which tensors share one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from xdsl.ir import Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.ir.traverse import values_of
from mlirnb.pipeline.address import address_of
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS, Bufferization, Refusal
from mlirnb.questions.memory import has_buffers, needs_bufferizing, stage_that_is_emitted
from mlirnb.semantics.shapes import is_tensor
from mlirnb.views.abridgement import Abridgement
from mlirnb.views.buffers.account import Account
from mlirnb.views.buffers.advice import add_advice, failure_report
from mlirnb.views.buffers.costs import headline, largest_costs, mark_costs, weighting
from mlirnb.views.buffers.leftovers import left_as_expressions, left_on_tensors, omissions
from mlirnb.views.buffers.lifetimes import Charts
from mlirnb.views.report import Report, Request
from mlirnb.views.sheet import Sheet


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    if not has_buffers(stages, at):
        last = stages[stage_that_is_emitted(stages)]
        advice = Message("They are last seen at {}.", Code(f"--stage {address_of(stages, last)}"))
        sheet = Sheet(stages[at], request.function)
        return sheet.report("Buffers have become pointers here, so there is no count.", advice)
    run = Bufferization.of(stages, at) if needs_bufferizing(stages[at]) else None
    if run:
        try:
            run.copies  # noqa: B018
        except Refusal as refusal:
            return failure_report(Sheet(stages[at], request.function), run, refusal)
    account = Account(stages, at, request.function)
    sheet = Sheet(stages[at], request.function, _abridgement(account, request))
    report = _on_tensors(sheet, account, run, request) if run else _on_buffers(sheet, account, request)
    if not account.own.undecided:
        add_advice(report, sheet, stages, at, request)
    return report


def _abridgement(account: Account, request: Request) -> Abridgement:
    """Copies count before allocations, and the function whose lifetimes are drawn is always listed."""
    undecided = account.own.undecided
    fullest = None if undecided else account.memory.ledger.fullest
    findings = chain(undecided, map(account.op_of, account.costs))
    return Abridgement(account.stage.module, request, findings, account.listed(fullest.function) if fullest else None)


def _on_buffers(sheet: Sheet, account: Account, request: Request) -> Report:
    mark_costs(sheet, account, account.costs)
    if account.own.undecided:
        return left_as_expressions(sheet, account.own.undecided)
    return _counted(sheet, account, Charts(account, request.value, account.memory.ledger.may_be_view_of))


def _on_tensors(sheet: Sheet, account: Account, run: Bufferization, request: Request) -> Report:
    left, functions = account.own.undecided, {function_of(op) for op in sheet.ops() if sheet.lists(op)}
    if not run.is_in_pipeline:
        # The copies around such ops only guard against what the pass does not know, and nobody has asked for them.
        functions -= {function_of(op) for op in left}
    _number_buffers(sheet, run.buffers, functions)
    costs = [cost for cost in account.costs if function_of(account.op_of(cost)) in functions]
    mark_costs(sheet, account, costs)
    if left:
        return left_on_tensors(sheet, run, left)
    charts = Charts(account, request.value, run.buffers.connected)
    return _counted(sheet, account, charts, _in_place(sheet, run), _later_passes(account))


def _counted(sheet: Sheet, account: Account, charts: Charts, *details: Message | None) -> Report:
    charts.mark(sheet)
    detail = sentences(*details, weighting(account.costs), *omissions(account))
    tables = [largest_costs(account)] if account.costs else []
    return sheet.report(headline(account.memory.ledger), detail, above=charts.panels(), below=tables)


def _in_place(sheet: Sheet, run: Bufferization) -> Message:
    operands = [operand for op in sheet.ops() for operand in operands_of(op) if is_tensor(operand)]
    out_of_place = [decision for decision in run.state.copies if sheet.holds(decision.op)]
    return Message("{} of {} in place.", len(operands) - len(out_of_place), counted(len(operands), "tensor operand"))


def _later_passes(account: Account) -> Message | None:
    if account.memory is account.own:
        return None
    own = account.own.totals
    copies, allocations = counted(own.copies, "copy", "copies"), counted(own.allocations, "allocation")
    text = "The count is of the IR after {}; {} itself leaves {} and {}."
    return Message(text, Code(account.memory.stage.name), Code(PASS), copies, allocations)


def _tensors_of(op: Operation) -> list[SSAValue]:
    return [value for value in (*operands_of(op), *values_of(op)) if is_tensor(value)]


def _number_buffers(sheet: Sheet, buffers: DisjointSet[SSAValue], functions: set[Operation]) -> None:
    """Give each tensor the number of its buffer. The numbers start at 1 in each function."""
    numbers: defaultdict[Operation, dict[SSAValue, int]] = defaultdict(dict)
    names = sheet.listing.names
    for row in sheet.rows.values():
        if not row.op or function_of(row.op) not in functions:
            continue
        seen = numbers[function_of(row.op)]
        row.badges = {
            names[value]: seen.setdefault(buffers.find(value), len(seen) + 1) for value in _tensors_of(row.op)
        }
        own = [str(row.badges[names[result]]) for result in row.op.results if is_tensor(result)]
        row.margin = f"buffer {', '.join(own)}" if own else ""
