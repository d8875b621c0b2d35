"""Which source variable holds a value, by a function's debug records.

A record says what a variable holds from there on. So a value's name depends on where it is asked for: `i + 1` is
called `i` only after the increment.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.debug.places import debug_place, location_of
from mlirnb.ir.llvm.debug.types import DebugType
from mlirnb.ir.llvm.form import form_of, statement_text
from mlirnb.ir.llvm.syntax import HOLE
from mlirnb.ir.places import nearest_users
from mlirnb.ir.traverse import children

# Before LLVM 19, a record was a call of an intrinsic.
_RECORD = re.compile(
    r"(?:#dbg_|@llvm\.dbg\.)(value|declare|assign)\((?:metadata )?(.*?), (?:metadata )?(!\d+), "
    r"(?:metadata )?!DIExpression\(([^)]*)\)"
)
_ASSIGNED_ADDRESS = re.compile(rf"{HOLE}, (?:metadata )?!DIExpression\(\)(?:, !\d+)?\)$")
_ADDRESS_SPACE = re.compile(r"DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef(?:, )?")
_FRAGMENT = re.compile(r"(?:, )?DW_OP_LLVM_fragment, (\d+), (\d+)$")


class Variable(NamedTuple):
    """A source variable, or one of its pieces. Each inlined call has its own."""

    reference: str
    inlined_at: str
    fragment: range | None
    """The bytes of the piece."""


class Binding(NamedTuple):
    """A variable that holds a value, or that lies at that address."""

    variable: Variable
    name: str
    type: DebugType
    is_address: bool
    is_parameter: bool

    @property
    def is_own_parameter(self) -> bool:
        """Whether it is a parameter of the function itself, not of an inlined one."""
        return self.is_parameter and not self.variable.inlined_at


class Variables:
    """The debug records of one function."""

    def __init__(self, function: Operation) -> None:
        self._function = function
        self._metadata = form_of(function).context.metadata
        self._order = {op: position for position, op in enumerate(children(function))}
        self._holders: defaultdict[SSAValue, dict[Variable, bool]] = defaultdict(dict)
        """For each value, the variables that some record ties to it, and whether it is their address."""
        self._assignments: defaultdict[Variable, dict[Block | None, list[tuple[int, SSAValue | None]]]]
        self._assignments = defaultdict(dict)
        """For each variable and block, the positions of the records there, and their values if those are plain."""
        self._on_entry: dict[tuple[Variable, Block], set[SSAValue | None]] = {}
        self._bindings: dict[SSAValue, list[Binding]] = {}
        for op in self._order:
            if op.name in ("dbg", "call") and (record := _RECORD.search(statement_text(op))):
                self._add(op, record)

    def _add(self, op: Operation, record: re.Match[str]) -> None:
        kind, operand, reference, expression = record.groups()
        form = form_of(op)
        values = [value for value, slot in zip(operands_of(op), form.slots, strict=True) if slot.value == HOLE]
        inlined_at = self._metadata.node(location_of(op)).field("inlinedAt")
        expression, fragment = _split_fragment(without_address_space(expression))
        variable = Variable(reference, inlined_at, fragment)
        value = values[0] if operand.endswith(HOLE) else None
        if kind == "assign" and not fragment and _ASSIGNED_ADDRESS.search(record.string):
            self._holders[values[-1]][variable] = True
        if value and expression == ("" if kind == "declare" else "DW_OP_deref"):
            self._holders[value][variable] = True
            return
        if value and not expression:
            self._holders[value].setdefault(variable, False)
        held = None if expression else value
        self._assignments[variable].setdefault(op.parent, []).append((self._order[op], held))

    @cached_property
    def names(self) -> set[str]:
        """Those of all the function's variables, inlined ones too."""
        variables = {*self._assignments, *(variable for held in self._holders.values() for variable in held)}
        return {self._metadata.node(variable.reference).string("name") for variable in variables}

    def bindings(self, value: SSAValue) -> list[Binding]:
        """The named variables that are tied to the value anywhere, parameters first."""
        if value not in self._bindings:
            self._bindings[value] = self._find_bindings(value)
        return self._bindings[value]

    def _find_bindings(self, value: SSAValue) -> list[Binding]:
        bindings = []
        for variable, is_address in self._holders.get(value, {}).items():
            node = self._metadata.node(variable.reference)
            name = node.string("name")
            if name == "this" or (name and "Artificial" not in node.field("flags")):
                kind = DebugType.of(form_of(self._function).context, node.field("type"))
                bindings.append(Binding(variable, name, kind, is_address, bool(node.field("arg"))))
        return sorted(bindings, key=lambda binding: not binding.is_parameter)

    def binding_at(self, value: SSAValue, op: Operation) -> Binding | None:
        """A variable that the source line of `op` can name, and that is tied to the value there."""
        bindings = self.bindings(value)
        if not bindings:
            return None
        for scopes, inlined_at in self._frames_seen_from(op):
            for binding in bindings:
                variable = binding.variable
                is_visible = self._metadata.node(variable.reference).field("scope") in scopes
                if variable.inlined_at != inlined_at or not is_visible:
                    continue
                if binding.is_address or self._holds(binding, value, op):
                    return binding
        return None

    def _frames_seen_from(self, op: Operation) -> Iterator[tuple[list[str], str]]:
        """The scopes and the inlined call of the user's frame, then of those of the user's frames around it."""
        placed = next(filter(debug_place, nearest_users(op)), None)
        if not placed:
            yield [location_of(self._function)], ""
            return
        locations = form_of(op).context.locations
        own, is_reached = debug_place(placed), False
        for location in locations.inlining_chain(location_of(placed)):
            place = locations.place(location)
            if place == own or (is_reached and place and not place.is_library):
                is_reached = True
                yield locations.scopes(location), self._metadata.node(location).field("inlinedAt")

    def _holds(self, binding: Binding, value: SSAValue, op: Operation) -> bool:
        """Whether it is the variable's value when `op` runs."""
        variable = binding.variable
        records = (record for block in self._assignments[variable].values() for record in block)
        if binding.is_parameter and all(held is value for _, held in records):
            return True  # even if `op` has been hoisted above the record of an inlined parameter
        return self._values_before(variable, op) == {value}

    def _values_before(self, variable: Variable, op: Operation) -> set[SSAValue | None]:
        """What the variable may hold just before `op`. `None` stands for nothing, or for what no value is."""
        assert op.parent
        records = self._assignments[variable].get(op.parent, [])
        if earlier := [held for position, held in records if position < self._order[op]]:
            return {earlier[-1]}
        key = variable, op.parent
        if key not in self._on_entry:
            self._on_entry[key] = self._values_entering(variable, op.parent)
        return self._on_entry[key]

    def _values_entering(self, variable: Variable, block: Block) -> set[SSAValue | None]:
        assignments = self._assignments[variable]
        values: set[SSAValue | None] = set()
        pending, seen = [block], set()
        while pending and len(values) < 2:
            predecessors = pending.pop().predecessors()
            if not predecessors:
                values.add(None)
            for predecessor in predecessors:
                if predecessor in assignments:
                    values.add(assignments[predecessor][-1][1])
                elif predecessor not in seen:
                    seen.add(predecessor)
                    pending.append(predecessor)
        return values


def without_address_space(expression: str) -> str:
    """For a GPU, clang adds to a `DIExpression` which memory the variable was declared in."""
    return _ADDRESS_SPACE.sub("", expression)


def _split_fragment(expression: str) -> tuple[str, range | None]:
    """A `DIExpression` without its last part, if that says which bytes of the variable it is about."""
    found = _FRAGMENT.search(expression)
    if not found:
        return expression, None
    start, size = int(found[1]) // 8, int(found[2]) // 8
    return expression[: found.start()], range(start, start + size)
