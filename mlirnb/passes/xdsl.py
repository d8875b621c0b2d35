"""xDSL's passes, and those that users write against xDSL in a notebook."""

import contextlib
import io
import traceback
from collections import defaultdict
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from xdsl.ir import Operation
from xdsl.passes import ModulePass

from mlirnb.analysis.control.calls import function_of
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec, check_options
from mlirnb.ir.dialects import context
from mlirnb.ir.origin import NOWHERE, Origin, origin_of, set_origin
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Pass, PassInput


@cache
def stock_passes() -> dict[str, Any]:
    from xdsl.transforms import get_all_passes

    # This one starts another program; here only --tool does that.
    return {name: load for name, load in get_all_passes().items() if name != "mlir-opt"}


def option_names(kind: type[ModulePass]) -> tuple[str, ...]:
    return tuple(option.name.replace("_", "-") for option in fields(kind) if option.init)


@dataclass(frozen=True)
class XdslPass(Pass):
    wrapped: ModulePass

    @staticmethod
    def of(kind: type[ModulePass], spec: PassSpec) -> "XdslPass":
        from xdsl.utils.arg_spec import parse_spec

        check_options({name.replace("_", "-"): "" for name in spec.options}, option_names(kind))
        try:
            return XdslPass(kind.from_spec(parse_spec(f"{kind.name}{{{spec.arguments}}}")))
        except Exception as error:
            raise Error(str(error)) from None

    def run(self, module: Any, given: PassInput) -> Outcome:
        before = {op: (function_of(op), [result.name_hint for result in op.results]) for op in walk(module)}
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                self.wrapped.apply(context().clone(), module)
        except Error:
            raise
        except Exception as error:
            raise Error(_describe(error)) from error
        _inherit_origins(module, before)
        return Outcome(log=printed.getvalue().strip())


def _describe(error: Exception) -> str:
    """The exception, and the last line of the user's own code that it went through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if "site-packages" not in frame.filename]
    place = f"\n  in {frames[-1].name}, line {frames[-1].lineno}: {frames[-1].line}" if frames else ""
    return f"{type(error).__name__}: {str(error)[:2000]}{place}"


def _inherit_origins(module: Operation, before: dict[Operation, tuple[Operation, list[str | None]]]) -> None:
    """xDSL's rewriter hands a replaced value's name to its replacement: the origin follows the name."""
    ops = walk(module)
    survivors = set(ops)
    gone: defaultdict[tuple[Operation, str | None], list[Origin]] = defaultdict(list)
    for op, (function, hints) in before.items():
        if op not in survivors:
            for hint in filter(None, hints):
                gone[function, hint].append(origin_of(op))
    for op in reversed(ops):
        if op not in before and origin_of(op) is NOWHERE:
            # Namesakes, which `%x` and `%x_1` are to xDSL, are paired in order.
            replaced = (_take_last(gone[function_of(op), result.name_hint]) for result in op.results)
            users = (use.operation for result in op.results for use in result.uses)
            helped = (origin_of(user) for user in users if user not in before)
            if origin := next(filter(None, replaced), None) or next(helped, None):
                set_origin(op, Origin(origin.line, origin.column))


def _take_last(origins: list[Origin]) -> Origin | None:
    """The first one stays, for all further ops with that name."""
    if len(origins) > 1:
        return origins.pop()
    return origins[0] if origins else None
