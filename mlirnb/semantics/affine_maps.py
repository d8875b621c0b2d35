"""Reads the affine maps and sets of ops, and applies maps to integers that are partly known."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineConstantExpr, AffineDimExpr, AffineExpr, AffineSymExpr
from xdsl.ir.affine import AffineBinaryOpKind as Operator
from xdsl.parser import AffineParser, ParserState
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.message import Message
from mlirnb.ir.syntax import split_list
from mlirnb.semantics.linear import Linear, fits, signed_range
from mlirnb.semantics.memory import Facts

_DIVISIONS = {"floordiv": Operator.FloorDiv, "ceildiv": Operator.CeilDiv, "mod": Operator.Mod}


class Map(NamedTuple):
    """An affine map. A set is read as the map to both sides of each of its constraints."""

    dimension_count: int
    symbol_count: int
    results: tuple[AffineExpr, ...]
    multiplies_inputs: bool
    """Whether it has a product in which neither factor is a number."""
    has_unsafe_divisor: bool
    """Whether it divides by anything but a positive number."""

    @property
    def input_count(self) -> int:
        return self.dimension_count + self.symbol_count

    def picked_dimensions(self) -> list[int | None]:
        """For each result, the dimension that it is, or `None` if it is anything else."""
        return [result.position if isinstance(result, AffineDimExpr) else None for result in self.results]

    def never_decreases(self) -> bool:
        """Whether no result can fall as an input grows. To be safe, any remainder or subtraction counts against it."""
        for result in self.results:
            for part in result.dfs():
                if not isinstance(part, AffineBinaryOpExpr):
                    continue
                has_negative_number = isinstance(part.rhs, AffineConstantExpr) and part.rhs.value < 0
                if part.kind == Operator.Mod or has_negative_number:
                    return False
        return True


class _SemiAffineParser(AffineParser):
    """xDSL's parser, which on its own refuses to multiply or divide by a symbol."""

    multiplies_inputs = False
    has_unsafe_divisor = False

    def _create_binop_expr(self, lhs: AffineExpr, rhs: AffineExpr, binop: MLIRToken) -> AffineExpr:
        if binop.text in _DIVISIONS and not (isinstance(rhs, AffineConstantExpr) and rhs.value > 0):
            self.has_unsafe_divisor = True
            return AffineBinaryOpExpr(_DIVISIONS[binop.text], lhs, rhs)
        if binop.text == "*" and not isinstance(lhs, AffineConstantExpr) and not isinstance(rhs, AffineConstantExpr):
            self.multiplies_inputs = True
            return AffineBinaryOpExpr(Operator.Mul, lhs, rhs)
        return super()._create_binop_expr(lhs, rhs, binop)

    def parse_map_or_set(self) -> Map:
        keyword = self.parse_identifier()
        self.parse_punctuation("<")
        if keyword == "affine_set":
            found = self.parse_affine_set()
            counts = found.num_dims, found.num_symbols
            results = tuple(side for constraint in found.constraints for side in (constraint.lhs, constraint.rhs))
        else:
            parsed = self.parse_affine_map()
            counts, results = (parsed.num_dims, parsed.num_symbols), parsed.results
        return Map(*counts, results, self.multiplies_inputs, self.has_unsafe_divisor)


@lru_cache(maxsize=4096)
def parse_map(text: str) -> Map | None:
    """`None` if the text is no map or set, or is nested too deeply to read."""
    try:
        return _SemiAffineParser(ParserState(MLIRLexer(Input(text, "affine map")))).parse_map_or_set()
    except (ParseError, RecursionError):
        return None


@lru_cache(maxsize=4096)
def _parse_list(text: str) -> tuple[Map | None, ...]:
    return tuple(map(parse_map, split_list(text[1:-1])))


def map_of(op: Operation, name: str) -> Map | None:
    """The op's map or set `name`; `None` if it has none, or one that is nested too deeply to read."""
    return parse_map(attribute_text(op, name) or "")


def maps_of(op: Operation, name: str) -> Sequence[Map | None]:
    """As `map_of`, for an attribute that is a list of maps."""
    return _parse_list(attribute_text(op, name) or "[]")


def map_may_trap(op: Operation, *names: str) -> Message | None:
    """How one of the op's maps or sets with these names can be undefined."""
    for name in names:
        text = attribute_text(op, name)
        if text is None:
            continue
        found = parse_map(text)
        if found is None:
            return Message("has an affine map that could not be read")
        if found.has_unsafe_divisor:
            return Message("divides by a value that may not be positive")
    return None


def apply_map(op: Operation, name: str, operands: Sequence[SSAValue], facts: Facts) -> tuple[Linear, ...] | None:
    """The results of the op's map `name`; `None` if the map is semi-affine."""
    inputs = [facts.integer(operand) for operand in operands]
    found = map_of(op, name)
    if found is None or found.multiplies_inputs or found.has_unsafe_divisor:
        return None

    def value(expression: AffineExpr) -> Linear:
        form = exact_value(expression)
        if facts.trusts_no_wrap or fits(form, 64):
            return form
        return Linear.between(*signed_range(64))

    def exact_value(expression: AffineExpr) -> Linear:
        match expression:
            case AffineConstantExpr():
                return Linear(expression.value)
            case AffineDimExpr():
                return inputs[expression.position]
            case AffineSymExpr():
                return inputs[found.dimension_count + expression.position]
        assert isinstance(expression, AffineBinaryOpExpr)
        if expression.kind == Operator.Add:
            return value(expression.lhs) + value(expression.rhs)
        if expression.kind == Operator.Mul:
            return value(expression.lhs).times(value(expression.rhs))
        assert isinstance(expression.rhs, AffineConstantExpr)
        return _divide(expression.kind, value(expression.lhs), expression.rhs.value)

    try:
        return tuple(map(value, found.results))
    except RecursionError:
        return None


def _divide(kind: Operator, dividend: Linear, divisor: int) -> Linear:
    if kind == Operator.Mod:
        return dividend.modulo(divisor)
    if kind == Operator.CeilDiv:
        return (dividend + (divisor - 1)).floor_divided(divisor)
    return dividend.floor_divided(divisor)
