"""Type converters."""

from collections.abc import Callable, Mapping, Sequence

from xdsl.ir import Attribute, SSAValue

from mlirnb.ir.attributes import function_sides, text_of
from mlirnb.passes.conversion.builder import Builder, Type, as_type

Rule = Callable[[Attribute], Sequence[Type] | None]
Materializer = Callable[[Builder, Sequence[SSAValue], Sequence[Attribute]], Sequence[SSAValue] | None]


class TypeConverter:
    """Maps one type to none, one or many: by a table of type texts, or by a function that gives `None` for "as it is".

    `parts` names the pieces of a value, as in `%x.lo`. `source` builds an old value from its replacements and
    `target` the reverse; where they are missing or give `None`, an `unrealized_conversion_cast` does.
    """

    def __init__(
        self,
        rule: Rule | Mapping[str, Sequence[Type]],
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
        return self._converted(kind) is None

    def flatten(self, types: Sequence[Attribute]) -> list[Attribute]:
        return [new for kind in types for new in self.convert(kind)]

    def _converted(self, kind: Attribute) -> list[Attribute] | None:
        text = text_of(kind)
        if text not in self._known:
            given, sides = self.rule(kind), function_sides(kind)
            types = [kind] if given is None else list(map(as_type, [given] if isinstance(given, Type) else given))
            is_same = list(map(text_of, types)) == [text]
            if is_same and sides and not all(self.is_legal(inner) for side in sides for inner in side):
                inputs, outputs = (", ".join(map(text_of, self.flatten(side))) for side in sides)
                is_single = len(self.flatten(sides[1])) == 1 and not outputs.startswith("(")
                types, is_same = [as_type(f"({inputs}) -> {outputs if is_single else f'({outputs})'}")], False
            self._known[text] = None if is_same else types
        return self._known[text]
