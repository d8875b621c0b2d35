"""Whether two sets of indices meet, and where. A set is a `Linear` form with all the values of its spans.

Two sets meet where their difference is zero. Ranges and strides rule most of that out, and a search of limited length
decides the rest. If the search gives up, the sets are said neither to meet nor to be apart.
"""

import math
from collections.abc import Iterator
from itertools import islice

from mlirnb.semantics.linear import Linear, Symbol
from mlirnb.semantics.memory import Box

_MAX_TRIES = 200

Assignment = dict[Symbol, int]


def spans_in(box: Box) -> list[Symbol]:
    return [symbol for at in box for symbol in at.terms if symbol.spans]


def first_index(at: Linear) -> Linear:
    """Where the set starts, which with a negative stride is not its least index."""
    return _evaluated(at, {})


def stride_of(at: Linear) -> int:
    """Any two of the indices are a multiple of this apart."""
    return math.gcd(*at.terms.values()) or 1


def is_evenly_spaced(at: Linear) -> bool:
    """Whether it takes every step of its stride from its least index to its greatest."""
    stride, reach = stride_of(at), 0
    for symbol, factor in sorted(at.terms.items(), key=lambda term: abs(term[1])):
        if abs(factor) > reach + stride:
            return False
        reach += abs(factor) * (symbol.high - symbol.low)
    return True


def never_meet(first: Linear, second: Linear) -> bool:
    """Whether the sets are proved to have no index in common."""
    difference = first - second
    if not difference.may_be_zero():
        return True
    has_gaps = any(abs(factor) > 1 for factor in difference.terms.values())
    if not has_gaps or not _has_only_spans(difference):
        return False
    tries = _tries(difference)
    return len(tries) < _MAX_TRIES and all(attempt is None for attempt in tries)


def is_subset(inner: Linear, outer: Linear) -> bool:
    """Whether every index that `inner` may be is surely in `outer`, which must have no index too many."""
    shift, indices = outer.split()
    shifted, stride = inner - shift, stride_of(indices)
    if not is_evenly_spaced(indices) or shifted.low < indices.low or shifted.high > indices.high:
        return False
    keeps_stride = all(factor % stride == 0 for factor in shifted.terms.values())
    return keeps_stride and (shifted.low - indices.low) % stride == 0


def common_index(first: Linear, second: Linear) -> Linear | None:
    """An index that is surely in both sets, whatever the values that they depend on."""
    difference = first - second
    if not _has_only_spans(difference):
        return None
    return next((_evaluated(first, found) for found in _tries(difference) if found is not None), None)


def _has_only_spans(at: Linear) -> bool:
    return all(symbol.spans for symbol in at.terms)


def _evaluated(at: Linear, assignment: Assignment) -> Linear:
    """The index at which each span has its assigned value, or else its least."""
    named, rest = at.split()
    return named + rest.offset + sum(factor * assignment.get(span, span.low) for span, factor in rest.terms.items())


def _tries(difference: Linear) -> list[Assignment | None]:
    """The search for a zero of the form, up to its first success or its limit."""
    terms = sorted(difference.terms.items(), key=lambda term: -abs(term[1]))
    tries = []
    for attempt in islice(_search(terms, -difference.offset), _MAX_TRIES):
        tries.append(attempt)
        if attempt is not None:
            break
    return tries


def _search(terms: list[tuple[Symbol, int]], total: int) -> Iterator[Assignment | None]:
    """Each way to make the terms add up to `total`, and `None` for each dead end."""
    if not terms:
        yield {} if total == 0 else None
        return
    (symbol, factor), *others = terms
    candidates = _candidates(symbol, factor, Linear(-total, dict(others)))
    if not candidates:
        yield None
    for number in candidates:
        for found in _search(others, total - factor * number):
            yield None if found is None else {symbol: number, **found}


def _candidates(symbol: Symbol, factor: int, rest: Linear) -> range:
    """The values of the symbol for which the range and stride of `rest` let `factor * symbol + rest` be zero."""
    if factor < 0:
        factor, rest = -factor, rest * -1
    low, high = max(symbol.low, -(rest.high // factor)), min(symbol.high, -rest.low // factor)
    divisor = math.gcd(factor, stride_of(rest))
    if rest.offset % divisor:
        return range(0)
    step = stride_of(rest) // divisor
    residue = -rest.offset // divisor * pow(factor // divisor, -1, step)
    return range(low + (residue - low) % step, high + 1, step)
