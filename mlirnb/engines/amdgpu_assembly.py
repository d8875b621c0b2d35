"""Reads what each function uses from the comments and metadata in the AMDGPU back end's assembly."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_SYMBOL = r'"(?:\\.|[^"\\])*"|[\w.$]+'
_FUNCTION_START = re.compile(r"; -- Begin function (.*)\n")
_FIGURES_START = re.compile(r"^; (Kernel|Function) info:$", re.MULTILINE)
_COMMENT = re.compile(r"^; (\w+): (.*?)(?: bytes/workgroup.*)?$", re.MULTILINE)
_ASSIGNMENT = re.compile(rf"^\t\.set ({_SYMBOL}), (.*)$", re.MULTILINE)
_HINTS = {"amdgpu-memory-bound": "\n; MemoryBound: 1\n", "amdgpu-wave-limiter": "\n; WaveLimiterHint : 1\n"}
_METADATA_FIELD = re.compile(r"^(?:    )?\.(\w+): +(\S+)$", re.MULTILINE)


@dataclass(frozen=True)
class Resources:
    """What the back end gives one function. Only a kernel or shader has LDS and an occupancy."""

    vgprs: int
    agprs: int
    sgprs: int
    """With those that are reserved for VCC, XNACK and flat scratch."""
    lds_bytes: int | None
    """For each work-group."""
    scratch_bytes: int
    """For each work-item."""
    occupancy: int | None
    """In waves per SIMD."""
    spilled_vgprs: int = 0
    spilled_sgprs: int = 0
    has_dynamic_stack: bool = False
    """If so, `scratch_bytes` is only the part whose size is known."""
    has_unknown_callees: bool = False
    """If so, the back end assumes that they need no more registers than the module's own functions."""


def read_resources(assembly: str) -> dict[str, Resources]:
    """By function. One that is no kernel is left out if its figures wait for the linker."""
    code, _, metadata = assembly.partition("\t.amdgpu_metadata\n")
    symbols = dict(_ASSIGNMENT.findall(code))
    # The metadata lists the kernels in the order of their code.
    kernels = (dict(_METADATA_FIELD.findall(entry)) for entry in metadata.split("\n  - ")[1:])
    pieces = _FUNCTION_START.split(code)
    found = {}
    for name, text in zip(pieces[1::2], pieces[2::2], strict=True):
        start = _FIGURES_START.search(text)
        if not start:
            continue
        comments = dict(_COMMENT.findall(text, start.end()))
        fields = next(kernels, {}) if start[1] == "Kernel" else {}
        if resources := _resources(comments, fields, symbols):
            found[name] = resources
    return found


def read_hints(assembly: str) -> set[tuple[str, str]]:
    """Each function's name, with each hint that its code was scheduled under."""
    pieces = _FUNCTION_START.split(assembly)
    functions = zip(pieces[1::2], pieces[2::2], strict=True)
    return {(name, hint) for name, text in functions for hint, comment in _HINTS.items() if comment in text}


def _resources(comments: Mapping[str, str], fields: Mapping[str, str], symbols: Mapping[str, str]) -> Resources | None:
    """A comment is a formula where it depends on what is printed later. A kernel's metadata has the values."""
    sgprs = _number(fields.get("sgpr_count", comments["TotalNumSgprs"]))
    scratch = _number(fields.get("private_segment_fixed_size", comments["ScratchSize"]))
    if sgprs is None or scratch is None:
        return None
    vgpr_terms = _terms(comments["NumVgprs"], symbols)
    return Resources(
        vgprs=_largest(vgpr_terms),
        agprs=_largest(_terms(comments.get("NumAgprs", "0"), symbols)),
        sgprs=sgprs,
        lds_bytes=_number(comments.get("LDSByteSize", "")),
        scratch_bytes=scratch,
        occupancy=_number(comments.get("Occupancy", "")),
        spilled_vgprs=int(fields.get("vgpr_spill_count", 0)),
        spilled_sgprs=int(fields.get("sgpr_spill_count", 0)),
        has_dynamic_stack=fields.get("uses_dynamic_stack") == "true",
        has_unknown_callees="amdgpu.max_num_vgpr" in vgpr_terms,
    )


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() else None


def _terms(formula: str, symbols: Mapping[str, str]) -> set[str]:
    """The numbers and symbols in the formula, and in those of its symbols."""
    terms: set[str] = set()
    pending = [formula]
    while pending:
        new = set(re.findall(_SYMBOL, pending.pop())) - terms
        terms |= new
        pending += [symbols[term] for term in new if term in symbols]
    return terms


def _largest(terms: set[str]) -> int:
    """The value of a count of registers, whose formula is made only of `max`."""
    return max((int(term) for term in terms if term.isdecimal()), default=0)
