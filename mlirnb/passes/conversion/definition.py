"""A conversion as users write it, and as a pass."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.casts import is_cast, why_it_survives
from mlirnb.input.spec import check_options
from mlirnb.ir.build import operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.ir.traverse import definer, walk
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.passes.conversion.driver import Driver, Pattern, PatternSet
from mlirnb.passes.conversion.trace import Trace
from mlirnb.passes.conversion.types import Rule, Table, TypeConverter

AnyPattern = TypeVar("AnyPattern", bound=Pattern)


class Conversion:
    """A type converter and the patterns that go with it. Functions, calls and control flow need no pattern.

    An op that has no pattern fails the conversion, unless that is `partial`: then it stays, behind casts.
    """

    def __init__(self, name: str, converter: TypeConverter | Rule | Table, partial: bool = False) -> None:
        self.name, self.partial = name, partial
        self._patterns: dict[str, Pattern] = {}
        if not isinstance(converter, TypeConverter):
            converter = TypeConverter(converter)
        self.rules = [PatternSet(converter, self._patterns)]

    def pattern(self, *op_names: str) -> Callable[[AnyPattern], AnyPattern]:
        """Decorates `f(op, operands, builder)`, which gets a list of values for each operand.

        It returns a list of values for each result, or `None` to decline.
        """

        def add(function: AnyPattern) -> AnyPattern:
            self._patterns.update(dict.fromkeys(op_names, function))
            return function

        return add

    def include(self, other: "Conversion") -> "Conversion":
        """Also do the other conversion, on the input and on what this one makes, within the same run."""
        self.rules += other.rules
        return self

    def apply(self, module: Operation) -> Operation:
        """A converted copy. The module itself is never changed."""
        converted: Operation = copy_op(module)[module]
        Driver(converted, self.rules, self.partial).run()
        return converted

    def as_pass(self, options: dict[str, str]) -> Pass:
        check_options(options, ())
        return _UserConversion(self)


@dataclass(frozen=True)
class _UserConversion(Pass):
    """A registered conversion, as a pass."""

    conversion: Conversion
    view = "mapping"
    uses_effects = False

    def run(self, module: Operation, given: PassInput) -> Outcome:
        outcome = convert(module, self.conversion.rules, self.conversion.partial)
        outcome.changed = None  # so that the pipeline verifies what the user's patterns made
        return outcome


@dataclass(kw_only=True)
class ConversionOutcome(Outcome):
    """What a conversion did, with the record that the Mapping view draws."""

    trace: Trace


def convert(module: Operation, rules: list[PatternSet], partial: bool) -> Outcome:
    """Convert the module in place, with a remark on each cast that is left."""
    trace = Driver(module, rules, partial).run()
    remarks = [Remark(op, "cast", _why(op, trace)) for op in walk(module) if is_cast(op)]
    summary = f"{counted(len(remarks), 'cast')} left" if remarks else ""
    changed = True if trace.replacements else None  # with nothing replaced, casts may still have gone
    return ConversionOutcome(changed, summary, remarks, trace=trace)


def _why(cast: Operation, trace: Trace) -> Message:
    """Why the cast stays, and which op next to it was not converted."""
    neighbours = [*(use.operation for result in cast.results for use in result.uses), *map(definer, operands_of(cast))]
    stuck = next((op for op in neighbours if op in trace.unconverted), None)
    if stuck is None:
        return why_it_survives(cast)
    declined = trace.unconverted[stuck]
    text = "The pattern for {} declined it." if declined else "There is no pattern for {}."
    return sentences(why_it_survives(cast), Message(text, Code(stuck.name)))
