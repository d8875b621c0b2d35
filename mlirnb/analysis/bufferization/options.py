"""Reads the options of a `one-shot-bufferize` pass."""

from collections.abc import Mapping


def is_on(options: Mapping[str, str], flag: str) -> bool:
    return options.get(flag, "false").lower() not in ("false", "0")


def list_option(options: Mapping[str, str], name: str) -> list[str]:
    """The items of `name=a,b` or `name={a,b}`."""
    items = options.get(name, "").strip("{}").split(",")
    return [item.strip() for item in items if item.strip()]
