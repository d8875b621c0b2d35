"""Finds the model of an op. A dialect's file in `dialects/` is imported when its first op is seen."""

from collections.abc import Container, Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from weakref import WeakKeyDictionary

from xdsl.ir import Operation

from mlirnb.ir.copy import Copies, copy_op
from mlirnb.semantics.model import UNDESCRIBED, Model

_models: dict[str, Model] = {}

ENGINE_MODELS: WeakKeyDictionary[Operation, Model] = WeakKeyDictionary()
"""What its engine said of each op that has no description. Ops of one name may differ by their types and attributes."""


def model_of(op: Operation) -> Model:
    """The op's model: the one that was registered, or its dialect's, or its engine's, or else `UNDESCRIBED`."""
    try:
        model = _models[op.name]
    except KeyError:
        model = _models[op.name] = dialect_entry(f"{__package__}.dialects", op.name) or UNDESCRIBED
    if model is UNDESCRIBED:
        return ENGINE_MODELS.get(op, UNDESCRIBED)
    return model


def register_model(name: str, model: Model) -> None:
    """Describe the op `name`, in place of any description that it has."""
    _models[name] = model


def copy_with_models(root: Operation) -> Copies:
    """A copy to analyse: what the engine said of an op holds for the op's copy too."""
    copies = copy_op(root)
    for original, copy in copies.items():
        if isinstance(original, Operation) and original in ENGINE_MODELS:
            ENGINE_MODELS[copy] = ENGINE_MODELS[original]
    return copies


def dialect_entry(package: str, name: str) -> Any:
    """The op's entry in the `MODELS` of its dialect's file in `package`."""
    dialect, short = split_name(name)
    module = f"{package}.{dialect}"
    if not dialect.isidentifier() or dialect.startswith("_") or not find_spec(module):
        return None
    models = getattr(import_module(module), "MODELS", {})
    return models.get(key_for(short, models))


def split_name(name: str) -> tuple[str, str]:
    """An op's dialect, and its name there. LLVM's instructions have no prefix."""
    dialect, dot, short = name.partition(".")
    return (dialect, short) if dot else ("llvm_ir", name)


def key_for(short: str, keys: Container[str]) -> str | None:
    """The key of a `MODELS` table that fits an op best. `a.*` stands for all below `a`, and `*` for all others."""
    return next((key for key in _keys_of(short) if key in keys), None)


def _keys_of(short: str) -> Iterator[str]:
    yield short
    words = short.split(".")
    for length in reversed(range(len(words))):
        yield ".".join([*words[:length], "*"])
