"""Finds the model of an op. A dialect's file in `dialects/` is imported when its first op is seen."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from xdsl.ir import Operation

from mlirnb.semantics.model import UNDESCRIBED, Model

_models: dict[str, Model] = {}


def model_of(op: Operation) -> Model:
    """The op's model: the one that was registered, or its dialect's, or else `UNDESCRIBED`."""
    try:
        return _models[op.name]
    except KeyError:
        return _models.setdefault(op.name, dialect_entry(f"{__package__}.dialects", op.name) or UNDESCRIBED)


def register_model(name: str, model: Model) -> None:
    """Describe the op `name`, in place of any description that it has."""
    _models[name] = model


def dialect_entry(package: str, name: str) -> Any:
    """The op's entry in its dialect's `MODELS`, where `*` stands for the ops that are not listed."""
    if "." in name:
        dialect, short = name.split(".", 1)
    else:  # LLVM's instructions have no prefix
        dialect, short = "llvm_ir", name
    module = f"{package}.{dialect}"
    if not dialect.isidentifier() or dialect.startswith("_") or not find_spec(module):
        return None
    models = getattr(import_module(module), "MODELS", {})
    return models.get(short) or models.get("*")
