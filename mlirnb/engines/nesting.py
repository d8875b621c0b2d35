"""Turns one pass into the MLIR pipeline that runs it on every op that it is meant for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from mlirnb.errors import Error, UnknownPass
from mlirnb.input.spec import PassSpec

_MISPLACED = re.compile(r"restricted to '([\w.]+)'|unable to schedule pass")
_REGION_EDGE = re.compile(r"(?m)^ *(\}\))|\(\{$")
_FUNCTION = re.compile(r'"(\w+\.func)"\(')


class UnknownOption(Error):
    """A pass was given an option that it lacks. MLIR does not say which it has, so the caller adds that."""


@dataclass(frozen=True)
class Placement:
    """Where a pass can run."""

    on_module: bool = True
    only_on: str | None = None
    """The one kind of op that it takes. A pass for an interface, such as functions, names none."""

    def pipeline(self, spec: PassSpec, text: str) -> str:
        """The pipeline that runs the pass on every op in `text` that it suits."""
        if self.on_module:
            return f"builtin.module({spec})"
        # `any(...)` reaches one level down and skips the ops that do not suit, so it is repeated for each level.
        level = f"any({spec})"
        pipeline = level
        for _ in range(_region_depth(text) - 2):
            pipeline = f"{level},any({pipeline})"
        return f"builtin.module({pipeline})"

    def omissions(self, text: str) -> str:
        """A sentence on the functions that the pass cannot take, if there are any."""
        if not self.only_on:
            return ""
        others = sorted(set(_FUNCTION.findall(text)) - {self.only_on})
        if not others:
            return ""
        if not self.only_on.endswith(".func") and f'"{self.only_on}"(' in text:
            return ""  # the pass is not meant for functions, and has its own op to run on
        return f"This pass runs only on {self.only_on}, not on {' or '.join(others)}."


def find_placement(spec: PassSpec, run_on_empty_module: Callable[[str], object]) -> Placement:
    """Has MLIR check the name, the options and the place. The pass never runs, as there is no inner module."""

    def try_out(candidate: PassSpec) -> None:
        try:
            run_on_empty_module(f"builtin.module(builtin.module({candidate}))")
        except Error as error:
            if "does not refer to a registered pass" in error.cause:
                raise UnknownPass(spec.name) from None
            if "no such option" in error.cause:
                raise UnknownOption(error.cause) from None
            raise

    try:
        try_out(spec)
    except Error as error:
        misplaced = _MISPLACED.search(error.cause)
        if spec.anchors or not misplaced:
            raise
        try_out(replace(spec, anchors=("any",)))
        return Placement(on_module=False, only_on=misplaced[1])
    return Placement()


def _region_depth(text: str) -> int:
    """How deep the regions of generic form nest. The module counts as one."""
    depth = deepest = 0
    for edge in _REGION_EDGE.finditer(text):
        depth += -1 if edge[1] else 1
        deepest = max(deepest, depth)
    return deepest
