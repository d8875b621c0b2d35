"""What a module declares outside its functions: types, attribute groups, metadata and the data layout."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from mlirnb.ir.llvm.debug.locations import Locations
from mlirnb.ir.llvm.layout import Layout
from mlirnb.ir.llvm.metadata import Metadata
from mlirnb.ir.llvm.syntax import NAME
from mlirnb.ir.llvm.target import effective_layout

if TYPE_CHECKING:
    from mlirnb.ir.llvm.debug.types import Member
    from mlirnb.ir.llvm.form import Form

_STRING_OR_GROUP = re.compile(r'"[^"]*"|#\d+')


class ModuleContext:
    """Each part is read from the module's text when it is first needed."""

    def __init__(self, text: str) -> None:
        self._text = f"\n{text}"
        self.types: dict[str, str] = dict(re.findall(rf"\n(%{NAME}) = type (.*)", self._text))
        self.signatures: dict[str, str] = {}
        """The first line of each function, by its name."""
        self.forms: dict[str, Form] = {}
        """Those of its instructions, by their text."""
        self.members: dict[str, list[Member]] = {}
        """Of each struct in the debug info that was asked about."""
        self.metadata = Metadata(self._text)
        self.locations = Locations(self.metadata)

    @cached_property
    def layout(self) -> Layout:
        found = re.search(r'\ntarget datalayout = "(.*)"', self._text)
        return Layout(found[1] if found else "", self.types)

    @cached_property
    def effective_layout(self) -> Layout:
        """The one that the code runs under, even if the module states none."""
        return effective_layout(self.layout.text, self.triple, self.types)

    @cached_property
    def triple(self) -> str:
        found = re.search(r'\ntarget triple = "(.*)"', self._text)
        return found[1] if found else ""

    @cached_property
    def has_semantic_interposition(self) -> bool:
        """Whether the dynamic linker may replace any function that is not local to its library."""
        return '!"SemanticInterposition", i32 1' in self._text

    @cached_property
    def _groups(self) -> dict[str, str]:
        return dict(re.findall(r"\nattributes (#\d+) = \{ (.*) \}", self._text))

    def expanded(self, attributes: str) -> str:
        """With each `#N` spelt out."""
        return _STRING_OR_GROUP.sub(lambda found: self._groups.get(found[0], found[0]), attributes)

    def node(self, reference: str) -> list[str]:
        """The operands of a metadata tuple."""
        return self.metadata.operands(reference)
