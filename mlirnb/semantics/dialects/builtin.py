"""The builtin dialect."""

from mlirnb.semantics.model import Safe, SymbolTable

CAST = "builtin.unrealized_conversion_cast"


class UnrealizedCast(Safe):
    """Joins converted code to code that still has the old types."""

    is_unrealized_cast = True


MODELS = {"module": SymbolTable(), "unrealized_conversion_cast": UnrealizedCast()}
