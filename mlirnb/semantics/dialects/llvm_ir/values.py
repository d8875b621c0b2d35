"""Constants and integer instructions."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.syntax import NAME, split_type
from mlirnb.ir.traverse import definer
from mlirnb.semantics import arithmetic
from mlirnb.semantics.dialects.llvm_ir.target import layout_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Comparison, Safe
from mlirnb.semantics.pure import Total


class Constant(Safe):
    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """`undef` counts too, and so does an expression, which may have flags."""
        text = form_of(definer(value)).text
        is_plain = text.startswith("@") or not re.search(r"undef|poison|(?<!splat) \(", text)
        return () if is_plain else None

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        variables = (facts.symbol(op, name.strip('"')) for name in re.findall(rf"@({NAME})", form_of(op).text))
        return any(variable and " thread_local" in form_of(variable).text for variable in variables)

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        text = {"true": "1", "false": "0"}.get(form_of(op).text, form_of(op).text)
        return Linear(int(text)) if text.removeprefix("-").isdigit() and len(text) < 100 else None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        form = form_of(definer(value))
        name = form.text[1:].strip('"')
        variable = facts.symbol(definer(value), name) if form.text.startswith("@") else None
        keywords, kind, rest = split_type(form_of(variable).text.partition(" = ")[2]) if variable else ("", "", "")
        if not variable or variable.name != "global" or not {"global", "constant"} & set(keywords.split()):
            return Root(Storage.UNKNOWN, value)  # null, an alias, a function or a computed address
        measure, alignment = layout_of(variable).measure(kind), re.search(r', align (\d+)[^"]*$', rest)
        shape = (measure.stored,) if measure and "extern_weak" not in keywords else None
        aligned = int(alignment[1]) if alignment else measure.alignment if measure else 1
        return Root(Storage.GLOBAL, name, shape, aligned, constant="constant" in keywords.split())


class Instruction(Total):
    def flags(self, op: Operation) -> set[str]:
        return set(form_of(op).keywords.split())


class Computed(Instruction, arithmetic.Computed):
    pass


class Shift(Instruction, arithmetic.Shift):
    pass


class Cast(Instruction, arithmetic.Cast):
    pass


class Select(Instruction, arithmetic.Select):
    pass


class Or(Instruction):
    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        first, second = map(facts.integer, op.operands)
        return first + second if self.never_wraps(op) and facts.trusts_no_wrap else None

    def never_wraps(self, op: Operation) -> bool:
        return "disjoint" in self.flags(op)


class Division(Instruction, arithmetic.Division):
    def divisors(self, divisor: SSAValue, facts: Facts) -> Sequence[Linear]:
        text = form_of(definer(divisor)).text if definer(divisor).name == "constant" else ""
        lanes = [lane.split()[-1] for lane in text.removeprefix("splat ").strip("<>()").split(", ") if lane]
        if lanes and all(lane.removeprefix("-").isdigit() and len(lane) < 100 for lane in lanes):
            return [Linear(int(lane)) for lane in lanes]
        return [facts.integer(divisor)]


class Freeze(Safe):
    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue]:
        return ()


class Compare(Instruction):
    def comparison(self, op: Operation) -> Comparison:
        return Comparison(form_of(op).keywords.split()[-1], *op.operands)

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        """An address is shown not to be poison only together with an access through it."""
        return "ptr" in form_of(op).slots[0].type or super().makes_poison(op, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()  # knowing an address gives no right to use it
