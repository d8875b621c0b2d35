"""The builtin dialect."""

from mlirnb.semantics.model import FIXED, PURE

MODELS = {"module": FIXED, "unrealized_conversion_cast": PURE}
