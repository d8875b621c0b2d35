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
usub.sat usub.with.overflow threadlocal.address"""
_PURE = Intrinsic(f"{_ALWAYS} nosync speculatable memory(none)")
_TARGET, _SOURCE = "writeonly captures(none)", "readonly captures(none)"
_COPY = Intrinsic(f"{_ALWAYS} memory(argmem: readwrite)", (_TARGET, _SOURCE))
_FILL = Intrinsic(f"{_ALWAYS} memory(argmem: write)", (_TARGET,))
_LIFETIME = Intrinsic(f"{_ALWAYS} nosync memory(argmem: readwrite)", ("captures(none)",))

INTRINSICS = {
    **dict.fromkeys(_SPECULATABLE.split(), _PURE),
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), _COPY),
    **dict.fromkeys(("memset", "memset.inline"), _FILL),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), _LIFETIME),
    "assume": Intrinsic(f"{_ALWAYS} nosync memory(inaccessiblemem: write)", ("noundef",)),
    "experimental.noalias.scope.decl": Intrinsic(f"{_ALWAYS} nosync memory(inaccessiblemem: readwrite)"),
    "coro.suspend": Intrinsic("nounwind"),
}
"""By the op's name after `llvm.intr.`, which is the intrinsic's after `llvm.`."""
