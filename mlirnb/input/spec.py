"""MLIR's pipeline syntax: `name{key=value ...}`, commas and nesting."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mlirnb.errors import Error, suggestion

_NAME = re.compile(r"\s*([\w.:$-]+(?:<[^<>]*>)?)\s*")
_OPTION = re.compile(r"""([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|\{.*?\}(?=\s|$)|\S*))?""")


@dataclass(frozen=True)
class PassSpec:
    """One pass, with the ops that it was nested under."""

    name: str
    arguments: str = ""
    anchors: tuple[str, ...] = ()

    @property
    def options(self) -> dict[str, str]:
        found = _OPTION.finditer(self.arguments)
        return {option[1]: "true" if option[2] is None else option[2].strip("\"'") for option in found}

    def __str__(self) -> str:
        text = f"{self.name}{{{self.arguments}}}" if self.arguments else self.name
        return "".join(f"{anchor}(" for anchor in self.anchors) + text + ")" * len(self.anchors)


def check_options(given: dict[str, str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            offer = f" Its options are {', '.join(known)}." if known else " It has no options."
            raise Error(f"there is no option '{name}'.{suggestion(name, known) or offer}")


def parse_pipeline(pipelines: str | Iterable[str]) -> list[PassSpec]:
    """The passes of one or several pipelines, flattened in running order."""
    return [spec for text in ([pipelines] if isinstance(pipelines, str) else pipelines) for spec in _parse(text)]


def _parse(text: str) -> Iterable[PassSpec]:
    def fail(expected: str) -> Error:
        return Error(f"expected {expected} at character {at + 1} of the pipeline '{text}'")

    anchors: list[str] = []
    at = 0
    while True:
        name = _NAME.match(text, at)
        if not name:
            raise fail("a pass name")
        at, arguments = name.end(), ""
        if text.startswith("(", at):
            anchors.append(name[1])
            at += 1
            continue
        if text.startswith("{", at):
            start, at = at, _closing_brace(text, at)
            if not text.startswith("}", at):
                raise fail("'}'")
            arguments, at = text[start + 1 : at].strip(), at + 1
        outermost = anchors[:1] == ["builtin.module"]
        yield PassSpec(name[1].removeprefix("--"), arguments, tuple(anchors[outermost:]))
        while text[at : at + 1].isspace() or (anchors and text.startswith(")", at)):
            if text[at] == ")":
                anchors.pop()
            at += 1
        if at == len(text) and not anchors:
            return
        if not text.startswith(",", at):
            raise fail("',' or ')'" if anchors else "','")
        at += 1


def _closing_brace(text: str, start: int) -> int:
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] == "{") - (text[at] == "}")
        if not depth:
            return at
    return len(text)
