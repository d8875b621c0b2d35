"""The dialects that xDSL knows, and which of its classes stands for an op."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Dialect, Operation, OpTraits
from xdsl.traits import OpTrait

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_user_dialects: dict[str, Dialect] = {}
_cache_clearers: list[Callable[[], None]] = []


def cached_until_dialects_change(
    maxsize: int | None = None,
) -> Callable[[Callable[Arguments, Answer]], Callable[Arguments, Answer]]:
    """An `lru_cache` for a function whose answers hold xDSL's classes or their instances."""

    def decorate(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
        cached = lru_cache(maxsize)(function)
        _cache_clearers.append(cached.cache_clear)
        return cast("Callable[Arguments, Answer]", cached)

    return decorate


def register_dialect(dialect: Dialect) -> None:
    """Use this dialect from now on, in place of any other with its name."""
    _user_dialects[dialect.name] = dialect
    for clear in _cache_clearers:
        clear()


class ForeignOp(Operation):
    """An op that xDSL has no class for. Unlike xDSL's own stand-in, it keeps its real `name`."""

    traits = OpTraits(tuple)

    @classmethod
    def has_trait(cls, trait: type[OpTrait] | OpTrait, *, value_if_unregistered: bool = True) -> bool:
        return value_if_unregistered


@cached_until_dialects_change()
def context() -> Context:
    """An xDSL context with the user's dialects and xDSL's own, which load on first use."""
    known = Context()
    for name, load in get_all_dialects().items():
        if name not in _user_dialects:
            known.register_dialect(name, load)
    for dialect in _user_dialects.values():
        known.load_dialect(dialect)
    return known


@cached_until_dialects_change()
def op_class(name: str) -> type[Operation]:
    """xDSL's class for the op, or else a new subclass of `ForeignOp`."""
    known = context().get_optional_op(name) if "." in name else None
    return known or type(name, (ForeignOp,), {"name": name})


def op_name(op: Operation) -> str:
    """The op's real name. xDSL's parser calls each op that it does not know `builtin.unregistered`."""
    # The name is compared first because `isinstance` is slow on xDSL's classes.
    if op.name == UnregisteredOp.name and isinstance(op, UnregisteredOp):
        return op.op_name.data
    return op.name
