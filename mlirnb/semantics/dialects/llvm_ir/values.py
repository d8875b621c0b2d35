"""Constants and integer instructions."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.syntax import split_type
from mlirnb.ir.traverse import definer
from mlirnb.semantics import arithmetic
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts, Root, Source, Storage
from mlirnb.semantics.model import Comparison, Model


class Constant(Model):
    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        text = {"true": "1", "false": "0"}.get(form_of(op).text, form_of(op).text)
        return Linear(int(text)) if text.removeprefix("-").isdigit() and len(text) < 100 else None

    def source(self, value: SSAValue, facts: Facts) -> Source:
        form = form_of(definer(value))
        name = form.text[1:].strip('"')
        variable = facts.symbol(definer(value), name) if form.text.startswith("@") else None
        keywords, kind, rest = split_type(form_of(variable).text.partition(" = ")[2]) if variable else ("", "", "")
        if not variable or variable.name != "global" or not {"global", "constant"} & set(keywords.split()):
            return Root(Storage.UNKNOWN, value)  # null, an alias, a function or a computed address
        measure, alignment = form.context.layout.measure(kind), re.search(r', align (\d+)[^"]*$', rest)
        shape = (measure.stored,) if measure and "extern_weak" not in keywords else None
        aligned = int(alignment[1]) if alignment else measure.alignment if measure else 1
        return Root(Storage.GLOBAL, name, shape, aligned, constant="constant" in keywords.split())


class Flagged(arithmetic.Computed):
    def never_wraps(self, op: Operation) -> bool:
        return "nsw" in form_of(op).keywords


class Or(Model):
    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        first, second = map(facts.integer, op.operands)
        return first + second if self.never_wraps(op) else None

    def never_wraps(self, op: Operation) -> bool:
        return "disjoint" in form_of(op).keywords


class Division(arithmetic.Division):
    """Only a constant divisor is safe: a computed one may be poison, whatever its range."""

    def divisors(self, divisor: SSAValue, facts: Facts) -> Sequence[Linear]:
        text = form_of(definer(divisor)).text if definer(divisor).name == "constant" else ""
        lanes = [lane.split()[-1] for lane in text.removeprefix("splat ").strip("<>()").split(", ") if lane]
        if lanes and all(lane.removeprefix("-").isdigit() and len(lane) < 100 for lane in lanes):
            return [Linear(int(lane)) for lane in lanes]
        return [Linear.between(-1, 1)]

    def may_be_least(self, dividend: SSAValue, facts: Facts) -> bool:
        return definer(dividend).name != "constant" or super().may_be_least(dividend, facts)


class Compare(Model):
    def comparison(self, op: Operation) -> Comparison:
        return Comparison(form_of(op).keywords.split()[-1], *op.operands)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()  # knowing an address gives no right to use it
