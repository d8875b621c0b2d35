"""Words what hoisting ops on tensors costs once they are bufferized, for the Hoisting and Source views."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.ir.message import Code, Message, Reworded, counted, joined, mention, sentences
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.passes.base import Remark
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.figures import rise
from mlirnb.questions.advice.price import AddedCopy, ends_a_trip, hoisted_on_tensors, price_of, total_of
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.views.sheet import Sheet
from mlirnb.views.source.lines import whole_line

_UNCOUNTED = Message("Hoisting ops on tensors can add copies. They are not counted, as this IR does not bufferize.")


def show_price(sheet: Sheet, stages: Sequence[Stage], at: int, function: str | None) -> Message | None:
    """Marks each hoisted op that costs a copy, and the op that makes it. Gives the sentence for the summary."""
    price = price_of(stages, at, function)
    if not price:
        return _UNCOUNTED if any(map(sheet.holds, hoisted_on_tensors(stages[at]))) else None
    for op, copies in price.by_hoisted_op().items():
        row = sheet.row(op)
        row.margin = Message("{}, but {} copied", row.margin, str(total_of(copies)))
        for row in sheet.rows_of(op):
            if row.tone == "good":
                row.tone = "warn"
        sheet.note(op, "warn", _why_it_costs(copies))
    for copy in price.added:
        if copy.user and not sheet.row(copy.user).mark:
            sheet.paint(copy.user, "warn", "!", f"now copies {copy.cost.size}{_how_often(copy)}")
        if copy.user and not copy.hoisted:
            sheet.note(copy.user, "warn", sentences(Message("This copy is new."), copy.cost.reason))
    return price_summary(stages, at, function)


def price_summary(stages: Sequence[Stage], at: int, function: str | None) -> Message | None:
    """Nothing is said unless more is copied, or the peak is higher."""
    price = price_of(stages, at, function)
    if not price:
        return None
    before, after, costs = price.before, price.after, []
    if after.copies > before.copies or rise(before.copied, after.copied) > 0:
        costs.append(f"{before.copies:,} → {after.copies:,} copies ({before.copied} → {after.copied} copied)")
    if rise(before.peak, after.peak) > 0:
        costs.append(f"peak {before.peak} → {after.peak}")
    if not costs:
        return None
    return Message("Once bufferized, what {} hoists has a price: {}.", Code(stages[at].name), joined(costs, last=None))


def price_remarks(stages: Sequence[Stage], at: int) -> list[Remark]:
    """One for each line of the source program, since a lowering makes many ops of a line."""
    price = price_of(stages, at)
    by_line: dict[SourcePlace, tuple[Operation, list[AddedCopy]]] = {}
    for op, copies in price.by_hoisted_op().items() if price else ():
        if place := source_place(op):
            _, of_line = by_line.setdefault(whole_line(place), (op, []))
            of_line += copies
    return [Remark(op, "costly", _why_it_costs(copies)) for op, copies in by_line.values()]


def _why_it_costs(copies: list[AddedCopy]) -> Message:
    first = copies[0]
    if len(copies) > 1:
        cost = f"{counted(len(copies), 'copy', 'copies')}, {total_of(copies)} in all"
    elif first.cost.runs in (None, 1):
        cost = f"a copy of {first.cost.size}{_how_often(first)}"
    else:
        cost = f"a copy of {first.cost.size}{_how_often(first)}, {total_of(copies)} in all"
    adds = Reworded(Message("Hoisting this adds {}.", cost), Message("Hoisting from this line adds {}.", cost))
    if not first.user:
        return adds
    if first.cost.provenance.cause is not Cause.LOOP:
        return sentences(adds, Message("It is made on {}, where the Buffers view says why.", first.user))
    if ends_a_trip(first.user):
        return sentences(adds, Message("A loop may not carry a buffer from outside, so each trip hands on a copy."))
    why = Reworded(
        Message("The next trip needs the same contents, so {} gets a copy to write into.", mention(first.user)),
        "A tensor that the loop writes into is now made before it, so each trip works on a copy.",
    )
    return sentences(adds, why)


def _how_often(copy: AddedCopy) -> str:
    runs = copy.cost.count
    if runs.number is None:
        return " on every trip" if runs.exact else " in a loop"
    return "" if runs.number == 1 else f" × {runs}"
