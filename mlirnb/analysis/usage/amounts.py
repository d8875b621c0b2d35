"""Numbers of bytes that may depend on sizes and trip counts which are known only at run time."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from mlirnb.analysis.runs import Runs


class Factor(NamedTuple):
    """An unknown."""

    text: str
    subject: Hashable = None
    """What tells it from another of the same name."""


Product: TypeAlias = frozenset[tuple[Factor, int]]
"""Unknown factors, each with its power."""

NOMINAL = 100
"""What an unknown counts as where amounts have to be ranked or drawn."""
_UNKNOWN_RUNS, _UNKNOWN_SIZE = Factor("? runs"), Factor("an unknown size")
_MOST_TERMS = 3


@dataclass(frozen=True)
class Amount:
    """A sum of terms, each a number of bytes times a product of unknowns."""

    terms: Mapping[Product, int] = field(default_factory=dict)
    is_bound: bool = False
    """The true amount may be less."""
    depends_on_sizes: bool = False
    """It is the larger of amounts that were ranked by `nominal`, so at other sizes another may be larger."""

    @staticmethod
    def of(number: int, *factors: Factor) -> "Amount":
        return Amount({frozenset(Counter(factors).items()): number} if number else {})

    @staticmethod
    def unknown() -> "Amount":
        return Amount.of(1, _UNKNOWN_SIZE)

    @staticmethod
    def sum(amounts: Iterable["Amount"]) -> "Amount":
        terms: Counter[Product] = Counter()
        is_bound = depends_on_sizes = False
        for amount in amounts:
            terms.update(amount.terms)
            is_bound |= amount.is_bound
            depends_on_sizes |= amount.depends_on_sizes
        return Amount(terms, is_bound, depends_on_sizes)

    def times(self, runs: Runs) -> "Amount":
        if runs.number is None:
            terms = {product | {(_UNKNOWN_RUNS, 1)}: number for product, number in self.terms.items()}
            return replace(self, terms=terms)
        if runs.number == 0:
            return Amount()
        terms = {product: number * runs.number for product, number in self.terms.items()}
        return replace(self, terms=terms, is_bound=self.is_bound or not runs.exact)

    @property
    def bytes(self) -> int | None:
        """`None` if it has unknowns."""
        return None if any(self.terms) or self.depends_on_sizes else sum(self.terms.values())

    @property
    def nominal(self) -> int:
        """Its value if each unknown were `NOMINAL`."""
        return sum(map(_nominal, self.terms.items()))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __str__(self) -> str:
        """The term with no unknowns comes first, then the largest."""
        terms = sorted(self.terms.items(), key=lambda term: (bool(term[0]), -_nominal(term)))
        words = [_term_text(*term) for term in terms[:_MOST_TERMS]]
        if len(terms) > _MOST_TERMS:
            words.append(f"{len(terms) - _MOST_TERMS:,} more")
        text = ("at most " if self.is_bound else "") + (" + ".join(words) or bytes_text(0))
        return f"{text}, or more at other sizes" if self.depends_on_sizes else text


def bytes_text(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    if count >= 10**24:
        return f"10^{int(math.log10(count))} B"
    return f"{count / 1024**power:,.1f}".removesuffix(".0") + " " + ("B", "KiB", "MiB", "GiB", "TiB")[power]


def _nominal(term: tuple[Product, int]) -> int:
    product, number = term
    return number * math.prod(NOMINAL**power for _, power in product)


def _term_text(product: Product, number: int) -> str:
    if (_UNKNOWN_SIZE, 1) in product:
        return _UNKNOWN_SIZE.text
    factors = [factor.text for factor, power in product for _ in range(power)]
    return " × ".join([bytes_text(number), *sorted(factors, key=lambda text: (text == _UNKNOWN_RUNS.text, text))])
