"""Compares the totals of two pipelines, and words the difference."""

from typing import NamedTuple

from mlirnb.analysis.usage.amounts import Amount
from mlirnb.analysis.usage.ledger import Totals
from mlirnb.ir.message import counted


class _Figure(NamedTuple):
    """One figure before and after, and how much it rose."""

    words: str
    rise: int


def rise(before: Amount, after: Amount) -> int:
    """A difference that is too small to show in print counts as none."""
    is_shown = str(Amount(before.terms)) != str(Amount(after.terms))
    return after.nominal - before.nominal if is_shown else 0


def helps(before: Totals, after: Totals, may_raise_peak: bool) -> bool:
    if rise(before.copied, after.copied) > 0 or (rise(before.peak, after.peak) > 0 and not may_raise_peak):
        return False
    return any(figure.rise < 0 for figure in _figures(before, after))


def differences(before: Totals, after: Totals) -> str:
    """As in "2 → 1 copies, 8 KiB → 4 KiB copied, but peak 4 KiB → 8 KiB". What stays the same is left out."""
    figures = _figures(before, after)
    fallen = ", ".join(figure.words for figure in figures if figure.rise < 0)
    risen = ", ".join(figure.words for figure in figures if figure.rise > 0)
    return ", but ".join(filter(None, (fallen, risen)))


def summary(totals: Totals) -> str:
    copies = f"{counted(totals.copies, 'copy', 'copies')} ({totals.copied} copied)" if totals.copies else "no copy"
    return f"{copies} and a peak of {totals.peak}"


def _figures(before: Totals, after: Totals) -> list[_Figure]:
    return [
        _Figure(f"{before.copies:,} → {after.copies:,} copies", after.copies - before.copies),
        _Figure(f"{before.copied} → {after.copied} copied", rise(before.copied, after.copied)),
        _Figure(f"{before.allocated} → {after.allocated} allocated", rise(before.allocated, after.allocated)),
        _Figure(f"peak {before.peak} → {after.peak}", rise(before.peak, after.peak)),
    ]
