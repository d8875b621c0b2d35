"""Type converters."""

from collections.abc import Callable, Mapping, Sequence

from xdsl.ir import Attribute, SSAValue

from mlirnb.ir.attributes import function_sides, text_of
from mlirnb.passes.conversion.builder import Builder, Type, as_type

Rule = Callable[[Attribute], Sequence[Type] | None]
Table = Mapping[str, Sequence[Type]]
Materializer = Callable[[Builder, Sequence[SSAValue], Sequence[Attribute]], Sequence[SSAValue] | None]


class TypeConverter:
    """Maps one type to none, one or many: by a table of type texts, or by a function that gives `None` for "as it is".

    `parts` names the pieces of a value, as in `%x.lo`. `source` builds an old value from its replacements and
    `target` the reverse; where they are missing or give `None`, an `unrealized_conversion_cast` does.
    """

    def __init__(
        self,
        rule: Rule | Table,
        parts: Sequence[str] = (),
        source: Materializer | None = None,
        target: Materializer | None = None,
    ) -> None:
        self.rule: Rule = rule if callable(rule) else lambda kind: rule.get(text_of(kind))
        self.parts, self.source, self.target = parts, source, target
        self._known: dict[str, list[Attribute] | None] = {}

    def convert(self, kind: Attribute) -> list[Attribute]:
        converted = self._converted(kind)
        return [kind] if converted is None else converted

    def is_legal(self, kind: Attribute) -> bool:
        """Whether the type stays as it is."""
        return self._converted(kind) is None

    def flatten(self, types: Sequence[Attribute]) -> list[Attribute]:
        """What all the types become, in one list."""
        return [new for kind in types for new in self.convert(kind)]

    def _converted(self, kind: Attribute) -> list[Attribute] | None:
        """`None` if the type stays as it is."""
        text = text_of(kind)
        if text not in self._known:
            types = self._by_rule(kind)
            self._known[text] = self._as_function_type(kind) if types is None else types
        return self._known[text]

    def _by_rule(self, kind: Attribute) -> list[Attribute] | None:
        given = self.rule(kind)
        if given is None:
            return None
        types = [as_type(given)] if isinstance(given, Type) else list(map(as_type, given))
        if list(map(text_of, types)) == [text_of(kind)]:
            return None
        return types

    def _as_function_type(self, kind: Attribute) -> list[Attribute] | None:
        """A function type that the rule leaves alone still changes with its inputs and outputs."""
        sides = function_sides(kind)
        if sides is None or all(self.is_legal(inner) for side in sides for inner in side):
            return None
        inputs, outputs = ([text_of(inner) for inner in self.flatten(side)] for side in sides)
        # MLIR prints a single result without brackets, unless it is a function type itself.
        is_bare = len(outputs) == 1 and not outputs[0].startswith("(")
        results = outputs[0] if is_bare else f"({', '.join(outputs)})"
        return [as_type(f"({', '.join(inputs)}) -> {results}")]
