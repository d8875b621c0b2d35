"""Reads the list of passes from the `--help` of an MLIR `*-opt` program."""

import re
from functools import lru_cache

from mlirnb.engines.base import PassInfo

_PASS = re.compile(r"(?m)^ {6}--([\w-]+) +- +(.*)\n((?: {8}--.*\n| {4}=.*\n)*)")


@lru_cache(maxsize=16)
def passes_in_help(text: str, provider: str) -> dict[str, PassInfo]:
    return {
        name: PassInfo(name, summary.strip(), tuple(re.findall(r"(?m)^ {8}--([\w-]+)", options)), provider)
        for name, summary, options in _PASS.findall(text.partition("Passes:")[2])
    }


def pipelines_in_help(text: str) -> list[str]:
    return [name for name, _, _ in _PASS.findall(text.partition("Pass Pipelines:")[2])]
