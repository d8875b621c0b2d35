"""Functions, calls, branches and structured control flow, which convert alike for every type converter."""

from collections.abc import Sequence
from itertools import islice

from xdsl.ir import Attribute, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, function_sides, integers_in, parse_attribute, verbatim
from mlirnb.ir.build import make_op
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import children
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.types import TypeConverter
from mlirnb.semantics.editing import set_sizes
from mlirnb.semantics.model import PassThrough
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import grouped


def pass_through(op: Operation) -> PassThrough | None:
    """How the op hands values on, if it can be converted without a pattern."""
    rule = model_of(op).pass_through
    if rule is not None and rule.to_parent:
        parent = op.parent_op()
        if parent is not None and model_of(parent).pass_through is None:
            return None
    return rule


def has_foreign_branch(op: Operation) -> bool:
    """Whether a branch in its regions cannot be converted, so that their blocks must keep their arguments."""
    return any(child.successor_uses and pass_through(child) is None for child in children(op))


def signature(op: Operation) -> Attribute | None:
    """For a function that can be converted without a pattern: its type."""
    model = model_of(op)
    if not model.is_function or model.pass_through is None:
        return None
    text = attribute_text(op, "function_type")
    return parse_attribute(text) if text else None


def rebuild(
    op: Operation, operands: Sequence[Sequence[SSAValue]], converter: TypeConverter, builder: Builder
) -> list[tuple[SSAValue, ...]]:
    """Insert the same op with each operand and result spread out, and give its results for each of the old op's.

    The new op takes over the regions and the successors.
    """
    regions, op.regions = op.regions, ()
    spread = [value for group in operands for value in group]
    new = make_op(op.name, spread, converter.flatten(op.result_types), regions=regions)
    new.properties, new.attributes = op.properties.copy(), op.attributes.copy()
    new.successors, op.successors = list(op.successors), []
    _resize_groups(new, operands)
    sides: tuple[Sequence[Attribute], Sequence[Attribute]] = (op.operand_types, op.result_types)
    if function_type := signature(op):
        new.properties["function_type"] = converter.convert(function_type)[0]
        sides = function_sides(function_type) or sides
    _repeat_attributes(new, "arg_attrs", sides[0], converter)
    _repeat_attributes(new, "res_attrs", sides[1], converter)
    builder.insert(new)
    return grouped(new.results, [len(converter.convert(kind)) for kind in op.result_types])


def _resize_groups(op: Operation, operands: Sequence[Sequence[SSAValue]]) -> None:
    """Update the sizes of the op's operand groups, given what each old operand has become."""
    for name in ("operandSegmentSizes", "case_operand_segments"):
        if old_sizes := integers_in(op, name):
            # The cases of a switch cover only its last operands.
            counts = map(len, operands[len(operands) - sum(old_sizes) :])
            set_sizes(op, name, [sum(islice(counts, size)) for size in old_sizes])


def _repeat_attributes(op: Operation, name: str, old_types: Sequence[Attribute], converter: TypeConverter) -> None:
    """Give each part of an argument or result the attributes that the whole had."""
    listed = attribute_text(op, name)
    if not listed:
        return
    repeated = []
    for dictionary, kind in zip(split_list(listed[1:-1]), old_types, strict=False):
        repeated += [dictionary for _ in converter.convert(kind)]
    op.properties[name] = verbatim(f"[{', '.join(repeated)}]")
