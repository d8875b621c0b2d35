"""The ub dialect."""

from mlirnb.semantics.model import FIXED, Safe

MODELS = {"poison": Safe().considering("value"), "unreachable": FIXED}
