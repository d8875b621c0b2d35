"""Collects LLVM's remarks in the worker itself, since a fork would cost more than a small run.

No option of LLVM's can be unset, but those that remarks need have a value that switches them off again.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from llvmlite import binding

from mlirnb.engines.native.capture import STDERR, captured

_Result = TypeVar("_Result")
_NO_PASS = "^-$"  # LLVM ignores an empty pattern
_OFF = {
    "-print-pass-numbers": "false",
    "-pass-remarks": _NO_PASS,
    "-pass-remarks-missed": _NO_PASS,
    "-pass-remarks-analysis": _NO_PASS,
}


def can_switch_off(options: Sequence[str]) -> bool:
    return all(option.partition("=")[0] in _OFF for option in options)


def set_options(options: Iterable[str]) -> None:
    for option in options:
        binding.set_option("mlirnb", option)


def with_remarks(work: Callable[[], _Result], options: Sequence[str]) -> tuple[_Result, str]:
    """What `work` gives under these options, and all that it writes to stderr."""
    assert can_switch_off(options)
    try:
        set_options(options)
        return captured(STDERR, work)
    finally:
        set_options(f"{name}={value}" for name, value in _OFF.items())
