"""Functions and calls, by their attributes. An intrinsic is a call like any other.

These are the answers without the callee's body. Where that is at hand, the analyses sharpen them.
"""

import math
import re
from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.attributes import (
    OTHER_MEMORY,
    CallSite,
    alignment_in,
    dereferenceable_in,
    is_replaceable,
    range_in,
    words_in,
)
from mlirnb.semantics.llvm.call_effects import arguments_of, effects_of_call, invariant_range
from mlirnb.semantics.llvm.memory import Promising
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.memory import Dereferenceable, Effect, Facts, Kind, Provenance, Root, Storage, View
from mlirnb.semantics.model import Call, Fixed
from mlirnb.semantics.scopes import Scope

_BY_VALUE = re.compile(r"byval\((.*?)\)(?: |$)")
_NEVER_POISON = re.compile(r"\b(?:noundef|dereferenceable|dereferenceable_or_null|byval)\b")
# To know an address gives no right to use it.
_NOT_CAPTURED = re.compile(r"captures\((?:none|address|address_is_null)\)|byval\(")
_MAY_MAKE_POISON = frozenset({"align", "nonnull"})


def site_of(op: Operation) -> CallSite:
    return reader_of(op).call_site(op)


class Function(Fixed):
    """A function, whose parameters' attributes say where they point and whether they may be poison."""

    is_function = True

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        function, attributes = definer(value), _attributes_of(value)
        reader = reader_of(function)
        copied, promise = _BY_VALUE.search(attributes), dereferenceable_in(attributes)
        shape = (promise.size,) if promise and not promise.may_be_null else None
        if copied and (measure := reader.layout(function).measure(copied[1])):
            shape = (measure.stored,)
        # While a coroutine is suspended its caller runs, which `noalias` says nothing about.
        is_noalias = "noalias" in attributes.split() and "presplitcoroutine" not in reader.header(function).words
        is_copy, alignment = copied is not None, alignment_in(attributes) or 1
        # Nothing writes through it, and no other pointer may write what is read through it.
        is_constant = is_noalias and "readonly" in attributes.split()
        return Root(Storage.ARGUMENT, value, shape, alignment, is_copy or is_noalias, is_constant, is_copy)

    def dereferenceable(self, value: SSAValue, facts: Facts) -> Dereferenceable | None:
        return dereferenceable_in(_attributes_of(value))

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return () if _NEVER_POISON.search(_attributes_of(value)) else None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return _may_not_hold(reader_of(op).header(op).unconsidered_attribute())

    def is_replaceable(self, op: Operation) -> bool:
        reader = reader_of(op)
        header = reader.header(op)
        return is_replaceable(header.linkage, reader.has_semantic_interposition(op)) or "naked" in header.words

    def must_progress(self, op: Operation) -> bool:
        return "mustprogress" in reader_of(op).header(op).words

    def is_private(self, op: Operation) -> bool:
        return not reader_of(op).header(op).linkage.isdisjoint({"internal", "private"})


class CallInstruction(Promising):
    """A direct or indirect call, or an intrinsic."""

    def call(self, op: Operation) -> Call:
        site = site_of(op)
        return Call(None if site.has_bundles else site.name, arguments_of(op, site))

    def effects(self, op: Operation) -> Sequence[Effect]:
        return effects_of_call(op, site_of(op))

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
        return site.is_thread_local_address or site.name_starts_with("llvm.thread.pointer")

    def may_switch_thread(self, op: Operation) -> bool:
        return site_of(op).name_starts_with("llvm.coro.suspend")

    def returns_twice(self, op: Operation) -> bool:
        return "returns_twice" in site_of(op).words

    def must_not_move(self, op: Operation) -> Message | None:
        site = site_of(op)
        if "convergent" in site.words:
            return Message("is `convergent`, so the threads that run it together must stay the same")
        if site.is_assembly_with_effects:
            return Message("is assembly with side effects")
        if site.is_volatile:
            return Message("is volatile, so each run of it counts")
        if site.is_scope_declaration:
            return Message("declares an alias scope, which starts anew each time that it runs")
        if site.is_invariant_start:
            return Message("marks the point from which some memory is constant")
        if site.is_guard:
            return None
        has_token = any(passed.type == "token" for passed in (site.own.result, *site.own.parameters))
        if has_token or site.has_bundles or "noduplicate" in site.words or site.name_starts_with("llvm.coro."):
            return Message("is tied to its place in the control flow")
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        site = site_of(op)
        if site.returned is not None:
            return View(arguments_of(op, site)[site.returned])
        return Root(Storage.HEAP if site.is_allocator else Storage.UNKNOWN, value)

    def dereferenceable(self, value: SSAValue, facts: Facts) -> Dereferenceable | None:
        op = definer(value)
        site = site_of(op)
        return dereferenceable_in(site.result_attributes) or _allocated(op, site, facts)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        op = definer(value)
        site = site_of(op)
        if site.returned is None:
            return super().poison_sources(value, facts)
        claims = words_in(f"{site.result_attributes} {site.arguments[site.returned].attributes}")
        if site.is_thread_local_address or _MAY_MAKE_POISON.isdisjoint(claims):
            return [arguments_of(op, site)[site.returned]]
        return None

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        return range_in(site_of(op).result_attributes) if facts.trusts_no_wrap else None

    def made_constant(self, op: Operation) -> Effect | None:
        """Only a use of its result can end an `llvm.invariant.start`."""
        site = site_of(op)
        if not site.is_invariant_start or any(result.first_use for result in op.results):
            return None
        marked = invariant_range(op, site)
        return marked if marked.extent else None

    def declared_scopes(self, op: Operation) -> Sequence[Scope]:
        return reader_of(op).declared_scopes(op) if site_of(op).is_scope_declaration else ()

    def asserted(self, op: Operation) -> SSAValue | None:
        site = site_of(op)
        return arguments_of(op, site)[0] if site.is_guard or site.name_starts_with("llvm.assume") else None

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        site = site_of(op)
        if site.is_invariant_start:
            return ()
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


def _allocated(op: Operation, site: CallSite, facts: Facts) -> Dereferenceable | None:
    """What `allocsize` promises. Without `noundef` the result could be poison instead."""
    words, arguments = site.result_attributes.split(), arguments_of(op, site)
    if not site.size_arguments or "noundef" not in words or max(site.size_arguments) >= len(arguments):
        return None
    factors = [facts.integer(arguments[at]).constant or 0 for at in site.size_arguments]
    if min(factors) <= 0:
        return None
    return Dereferenceable(math.prod(factors), alignment_in(site.result_attributes) or 1, "nonnull" not in words)


def _may_not_hold(attribute: str | None) -> Message | None:
    return Message("has the attribute {}, which may not hold everywhere", Code(attribute)) if attribute else None
