"""xDSL's passes, and those that users write against xDSL in a notebook.

Such a pass runs on the core IR as it is, and the engine then verifies the result. It gives no remarks, and knows
nothing of origins, so those of its new ops are inferred afterwards. A new op takes the origin of the op whose name it
inherited, or else that of a new op that uses it, or of the op whose body it took. A store, which has none of these, is
known by its operands. Any other op has no origin.
"""

import contextlib
import io
import traceback
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, fields
from functools import cache
from typing import NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from mlirnb.analysis.control.calls import function_of
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec, check_options
from mlirnb.ir.build import operands_of
from mlirnb.ir.dialects import context
from mlirnb.ir.origin import NOWHERE, Origin, origin_of, set_origin
from mlirnb.ir.traverse import children, values_of, walk
from mlirnb.passes.base import Outcome, Pass, PassInput

_Name = tuple[Operation, str]
"""A value's function and name hint."""


class _Before(NamedTuple):
    """What an op had before the pass, which erasing it takes away."""

    names: list[_Name]
    operands: tuple[SSAValue, ...]
    parent: Operation | None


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
        before = {op: _Before(_names_of(op), operands_of(op), op.parent_op()) for op in walk(module)}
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


def _inherit_origins(module: Operation, before: dict[Operation, _Before]) -> None:
    """Gives origins to the ops that the pass has made. `before` has the ops that it was given."""
    ops = walk(module)
    survivors = set(ops)
    values = {value for op in ops for value in values_of(op)}
    old_values = values.intersection(value for old in before.values() for value in old.operands)
    erased: defaultdict[_Name, list[Origin]] = defaultdict(list)
    erased_by_operands: defaultdict[frozenset[SSAValue], list[Origin]] = defaultdict(list)
    for op, old in before.items():
        if op not in survivors:
            for name in old.names:
                erased[name].append(origin_of(op))
            if not op.results and (kept := old_values.intersection(old.operands)):
                erased_by_operands[frozenset(kept)].append(origin_of(op))
    for op in reversed(ops):  # users come first, so that they can hand their origins on
        if op in before or origin_of(op) is not NOWHERE:
            continue
        origin = _origin_of_replaced(op, erased) or _origin_of_new_user(op, before)
        origin = origin or _origin_of_former_parent(op, before, survivors)
        if not origin and not op.results:
            alike = erased_by_operands.get(frozenset(old_values.intersection(op.operands)), [])
            origin = alike[0] if len(alike) == 1 else None
        if origin:
            set_origin(op, origin.named())


def _origin_of_former_parent(
    op: Operation, before: dict[Operation, _Before], survivors: Container[Operation]
) -> Origin | None:
    """An op that has taken over the body of one erased op stands for that op."""
    parents = {before[child].parent for child in children(op) if child in before}
    if len(parents) != 1:
        return None
    (parent,) = parents
    return origin_of(parent) if parent and parent not in survivors else None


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
