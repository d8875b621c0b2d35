"""Integers as sums of unknowns with known ranges, in exact arithmetic.

Equal unknowns cancel, so `i + 1` minus `i` is 1 whatever `i` is. What is not linear, such as a product of two
unknowns, becomes a fresh unknown whose range holds every possible result: that forgets, but never claims too much.
Nothing here wraps. Whoever takes a form for a machine integer checks that it `fits`.
"""

import math
from collections.abc import Callable
from itertools import count

_serial = count()


class Symbol:
    """An unknown integer from `low` to `high`, and no greater than `limit` if there is one.

    A symbol that `spans` is not one number but all of them: the elements that a wide access covers.
    """

    __slots__ = ("high", "limit", "low", "serial", "spans")

    def __init__(self, low: int, high: int, limit: "Linear | None" = None, spans: bool = False) -> None:
        self.low, self.high, self.limit, self.spans = low, max(low, high), limit, spans
        self.serial = next(_serial)


class BufferSize(Symbol):
    """The size of some dimension of a buffer that exists."""

    __slots__ = ()


class Linear:
    """`offset + sum(factor * symbol)`. Instances never change."""

    __slots__ = ("offset", "terms")

    def __init__(self, offset: int = 0, terms: dict[Symbol, int] | None = None) -> None:
        self.offset, self.terms = offset, terms or {}

    @staticmethod
    def between(low: int, high: int, limit: "Linear | None" = None) -> "Linear":
        """A fresh unknown from `low` to `high`, both included."""
        return Linear(low) if low == high else Linear(0, {Symbol(low, high, limit): 1})

    @staticmethod
    def span(size: int) -> "Linear":
        """Every one of 0, 1, ... size - 1."""
        return Linear(0, {Symbol(0, size - 1, spans=True): 1}) if size > 1 else Linear()

    @property
    def constant(self) -> int | None:
        """The one number that it is, if it has no unknowns."""
        return None if self.terms else self.offset

    def __add__(self, other: "Linear | int") -> "Linear":
        if isinstance(other, int):
            return Linear(self.offset + other, self.terms)
        terms = dict(self.terms)
        for symbol, factor in other.terms.items():
            if total := terms.pop(symbol, 0) + factor:
                terms[symbol] = total
        return Linear(self.offset + other.offset, terms)

    def __sub__(self, other: "Linear | int") -> "Linear":
        if isinstance(other, int):
            return Linear(self.offset - other, self.terms)
        return self + other * -1 if other.terms else self - other.offset

    def __mul__(self, factor: int) -> "Linear":
        return Linear(self.offset * factor, {s: f * factor for s, f in self.terms.items()} if factor else None)

    def times(self, other: "Linear") -> "Linear":
        if other.constant is not None:
            return self * other.constant
        if self.constant is not None:
            return other * self.constant
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Linear.between(min(corners), max(corners))

    def floor_divided(self, divisor: int) -> "Linear":
        """The quotient by a positive divisor, rounded down."""
        return Linear.between(self.low // divisor, self.high // divisor)

    def modulo(self, divisor: int) -> "Linear":
        """The remainder by a positive divisor, which is never negative."""
        if self.low // divisor == self.high // divisor:
            return self - self.low // divisor * divisor
        return Linear.between(0, divisor - 1)

    @property
    def high(self) -> int:
        """A number that the form never exceeds."""
        if not self.terms:
            return self.offset
        form, best = self, self._plain_high()
        # A limit mentions only older symbols, so replacing the newest first lets the most terms cancel.
        while limited := [s for s, factor in form.terms.items() if factor > 0 and s.limit]:
            symbol = max(limited, key=lambda s: s.serial)
            assert symbol.limit
            form = form + (symbol.limit - Linear(0, {symbol: 1})) * form.terms[symbol]
            best = min(best, form._plain_high())
        return best

    @property
    def low(self) -> int:
        """A number that the form is never below."""
        return -(self * -1).high if self.terms else self.offset

    def _plain_high(self) -> int:
        """As `high`, from the ranges of the unknowns alone, without their limits."""
        return self.offset + sum([factor * (s.high if factor > 0 else s.low) for s, factor in self.terms.items()])

    def split(self) -> "tuple[Linear, Linear]":
        """The terms that stand for values, and the rest: the offset with what it spans."""
        named = {s: factor for s, factor in self.terms.items() if not s.spans}
        return Linear(0, named), Linear(self.offset, {s: factor for s, factor in self.terms.items() if s.spans})

    def renamed(self, is_kept: Callable[[Symbol], bool]) -> "Linear":
        """The form with a fresh unknown of the same range for each that is not kept."""
        terms = {}
        for symbol, factor in self.terms.items():
            fresh = symbol if symbol.spans or is_kept(symbol) else Symbol(symbol.low, symbol.high)
            terms[fresh] = factor
        return Linear(self.offset, terms)

    def may_be_zero(self) -> bool:
        """False only if the form's range, or the common divisor of its factors, rules zero out."""
        if self.low > 0 or self.high < 0:
            return False
        # The terms with the largest factors only reach multiples of their divisor; the rest must fill the gap.
        terms = sorted(self.terms.items(), key=lambda term: -abs(term[1]))
        for cut in range(1, min(len(terms), 4) + 1):
            divisor = math.gcd(*(factor for _, factor in terms[:cut]))
            rest = Linear(self.offset, dict(terms[cut:]))
            if rest.high // divisor * divisor < rest.low:
                return False
        return True


def signed_range(width: int) -> tuple[int, int]:
    """The least and the greatest signed integer of that width."""
    return -(1 << (width - 1)), (1 << (width - 1)) - 1


def fits(form: Linear, width: int) -> bool:
    """Whether every value of the form is a signed integer of that width."""
    least, greatest = signed_range(width)
    return least <= form.low and form.high <= greatest


def modulo_width(form: Linear, width: int) -> Linear:
    """The form as a signed integer of that width holds it: less some unknown multiple of 2^width."""
    period = 1 << width
    least = signed_range(width)[0]
    rest = Linear(form.offset, {symbol: factor for symbol, factor in form.terms.items() if factor % period})
    return rest - Linear.between((rest.low - least) // period, (rest.high - least) // period) * period


def wrapped(number: int, width: int) -> int:
    """The signed integer of that width that has the number's low bits."""
    return (number + (1 << (width - 1))) % (1 << width) - (1 << (width - 1))
