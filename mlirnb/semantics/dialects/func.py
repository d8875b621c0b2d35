"""The func dialect."""

from functools import lru_cache

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, entries, symbol_name, text_of, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OpaqueCall
from mlirnb.semantics.memory import Facts, Root, Source, Storage
from mlirnb.semantics.model import PURE, Call, Fixed
from mlirnb.semantics.shapes import shape_of


def argument_attributes(argument: BlockArgument) -> dict[str, str]:
    listed = _argument_dictionaries(attribute_text(definer(argument), "arg_attrs") or "[]")
    return entries(listed[argument.index][1:-1]) if listed else {}


@lru_cache(maxsize=64)
def _argument_dictionaries(text: str) -> list[str]:
    return split_list(text[1:-1])


def _is_plain_fortran_dummy(attributes: dict[str, str], kind: str) -> bool:
    """Fortran forbids changing what such an argument overlaps, unless it is a target or a pointer."""
    is_special = attributes.keys() & {"fir.target", "fir.volatile", "fir.asynchronous"} or "!fir.ptr<" in kind
    return "fir.bindc_name" in attributes and not is_special


class Function(Fixed):
    is_function = True

    def source(self, value: SSAValue, facts: Facts) -> Source:
        assert isinstance(value, BlockArgument)
        attributes = argument_attributes(value)
        exclusive = "llvm.noalias" in attributes or _is_plain_fortran_dummy(attributes, text_of(value.type))
        return Root(Storage.ARGUMENT, value, shape_of(value), exclusive=exclusive)

    def mark_exclusive(self, op: Operation, index: int) -> str:
        arguments = op.regions[0].blocks[0].args
        listed = list(_argument_dictionaries(attribute_text(op, "arg_attrs") or "[]")) or ["{}"] * len(arguments)
        listed[index] = "{" + ", ".join(filter(None, (listed[index][1:-1], "llvm.noalias"))) + "}"
        op.properties["arg_attrs"] = verbatim(f"[{', '.join(listed)}]")
        return "{llvm.noalias}"


class Return(Fixed):
    is_return = True


class DirectCall(OpaqueCall):
    def call(self, op: Operation) -> Call:
        return Call(symbol_name(op, "callee"), operands_of(op))


MODELS = {"func": Function(), "return": Return(), "call": DirectCall(), "call_indirect": OpaqueCall(), "constant": PURE}
