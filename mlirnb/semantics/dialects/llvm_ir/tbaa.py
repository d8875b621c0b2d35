"""Type-based alias analysis, for the struct-path tags that clang emits."""

import re
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.form import form_of
from mlirnb.semantics.memory import Tag


class TypeTag(NamedTuple):
    """An access to the `access` type at `offset` in the `base` type. Types are metadata references."""

    context: ModuleContext
    base: str
    access: str
    offset: int

    def apart_from(self, other: Tag) -> str | None:
        if not isinstance(other, TypeTag):
            return None
        ancestors = [kind for kind, _ in other._path(other.access, 0)]
        common = next((kind for kind, _ in self._path(self.access, 0) if kind in ancestors), None)
        if common is None:
            return None  # they are in different type systems
        for outer, inner in ((self, other), (other, self)):
            if outer.base == outer.access == common:
                return None
            for kind, offset in outer._path(outer.base, outer.offset):
                if kind == inner.base:
                    overlaps = offset == inner.offset or kind == outer.access or inner.base == inner.access
                    return None if overlaps else self._reason(other)
        return self._reason(other)

    def _path(self, kind: str, offset: int) -> list[tuple[str, int]]:
        """From a type through the member at `offset`, and on through a scalar's parents to the root."""
        path = [(kind, offset)]
        while len(operands := self.context.node(kind)) > 1 and len(path) < 100:
            starts = [int(number.split()[-1]) for number in operands[2::2]] or [0]
            member = max((at for at, start in enumerate(starts) if start <= offset), default=0)
            kind, offset = operands[1 + 2 * member], offset - starts[member]
            path.append((kind, offset))
        return path

    def _reason(self, other: "TypeTag") -> str:
        return f"Their TBAA tags, {self._name()} and {other._name()}, say that they never overlap."

    def _name(self) -> str:
        access, base = (self.context.node(kind)[0].removeprefix("!") for kind in (self.access, self.base))
        return access if self.base == self.access else f"{access} at byte {self.offset} of {base}"


def tag_of(op: Operation) -> TypeTag | None:
    found, context = re.search(r"!tbaa (!\d+)", attribute_text(op, "metadata") or ""), form_of(op).context
    operands = context.node(found[1]) if found else []
    if len(operands) < 3 or not all("".join(context.node(kind)[:1]).startswith('!"') for kind in operands[:2]):
        return None  # none, or in the newer format with sizes
    return TypeTag(context, operands[0], operands[1], int(operands[2].split()[-1]))
