"""Functions and calls, by their attributes. An intrinsic is a call like any other.

These are the answers without the callee's body. Where that is at hand, the analyses sharpen them.
"""

import re
from collections.abc import Sequence, Set

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OTHER_THREADS
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.attributes import OTHER_MEMORY, READ_WRITE, CallSite, alignment_in
from mlirnb.semantics.llvm.memory import Promising
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Box, Effect, Facts, Kind, Provenance, Root, Storage
from mlirnb.semantics.model import Call, Fixed

_REPLACEABLE = frozenset({"weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"})
_LOCAL = frozenset({"dso_local", "internal", "private", "hidden", "protected"})
_DEREFERENCEABLE = re.compile(r"dereferenceable\((\d+)\)")
_BY_VALUE = re.compile(r"byval\((.*?)\)(?: |$)")
_NEVER_POISON = re.compile(r"\b(?:noundef|dereferenceable|byval)\b")
_NOT_CAPTURED = re.compile(r"captures\(none\)|byval\(")
_POINTER_VECTOR = re.compile(r"<.* x ptr")
_MAX_LENGTH = 2**62


def site_of(op: Operation) -> CallSite:
    return reader_of(op).call_site(op)


class Function(Fixed):
    """A function, whose parameters' attributes say where they point and whether they may be poison."""

    is_function = True

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        function, attributes = definer(value), _attributes_of(value)
        reader = reader_of(function)
        copied, size = _BY_VALUE.search(attributes), _DEREFERENCEABLE.search(attributes)
        shape = (int(size[1]),) if size else None
        if copied and (measure := reader.layout(function).measure(copied[1])):
            shape = (measure.stored,)
        # While a coroutine is suspended its caller runs, which `noalias` says nothing about.
        is_noalias = "noalias" in attributes.split() and "presplitcoroutine" not in reader.header(function).words
        is_copy, alignment = copied is not None, alignment_in(attributes) or 1
        return Root(Storage.ARGUMENT, value, shape, alignment, exclusive=is_copy or is_noalias, is_copy=is_copy)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return () if _NEVER_POISON.search(_attributes_of(value)) else None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return _may_not_hold(reader_of(op).header(op).unconsidered_attribute())

    def is_replaceable(self, op: Operation) -> bool:
        reader = reader_of(op)
        header = reader.header(op)
        if reader.has_semantic_interposition(op) and not header.linkage & _LOCAL:
            return True
        return bool(header.linkage & _REPLACEABLE) or "naked" in header.words


class CallInstruction(Promising):
    """A direct or indirect call, or an intrinsic."""

    def call(self, op: Operation) -> Call:
        site = site_of(op)
        return Call(None if site.has_bundles else site.name, _arguments(op, site))

    def effects(self, op: Operation) -> Sequence[Effect]:
        site = site_of(op)
        if "returns_twice" in site.words or site.is_barrier:
            return [*OTHER_THREADS, *_effects_on(HIDDEN, READ_WRITE, may_free=False)]
        effects = _effects_on_arguments(op, site)
        elsewhere = READ_WRITE if site.may_acquire else site.memory(*OTHER_MEMORY)
        effects += _effects_on(VISIBLE, elsewhere, site.may_free)
        effects += _effects_on(HIDDEN, site.memory("inaccessiblemem", "target_mem0", "target_mem1"), may_free=False)
        if site.is_allocator:
            effects += [Effect(Kind.ALLOCATE, result) for result in op.results]
        return effects

    def synchronizes(self, op: Operation) -> bool:
        site = site_of(op)
        return site.is_barrier or (site.may_acquire and Kind.WRITE not in site.memory(*OTHER_MEMORY))

    def may_not_return(self, op: Operation) -> Message | None:
        words = site_of(op).words
        if "willreturn" in words:
            return None
        if "nounwind" in words:
            return Message("may not return, since it is not `willreturn`")
        return Message("may not return or may unwind, since it is neither `willreturn` nor `nounwind`")

    def may_unwind(self, op: Operation) -> Message | None:
        return None if "nounwind" in site_of(op).words else Message("may unwind, since it is not `nounwind`")

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None if "speculatable" in site_of(op).words else Message("calls code that is not `speculatable`")

    def call_may_trap(self, op: Operation) -> Message | None:
        site = site_of(op)
        if not site.callee:
            return None
        if site.disagrees_with(site.callee):
            return Message("has another type or calling convention than its callee")
        if name := site.callee.unmet_requirement(reader_of(op).caller(op)):
            return Message("calls code that needs other {} than this function has", Code(name))
        return _may_not_hold(site.unconsidered_attribute(site.callee))

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return ()  # only `noundef` would make it so

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        """`memory(none)` does not rule that out: `pthread_self` has it."""
        site = site_of(op)
        if not site.name_starts_with("llvm.") or super().depends_on_thread(op, facts):
            return True
        return site.name_starts_with("llvm.threadlocal.address", "llvm.thread.pointer")

    def may_switch_thread(self, op: Operation) -> bool:
        return site_of(op).name_starts_with("llvm.coro.suspend")

    def must_not_move(self, op: Operation) -> Message | None:
        site = site_of(op)
        if "convergent" in site.words:
            return Message("is `convergent`, so the threads that run it together must stay the same")
        if site.is_assembly_with_effects:
            return Message("is assembly with side effects")
        if site.is_volatile:
            return Message("is volatile, so each run of it counts")
        has_token = any(passed.type == "token" for passed in (site.own.result, *site.own.parameters))
        if has_token or site.has_bundles or "noduplicate" in site.words or site.name_starts_with("llvm.coro."):
            return Message("is tied to its place in the control flow")
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Root(Storage.HEAP if site_of(definer(value)).is_allocator else Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        site = site_of(op)
        positions = enumerate(site.arguments, site.first_argument)
        kept = {at for at, argument in positions if _NOT_CAPTURED.search(argument.attributes)}
        return [operand for at, operand in enumerate(operands_of(op)) if at not in kept]


class Invoke(CallInstruction):
    """A call that ends its block."""

    def may_unwind(self, op: Operation) -> None:
        return None  # its second successor takes the exception


def _attributes_of(parameter: SSAValue) -> str:
    assert isinstance(parameter, BlockArgument)
    function = definer(parameter)
    return reader_of(function).header(function).parameters[parameter.index].attributes


def _may_not_hold(attribute: str | None) -> Message | None:
    return Message("has the attribute {}, which may not hold everywhere", Code(attribute)) if attribute else None


def _arguments(op: Operation, site: CallSite) -> Sequence[SSAValue]:
    return operands_of(op)[site.first_argument : site.first_argument + len(site.arguments)]


def _constant_length(op: Operation, site: CallSite) -> int | None:
    """How many bytes a `memcpy`, `memmove` or `memset` covers, if the call spells that out."""
    if site.fixed_length is not None:
        return site.fixed_length
    length = _arguments(op, site)[2].owner
    literal = reader_of(op).literal(length) if isinstance(length, Operation) else None
    return literal.integer if literal else None


def _effects_on_arguments(op: Operation, site: CallSite) -> list[Effect]:
    values = _arguments(op, site)

    def block(facts: Facts) -> Box:
        length = facts.integer(values[2]) if site.fixed_length is None else Linear(site.fixed_length)
        # The length is unsigned, so a negative one is huge.
        return (Linear.span(min(length.high, _MAX_LENGTH) if length.low >= 0 else _MAX_LENGTH),)

    effects = []
    for argument, value in zip(site.arguments, values, strict=True):
        if argument.type.startswith("ptr"):
            through = _effects_on(value, site.kinds_through(argument), site.may_free)
            if site.is_block_intrinsic:
                is_certain = bool(_constant_length(op, site))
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
