"""Sums many accesses up: by their kinds and roots, or as LLVM's `memory(...)` attribute."""

from collections.abc import Sequence

from mlirnb.analysis.memory.accesses import Access
from mlirnb.semantics.memory import Kind, Root, Storage

# The locations of `memory(...)` that each storage may be in. "" is the default one, which has no name.
_LOCATIONS = {
    Storage.ARGUMENT: ("argmem",),
    Storage.GLOBAL: ("",),
    Storage.HIDDEN: ("inaccessiblemem",),
    Storage.UNKNOWN: ("", "argmem"),
    Storage.ANY: ("", "argmem"),
}


def is_only_assumed(access: Access) -> bool:
    """Whether the op is merely not known not to do it."""
    return not access.certain or access.place.names_no_buffer


def roots_by_kind(accesses: Sequence[Access]) -> dict[Kind, list[Root]]:
    found = {kind: {root: None for a in accesses if a.kind is kind for root in a.place.roots} for kind in Kind}
    return {kind: list(roots) for kind, roots in found.items() if roots}


def memory_attribute(accesses: Sequence[Access]) -> str:
    """As LLVM's `memory(...)`, which leaves out local memory and counts `malloc` and `free` as hidden state."""
    done: dict[str, set[Kind]] = {"": set(), "argmem": set(), "inaccessiblemem": set()}
    for kind, roots in roots_by_kind(accesses).items():
        for root in roots:
            if kind in (Kind.ALLOCATE, Kind.FREE) and root.storage is not Storage.STACK:
                done["inaccessiblemem"] |= {Kind.READ, Kind.WRITE}
            if kind is Kind.ALLOCATE:
                continue
            for location in _LOCATIONS.get(root.storage, ()):
                done[location].add(Kind.READ if kind is Kind.READ else Kind.WRITE)
    words = {location: "".join(sorted(kinds)) or "none" for location, kinds in done.items()}
    default = words.pop("")
    special = [f"{location}: {word}" for location, word in words.items() if word != default]
    entries = special if special and default == "none" else [default, *special]
    return f"memory({', '.join(entries)})"
