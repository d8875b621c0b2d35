"""The ub dialect."""

from mlirnb.semantics.model import PURE

MODELS = {"poison": PURE}
