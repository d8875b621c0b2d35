"""Changes to LLVM IR in the core."""

import re
from collections.abc import Sequence
from itertools import count

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of
from mlirnb.ir.build import append, operands_of, ops_in
from mlirnb.ir.llvm.form import Form, form_of
from mlirnb.ir.llvm.reader import link_successors, statement_op
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import HOLE
from mlirnb.ir.origin import Origin, name_of
from mlirnb.ir.traverse import block_of, values_of, walk

Edge = tuple[SSAValue, SSAValue]
"""A phi's value and the label of the block that it comes from."""


def respell(op: Operation, text: str) -> None:
    """Give the op other text with the same operands."""
    op.properties["form"] = Form(text, form_of(op).context, is_instruction=op.name != "define")


def signature_of(function: Operation) -> Signature:
    return Signature.of(form_of(function).text)


def phi_edges(phi: Operation) -> list[Edge]:
    operands = operands_of(phi)
    return list(zip(operands[::2], operands[1::2], strict=True))


def make_preheader(header: Block, entering: Sequence[Operation]) -> Block:
    label, *rest = ops_in(header)
    context, target, block = form_of(label).context, label.results[0], Block()
    stem = (name_of(target) or "").strip('"')
    taken = _names_in(header)

    def fresh(wanted: str) -> Origin:
        wanted = wanted if re.fullmatch(r"[A-Za-z_$.][\w$.-]*", wanted, re.ASCII) else f"pre.{len(taken)}"
        name = next(name for n in count() if (name := f"{wanted}{n or ''}") not in taken)
        taken.add(name)
        return Origin(0, 0, (name,))

    own = statement_op(
        "label", form_of(label), (), "label", fresh(f"{stem}.preheader" if not stem.isdigit() else f"preheader.{stem}")
    )
    append(block, own)
    sources = {branch.parent for branch in entering}
    for phi in (op for op in rest if op.name == "phi"):
        outside = [edge for edge in phi_edges(phi) if block_of(edge[1]) in sources]
        value = outside[0][0]
        if any(other is not value for other, _ in outside):
            merged = statement_op("phi", form_of(phi), (), text_of(value.type), fresh(f"{name_of(phi.results[0])}.ph"))
            _set_edges(merged, outside)
            append(block, merged)
            value = merged.results[0]
        _set_edges(
            phi, [(value, own.results[0]), *(edge for edge in phi_edges(phi) if block_of(edge[1]) not in sources)]
        )
    append(block, statement_op("br", Form(f"br label {HOLE}", context), [target], None, Origin(0, 0)))
    assert header.parent
    header.parent.insert_block_before(block, header)
    link_successors(block.last_op)
    for branch in entering:
        branch.operands = [own.results[0] if operand is target else operand for operand in operands_of(branch)]
        link_successors(branch)
    return block


def _names_in(block: Block) -> set[str | None]:
    """Kept on the function, since each new preheader needs them."""
    function = block.parent_op()
    assert function
    if "names" not in vars(function):
        vars(function)["names"] = {name_of(value) for op in walk(function) for value in values_of(op)}
    names: set[str | None] = vars(function)["names"]
    return names


def _set_edges(phi: Operation, edges: Sequence[Edge]) -> None:
    def spelling(value: SSAValue) -> str:
        return (isinstance(value.owner, Operation) and attribute_text(value.owner, "spelling")) or HOLE

    form = form_of(phi)
    respell(
        phi, f"phi{form.keywords}{form.result} " + ", ".join(f"[ {spelling(value)}, {HOLE} ]" for value, _ in edges)
    )
    phi.operands = [value for edge in edges for value in edge]
