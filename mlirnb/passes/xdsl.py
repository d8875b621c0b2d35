"""xDSL's passes, and those that users write against xDSL in a notebook.

Such a pass runs on the core IR as it is, and the engine then verifies the result. It gives no remarks, and knows
nothing of origins, so those of its new ops are inferred afterwards. A new op takes the origin of the op whose name it
inherited, or else that of a new op that uses it. An op with neither has no origin.
"""

import contextlib
import io
import traceback
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, fields
from functools import cache
from typing import cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from mlirnb.analysis.control.calls import function_of
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec, check_options
from mlirnb.ir.dialects import context
from mlirnb.ir.origin import NOWHERE, Origin, origin_of, set_origin
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Pass, PassInput

_Name = tuple[Operation, str]
"""A value's function and name hint."""


@cache
def stock_passes() -> dict[str, Callable[[], type[ModulePass]]]:
    """For each of xDSL's passes, a function that imports it."""
    from xdsl.transforms import get_all_passes

    # This one starts another program; here only --tool does that.
    return {name: load for name, load in get_all_passes().items() if name != "mlir-opt"}


def option_names(kind: type[ModulePass]) -> tuple[str, ...]:
    return tuple(option.name.replace("_", "-") for option in fields(kind) if option.init)


@dataclass(frozen=True)
class XdslPass(Pass):
    """An xDSL pass, with its options set, as one of ours."""

    wrapped: ModulePass

    @staticmethod
    def of(kind: type[ModulePass], spec: PassSpec) -> "XdslPass":
        from xdsl.utils.arg_spec import parse_spec

        check_options({name.replace("_", "-"): "" for name in spec.options}, option_names(kind))
        try:
            return XdslPass(kind.from_spec(parse_spec(f"{kind.name}{{{spec.arguments}}}")))
        except Exception as error:
            raise Error(str(error)) from None

    def run(self, module: Operation, given: PassInput) -> Outcome:
        before = {op: _names_of(op) for op in walk(module)}
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed):
                self.wrapped.apply(context().clone(), cast("ModuleOp", module))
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


def _names_of(op: Operation) -> list[_Name]:
    return [(function_of(op), result.name_hint) for result in op.results if result.name_hint]


def _inherit_origins(module: Operation, before: dict[Operation, list[_Name]]) -> None:
    """Gives origins to the ops that the pass has made. `before` has the ops that it was given, with their names."""
    ops = walk(module)
    survivors = set(ops)
    erased: defaultdict[_Name, list[Origin]] = defaultdict(list)
    for op, names in before.items():
        if op not in survivors:
            for name in names:
                erased[name].append(origin_of(op))
    for op in reversed(ops):  # users come first, so that they can hand their origins on
        if op in before or origin_of(op) is not NOWHERE:
            continue
        origin = _origin_of_replaced(op, erased) or _origin_of_new_user(op, before)
        if origin:
            set_origin(op, origin.named())


def _origin_of_replaced(op: Operation, erased: dict[_Name, list[Origin]]) -> Origin | None:
    """xDSL's rewriter hands a replaced value's name to its replacement, so the name leads to the erased op."""
    for name in _names_of(op):
        # Namesakes, which `%x` and `%x_1` are to xDSL, are paired from the end. The first serves all that remain.
        origins = erased.get(name, [])
        if len(origins) > 1:
            return origins.pop()
        if origins:
            return origins[0]
    return None


def _origin_of_new_user(op: Operation, old_ops: Container[Operation]) -> Origin | None:
    for result in op.results:
        for use in result.uses:
            if use.operation not in old_ops:
                return origin_of(use.operation)
    return None
