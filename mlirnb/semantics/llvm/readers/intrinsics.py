"""The intrinsics that the `llvm` dialect has ops for, with the attributes that LLVM declares them with.

LLVM IR needs no such table: LLVM puts these attributes on each declaration that it reads.
"""

from typing import NamedTuple


class Intrinsic(NamedTuple):
    """The attributes of an intrinsic and of its first parameters."""

    attributes: str
    parameters: tuple[str, ...] = ()


_ALWAYS = "nocallback nofree nounwind willreturn"
_SPECULATABLE = """abs bitreverse bswap ceil copysign cos ctlz ctpop cttz exp exp2 fabs floor fma fmuladd fshl fshr
log log10 log2 maximum maxnum minimum minnum pow round roundeven sadd.sat sadd.with.overflow sin smax smin
smul.with.overflow sqrt ssub.sat ssub.with.overflow trunc uadd.sat uadd.with.overflow umax umin umul.with.overflow
usub.sat usub.with.overflow threadlocal.address acos asin atan atan2 cosh exp10 is.fpclass ldexp llrint llround lrint
lround nearbyint powi ptrmask rint scmp sinh sshl.sat tan tanh ucmp ushl.sat"""
_REDUCTIONS = "add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor"
_PURE = Intrinsic(f"{_ALWAYS} nosync speculatable memory(none)")
_TARGET, _SOURCE = "writeonly captures(none)", "readonly captures(none)"
_COPY = Intrinsic(f"{_ALWAYS} memory(argmem: readwrite)", (_TARGET, _SOURCE))
_FILL = Intrinsic(f"{_ALWAYS} memory(argmem: write)", (_TARGET,))
_LIFETIME = Intrinsic(f"{_ALWAYS} nosync memory(argmem: readwrite)", ("captures(none)",))

INTRINSICS = {
    **dict.fromkeys(_SPECULATABLE.split(), _PURE),
    **dict.fromkeys((f"vector.reduce.{kind}" for kind in _REDUCTIONS.split()), _PURE),
    **dict.fromkeys(("expect", "expect.with.probability"), Intrinsic(f"{_ALWAYS} nosync memory(none)")),
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), _COPY),
    **dict.fromkeys(("memset", "memset.inline"), _FILL),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), _LIFETIME),
    "assume": Intrinsic(f"{_ALWAYS} nosync memory(inaccessiblemem: write)", ("noundef",)),
    "experimental.noalias.scope.decl": Intrinsic(f"{_ALWAYS} nosync memory(inaccessiblemem: readwrite)"),
    **dict.fromkeys(("invariant.start", "invariant.end"), Intrinsic(f"{_ALWAYS} nosync memory(argmem: readwrite)")),
    "masked.load": Intrinsic(f"{_ALWAYS} nosync memory(argmem: read)", ("captures(none)",)),
    "masked.store": Intrinsic(f"{_ALWAYS} nosync memory(argmem: write)", ("", "captures(none)")),
    "prefetch": Intrinsic(f"{_ALWAYS} nosync memory(argmem: readwrite, inaccessiblemem: readwrite)", (_SOURCE,)),
    "trap": Intrinsic("noreturn nounwind memory(inaccessiblemem: write)"),
    "coro.suspend": Intrinsic("nounwind"),
}
"""By the op's name after `llvm.intr.`, which is the intrinsic's after `llvm.`."""
