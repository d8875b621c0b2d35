"""Reads the list of passes from the `--help` of an MLIR `*-opt` program."""

import re
from functools import lru_cache

from mlirnb.engines.base import PassInfo

_PASS = re.compile(r"(?m)^ {6}--([\w-]+) +- +(.*)\n((?: {8}--.*\n| {4}=.*\n)*)")
_OPTION = re.compile(r"(?m)^ {8}--([\w-]+)")


@lru_cache(maxsize=16)
def passes_in_help(text: str, provider: str) -> dict[str, PassInfo]:
    passes = {}
    for name, summary, option_lines in _PASS.findall(text.partition("Passes:")[2]):
        passes[name] = PassInfo(name, summary.strip(), tuple(_OPTION.findall(option_lines)), provider)
    return passes


def pipelines_in_help(text: str) -> list[str]:
    return [name for name, _, _ in _PASS.findall(text.partition("Pass Pipelines:")[2])]
