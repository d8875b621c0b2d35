"""Tuples become their elements, however they nest."""

from collections.abc import Sequence
from itertools import islice

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.analysis.casts import CAST, types_text
from mlirnb.ir.attributes import integers_in, parse_attribute, text_of
from mlirnb.ir.syntax import split_list
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.definition import Conversion

Groups = list[list[SSAValue]]


def _elements(kind: Attribute) -> list[Attribute] | None:
    text = text_of(kind)
    return list(map(parse_attribute, split_list(text[6:-1]))) if text.startswith("tuple<") else None


def _leaves(kind: Attribute) -> list[Attribute]:
    elements = _elements(kind)
    return [kind] if elements is None else [leaf for element in elements for leaf in _leaves(element)]


def _regroup(values: Sequence[SSAValue], types: Sequence[Attribute]) -> Groups:
    rest = iter(values)
    return [list(islice(rest, len(_leaves(kind)))) for kind in types]


TUPLES = Conversion("decompose-tuples", _leaves, partial=True)


@TUPLES.pattern(CAST, "stablehlo.tuple", "mhlo.tuple")
def regroup(op: Operation, operands: Groups, builder: Builder) -> Groups | None:
    """An op that builds a tuple or takes one apart has the same leaves on both sides."""
    values = [value for group in operands for value in group]
    leaves = [leaf for kind in op.result_types for leaf in _leaves(kind)]
    return _regroup(values, op.result_types) if types_text([v.type for v in values]) == types_text(leaves) else None


@TUPLES.pattern("stablehlo.get_tuple_element", "mhlo.get_tuple_element")
def get_element(op: Operation, operands: Groups, builder: Builder) -> Groups:
    return [_regroup(operands[0], _elements(op.operands[0].type) or ())[integers_in(op, "index")[0]]]


@TUPLES.pattern("arith.select")
def select_each(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (condition,), firsts, seconds = operands
    return [[builder.value("arith.select", condition, *pair) for pair in zip(firsts, seconds, strict=True)]]
