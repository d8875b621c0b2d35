"""The builtin dialect."""

from mlirnb.semantics.model import Safe, SymbolTable

MODELS = {"module": SymbolTable(), "unrealized_conversion_cast": Safe()}
