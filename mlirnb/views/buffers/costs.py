"""The allocations and copies in words: the headline, the marks in the listing, and the table of the largest."""

from collections import defaultdict
from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.attribution import EmittedAllocation
from mlirnb.analysis.runs import Runs
from mlirnb.analysis.usage.amounts import Amount
from mlirnb.analysis.usage.ledger import Ledger
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.questions.memory import Cost
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.storage import transfer_of
from mlirnb.views.buffers.account import Account
from mlirnb.views.buffers.conflicts import mark_conflict
from mlirnb.views.report import Table, Text
from mlirnb.views.sheet import Sheet

_LARGEST = 12
_PLAIN_TO_SEE = (Cause.EMPTY, Cause.INPUT)
"""Such allocations get no note, since a model has one on every few lines."""


def headline(ledger: Ledger) -> str:
    totals = ledger.totals
    copies = f"{counted(totals.copies, 'copy', 'copies')}, {totals.copied}." if totals.copies else "No copy."
    if not totals.allocations:
        return f"{copies} No allocation."
    return f"{copies} {counted(totals.allocations, 'allocation')}, {totals.allocated}. Peak {totals.peak}."


def weighting(costs: Sequence[Cost]) -> Message | None:
    """Says how the totals treat ops that do not run just once."""
    if any(cost.runs is None for cost in costs):
        return Message("Bytes count every run; `? runs` stands for an unknown number of them.")
    return Message("Bytes count every run.") if any(cost.runs != 1 for cost in costs) else None


def mark_costs(sheet: Sheet, account: Account, costs: Sequence[Cost]) -> None:
    by_op: defaultdict[Operation, list[Cost]] = defaultdict(list)
    writes = set()
    for cost in costs:
        by_op[account.op_of(cost)].append(cost)
        attribution = cost.provenance.attribution
        if attribution and attribution.decision and (conflict := attribution.decision.conflict):
            mark_conflict(sheet, conflict)
            writes.add(conflict.write[0])
    for op, own in by_op.items():
        shown = _without_targets(own)
        noted = [cost for cost in shown if transfer_of(cost.op) or cost.provenance.cause not in _PLAIN_TO_SEE]
        for cost in noted:
            sheet.note(op, "warn", _explanation(cost, own))
        if noted:
            sheet.paint(op, "warn", "②" if op in writes else "■", _margin(shown))
        elif sheet.row(op).mark:  # it is also part of a conflict
            sheet.row(op).margin = Message("{}, {}", sheet.row(op).margin, _margin(shown))
        else:
            sheet.paint(op, "", "□", _margin(shown))


def _copy_into(allocation: Cost) -> object:
    attribution = allocation.provenance.attribution
    return attribution.copy if isinstance(attribution, EmittedAllocation) else None


def _without_targets(costs: list[Cost]) -> list[Cost]:
    """An allocation that only receives one of the copies is told with that copy."""
    copies = {cost.provenance.attribution for cost in costs} - {None}
    return [cost for cost in costs if _copy_into(cost) not in copies]


def _explanation(cost: Cost, siblings: list[Cost]) -> Message:
    attribution = cost.provenance.attribution
    if attribution and any(_copy_into(other) is attribution for other in siblings):
        return sentences(cost.reason, Message("A new buffer is allocated for the copy."))
    return cost.reason


def _margin(costs: list[Cost]) -> str:
    """How often they run is said once, if it is the same for all."""
    words = [f"{'copies' if transfer_of(cost.op) else 'allocates'} {cost.size}" for cost in costs]
    counts = [_how_often(cost.count) for cost in costs]
    if len(set(counts)) == 1:
        return ", ".join(words) + counts[0]
    return ", ".join(what + count for what, count in zip(words, counts, strict=True))


def _how_often(runs: Runs) -> str:
    if runs.number is not None:
        return f" × {runs}" if runs.in_loop or runs.number != 1 else ""
    if not runs.in_loop:
        return " × ? runs"
    return " on every trip" if runs.exact else " in a loop"


def largest_costs(account: Account) -> Table:
    costs = sorted(account.costs, key=lambda cost: -cost.total.nominal)
    rows = [_row(cost, account.op_of(cost)) for cost in costs[:_LARGEST]]
    if rest := costs[_LARGEST:]:
        rows.append([f"{len(rest):,} more", "", "", "", str(Amount.sum(cost.total for cost in rest)), "", ""])
    return Table(
        "Allocations and copies, largest first", ["op", "where", "size", "runs", "total", "made by", "why"], rows
    )


def _row(cost: Cost, listed: Operation) -> list[Text]:
    where = Message("{} ({})", listed, str(cost.source)) if cost.source else Message("{}", listed)
    figures = [str(cost.size), str(cost.count), str(cost.total)]
    return [Message("{}", Code(cost.op.name)), where, *figures, cost.made_by or "input", str(cost.provenance.cause)]
