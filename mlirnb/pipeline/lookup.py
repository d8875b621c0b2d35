"""Finds functions and values by the names that a listing gives them, and follows ops from stage to stage."""

import re
from collections import defaultdict
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error, suggestion
from mlirnb.input.source import STRING
from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.demangle import signature_of
from mlirnb.ir.function_names import source_name
from mlirnb.ir.llvm.deferred import Define
from mlirnb.ir.message import first_few
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.ir.syntax import unquoted
from mlirnb.ir.traverse import ancestors, children, definer
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.registry import model_of

SymbolPath = tuple[str, ...]
"""The names of the modules around a function, then its own."""

_PATH_PART = re.compile(rf"@?({STRING}|.*?)::")
_LISTED = 8


def functions_in(module: Operation) -> dict[str, Operation]:
    """Those with a body, in source order, each under a name that no other has.

    Namesakes get their modules' names, as in `a::k`, and `::k` outside any. Where those do not tell them apart,
    they are numbered: `k#1`, `k#2`.
    """
    paths = _function_paths(module)
    namesakes: defaultdict[str, list[Operation]] = defaultdict(list)
    for function, path in paths.items():
        namesakes[path[-1]].append(function)
    names: dict[Operation, str] = {}
    for name, functions in namesakes.items():
        qualified = [_qualified(paths[function]) for function in functions]
        if len(functions) == 1:
            unique = [name]
        elif len(set(qualified) - namesakes.keys()) == len(functions):
            unique = qualified
        else:
            unique = [f"{name}#{number}" for number in range(1, len(functions) + 1)]
        names.update(zip(functions, unique, strict=True))
    return {names[function]: function for function in paths}


def function_name(module: Operation, function: Operation) -> str | None:
    """The name that `functions_in` gives it."""
    return next((name for name, op in functions_in(module).items() if op is function), None)


def find_function(module: Operation, name: str) -> Operation:
    """`name` is one that `functions_in` gives, a reference such as `@f` or `@a::@k`, or the source's name."""
    matches, bare = _functions_called(module, name), name.removeprefix("@")
    if not matches:
        functions = functions_in(module)
        known = {*functions, *map(source_name, functions.values())}
        raise Error(f"there is no function '{bare}' with a body.{suggestion(bare, sorted(known))}")
    if len(matches) > 1:
        raise Error(f"{len(matches)} functions are called '{bare}'. Say which: {_listed(_telling_names(matches))}")
    (function,) = matches.values()
    return function


def locate_function(stages: Sequence[Stage], at: int, name: str) -> tuple[int, Operation] | None:
    """The last stage up to `at` that knows the name, and the function that it means there, if it means only one."""
    for home in reversed(range(at + 1)):
        matches = list(_functions_called(stages[home].module, name).values())
        if len(matches) == 1:
            return home, matches[0]
        if matches:
            break
    return None


def current_name(stages: Sequence[Stage], at: int, name: str) -> str:
    """What stage `at` calls the function that has or had this name. `k#2` becomes `k` once its namesake is gone.

    If the stage has no such function, the name comes back as it is, for `find_function` to refuse.
    """
    found = locate_function(stages, at, name)
    if not found:
        return name
    home, function = found
    twin = follow(function, stages, home, at)
    if not twin:
        return name
    return function_name(stages[at].module, twin) or name


def follow(op: Operation, stages: Sequence[Stage], home: int, target: int) -> Operation | None:
    """What an op of stage `home` is in stage `target`, which may be earlier or later."""
    steps = [stages[at].lineage.later for at in range(home + 1, target + 1)]
    steps += [stages[at].lineage.earlier for at in range(home, target, -1)]
    for twins in steps:
        if op not in twins:
            return None
        op = twins[op]
    return op


def _functions_called(module: Operation, name: str) -> dict[str, Operation]:
    """The entries of `functions_in` that a name or reference may mean."""
    functions, bare = functions_in(module), name.removeprefix("@")
    if bare in functions:
        return {bare: functions[bare]}
    wanted = tuple(unquoted(part) for part in _PATH_PART.findall(f"{name}::"))
    paths, root = _function_paths(module), _own_name(module)
    referred_to = {key: function for key, function in functions.items() if _refers_to(wanted, paths[function], root)}
    return referred_to or _called_in_source(functions, bare)


def _called_in_source(functions: dict[str, Operation], name: str) -> dict[str, Operation]:
    """Those that the source calls so: `Grid::step`, `Grid::step(int)`, or else `step` in any scope."""
    exact = {key: op for key, op in functions.items() if name in (source_name(op), _signature(op))}
    if exact:
        return exact
    matches = {key: op for key, op in functions.items() if _ends_with(op, name)}
    # A library's templates are compiled along with the user's code, and have common names such as `size`.
    return {key: op for key, op in matches.items() if not _is_from_library(op)} or matches


def _ends_with(function: Operation, name: str) -> bool:
    if _own_name(function).startswith("_Q"):  # Fortran ignores case
        name = name.lower()
    return f"::{source_name(function)}".endswith(f"::{name}") or _signature(function).endswith(f"::{name}")


def _signature(function: Operation) -> str:
    return signature_of(_own_name(function))


def _is_from_library(function: Operation) -> bool:
    place = source_place(function)
    return bool(place and place.is_library)


def _telling_names(matches: dict[str, Operation]) -> list[str]:
    """The plainest names that tell the functions apart: those of the source, with types, or else the IR's."""
    for name_of in (source_name, _signature):
        names = [name_of(function) for function in matches.values()]
        if len(set(names)) == len(names):
            return names
    return list(matches)


def _function_paths(module: Operation) -> dict[Operation, SymbolPath]:
    """Each function that has a body, in source order. One that no model describes is known by its `function_type`."""
    paths: dict[Operation, SymbolPath] = {}
    pending: list[tuple[Operation, SymbolPath]] = [(op, ()) for op in reversed(children(module))]
    while pending:
        op, outside = pending.pop()
        if isinstance(op, Define):  # a look at its regions would read its body
            paths[op] = (_own_name(op),)
            continue
        if not op.regions:
            continue
        name = _own_name(op)
        path = (*outside, name) if name else outside
        if not (model_of(op).is_function or attribute_text(op, "function_type")):
            pending += [(inner, path) for inner in reversed(children(op))]
        elif name and op.regions[0].first_block:
            paths[op] = path
    return paths


def _own_name(op: Operation) -> str:
    return unquoted(symbol_name(op) or "")


def _qualified(path: SymbolPath) -> str:
    return f"{'::'.join(path[:-1])}::{path[-1]}"


def _refers_to(wanted: SymbolPath, path: SymbolPath, root: str) -> bool:
    """Outer modules may be left out, unless the reference starts with `::`."""
    if not wanted[0]:
        return wanted[1:] == path
    return (root, *path)[-len(wanted) :] == wanted


def _listed(names: list[str]) -> str:
    return str(first_few(names, _LISTED, last=", "))


def find_value(stage: Stage, name: str | SSAValue, function: str | None = None) -> SSAValue:
    """The one value of this name, in the function if one is named."""
    if isinstance(name, SSAValue):
        return name
    if not name.startswith(("%", "@")):
        name = f"%{name}"
    names = stage.listing.names
    found = [value for value, own in names.items() if own == name]
    if function:
        scope = find_function(stage.module, function)
        found = [value for value in found if name.startswith("@") or scope in _ops_around(value)]
    if not found:
        place = f" in {function}" if function else ""
        raise Error(f"there is no value {name}{place}.{suggestion(name, set(names.values()))}")
    if len(found) > 1:
        owners = {op for value in found for op in _ops_around(value)}
        homes = [key for key, op in functions_in(stage.module).items() if op in owners]
        if len(homes) > 1:
            raise Error(f"{name} is in several functions ({_listed(homes)}): say which with function=")
        lines = _listed([str(line_of(definer(value))) for value in found])
        raise Error(f"{name} is defined more than once (lines {lines}): rename one, or pass the value itself")
    return found[0]


def _ops_around(value: SSAValue) -> list[Operation]:
    owner = definer(value)
    return [owner, *ancestors(owner)]
