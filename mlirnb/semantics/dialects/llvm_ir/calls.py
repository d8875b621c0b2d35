"""Calls, by the attributes on them and on their callees."""

import re
from collections.abc import Sequence
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.edit import respell
from mlirnb.ir.llvm.form import Form, form_of
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import split_type
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OTHER_THREADS
from mlirnb.semantics.dialects.llvm_ir import attributes
from mlirnb.semantics.dialects.llvm_ir.control import Retargetable
from mlirnb.semantics.dialects.llvm_ir.memory import drop_promising_metadata, has_promising_metadata
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Box, Effect, Facts, Kind, Provenance, Root, Storage
from mlirnb.semantics.model import Call, Model

_KINDS = {"none": set(), "read": {Kind.READ}, "write": {Kind.WRITE}, "readwrite": {Kind.READ, Kind.WRITE}}
_ON_ARGUMENT = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_PROMISES = re.compile(r'("[^"]*")| (?:noundef|dereferenceable(?:_or_null)?\(\d+\))(?= )')
_CONVENTION = re.compile(r"\b(?:\w+cc|cc ?\d+|(?:amdgpu|spir|ptx)_\w+)\b")
_BLOCK_INTRINSIC = re.compile(r"llvm\.mem(?:cpy|move|set)\.(?:inline\.)?p")


class Callee:
    """What a call's own attributes and its callee's say together."""

    def __init__(self, form: Form) -> None:
        self.form, target = form, form.slots[0].value
        self.name = target[1:].strip('"') if target.startswith("@") else None
        header = form.context.signatures.get(self.name or "")
        self.signature = Signature.of(header) if header else None
        self.count = sum(bool(slot.type) for slot in form.slots[1:])
        own = [form.tail.partition(" [ ")[0].partition("\n")[0], self.signature.attributes if self.signature else ""]
        self.on_call, self.on_callee = (form.context.expanded(text) for text in own)
        self.texts = [re.sub(r'"[^"]*"', "", text) for text in (self.on_call, self.on_callee)]
        self.words = set(" ".join(self.texts).split())
        self.has_bundles = " [ " in form.tail and self.name != "llvm.assume"

    @staticmethod
    def of(op: Operation) -> "Callee":
        cache = vars(form_of(op))
        callee: Callee = cache.get("callee") or cache.setdefault("callee", Callee(form_of(op)))
        return callee

    def memory(self, *locations: str) -> set[Kind]:
        """What it may do to any of the locations that `memory(...)` can name."""
        allowed = set(_KINDS["readwrite"])
        for text in () if self.has_bundles else self.texts:
            if found := re.search(r"\bmemory\(([^)]*)\)", text):
                listed = {place: kinds for place, _, kinds in (item.rpartition(": ") for item in found[1].split(", "))}
                allowed &= set().union(*(_KINDS[listed.get(place) or listed.get("", "none")] for place in locations))
        return allowed

    @cached_property
    def arguments(self) -> list[tuple[str, str]]:
        """The type and attributes of each."""
        declared = [parameter.attributes for parameter in self.signature.parameters] if self.signature else []
        slots = self.form.slots[1 : 1 + self.count]
        return [(slot.type, f"{slot.attributes} {''.join(declared[at : at + 1])}") for at, slot in enumerate(slots)]

    def kinds_through(self, attributes: str) -> set[Kind]:
        """What it may do through a pointer argument with these attributes."""
        if "byval(" in attributes:
            return {Kind.READ}
        limit = next((limit for word, limit in _ON_ARGUMENT.items() if word in attributes.split()), "readwrite")
        return self.memory("argmem") & _KINDS[limit]

    @cached_property
    def may_acquire(self) -> bool:
        """To LLVM an acquire both reads and writes its flag, so `memory(argmem: readwrite)` may hide one."""
        if "nosync" in self.words or any("allockind(" in text for text in self.texts):
            return False
        pointers = (attributes for kind, attributes in self.arguments if kind.startswith("ptr"))
        return any(self.kinds_through(attributes) == _KINDS["readwrite"] for attributes in pointers)

    @cached_property
    def may_free(self) -> bool:
        """Many intrinsics lack `nofree`, but only one that can run other code frees, as `llvm.coro.destroy` does."""
        if "nofree" in self.words:
            return False
        return not (self.name or "").startswith("llvm.") or Kind.WRITE in self.memory("")

    @cached_property
    def is_barrier(self) -> bool:
        return "convergent" in self.words and "nosync" not in self.words and bool(self.memory("", "errnomem"))

    @cached_property
    def has_other_type(self) -> bool:
        """Whether the call's types or calling convention differ from its callee's, which is undefined."""
        assert self.signature
        head = self.signature.head.partition("@")[0]
        declared = [parameter.type for parameter in self.signature.parameters]
        passed = [kind for kind, _ in self.arguments]
        if self.signature.variadic:
            del passed[len(declared) :]
        return (
            passed != declared
            or self.form.result != split_type(head)[1]
            or _CONVENTION.findall(self.form.keywords) != _CONVENTION.findall(head)
        )

    @property
    def is_allocator(self) -> bool:
        return "noalias" in self.form.keywords.split() or bool(self.signature and "noalias" in self.signature.keywords)


class LlvmCall(Model):
    def call(self, op: Operation) -> Call:
        callee = Callee.of(op)
        return Call(None if callee.has_bundles else callee.name, operands_of(op)[1 : 1 + callee.count])

    def effects(self, op: Operation) -> Sequence[Effect]:
        callee = Callee.of(op)
        if "returns_twice" in callee.words or callee.is_barrier:
            return [*OTHER_THREADS, *_on(HIDDEN, _KINDS["readwrite"], False)]
        effects = self._on_arguments(op, callee)
        elsewhere = _KINDS["readwrite"] if callee.may_acquire else callee.memory("", "errnomem")
        effects += _on(VISIBLE, elsewhere, callee.may_free)
        effects += _on(HIDDEN, callee.memory("inaccessiblemem", "target_mem0", "target_mem1"), False)
        return effects + [Effect(Kind.ALLOCATE, result) for result in op.results if callee.is_allocator]

    def synchronizes(self, op: Operation) -> bool:
        callee = Callee.of(op)
        return callee.is_barrier or (callee.may_acquire and Kind.WRITE not in callee.memory("", "errnomem"))

    def _on_arguments(self, op: Operation, callee: Callee) -> list[Effect]:
        def block(facts: Facts) -> Box:
            length = facts.integer(op.operands[3])
            return (Linear.span(min(length.high, 2**62) if length.low >= 0 else 2**62),)

        extent = block if _BLOCK_INTRINSIC.match(callee.name or "") else None
        effects = []
        for (kind, on_argument), value in zip(callee.arguments, operands_of(op)[1:], strict=False):
            kinds = callee.kinds_through(on_argument)
            if kind.startswith("ptr"):
                through = _on(value, kinds, callee.may_free)
                effects += [effect._replace(extent=extent, certain=bool(extent)) for effect in through]
            elif re.match(r"<.* x ptr", kind):
                effects += _on(VISIBLE, kinds, callee.may_free)
        return effects

    def may_not_return(self, op: Operation) -> Message | None:
        words = Callee.of(op).words
        if "willreturn" in words:
            return None
        if "nounwind" in words:
            return Message("may not return, since it is not `willreturn`")
        return Message("may not return or may unwind, since it is neither `willreturn` nor `nounwind`")

    def may_unwind(self, op: Operation) -> Message | None:
        return None if "nounwind" in Callee.of(op).words else Message("may unwind, since it is not `nounwind`")

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None if "speculatable" in Callee.of(op).words else Message("calls code that is not `speculatable`")

    def call_may_trap(self, op: Operation) -> Message | None:
        callee = Callee.of(op)
        if not callee.signature:
            return None
        if callee.has_other_type:
            return Message("has another type or calling convention than its callee")
        caller = op.parent_op()
        assert caller
        if name := attributes.unmet_requirement(attributes.function_attributes(caller), callee.on_callee):
            return Message("calls code that needs other {} than this function has", Code(name))
        on_values = " ".join(slot.attributes for slot in callee.form.slots)
        # The call's own promises can be dropped, but not those on its callee's parameters.
        on_parameters = " ".join(parameter.attributes for parameter in callee.signature.parameters)
        if name := attributes.unconsidered(callee.on_call, _PROMISES.sub("", f" {on_values} ") + on_parameters):
            return Message("has the attribute {}, which may not hold everywhere", Code(name))
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return ()  # only `noundef` would make it so

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        """`memory(none)` does not rule that out: `pthread_self` has it."""
        name = Callee.of(op).name or ""
        return not name.startswith("llvm.") or name.startswith(("llvm.threadlocal.address", "llvm.thread.pointer"))

    def may_switch_thread(self, op: Operation) -> bool:
        return (Callee.of(op).name or "").startswith("llvm.coro.suspend")

    def must_not_move(self, op: Operation) -> Message | None:
        callee, form = Callee.of(op), form_of(op)
        if "convergent" in callee.words:
            return Message("is `convergent`, so the threads that run it together must stay the same")
        if "sideeffect" in form.slots[0].value.partition('"')[0]:
            return Message("is assembly with side effects")
        if _BLOCK_INTRINSIC.match(callee.name or "") and form.slots[4].value != "false":
            return Message("is volatile, so each run of it counts")
        tokens = "token" in (form.result, *(slot.type for slot in form.slots))
        if (
            tokens
            or callee.has_bundles
            or "noduplicate" in callee.words
            or (callee.name or "").startswith("llvm.coro.")
        ):
            return Message("is tied to its place in the control flow")
        return None

    def makes_promises(self, op: Operation) -> bool:
        return has_promising_metadata(op) or any(not found[1] for found in _PROMISES.finditer(form_of(op).text))

    def drop_promises(self, op: Operation) -> None:
        drop_promising_metadata(op)
        respell(op, _PROMISES.sub(lambda found: found[1] or "", form_of(op).text))

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Root(Storage.HEAP if Callee.of(definer(value)).is_allocator else Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        kept = [False, *(bool(re.search(r"captures\(none\)|byval\(", text)) for _, text in Callee.of(op).arguments)]
        return [operand for at, operand in enumerate(operands_of(op)) if not any(kept[at : at + 1])]


class Invoke(LlvmCall, Retargetable):
    def may_unwind(self, op: Operation) -> None:
        return None  # its second successor takes the exception


def _on(target: SSAValue | Root, kinds: set[Kind], may_free: bool) -> list[Effect]:
    freeing = {Kind.FREE} if may_free and Kind.WRITE in kinds else set()
    return [Effect(kind, target, certain=False) for kind in Kind if kind in kinds | freeing]
