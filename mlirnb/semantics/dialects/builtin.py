"""The builtin dialect."""

from mlirnb.semantics.model import FIXED, Safe

MODELS = {"module": FIXED, "unrealized_conversion_cast": Safe()}
