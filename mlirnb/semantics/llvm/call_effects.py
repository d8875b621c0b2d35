"""The memory that a call may touch, by its attributes and metadata alone."""

import re
from collections.abc import Sequence, Set

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.semantics.buffers import OTHER_THREADS
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.attributes import READ_WRITE, CallSite
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.tags import AccessTag
from mlirnb.semantics.memory import ERRNO, HIDDEN, VISIBLE, Box, Effect, Facts, Kind, Root

_POINTER_VECTOR = re.compile(r"<.* x ptr")
_MAX_LENGTH = 2**62


def effects_of_call(op: Operation, site: CallSite) -> list[Effect]:
    if "returns_twice" in site.words or site.is_barrier:
        return [*OTHER_THREADS, *_effects_on(HIDDEN, READ_WRITE, may_free=False)]
    if site.is_invariant_start:
        return [invariant_range(op, site)]
    effects = _effects_on_arguments(op, site)
    elsewhere = READ_WRITE if site.may_acquire else site.memory("")
    effects += _effects_on(VISIBLE, elsewhere, site.may_free)
    effects += _effects_on_errno(op, site.memory("errnomem") - elsewhere, touches_nothing_else=not effects)
    effects += _effects_on(HIDDEN, site.memory("inaccessiblemem", "target_mem0", "target_mem1"), may_free=False)
    if site.is_allocator:
        effects += [Effect(Kind.ALLOCATE, result) for result in op.results]
    return effects


def invariant_range(op: Operation, site: CallSite) -> Effect:
    """An `llvm.invariant.start` changes nothing. It counts as a read, so that no store sinks past it."""
    pointer, length = arguments_of(op, site)[-1], _constant_length(op, site, position=0)
    if length is None or length <= 0:
        return Effect(Kind.READ, pointer, certain=False)
    return Effect(Kind.READ, pointer, lambda facts: (Linear.span(length),), certain=False)


def _effects_on_errno(op: Operation, kinds: Set[Kind], touches_nothing_else: bool) -> list[Effect]:
    """Clang puts the TBAA tag of `errno` on the maths library's calls. On others a tag may be about other memory."""
    effects = _effects_on(ERRNO, kinds, may_free=False)
    if not effects or not touches_nothing_else:
        return effects
    tag = AccessTag(reader_of(op).type_tag(op), space=None)
    return [effect._replace(tag=tag) for effect in effects]


def arguments_of(op: Operation, site: CallSite) -> Sequence[SSAValue]:
    return operands_of(op)[site.first_argument : site.first_argument + len(site.arguments)]


def _constant_length(op: Operation, site: CallSite, position: int) -> int | None:
    """How many bytes an intrinsic covers, if the call spells that out in its argument at `position`."""
    if site.fixed_length is not None:
        return site.fixed_length
    length = arguments_of(op, site)[position].owner
    literal = reader_of(op).literal(length) if isinstance(length, Operation) else None
    return literal.integer if literal else None


def _effects_on_arguments(op: Operation, site: CallSite) -> list[Effect]:
    values = arguments_of(op, site)

    def block(facts: Facts) -> Box:
        length = facts.integer(values[2]) if site.fixed_length is None else Linear(site.fixed_length)
        # The length is unsigned, so a negative one is huge.
        return (Linear.span(min(length.high, _MAX_LENGTH) if length.low >= 0 else _MAX_LENGTH),)

    effects = []
    for argument, value in zip(site.arguments, values, strict=True):
        if argument.type.startswith("ptr"):
            through = _effects_on(value, site.kinds_through(argument), site.may_free)
            if site.is_block_intrinsic:
                is_certain = bool(_constant_length(op, site, position=2))
                through = [effect._replace(extent=block, certain=is_certain) for effect in through]
            effects += through
        elif _POINTER_VECTOR.match(argument.type):
            effects += _effects_on(VISIBLE, site.kinds_through(argument), site.may_free)
    return effects


def _effects_on(target: SSAValue | Root, kinds: Set[Kind], may_free: bool) -> list[Effect]:
    """To LLVM, freeing is a kind of writing."""
    if may_free and Kind.WRITE in kinds:
        kinds = {*kinds, Kind.FREE}
    return [Effect(kind, target, certain=False) for kind in Kind if kind in kinds]
