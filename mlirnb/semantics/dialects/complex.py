"""The complex dialect: floating-point arithmetic, which never traps."""

from mlirnb.semantics.pure import TOTAL

_OPS = """abs add angle atan2 bitcast conj constant cos create div eq exp expm1 im log log1p mul neg neq pow powi re
rsqrt sign sin sqrt sub tan tanh"""

MODELS = dict.fromkeys(_OPS.split(), TOTAL.considering("fastmath", "value"))
