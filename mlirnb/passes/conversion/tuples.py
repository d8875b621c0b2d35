"""Tuples become their elements, however they nest.

A tuple is no more than its leaves in order, so an op that builds one or takes one apart only regroups values and
computes nothing. Any other op on tuples, apart from `arith.select`, stays behind casts.
"""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.analysis.casts import types_text
from mlirnb.ir.attributes import integers_in, parse_attribute, text_of
from mlirnb.ir.syntax import split_list
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.definition import Conversion
from mlirnb.semantics.dialects.builtin import CAST
from mlirnb.semantics.shapes import grouped

Groups = list[list[SSAValue]]


def _elements(kind: Attribute) -> list[Attribute] | None:
    text = text_of(kind)
    if not text.startswith("tuple<"):
        return None
    return list(map(parse_attribute, split_list(text.removeprefix("tuple<").removesuffix(">"))))


def _leaves(kind: Attribute) -> list[Attribute]:
    elements = _elements(kind)
    return [kind] if elements is None else [leaf for element in elements for leaf in _leaves(element)]


def _regroup(values: Sequence[SSAValue], types: Sequence[Attribute]) -> Groups:
    """The values, cut into the leaves of each of these types."""
    return [list(group) for group in grouped(values, [len(_leaves(kind)) for kind in types])]


TUPLES = Conversion("decompose-tuples", _leaves, partial=True)


@TUPLES.pattern(CAST, "stablehlo.tuple", "mhlo.tuple")
def regroup(op: Operation, operands: Groups, builder: Builder) -> Groups | None:
    """An op that builds a tuple or takes one apart has the same leaves on both sides."""
    values = [value for group in operands for value in group]
    leaves = [leaf for kind in op.result_types for leaf in _leaves(kind)]
    if types_text([value.type for value in values]) != types_text(leaves):
        return None
    return _regroup(values, op.result_types)


@TUPLES.pattern("stablehlo.get_tuple_element", "mhlo.get_tuple_element")
def get_element(op: Operation, operands: Groups, builder: Builder) -> Groups:
    elements = _regroup(operands[0], _elements(op.operands[0].type) or ())
    return [elements[integers_in(op, "index")[0]]]


@TUPLES.pattern("arith.select")
def select_each(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (condition,), firsts, seconds = operands
    return [[builder.value("arith.select", condition, *pair) for pair in zip(firsts, seconds, strict=True)]]
