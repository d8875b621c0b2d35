"""Ties what is drawn to the very ops and values that it stands for, since many values may share one name."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import ancestors, root_of, values_of
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Report, Row

Subject = Operation | SSAValue


class Ids:
    """Numbers ops and values as they are drawn. A number keeps its meaning, so a late click cannot hit another."""

    def __init__(self, first: int = 0) -> None:
        self._first = first
        self._numbers: dict[Subject, int] = {}
        self._subjects: dict[int, Subject] = {}

    def of(self, subject: Subject) -> int:
        number = self._numbers.setdefault(subject, self._first + len(self._numbers))
        self._subjects[number] = subject
        return number

    def subject(self, number: int) -> Subject | None:
        return self._subjects.get(number)

    def successor(self) -> "Ids":
        """Ids for another stage or view. They repeat none of the numbers given so far."""
        return Ids(self._first + len(self._numbers))


class RowPlace(NamedTuple):
    """A row of a report, or what stands to its left."""

    position: int
    is_left: bool = False


class NameResolver:
    """Finds the values that a row names, among those that its op defines and uses.

    `compared` is the report's stage if the report also has rows of the stage before.
    """

    def __init__(self, report: Report, compared: Stage | None) -> None:
        self._report = report
        self._compared = compared if compared and compared.previous else None

    def values(self, place: RowPlace, names: Sequence[str]) -> list[SSAValue | None]:
        """One for each of the row's names, in order. A name such as that of an LLVM type gives None."""
        row = self._row(place)
        if row.original and row.original in self._positions:
            return self.values(RowPlace(self._positions[row.original]), names)
        if not row.op:
            around = self._by_name(self._values_around(place))
            return [around.get(name) for name in names]
        # A loop's argument may have the name of its result, which is written first. `%r:2` stands for `%r#0`.
        results = {name.removesuffix("#0"): value for name, value in self._by_name(row.op.results).items()}
        others = self._by_name([*operands_of(row.op), *values_of(row.op)[len(row.op.results) :]])
        return [results.pop(name, None) or others.get(name) for name in names]

    @cached_property
    def _positions(self) -> dict[Row, int]:
        return {row: position for position, row in enumerate(self._report.rows)}

    def _row(self, place: RowPlace) -> Row:
        row = self._report.rows[place.position]
        if place.is_left:
            return row.beside or Row("")
        return row

    def _by_name(self, values: Iterable[SSAValue]) -> dict[str, SSAValue]:
        """The values by their names. Of several with one name, the first counts."""
        before = self._compared.previous if self._compared else None
        named: dict[str, SSAValue] = {}
        for value in values:
            name = self._report.names.get(value)
            if name is None and before:
                name = before.listing.names.get(value)
            if name is not None:
                named.setdefault(name, value)
        return named

    def _values_around(self, place: RowPlace) -> Iterator[SSAValue]:
        """The values that a row without an op may name: it is a block's label, or continues an op above it."""
        below = self._nearest_op(place, range(place.position + 1, len(self._report.rows)))
        if below and below.parent and below.parent.first_op is below:
            yield from below.parent.args
        above = self._nearest_op(place, range(place.position - 1, -1, -1))
        if above:
            for op in (above, *ancestors(above)):
                yield from operands_of(op)
            yield from values_of(above)

    def _nearest_op(self, place: RowPlace, positions: range) -> Operation | None:
        """The first op on these rows that is of the same stage as the row at `place`."""
        is_old = place.is_left or self._row(place).mark == "-"
        for position in positions:
            row = self._row(RowPlace(position, place.is_left))
            if not row.op:
                continue
            if is_old and (op := self._as_before(row.op)):
                return op
            if not is_old and row.tone != "ghost" and not self._is_of_stage_before(row.op):
                return row.op
        return None

    def _as_before(self, op: Operation) -> Operation | None:
        """The op in the stage before: itself, if it is of that stage."""
        if not self._compared or not self._compared.previous:
            return None
        if root_of(op) is self._compared.previous.module:
            return op
        return self._compared.lineage.earlier.get(op)

    def _is_of_stage_before(self, op: Operation) -> bool:
        return self._compared is not None and root_of(op) is not self._compared.module
