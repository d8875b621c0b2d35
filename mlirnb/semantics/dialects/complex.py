"""The complex dialect: floating-point arithmetic, which never traps."""

from mlirnb.semantics.model import PURE

MODELS = {"*": PURE}
