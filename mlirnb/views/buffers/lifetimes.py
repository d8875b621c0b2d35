"""Makes the charts of lifetimes, and marks the peak and the selected buffer in the listing."""

from collections.abc import Callable, Iterator
from itertools import islice

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.usage.amounts import NOMINAL
from mlirnb.analysis.usage.lifetimes import Birth, Lifetime, Lifetimes
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.demangle import demangled
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.ir.places import source_place
from mlirnb.ir.traverse import definer
from mlirnb.semantics.registry import model_of
from mlirnb.views.buffers.account import Account
from mlirnb.views.buffers.chart import Bar, LifetimeChart
from mlirnb.views.report import Outline, Panel, Text
from mlirnb.views.sheet import Sheet

_MOST_CHARTS, _MOST_LABELS = 3, 24
_BIRTHS = {
    Birth.ALLOCATED: "is allocated on {}",
    Birth.CARRIED: "is handed on by the op on {}",
    Birth.RETURNED: "is returned by the call on {}",
}


def line_and_source(op: Operation) -> Message:
    place = source_place(op)
    return Message("{} ({})", op, str(place)) if place else Message("{}", op)


class Charts:
    """`shares` says whether two listed values are in one buffer."""

    def __init__(
        self, account: Account, selected: SSAValue | None, shares: Callable[[SSAValue, SSAValue], bool]
    ) -> None:
        self._account, self._ledger = account, account.memory.ledger
        self._chosen = self._find(selected, shares) if selected else None

    def _find(self, value: SSAValue, shares: Callable[[SSAValue, SSAValue], bool]) -> tuple[Lifetimes, Lifetime] | None:
        home = function_of(definer(value))
        for function, lifetimes in self._ledger.lifetimes.items():
            if self._account.listed(function) is not home:
                continue
            named = [(one, own) for one in lifetimes.all if (own := self._account.value_of(one))]
            matches = [one for one, own in named if own is value] or [one for one, own in named if shares(own, value)]
            if matches:
                return lifetimes, matches[0]
        return None

    def panels(self) -> list[Panel]:
        shown = list(islice(self._path_to_peak(), _MOST_CHARTS))
        if self._chosen and self._chosen[0] not in shown:
            shown.insert(0, self._chosen[0])
        panels: list[Panel] = [self._chart(lifetimes) for lifetimes in shown]
        if self._chosen:
            panels.append(Outline("Selected", [(0, self._story(*self._chosen))]))
        return panels

    def mark(self, sheet: Sheet) -> None:
        if not self._chosen:
            return
        lifetimes, chosen = self._chosen
        first, last = (self._op_at(lifetimes, moment) for moment in (chosen.start, chosen.end))
        sheet.note(first, "info", self._story(lifetimes, chosen))
        for op in (first, last):
            sheet.paint(op, "info", sheet.row(op).mark or "●")

    def _path_to_peak(self) -> Iterator[Lifetimes]:
        """The entry with the highest peak, and then each callee that is running at that moment."""
        lifetimes, seen = self._ledger.fullest, set()
        while lifetimes and lifetimes.all and lifetimes not in seen:
            seen.add(lifetimes)
            yield lifetimes
            calls = [one.op for one in lifetimes.peak.buffers if one.birth is Birth.IN_CALL]
            lifetimes = self._ledger.inside(calls[0]) if calls else None

    def _op_at(self, lifetimes: Lifetimes, moment: int) -> Operation:
        return self._account.listed(lifetimes.schedule.moments[moment])

    def _chart(self, lifetimes: Lifetimes) -> LifetimeChart:
        peak, chosen = lifetimes.peak, self._chosen[1] if self._chosen else None
        at_peak = set(peak.buffers)
        ranked = sorted(lifetimes.all, key=lambda one: (one not in at_peak, -one.size.nominal))
        labelled = {*ranked[:_MOST_LABELS], chosen}
        bars = [
            Bar(
                self._label(one),
                self._account.value_of(one),
                self._place(one),
                str(one.size),
                one.start,
                one.end,
                self._story(lifetimes, one),
                is_at_peak=one in at_peak,
                is_selected=one is chosen,
                is_labelled=one in labelled,
            )
            for one in lifetimes.all
        ]
        return LifetimeChart.of(self._title(lifetimes), bars, lifetimes.curve, str(peak.size), peak.moment)

    def _title(self, lifetimes: Lifetimes) -> Message:
        peak, name = lifetimes.peak, symbol_name(lifetimes.function)
        subject = Code(f"@{demangled(name)}") if name else "the module"
        has_call = any(one.value is None for one in peak.buffers)
        buffers = counted(sum(one.value is not None for one in peak.buffers), "buffer")
        parts = f"{buffers} and a call" if has_call else buffers
        text = "If each buffer is freed after its last use, {} peaks on {}, with {}."
        title = Message(text, subject, line_and_source(self._op_at(lifetimes, peak.moment)), parts)
        has_unknowns = any(one.size.bytes is None for one in lifetimes.all)
        return sentences(title, Message("Each unknown is drawn as {}.", NOMINAL) if has_unknowns else None)

    def _label(self, lifetime: Lifetime) -> Message:
        if lifetime.value is None:
            call = model_of(lifetime.op).call(lifetime.op)
            callee = Code(f"@{demangled(call.callee or '')}") if call else "a call"
            return Message("in {}" if lifetime.birth is Birth.IN_CALL else "left by {}", callee)
        value = self._account.value_of(lifetime)
        return Message("{}", value or self._account.listed(lifetime.op))

    def _place(self, lifetime: Lifetime) -> Text:
        op = self._account.listed(lifetime.op)
        place = source_place(op)
        return str(place) if place else Message("{}", op)

    def _story(self, lifetimes: Lifetimes, lifetime: Lifetime) -> Message:
        size, origin = str(lifetime.size), self._account.listed(lifetime.op)
        if lifetime.birth is Birth.IN_CALL:
            return Message("The call on {} has a peak of its own, of {}.", origin, size)
        if lifetime.birth is Birth.LEFT_BY_CALL:
            return Message("The call on {} leaves {} in buffers whose addresses escape.", origin, size)
        birth = Message(_BIRTHS[lifetime.birth], origin)
        return Message("A buffer of {} {}, and {}.", size, birth, self._ending(lifetimes, lifetime))

    def _ending(self, lifetimes: Lifetimes, lifetime: Lifetime) -> Message:
        last, listed = lifetimes.schedule.moments[lifetime.end], self._op_at(lifetimes, lifetime.end)
        if lifetime.escapes:
            return Message("its address escapes, so it counts to the end")
        if lifetime.end == lifetime.start:
            return Message("is never used")
        if model_of(last).is_return:
            return Message("is returned on {}", listed)
        around = last.parent_op()
        if around and not last.next_op and not model_of(around).is_function:
            return Message("is needed to the end of the op on {}", self._account.listed(around))
        return Message("is needed until {}", listed)
