"""The func dialect."""

import re
from collections.abc import Sequence
from functools import lru_cache

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, entries, entry_texts, symbol_name, text_of, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OpaqueCall
from mlirnb.semantics.fortran_types import variable_shape
from mlirnb.semantics.memory import Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Call, Fixed, Marker
from mlirnb.semantics.pure import TOTAL
from mlirnb.semantics.shapes import shape_of

_REPLACEABLE = re.compile(r"weak|linkonce|available_externally")
_INTERNAL = re.compile(r"internal|private")
_HARMLESS = {"llvm.noalias", "llvm.linkage", "llvm.emit_c_interface"}


def argument_attributes(argument: BlockArgument) -> dict[str, str]:
    """The text of each attribute that a function gives to this argument."""
    listed = _argument_dictionaries(attribute_text(definer(argument), "arg_attrs") or "[]")
    # A kernel's block arguments go on past its parameters.
    return entries(listed[argument.index][1:-1]) if argument.index < len(listed) else {}


def set_argument_attributes(function: Operation, index: int, *attributes: str) -> str:
    """Give an argument these attributes, in place of any with the same names. Gives their spelling."""
    listed = list(_argument_dictionaries(attribute_text(function, "arg_attrs") or "[]"))
    listed += ["{}"] * (len(function.regions[0].blocks[0].args) - len(listed))
    added = ", ".join(attributes)
    kept = [entry for entry in split_list(listed[index][1:-1]) if entry.partition(" ")[0] not in entries(added)]
    listed[index] = "{" + ", ".join([*kept, added]) + "}"
    function.properties["arg_attrs"] = verbatim(f"[{', '.join(listed)}]")
    return f"{{{added}}}"


@lru_cache(maxsize=64)
def _argument_dictionaries(text: str) -> list[str]:
    return split_list(text[1:-1])


def _is_plain_fortran_dummy(attributes: dict[str, str], kind: str) -> bool:
    """Fortran forbids changing what such an argument overlaps, unless it is a target or a pointer."""
    if "fir.bindc_name" not in attributes or "!fir.ptr<" in kind:
        return False
    return attributes.keys().isdisjoint({"fir.target", "fir.volatile", "fir.asynchronous"})


def _promise_to_llvm(op: Operation) -> Message | None:
    """How an attribute of the llvm dialect could make the function or call undefined once it is lowered."""
    lists = " ".join(attribute_text(op, name) or "" for name in ("arg_attrs", "res_attrs"))
    for name in (*entry_texts(op.attributes), *re.findall(r"llvm\.\w+", lists)):
        if name.startswith("llvm.") and name not in _HARMLESS:
            return Message("has the attribute {}, which may not hold everywhere", Code(name))
    return None


class Function(Fixed):
    """A function. Its arguments may point anywhere, and may overlap unless an attribute says otherwise."""

    is_function = True
    considered = Fixed.considered | {
        "sym_name",
        "sym_visibility",
        "function_type",
        "arg_attrs",
        "res_attrs",
        "no_inline",
    }

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return _promise_to_llvm(op)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return ()  # assumed; a call is speculated only if that is true of its arguments

    def is_replaceable(self, op: Operation) -> bool:
        linkage = attribute_text(op, "linkage") or attribute_text(op, "llvm.linkage") or ""
        return _REPLACEABLE.search(linkage) is not None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, BlockArgument)
        attributes = argument_attributes(value)
        exclusive = "llvm.noalias" in attributes or _is_plain_fortran_dummy(attributes, text_of(value.type))
        is_present_dummy = "fir.bindc_name" in attributes and "fir.optional" not in attributes
        shape = variable_shape(value) if is_present_dummy else shape_of(value)
        return Root(Storage.ARGUMENT, value, shape, exclusive=exclusive)

    def mark_exclusive(self, op: Operation, index: int) -> str:
        return set_argument_attributes(op, index, "llvm.noalias")

    def is_private(self, op: Operation) -> bool:
        """A kernel is launched, and a C interface is called, from outside."""
        if any(attribute_text(op, name) for name in ("gpu.kernel", "llvm.emit_c_interface")):
            return False
        linkage = attribute_text(op, "llvm.linkage") or "private"
        return symbol_name(op, "sym_visibility") == "private" and _INTERNAL.search(linkage) is not None


class Return(Marker):
    """Leaves its function."""

    is_return = True


class DirectCall(OpaqueCall):
    """A call of the function that its `callee` attribute names."""

    considered = OpaqueCall.considered | {"callee", "arg_attrs", "res_attrs", "no_inline"}

    def call(self, op: Operation) -> Call:
        return Call(symbol_name(op, "callee"), operands_of(op))

    def call_may_trap(self, op: Operation) -> Message | None:
        return _promise_to_llvm(op)


MODELS = {
    "func": Function().passing_through(),
    "return": Return().passing_through(),
    "call": DirectCall().passing_through(),
    "call_indirect": OpaqueCall().passing_through(),
    "constant": TOTAL.considering("value").passing_through(),
}
