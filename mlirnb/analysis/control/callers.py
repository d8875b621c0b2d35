"""All the calls of each private function.

A function has no other callers if only its module can name it, and the module names it only to call it. Any other
mention of its name counts as taking its address, even one in a string, in metadata or in another symbol table.

The module is searched when the first private function is asked about, and after that only the functions that change.
"""

import re
from collections import defaultdict

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import callee_of
from mlirnb.analysis.control.program import Program
from mlirnb.ir.attributes import dictionary_text, symbol_name
from mlirnb.ir.message import is_literal
from mlirnb.ir.traverse import children
from mlirnb.semantics.registry import model_of

# It only looks ahead, so that an `@` at the end of a string cannot swallow the names after it.
_MENTION = re.compile(r'@(?=("[^"]*"|[\w$.-]+))')


class Callers:
    """Finds the calls of a function, where these are sure to be all."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.originals: dict[Operation, Operation] = {}
        """For a copy of a function that is in no module: the function whose callers it shares."""
        self._unread = {program.module: None}
        self._names_in: dict[Operation, set[str]] = {}
        """For each function, and for the module outside them: the names that it mentions."""
        self._mentions: defaultdict[str, dict[Operation, list[Operation | None]]] = defaultdict(dict)
        """By name and by function: each call of the name, and `None` for each other mention."""
        self._calls: dict[Operation, list[Operation] | None] = {}
        program.caches.observers.append(self._forget)

    def of(self, function: Operation) -> list[Operation] | None:
        """`None` if it may have calls that cannot be seen."""
        function = self.originals.get(function, function)
        if function not in self._calls:
            self._calls[function] = self._find(function) if model_of(function).is_private(function) else None
        return self._calls[function]

    def _find(self, function: Operation) -> list[Operation] | None:
        while self._unread:
            scope = next(reversed(self._unread))
            self._read(scope)
            del self._unread[scope]  # only now, so that it is read again after an interrupt
        calls = []
        for mentions in self._mentions[symbol_name(function) or ""].values():
            for call in mentions:
                if call is None:
                    return None
                if callee_of(call, self.program) is function:
                    calls.append(call)
        return calls

    def _forget(self, function: Operation | None) -> None:
        scope = function or self.program.module
        if scope in self._names_in:
            self._unread[scope] = None
            self._calls.clear()

    def _read(self, scope: Operation) -> None:
        """Notes the mentions in a function or in the module, and leaves the functions inside it for later."""
        for name in self._names_in.get(scope, ()):
            self._mentions[name].pop(scope, None)
        names = self._names_in[scope] = set()
        ops = [scope]
        for op in ops:
            if op is not scope and model_of(op).is_function:
                self._unread[op] = None
                continue
            if op.regions:
                ops += children(op)
            for name, call in self._mentions_by(op):
                names.add(name)
                self._mentions[name].setdefault(scope, []).append(call)

    def _mentions_by(self, op: Operation) -> list[tuple[str, Operation | None]]:
        text = f"{dictionary_text(op.properties)} {dictionary_text(op.attributes)}"
        if "@" not in text or is_literal(op):  # LLVM's constants are spelt out again wherever they are used
            return []
        names = [name.strip('"') for name in _MENTION.findall(text)]
        if (own := symbol_name(op)) in names and model_of(op).is_function:
            names.remove(own)  # LLVM's `define @f`
        mentions: list[tuple[str, Operation | None]] = [(name, None) for name in names]
        callee = callee_of(op, self.program)
        name = symbol_name(callee) if callee else None
        if name and name in names:
            mentions[names.index(name)] = (name, op)
        return mentions
