"""Changes to LLVM IR in the core.

An instruction's text and its operands must stay in step: a local value needs a hole. A constant is spelt out, or fills
the hole of a value that it has replaced.
"""

import re
from collections.abc import Container, Sequence
from weakref import WeakKeyDictionary

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of, verbatim
from mlirnb.ir.build import append, insert_before, operands_of, ops_in
from mlirnb.ir.llvm.form import Form, form_of, instruction_form
from mlirnb.ir.llvm.reader import link_successors, statement_op
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import HOLE
from mlirnb.ir.origin import Origin, name_of, origin_of
from mlirnb.ir.places import source_place
from mlirnb.ir.traverse import block_of, values_of, walk

Edge = tuple[SSAValue, SSAValue]
"""A phi's value and the label of the block that it comes from."""

_PLAIN_NAME = re.compile(r"[A-Za-z_$.][\w$.-]*", re.ASCII)
# Kept for each function, so that a new name does not cost a walk over it. Each name has the last suffix that it got.
_names: WeakKeyDictionary[Operation, dict[str | None, int]] = WeakKeyDictionary()


def respell(op: Operation, text: str) -> None:
    """Give the op other text with the same operands."""
    context = form_of(op).context
    is_header = op.name == "define"
    op.properties["form"] = Form(text, context, is_instruction=False) if is_header else instruction_form(text, context)


def signature_of(function: Operation) -> Signature:
    return Signature.of(form_of(function).text)


def phi_edges(phi: Operation) -> list[Edge]:
    operands = operands_of(phi)
    return list(zip(operands[::2], operands[1::2], strict=True))


def set_edges(phi: Operation, edges: Sequence[Edge]) -> None:
    form = form_of(phi)
    respell(phi, f"phi{form.keywords}{form.result} {_edges_text(edges)}")
    phi.operands = [value for edge in edges for value in edge]


def _edges_text(edges: Sequence[Edge]) -> str:
    return ", ".join(f"[ {spelling_of(value)}, {HOLE} ]" for value, _ in edges)


def spelling_of(value: SSAValue) -> str:
    """What stands for the value in a form."""
    constant = attribute_text(value.owner, "spelling") if isinstance(value.owner, Operation) else None
    return constant or HOLE


def label_of(block: Block) -> SSAValue:
    assert block.first_op
    return block.first_op.results[0]


def insert_instruction(
    text: str, operands: Sequence[SSAValue], like: Operation, before: Operation, name: str = ""
) -> Operation:
    """A new instruction on the line of `like`. With a `name` it has a result, called that or nearly so."""
    assert before.parent
    form = instruction_form(text, form_of(like).context)
    names = (_fresh_name(before.parent, name),) if name else ()
    origin = Origin(origin_of(like).line, 2, names, source_place(like))
    op = statement_op(form.opcode, form, operands, form.result if name else None, origin)
    insert_before(op, before)
    return op


def copy_metadata(kind: str, source: Operation, target: Operation) -> None:
    """Attach the source's node of this kind, such as `dbg`, to the target too."""
    if attached := re.search(rf", !{kind} !\d+", attribute_text(source, "metadata") or ""):
        target.properties["metadata"] = verbatim((attribute_text(target, "metadata") or "") + attached[0])


def add_phi(block: Block, edges: Sequence[Edge], name: str) -> Operation:
    """Put a new phi first in the block, on the line of its label."""
    label = block.first_op
    assert label and label.next_op
    operands = [value for edge in edges for value in edge]
    return insert_instruction(
        f"phi {text_of(operands[0].type)} {_edges_text(edges)}", operands, label, label.next_op, name
    )


def make_preheader(header: Block, entering: Sequence[Operation], role: str) -> Block:
    """Lead the `entering` branches to `header` through one new block, which is named after its `role`."""
    label, *rest = ops_in(header)
    target, preheader = label_of(header), Block()
    stem = (name_of(target) or "").strip('"')
    name = _fresh_name(header, f"{role}.{stem}" if stem.isdigit() else f"{stem}.{role}")
    append(preheader, statement_op("label", form_of(label), (), "label", Origin(0, 0, (name,))))
    sources = {branch.parent for branch in entering}
    for phi in rest:
        if phi.name == "phi":
            _merge_edges(phi, sources, preheader)
    form = instruction_form(f"br label {HOLE}", form_of(label).context)
    jump = statement_op("br", form, [target], None, Origin(0, 0))
    append(preheader, jump)
    assert header.parent
    header.parent.insert_block_before(preheader, header)
    link_successors(jump)
    for branch in entering:
        branch.operands = [label_of(preheader) if operand is target else operand for operand in operands_of(branch)]
        link_successors(branch)
    return preheader


def _merge_edges(phi: Operation, sources: Container[Block | None], preheader: Block) -> None:
    """Give the phi one edge from the preheader for all those from `sources`. If they differ, a phi there picks."""
    outside = [edge for edge in phi_edges(phi) if block_of(edge[1]) in sources]
    inside = [edge for edge in phi_edges(phi) if block_of(edge[1]) not in sources]
    value = outside[0][0]
    if any(other is not value for other, _ in outside):
        assert phi.parent
        name = _fresh_name(phi.parent, f"{name_of(phi.results[0])}.ph")
        merged = statement_op("phi", form_of(phi), (), text_of(value.type), Origin(0, 0, (name,)))
        set_edges(merged, outside)
        append(preheader, merged)
        value = merged.results[0]
    set_edges(phi, [(value, label_of(preheader)), *inside])


def _fresh_name(block: Block, wanted: str) -> str:
    """A name that no value in the block's function has, and that needs no quotes."""
    function = block.parent_op()
    assert function
    if function not in _names:
        _names[function] = {name_of(value): 0 for op in walk(function) for value in values_of(op)}
    taken = _names[function]
    if not _PLAIN_NAME.fullmatch(wanted):
        wanted = f"pre.{len(taken)}"
    name = wanted
    while name in taken:
        taken[wanted] += 1
        name = f"{wanted}{taken[wanted]}"
    taken[name] = 0
    return name
