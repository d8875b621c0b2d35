"""The `llvm` dialect's attributes on functions, calls and their values, spelt as in LLVM IR."""

import re
from collections.abc import Mapping, Sequence

from mlirnb.ir.attributes import entries
from mlirnb.ir.syntax import split_list
from mlirnb.semantics.llvm.attributes import PROMISES, Passed
from mlirnb.semantics.llvm.readers.dialect_types import inside, llvm_type

_KEYWORDS = {
    "always_inline": "alwaysinline",
    "convergent": "convergent",
    "inline_hint": "inlinehint",
    "no_inline": "noinline",
    "no_unwind": "nounwind",
    "optimize_none": "optnone",
    "uwtable_kind": "uwtable",
    "will_return": "willreturn",
}
_STRINGS = """denormal_fp_math denormal_fp_math_f32 fp_contract frame_pointer no_infs_fp_math no_nans_fp_math
no_signed_zeros_fp_math prefer_vector_width target_cpu target_features tune_cpu"""
_STRING_NAMES = frozenset(_STRINGS.split())
# In `passthrough` these look like string attributes, with their numbers in LLVM's own encoding.
_NUMBERED = frozenset({"alignstack", "allockind", "uwtable", "vscale_range"})
_LOCATIONS = {
    "other": "",
    "argMem": "argmem: ",
    "inaccessibleMem": "inaccessiblemem: ",
    "errnoMem": "errnomem: ",
    "targetMem0": "target_mem0: ",
    "targetMem1": "target_mem1: ",
}
_VALUE_PROMISES = frozenset(f"llvm.{name}" for name in PROMISES)
_KEYWORD = re.compile(r"[a-z_]+")

TRANSLATED = frozenset({*_KEYWORDS, *_STRING_NAMES, "memory_effects", "passthrough"})
"""The attributes of a function or call that `function_attributes` understands."""


def function_attributes(attributes: Mapping[str, str]) -> str:
    """Any that is not `TRANSLATED` is left out. The models' `considered` keeps such an op from being speculated."""
    spelt = []
    for name, value in attributes.items():
        if name in _KEYWORDS:
            spelt.append(_KEYWORDS[name])
        elif name in _STRING_NAMES:
            spelt.append(_string_attribute(name, value))
        elif name == "memory_effects":
            spelt.append(_memory(entries(inside(value))))
        elif name == "passthrough":
            spelt += map(_passed_through, split_list(value[1:-1]))
        elif name in ("returns_twice", "noduplicate"):  # later versions of MLIR take these out of `passthrough`
            spelt.append(name)
    return " ".join(spelt)


def _string_attribute(name: str, value: str) -> str:
    """As `"target-features"="+a,+b"` from `#llvm.target_features<["+a", "+b"]>`."""
    if value.startswith("#"):
        value = ",".join(split_list(inside(value).strip("[]")))
    return '"{}"="{}"'.format(name.replace("_", "-"), value.replace('"', ""))


def _memory(effects: Mapping[str, str]) -> str:
    if "other" not in effects or not effects.keys() <= _LOCATIONS.keys():
        return ""
    listed = ", ".join(_LOCATIONS[location] + kinds for location, kinds in effects.items())
    return f"memory({listed})"


def _passed_through(item: str) -> str:
    """An item is a name, or a list of a name and its value."""
    if not item.startswith("["):
        name = item.strip('"')
        return name if _KEYWORD.fullmatch(name) else item
    name, _, value = item[1:-1].partition(", ")
    keyword = name.strip('"')
    if keyword == "memory":
        return ""  # without it, any memory may be touched
    if keyword == "allocsize":
        return _allocated_size(value.strip('"'))
    if keyword in _NUMBERED:
        return f"{keyword}(...)"
    return f"{name}={value}"


def _allocated_size(packed: str) -> str:
    """The positions of two arguments share one number. The second has all bits set if there is none."""
    if not packed.isdigit():
        return "allocsize(...)"
    size, count = divmod(int(packed), 2**32)
    return f"allocsize({size})" if count == 2**32 - 1 else f"allocsize({size},{count})"


def _value_dictionaries(listed: str) -> list[dict[str, str]]:
    """The attributes of each value in `arg_attrs` or `res_attrs`."""
    return [entries(dictionary[1:-1]) for dictionary in split_list(listed[1:-1])]


def passed_values(types: Sequence[str], listed: str) -> tuple[Passed, ...]:
    """The types, each with its attributes from `arg_attrs` or `res_attrs`."""
    attributes = dict(enumerate(map(_value_attributes, _value_dictionaries(listed))))
    return tuple(Passed(llvm_type(kind), attributes.get(at, "")) for at, kind in enumerate(types))


def _value_attributes(attributes: Mapping[str, str]) -> str:
    """Those of other dialects never reach LLVM."""
    own = {name.removeprefix("llvm."): value for name, value in attributes.items() if name.startswith("llvm.")}
    return " ".join(_value_attribute(name, value) for name, value in own.items())


def _value_attribute(name: str, value: str) -> str:
    number = value.partition(" : ")[0]
    if name == "nocapture":
        return "captures(none)"
    if name == "align":
        return f"align {number}"
    if name in ("dereferenceable", "dereferenceable_or_null"):
        return f"{name}({number})"
    if name == "byval":
        return f"byval({llvm_type(value)})"
    return name  # no model reads the value of any other


def has_promise(listed: str) -> bool:
    return any(_VALUE_PROMISES & attributes.keys() for attributes in _value_dictionaries(listed))


def without_promises(listed: str) -> str:
    dictionaries = []
    for dictionary in split_list(listed[1:-1]):
        kept = [entry for entry in split_list(dictionary[1:-1]) if entry.partition(" ")[0] not in _VALUE_PROMISES]
        dictionaries.append("{" + ", ".join(kept) + "}")
    return "[" + ", ".join(dictionaries) + "]"
