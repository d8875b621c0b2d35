"""MLIR's pipeline syntax: `name{key=value ...}`, commas and nesting."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mlirnb.errors import Error, suggestion

_NAME = re.compile(r"\s*([\w.:$-]+(?:<[^<>]*>)?)\s*")
# opt's print of a pipeline has adaptors that nobody writes by hand.
_OPT_ADAPTOR = re.compile(r"\b(?:function<eager-inv[^<>]*>|devirt<\d+>|coro-cond)\(")
_OPT_OUTPUT = re.compile(r",(?:BitcodeWriterPass|print)$")
_OPTION = re.compile(r"""([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|\{.*?\}(?=\s|$)|\S*))?""")


@dataclass(frozen=True)
class PassSpec:
    """One pass, with the ops that it was nested under."""

    name: str
    arguments: str = ""
    anchors: tuple[str, ...] = ()

    @property
    def options(self) -> dict[str, str]:
        """Each option's value, without quotes. One that is only named is "true"."""
        found = _OPTION.finditer(self.arguments)
        return {option[1]: "true" if option[2] is None else option[2].strip("\"'") for option in found}

    def __str__(self) -> str:
        text = f"{self.name}{{{self.arguments}}}" if self.arguments else self.name
        for anchor in reversed(self.anchors):
            text = f"{anchor}({text})"
        return text


@dataclass(frozen=True)
class OptPipeline(PassSpec):
    """The text of `opt -print-pipeline-passes`. It runs as one, since its passes take turns on each function."""

    text: str = ""

    def __str__(self) -> str:
        return self.text


def check_options(given: dict[str, str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            offer = f" Its options are {', '.join(known)}." if known else " It has no options."
            raise Error(f"there is no option '{name}'.{suggestion(name, known) or offer}")


def parse_pipeline(pipelines: str | Iterable[str]) -> list[PassSpec]:
    """The passes of one or several pipelines, flattened in running order."""
    if isinstance(pipelines, str):
        pipelines = [pipelines]
    return [spec for text in pipelines for spec in _passes_in(text)]


def _passes_in(text: str) -> Iterable[PassSpec]:
    if _OPT_ADAPTOR.search(text):
        return [OptPipeline("opt-pipeline", text=_OPT_OUTPUT.sub("", "".join(text.split())))]
    return _PipelineParser(text).passes()


class _PipelineParser:
    """Reads one pipeline from left to right. `anchors` are the names whose parenthesis is still open."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.anchors: list[str] = []

    def passes(self) -> Iterator[PassSpec]:
        while True:
            yield self._pass()
            self._close_anchors()
            if self.at == len(self.text) and not self.anchors:
                return
            if not self._take(","):
                raise self._expected("',' or ')'" if self.anchors else "','")

    def _pass(self) -> PassSpec:
        name = self._name()
        while self._take("("):
            self.anchors.append(name)
            name = self._name()
        anchors = self.anchors
        if anchors and anchors[0] == "builtin.module":  # every pipeline runs on the module
            anchors = anchors[1:]
        return PassSpec(name.removeprefix("--"), self._arguments(), tuple(anchors))

    def _name(self) -> str:
        found = _NAME.match(self.text, self.at)
        if not found:
            raise self._expected("a pass name")
        self.at = found.end()
        return found[1]

    def _arguments(self) -> str:
        """The text in the braces that follow, if any do. It may hold more braces."""
        if not self._take("{"):
            return ""
        start, depth = self.at, 1
        while depth:
            if self.at == len(self.text):
                raise self._expected("'}'")
            if self.text[self.at] == "{":
                depth += 1
            elif self.text[self.at] == "}":
                depth -= 1
            self.at += 1
        return self.text[start : self.at - 1].strip()

    def _close_anchors(self) -> None:
        while self.at < len(self.text):
            if self.text[self.at].isspace():
                self.at += 1
            elif self.anchors and self._take(")"):
                self.anchors.pop()
            else:
                return

    def _take(self, character: str) -> bool:
        if not self.text.startswith(character, self.at):
            return False
        self.at += 1
        return True

    def _expected(self, what: str) -> Error:
        return Error(f"expected {what} at character {self.at + 1} of the pipeline '{self.text}'")
