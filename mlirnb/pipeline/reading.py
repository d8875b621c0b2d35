"""Has an engine read text that comes from the user."""

from mlirnb.input.source import check_nesting, check_size
from mlirnb.ir.language import Language
from mlirnb.ir.mlir.aliases import check_aliases
from mlirnb.pipeline.stage import Printed


def accept_within_limits(language: Language, text: str) -> Printed:
    check_size(len(text))
    check_nesting(text)
    if language.name == "mlir":
        check_aliases(text)
    # A stage takes an empty source to mean that it is not the input.
    return Printed(language.accept(text), text or " ")
