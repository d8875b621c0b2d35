"""The `llvm` dialect's functions, calls and intrinsics.

Each is read from the text of its attributes and types, so that ops which say the same are read once.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from mlirnb.ir.attributes import entries
from mlirnb.ir.syntax import closing, split_list
from mlirnb.semantics.llvm.attributes import CallSite, Header, Passed, is_block_intrinsic
from mlirnb.semantics.llvm.readers.dialect_attributes import function_attributes, passed_values
from mlirnb.semantics.llvm.readers.dialect_types import UNKNOWN_TYPE, inside
from mlirnb.semantics.llvm.readers.intrinsics import INTRINSICS

_VISIBILITIES = {"1 : i64": "hidden", "2 : i64": "protected"}


@lru_cache(maxsize=4096)
def read_header(text: str) -> Header:
    attributes = entries(text)
    result, parameters = _function_type(attributes.get("function_type", ""))
    header = _stated(attributes, [kind for kind in parameters if kind != "..."], result)
    return replace(header, is_variadic="..." in parameters, linkage=read_linkage(attributes))


def read_linkage(attributes: Mapping[str, str]) -> frozenset[str]:
    """With the visibility and `dso_local`."""
    linkage = {
        inside(attributes.get("linkage", "")).strip('"'),
        _VISIBILITIES.get(attributes.get("visibility_", ""), "default"),
    }
    if "dso_local" in attributes:
        linkage.add("dso_local")
    return frozenset(linkage)


def _function_type(text: str) -> tuple[str, list[str]]:
    """The result and parameters of `!llvm.func<result (parameters)>`."""
    if not text.startswith("!llvm.func<"):
        return UNKNOWN_TYPE, []
    signature = inside(text)
    start = len(re.split(r"[< ]", signature, maxsplit=1)[0])
    if signature[start] == "<":
        start = closing(signature, start)
    return signature[:start], split_list(signature[start:].strip()[1:-1])


def _stated(attributes: Mapping[str, str], parameters: Sequence[str], result: str) -> Header:
    """What a function and a call state in the same way."""
    convention = inside(attributes.get("CConv", ""))
    return Header(
        passed_values([result], attributes.get("res_attrs", "[]"))[0],
        passed_values(parameters, attributes.get("arg_attrs", "[]")),
        function_attributes(attributes),
        convention="" if convention == "ccc" else convention,
    )


@lru_cache(maxsize=4096)
def read_call(name: str | None, callee: str | None, text: str, operands: tuple[str, ...], result: str) -> CallSite:
    attributes = entries(text)
    first = 0 if name else 1  # an indirect call has its callee first
    # The other segments hold the operands of bundles and successors.
    segments = re.search(r": (\d+)", attributes.get("operandSegmentSizes", ""))
    end = int(segments[1]) if segments else len(operands)
    return CallSite(
        name,
        None if callee is None else read_header(callee),
        _stated(attributes, operands[first:end], result),
        first,
        has_bundles=":" in attributes.get("op_bundle_sizes", ""),
        # Here that flag is an operand, whose value is not read.
        is_volatile=is_block_intrinsic(name),
    )


@lru_cache(maxsize=4096)
def read_intrinsic(name: str, text: str, operands: tuple[str, ...], result: str) -> CallSite:
    attributes, intrinsic = entries(text), INTRINSICS[name]
    if name == "assume":
        operands = operands[:1]  # the rest are in its bundles
    own = _stated(attributes, operands, result)
    declared = dict(enumerate(intrinsic.parameters))
    parameters = tuple(Passed(argument.type, declared.get(at, "")) for at, argument in enumerate(own.parameters))
    length = attributes.get("size" if name == "invariant.start" else "len")
    return CallSite(
        f"llvm.{name}.p0",  # LLVM adds the types to the name, and no model reads which they are
        Header(Passed(own.result.type), parameters, intrinsic.attributes),
        own,
        first_argument=0,
        is_volatile=attributes.get("isVolatile", "false") != "false",
        fixed_length=int(length.partition(" ")[0]) if length else None,
    )
