"""The ops of TOSA that the engine holds pure, although they are undefined for some operands."""

from mlirnb.semantics.model import Model

MODELS = dict.fromkeys(["intdiv", "gather", "scatter"], Model())
