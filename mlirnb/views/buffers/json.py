"""The key `memory` of the JSON report: all that the Buffers view counts, with numbers as numbers."""

from collections.abc import Sequence

from mlirnb.analysis.usage.amounts import Amount
from mlirnb.pipeline.lookup import current_name
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import Refusal
from mlirnb.questions.memory import Cost, has_buffers
from mlirnb.views.buffers.account import Account
from mlirnb.views.render.json import source_as_json


def account_as_json(stages: Sequence[Stage], at: int, function: str | None) -> dict[str, object] | None:
    """`None` where the view has no count."""
    if not has_buffers(stages, at):
        return None
    try:
        account = Account(stages, at, current_name(stages, at, function) if function else None)
        memory = account.memory
        if account.own.undecided:
            return None
        return {
            "copies": [_cost(cost, account) for cost in memory.copies],
            "allocations": [_cost(cost, account) for cost in memory.allocations],
            "copied": _amount(memory.totals.copied),
            "allocated": _amount(memory.totals.allocated),
            "peak": _amount(memory.totals.peak) | {"bytes": memory.peak_bytes},
        }
    except Refusal:
        return None


def _amount(amount: Amount) -> dict[str, object]:
    return {"bytes": amount.bytes, "exact": not amount.is_bound, "text": str(amount)}


def _cost(cost: Cost, account: Account) -> dict[str, object]:
    return {
        "op": cost.op.name,
        "line": cost.line,
        "source": source_as_json(cost.source),
        "bytes": cost.bytes,
        "size": str(cost.size),
        "runs": cost.runs,
        "runs_exact": cost.count.exact,
        "pass": cost.made_by,
        "cause": str(cost.provenance.cause),
        "reason": cost.reason.text(account.stage.listing.names),
    }
