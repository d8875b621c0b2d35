"""Calls, by the attributes on them and on their callees."""

import re
from collections.abc import Sequence
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.edit import respell
from mlirnb.ir.llvm.form import Form, form_of
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.buffers import Barrier
from mlirnb.semantics.dialects.llvm_ir.control import Retargetable
from mlirnb.semantics.dialects.llvm_ir.memory import drop_promises
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Box, Effect, Facts, Kind, Root, Source, Storage
from mlirnb.semantics.model import Call, Model

_KINDS = {"none": set(), "read": {Kind.READ}, "write": {Kind.WRITE}, "readwrite": {Kind.READ, Kind.WRITE}}
_ON_ARGUMENT = {"readnone": "none", "readonly": "read", "writeonly": "write"}
_PROMISES = re.compile(r'("[^"]*")| (?:noundef|dereferenceable(?:_or_null)?\(\d+\))(?= )')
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
        self.texts = [re.sub(r'"[^"]*"', "", form.context.expanded(text)) for text in own]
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

    @property
    def is_allocator(self) -> bool:
        return "noalias" in self.form.keywords.split() or bool(self.signature and "noalias" in self.signature.keywords)


class LlvmCall(Model):
    def call(self, op: Operation) -> Call:
        callee = Callee.of(op)
        return Call(None if callee.has_bundles else callee.name, operands_of(op)[1 : 1 + callee.count])

    def effects(self, op: Operation) -> Sequence[Effect]:
        callee = Callee.of(op)
        elsewhere = callee.memory("", "errnomem")
        if "returns_twice" in callee.words or (
            "convergent" in callee.words and elsewhere and "nosync" not in callee.words
        ):
            return [*Barrier().effects(op), *_on(HIDDEN, _KINDS["readwrite"], False)]
        may_free = "nofree" not in callee.words and not (callee.name or "").startswith("llvm.")
        hidden = callee.memory("inaccessiblemem", "target_mem0", "target_mem1")
        effects = (
            self._on_arguments(op, callee, may_free) + _on(VISIBLE, elsewhere, may_free) + _on(HIDDEN, hidden, False)
        )
        return effects + [Effect(Kind.ALLOCATE, result) for result in op.results if callee.is_allocator]

    def _on_arguments(self, op: Operation, callee: Callee, may_free: bool) -> list[Effect]:
        def block(facts: Facts) -> Box:
            length = facts.integer(op.operands[3])
            return (Linear.span(min(length.high, 2**62) if length.low >= 0 else 2**62),)

        extent = block if _BLOCK_INTRINSIC.match(callee.name or "") else None
        effects = []
        for (kind, attributes), value in zip(callee.arguments, operands_of(op)[1:], strict=False):
            limit = next((limit for word, limit in _ON_ARGUMENT.items() if word in attributes.split()), "readwrite")
            kinds = {Kind.READ} if "byval(" in attributes else callee.memory("argmem") & _KINDS[limit]
            if kind.startswith("ptr"):
                effects += [effect._replace(extent=extent) for effect in _on(value, kinds, may_free)]
            elif re.match(r"<.* x ptr", kind):
                effects += _on(VISIBLE, kinds, may_free)
        return effects

    def returns(self, op: Operation) -> bool:
        return {"nounwind", "willreturn"} <= Callee.of(op).words

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        return None if "speculatable" in Callee.of(op).words else Message("calls code that is not `speculatable`")

    def pin(self, op: Operation) -> Message | None:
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

    def weaken(self, op: Operation) -> None:
        drop_promises(op)
        respell(op, _PROMISES.sub(lambda found: found[1] or "", form_of(op).text))

    def source(self, value: SSAValue, facts: Facts) -> Source:
        return Root(Storage.HEAP if Callee.of(definer(value)).is_allocator else Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        kept = [False, *(bool(re.search(r"captures\(none\)|byval\(", text)) for _, text in Callee.of(op).arguments)]
        return [operand for at, operand in enumerate(operands_of(op)) if not any(kept[at : at + 1])]


class Invoke(LlvmCall, Retargetable):
    pass


def _on(target: SSAValue | Root, kinds: set[Kind], may_free: bool) -> list[Effect]:
    freeing = {Kind.FREE} if may_free and Kind.WRITE in kinds else set()
    return [Effect(kind, target) for kind in Kind if kind in kinds | freeing]
