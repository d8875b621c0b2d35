"""Passes, dialects and op descriptions that users define. Defining one again replaces it."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from xdsl.ir import Dialect
from xdsl.passes import ModulePass

from mlirnb.errors import Error
from mlirnb.ir.dialects import register_dialect
from mlirnb.passes.conversion import Conversion
from mlirnb.passes.table import USER_PASSES
from mlirnb.semantics.described import Described
from mlirnb.semantics.model import Model
from mlirnb.semantics.registry import register_model

Definition = TypeVar("Definition", bound=type[ModulePass] | Dialect | Conversion)


def register(definition: Definition) -> Definition:
    """Make an xDSL pass, an xDSL dialect or a `Conversion` available by its name. Works as a decorator."""
    if isinstance(definition, Dialect):
        register_dialect(definition)
    elif isinstance(definition, Conversion) or (isinstance(definition, type) and issubclass(definition, ModulePass)):
        if not isinstance(getattr(definition, "name", None), str):
            raise Error('a pass needs a name: add `name = "my-pass"` to its class')
        USER_PASSES[definition.name] = definition
    else:
        raise Error(f"cannot register {definition!r}: give a subclass of ModulePass, a Dialect or a Conversion")
    return definition


def describe(
    name: str,
    *,
    reads: Sequence[int] = (),
    writes: Sequence[int] = (),
    frees: Sequence[int] = (),
    allocates: Sequence[int] = (),
    views: Mapping[int, int] | None = None,
    can_trap: bool = True,
    observable: bool = False,
    model: Model | None = None,
) -> None:
    """Say all that the op `name` does, or give a `model` that does.

    `reads`, `writes` and `frees` are positions of operands, `allocates` of results; `views` maps a result to the
    operand that it is part of. An `observable` op acts outside the program's memory, as a print does.
    """
    views = views or {}
    positions = [*reads, *writes, *frees, *allocates, *views.keys(), *views.values()]
    if not all(isinstance(position, int) and position >= 0 for position in positions):
        raise Error(f"describe('{name}'): operands and results are given by position, such as reads=[0]")
    for old, new in (("pin", "must_not_move"), ("returns", "may_not_return")):
        if hasattr(model, old):  # to ignore it would let the op move
            raise Error(f"describe('{name}'): a model's `{old}` is now `{new}`. The changelog has the upgrade step.")
    register_model(name, model or Described(reads, writes, frees, allocates, views, can_trap, observable))
