"""Puts a remark's sentences in the words of the source program: its names, its lines and the edits that it allows.

Nothing is decided here. Each op, value and `Term` of a sentence is only spelt another way.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.demangle import demangled
from mlirnb.ir.message import Atom, Code, Message, Part, Reworded, Role, Term, is_literal
from mlirnb.ir.places import frames_of, loop_place, place_near, source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.terms import ExclusiveAdvice, ReadableAdvice
from mlirnb.ir.traverse import ancestors, definer
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.dialects.fir.memory import is_box
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address, is_memref
from mlirnb.views.source.advice import restrict_advice, static_advice
from mlirnb.views.source.names import SourceNames
from mlirnb.views.source.nouns import FORTRAN_IO, noun_for

_SOME_FIELD = ".…"


@dataclass(frozen=True)
class Words:
    """Text and code with no reference left in it. Equal words compare equal."""

    pieces: tuple[str, ...]
    cited: frozenset[SourcePlace] = field(default=frozenset(), compare=False)
    """The places that they name."""

    def message(self) -> Message:
        return Message("{}" * len(self.pieces), *self.pieces)

    def as_sentences(self) -> Message:
        """Trimmed, with a full stop, and with a capital letter unless it starts with code."""
        pieces = list(self.pieces)
        if pieces and not isinstance(pieces[-1], Code):
            pieces[-1] = pieces[-1].rstrip()
        if pieces and not isinstance(pieces[0], Code):
            first = pieces[0].lstrip()
            pieces[0] = first[:1].upper() + first[1:]
        if not "".join(pieces).endswith((".", "!", "?")):
            pieces.append(".")
        return Words(tuple(pieces)).message()

    def __str__(self) -> str:
        return "".join(self.pieces)


class Names:
    """The source's names in each module that a sentence points into. A step of a pipeline has a module of its own."""

    def __init__(self, stage: Stage, twins: Mapping[Operation, Operation]) -> None:
        self._twins = twins
        self._own = stage.remember(SourceNames, lambda: SourceNames(stage.module))
        self._by_module = {stage.module: self._own}

    def live(self, op: Operation) -> Operation:
        """The op, or if the stage's pass has erased it, its twin in the stage before, where it still has a name."""
        return self._twins.get(op, op)

    def of(self, op: Operation) -> SourceNames:
        *_, root = op, *ancestors(op)
        if not model_of(root).is_symbol_table(root):  # a pass has removed the op
            return self._own
        if root not in self._by_module:
            self._by_module[root] = SourceNames(root)
        return self._by_module[root]


class Wording:
    """The words for the sentences that stand under one line."""

    def __init__(
        self, names: Names, here: SourcePlace, subject: Operation, is_nested: bool, is_conditional: bool
    ) -> None:
        self.names, self.here, self.subject = names, here, subject
        self.is_nested, self.is_conditional = is_nested, is_conditional
        self._cited: set[SourcePlace] = set()

    def words(self, part: Part) -> Words:
        self._cited = set()
        pieces: list[str] = []
        for is_code, run in groupby(self._spelt(Message("{}", part)), lambda piece: isinstance(piece, Code)):
            text = "".join(run)
            # A sentence that was left out leaves its spaces behind.
            pieces.append(Code(text) if is_code else re.sub(" +", " ", text))
        return Words(tuple(pieces), frozenset(self._cited))

    def _spelt(self, message: Message) -> Iterator[str]:
        for piece in message.pieces():
            if isinstance(piece, Reworded):
                yield from self._spelt(Message("{}", piece.in_source))
            elif isinstance(piece, ExclusiveAdvice):
                names = self.names.of(definer(piece.arguments[0]))
                yield from self._spelt(restrict_advice(piece, names, names_function=self._is_inlined))
            elif isinstance(piece, ReadableAdvice):
                names = self.names.of(definer(piece.argument))
                yield from self._spelt(static_advice(piece, names, names_function=self._is_inlined))
            elif isinstance(piece, Term):
                yield from self._spelt(self._term(piece))
            elif isinstance(piece, Message):
                yield from self._spelt(piece)
            else:
                yield self._atom(piece)

    def _atom(self, atom: Atom) -> str:
        if isinstance(atom, Operation):
            return self._line(place_near(self.names.live(atom))) or "an unknown line"
        if isinstance(atom, SSAValue):
            return self._value(atom)
        if isinstance(atom, Code) and atom.startswith("@"):
            return Code(demangled(atom[1:].strip('"')))
        return atom

    def _value(self, value: SSAValue) -> str:
        if name := self.names.of(definer(value)).value(value):
            return Code(name)
        if is_literal(definer(value)) or model_of(definer(value)).is_constant:
            return "a constant"
        return "an address" if is_address(value) else "a value"

    def _line(self, place: SourcePlace | None) -> str | None:
        if not place:
            return None
        self._cited.add(place)
        return f"line {place.line}" if place.path == self.here.path else f"line {place.line} of {place.file}"

    def _term(self, term: Term) -> Message:
        subject = self.names.live(term.subject)
        if term.role is Role.LOOP:
            return self._on_its_line(Message("the loop"), loop_place(subject))
        if term.role is Role.TRIP:
            trip = Message("each trip of {}", *term.parts) if self.is_nested else Message("each trip")
            return Message("{} that reaches it", trip) if self.is_conditional else trip
        if term.role is Role.ACCESSED:
            return self._accessed(subject)
        if term.role is Role.ACTION:
            return Message("{} is {}", *self.action(subject))
        return self._mention(subject)

    def _on_its_line(self, thing: Message, place: SourcePlace | None) -> Message:
        line = self._line(place)
        return Message("{} on {}", thing, line) if line else thing

    def _accessed(self, op: Operation) -> Message:
        name = self.names.of(op).accessed(op)
        if not name and any(map(is_memref, op.operands)):
            return Message("an array element")
        if not name:
            return Message("a value in inlined library code" if _is_in_library(op) else "a value")
        if any(map(is_box, op.results)) and name.isidentifier():
            return Message("the descriptor of {}", Code(name))
        if name.endswith(_SOME_FIELD):
            return Message("a field of {}", Code(name.removesuffix(_SOME_FIELD)))
        return Message("{}", Code(name))

    def action(self, op: Operation) -> tuple[Message, str]:
        """What the op works on, and what it does to that: `*k` and "loaded"."""
        model = model_of(op)
        if model.call(op):
            callee = self.names.of(op).callee(op)
            return Message("{}", Code(callee) if callee else "a function pointer"), "called"
        if Kind.ALLOCATE in _kinds(op):
            return Message("a buffer"), "allocated"
        if Kind.WRITE in _kinds(op):
            return self._accessed(op), "written"
        if Kind.READ in _kinds(op):
            return self._accessed(op), "loaded"
        if Kind.FREE in _kinds(op):
            return Message("a buffer"), "freed"
        if model.is_loop:
            return Message("a whole inner loop"), "run"
        noun = noun_for(op) or "operation"
        return Message("{} {}", "an" if noun[0] in "aeiou" else "a", noun), "computed"

    def _mention(self, op: Operation) -> Message:
        model = model_of(op)
        if model.is_function:
            return Message("{}", Code(self.names.of(op).function(op)))
        thing = self._kind_of(op)
        place = loop_place(op) if model.is_loop else place_near(op)
        if model.call(op) and place and not place.is_library and _is_in_library(op):
            thing = Message("{} inlined", thing)  # the author will not find that call on the line
        return self._on_its_line(thing, place)

    def _kind_of(self, op: Operation) -> Message:
        model = model_of(op)
        if model.call(op):
            callee = self.names.of(op).callee(op)
            if callee and callee.startswith(FORTRAN_IO):
                return Message("the I/O statement")
            return Message("the call of {}", Code(callee)) if callee else Message("the call")
        if model.is_loop:
            return Message("the loop")
        if model.is_branching or len(op.successors) > 1:
            return Message("the test")
        if _kinds(op) in ({Kind.READ}, {Kind.WRITE}, {Kind.READ, Kind.WRITE}):
            noun, preposition = ("store", "to") if Kind.WRITE in _kinds(op) else ("load", "of")
            if self.names.of(op).accessed(op):
                return Message("the {} {} {}", noun, preposition, self._accessed(op))
            return Message("a {}", noun)
        return Message("the {}", noun_for(op) or "code")

    @property
    def _is_inlined(self) -> bool:
        """Whether the line belongs to another function than the one that it was compiled into."""
        frames = frames_of(self.subject)
        return bool(frames) and frames[-1] != source_place(self.subject)


def _kinds(op: Operation) -> set[Kind]:
    """What it does to the memory that it names. A volatile or atomic access has other effects besides."""
    return {effect.kind for effect in model_of(op).effects(op) if isinstance(effect.target, SSAValue)}


def _is_in_library(op: Operation) -> bool:
    frames = frames_of(op)
    return bool(frames) and frames[0].is_library
