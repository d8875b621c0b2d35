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

FIXED_OPERANDS = {
    **dict.fromkeys(("func.func", "func.call", "func.call_indirect", "func.constant", "func.return"), 0),
    **dict.fromkeys(
        ("scf.while", "scf.execute_region", "scf.yield", "affine.for", "affine.if", "affine.yield", "cf.br"), 0
    ),
    **dict.fromkeys(("scf.if", "scf.index_switch", "scf.condition", "cf.cond_br", "cf.switch"), 1),
    "scf.for": 3,
}
"""How many leading operands are bounds or conditions, which keep their types."""
COUNTED_LOOPS = ("scf.for", "affine.for")


def is_structural(op: Operation) -> bool:
    parent = op.parent_op()
    return op.name in FIXED_OPERANDS and not (
        op.name.endswith(".yield") and parent and parent.name not in FIXED_OPERANDS
    )


def has_foreign_branch(op: Operation) -> bool:
    """Then the blocks of its regions must keep their arguments."""
    return any(child.successor_uses and not is_structural(child) for child in children(op))


def function_type(op: Operation) -> Attribute | None:
    text = attribute_text(op, "function_type")
    return parse_attribute(text) if text else None


def rebuild(
    op: Operation, operands: Sequence[Sequence[SSAValue]], converter: TypeConverter, builder: Builder
) -> list[list[SSAValue]]:
    """The same op with each operand and result spread out. It takes over the regions."""
    regions, op.regions = op.regions, ()
    new = make_op(
        op.name, [value for group in operands for value in group], converter.flatten(op.result_types), regions=regions
    )
    new.properties, new.attributes, new.successors = op.properties.copy(), op.attributes.copy(), list(op.successors)
    op.successors = []
    sizes = [len(group) for group in operands]
    for name in ("operandSegmentSizes", "case_operand_segments"):
        if old := integers_in(op, name):
            rest = iter(sizes[len(sizes) - sum(old) :])
            new.properties[name] = verbatim(f"array<i32: {', '.join(str(sum(islice(rest, n))) for n in old)}>")
    signature = function_type(op)
    if signature:
        new.properties["function_type"] = converter.convert(signature)[0]
    sides = (signature and function_sides(signature)) or (op.operand_types, op.result_types)
    for name, types in zip(("arg_attrs", "res_attrs"), sides, strict=True):
        if listed := attribute_text(op, name):
            spread = [
                each
                for each, kind in zip(split_list(listed[1:-1]), types, strict=False)
                for _ in converter.convert(kind)
            ]
            new.properties[name] = verbatim(f"[{', '.join(spread)}]")
    results = iter(builder.insert(new).results)
    return [list(islice(results, len(converter.convert(kind)))) for kind in op.result_types]
