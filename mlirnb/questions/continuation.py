"""The last stage of one run as the input of the next. Its ops keep their places in the user's program."""

import re

from mlirnb.analysis.bufferization.emitted import numbered
from mlirnb.errors import Error
from mlirnb.input.source import Source
from mlirnb.ir.llvm.debug.relocation import relocated
from mlirnb.ir.origin import place_of
from mlirnb.ir.places import source_place
from mlirnb.ir.traverse import walk
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.mlir.lowering import to_llvm
from mlirnb.questions.execution.prototypes import with_prototypes

_NO_FILE = "<mlir>"
_MODULE_NAME = re.compile(r"\A; ModuleID.*\nsource_filename.*\n+")


def continued(stage: Stage, source: Source, language: str) -> Source:
    """The stage as input in that language. `source` is what its pipeline began with."""
    if (stage.language.name, language) == ("mlir", "llvm"):
        text = with_prototypes(_without_extras(_lowered(stage, source)), stage)
    else:
        text = stage.language.print_with_places(stage.module)
    return Source(text, compiled_from=source.compiled_from, earlier_folder=source.folder)


def _lowered(stage: Stage, source: Source) -> str:
    """The debug info has the places that the MLIR's locations name or, if there are none, the MLIR's own lines."""
    ops = walk(stage.module)
    places = list(map(source_place, ops))
    try:
        if not any(places):
            return to_llvm(stage.exchange_text, file=source.file or _NO_FILE)
        # Lowering keeps one line for each op, so that line is made the op's index among the places.
        return relocated(to_llvm(stage.language.write(numbered(stage.module)), file=_NO_FILE), places)
    except Error as error:
        if any(places) and error.line:
            error.line, error.column = place_of(ops[error.line - 1])
        error.quote(source.text, source.file)
        raise


def _without_extras(text: str) -> str:
    """Drops the module's made-up name, and the functions that the lowering declares even if nothing calls them."""
    text = _MODULE_NAME.sub("", text)
    for name in ("malloc", "free"):
        if len(re.findall(rf"@{name}\b", text)) == 1:
            text = re.sub(rf"declare .*@{name}\(.*\n+", "", text)
    return text
