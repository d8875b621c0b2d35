"""xDSL's parser and printer as the engine, for dialects that are defined in xDSL."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import FileLineColLoc, IntAttr, ModuleOp, StringAttr, UnknownLoc
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span

from mlirnb.engines.base import Output, PassInfo
from mlirnb.errors import Error, UnknownPass
from mlirnb.input.source import position
from mlirnb.input.spec import PassSpec

_RESULTS = re.compile(r"(?:%[^=]*=\s*)?")


class _LocatingParser(Parser):
    """Locates ops and block arguments in the text, as MLIR's parser does."""

    def __init__(self, context: Context, text: str) -> None:
        super().__init__(context, text)
        self.text = text
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def locate(self, offset: int) -> FileLineColLoc:
        line = bisect_right(self.line_starts, offset)
        return FileLineColLoc(StringAttr("-"), IntAttr(line), IntAttr(offset - self.line_starts[line - 1] + 1))

    def parse_operation(self) -> Operation:
        results = _RESULTS.match(self.text, self.pos)
        op = super().parse_operation()
        if results and isinstance(op.location, UnknownLoc):
            op.location = self.locate(results.end())
        return op

    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)
        if isinstance(values[0], BlockArgument) and isinstance(values[0].location, UnknownLoc):
            values[0].location = self.locate(span.start)


@dataclass(frozen=True)
class XdslEngine:
    """Parses, verifies and prints in this process. It has no passes of its own."""

    context: Callable[[], Context]
    name = "xDSL"

    def read(self, source: str) -> str:
        return _print(self._parse(source), generic=True)

    def check(self, spec: PassSpec, text: str) -> None:
        raise UnknownPass(spec.name)  # xDSL's passes run on the core IR itself

    def run(self, text: str, spec: PassSpec) -> Output:
        raise UnknownPass(spec.name)

    def print(self, text: str, inline: bool) -> str:
        return _print(self._parse(text))

    def passes(self) -> Mapping[str, PassInfo]:
        return {}

    def _parse(self, text: str) -> ModuleOp:
        context = self.context().clone()
        context.allow_unregistered = True
        try:
            module = _LocatingParser(context, text).parse_module()
            module.verify()
        except ParseError as error:
            raise Error(error.msg, *position(text, error.span.start)) from None
        except Exception as error:  # xDSL's verifiers raise many kinds
            raise Error(f"xDSL refuses the IR: {str(error)[:2000]}") from None
        return module


def _print(module: ModuleOp, generic: bool = False) -> str:
    """Custom form, or generic form with locations."""
    text = io.StringIO()
    try:
        Printer(text, print_generic_format=generic, print_debuginfo=generic).print_op(module)
    except Exception as error:
        raise Error(f"xDSL cannot print the IR: {str(error)[:2000]}") from None
    return text.getvalue()
