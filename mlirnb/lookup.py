"""Finds functions and values by the names that a listing gives them."""

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.calls import function_of
from mlirnb.errors import Error, suggestion
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import ancestors, children, definer
from mlirnb.stage import Stage


def functions_in(module: Operation) -> dict[str, Operation]:
    """Those with a body, by name."""
    functions, pending = {}, children(module)
    for op in pending:
        if op.name.endswith("module"):
            pending += children(op)
        elif op.regions and op.regions[0].first_block and (name := symbol_name(op)):
            functions[name] = op
    return functions


def find_function(module: Operation, name: str) -> Operation:
    functions, name = functions_in(module), name.removeprefix("@").strip('"')
    if name not in functions:
        raise Error(f"there is no function '{name}' with a body.{suggestion(name, functions)}")
    return functions[name]


def find_value(stage: Stage, name: str | SSAValue, function: str | None = None) -> SSAValue:
    if isinstance(name, SSAValue):
        return name
    name, names = name if name.startswith(("%", "@")) else f"%{name}", stage.listing.names
    scope = function and find_function(stage.module, function)
    found = [value for value, own in names.items() if own == name]
    found = [value for value in found if not scope or name[0] == "@" or function_of(definer(value)) is scope]
    if not found:
        raise Error(
            f"there is no value {name}{f' in {function}' if function else ''}.{suggestion(name, set(names.values()))}"
        )
    if len(found) > 1:
        homes = list(dict.fromkeys(symbol_name(function_of(definer(value))) or "?" for value in found))
        if len(homes) > 1:
            raise Error(f"{name} is in several functions ({', '.join(homes[:5])}): say which with function=")
        lines = ", ".join(str(line_of(definer(value))) for value in found[:5])
        raise Error(f"{name} is defined more than once (lines {lines}): rename one, or pass the value itself")
    return found[0]


def value_seen_from(stage: Stage, name: str, op: Operation | None) -> SSAValue | None:
    """The value that `name` means on the line of `op`: the one defined nearest around it."""
    depths = {outer: depth for depth, outer in enumerate((op, *ancestors(op)))} if op else {}

    def distance(value: SSAValue) -> int:
        owner = definer(value)
        return min((depths[o] for o in (owner, owner.parent_op()) if o in depths), default=len(depths))

    return min((value for value, own in stage.listing.names.items() if own == name), key=distance, default=None)
