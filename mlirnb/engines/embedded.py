"""The engines that come with mlirnb. They run in the worker process."""

from collections.abc import Mapping
from functools import cache

from mlirnb.engines.base import Output, PassInfo
from mlirnb.engines.help_text import passes_in_help
from mlirnb.engines.worker import WORKER
from mlirnb.spec import PassSpec


class EmbeddedMlir:
    name = "embedded MLIR"

    def read(self, source: str) -> str:
        return WORKER.call("mlir.read", source, doing="reading the input").text

    def run(self, text: str, spec: PassSpec) -> Output:
        return WORKER.call("mlir.run", text, spec, doing="running the pass")

    def print(self, text: str, inline: bool) -> str:
        return WORKER.call("mlir.custom", text, inline, doing="printing the result").text

    @staticmethod
    @cache
    def passes() -> Mapping[str, PassInfo]:
        return passes_in_help(WORKER.call("mlir.help_text", doing="listing passes").text, EmbeddedMlir.name)
