"""Puts LLVM's statements on the user's own lines, and keeps those that are still true when all passes have run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlirnb.ir.llvm.edit import signature_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.pipeline.interior.remarks.aftermath import Aftermath
from mlirnb.pipeline.interior.remarks.causes import can_explain
from mlirnb.pipeline.interior.remarks.excerpts import Excerpts
from mlirnb.pipeline.interior.remarks.locations import INPUT_FILE, Location, files_in
from mlirnb.pipeline.interior.remarks.snapshots import Body, Snapshots, place_of_loop
from mlirnb.pipeline.interior.remarks.statements import VECTORIZER, Statement
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage

_INDEX_ARITHMETIC = (("add",), ("sub",), ("mul",))
"""In compiled code these are nearly always parts of an address, which nobody wrote."""
_FREE_TO_INLINE = re.compile(r"\(cost=(?:-\d+|0|always)\b")


@dataclass(frozen=True)
class Finding:
    """A statement that is worth a remark."""

    said: Statement
    place: SourcePlace | None
    sequel: str = ""
    """A sentence on what other passes did, without which the statement would mislead."""
    functions: tuple[str, ...] = ()
    """Those that it holds for, if the line was inlined into several and fared differently in others."""


class Sieve:
    """For the statements of the passes that made `end` of `start`."""

    def __init__(self, statements: Sequence[Statement], rerun: Rerun, start: Stage, end: Stage) -> None:
        self.start = start
        self._files = {place.path: place for place in files_in(rerun.text).values()}
        self._aftermath = Aftermath(statements, start, end)
        self._repeats = Counter(map(_repeat_key, statements))
        self._kept = [
            said for said in statements if self._concerns_user(said) and not self._aftermath.is_outdated(said)
        ]
        needy = [said for said in self._kept if can_explain(said) or self._is_inlined(said)]
        needy.sort(key=lambda said: (said.pass_name != VECTORIZER, said.verdict != "missed"))
        self.excerpts = Excerpts(rerun, statements)
        self.snapshots = Snapshots(rerun, start, needy, self.excerpts)

    def findings(self) -> list[Finding]:
        """One for each place and wording."""
        copies: defaultdict[object, list[Finding]] = defaultdict(list)
        hosts: defaultdict[object, set[str | None]] = defaultdict(set)
        for said in self._kept:
            for place in self._places(said):
                finding = Finding(said, place, self._sequel(said, place))
                where = place or said.location
                copies[where, said.text_without_cost, finding.sequel].append(finding)
                hosts[where, said.pass_name].add(said.function)
        findings = []
        for first, *others in copies.values():
            functions = dict.fromkeys(filter(None, (one.said.function for one in (first, *others))))
            holds_in_all = len(functions) >= len(hosts[first.place or first.said.location, first.said.pass_name])
            findings.append(first if holds_in_all else replace(first, functions=tuple(functions)))
        return findings

    def _written_at(self, location: Location) -> SourcePlace | None:
        if not location.line or location.path == INPUT_FILE:
            return None
        known = self._files.get(location.path) or SourcePlace.at(location.path, 0, 0)
        return replace(known, line=location.line, column=location.column)

    def _place_of_function(self, symbol: str | None) -> SourcePlace | None:
        body = Body.of(self.start, symbol)
        return source_place(body.function) if body else None

    def _is_inlined(self, said: Statement) -> bool:
        """Whether its place is not the user's line, but one that was inlined there."""
        place, home = self._written_at(said.location), self._place_of_function(said.function)
        if not place or not home or home.is_library:
            return False
        return place.is_library or (place.is_header and not home.is_header)

    def _concerns_user(self, said: Statement) -> bool:
        if not said.location.line:  # an op that a pass made or merged
            home = self._place_of_function(said.function)
            return said.loop is not None and not (home and home.is_library)
        place = self._written_at(said.location)
        if place and said.opcodes in _INDEX_ARITHMETIC:
            return False
        if not place or not place.is_library:
            return not self._is_library_wrapper(said)
        is_about_memory = said.pass_name == "licm" and not {"load", "store"}.isdisjoint(said.opcodes)
        return self._is_inlined(said) and (is_about_memory or said.loop is not None)

    def _is_library_wrapper(self, said: Statement) -> bool:
        """Whether it says that the like of `operator[]` was inlined, as everyone expects."""
        if said.verdict != "passed" or not _FREE_TO_INLINE.search(said.text):
            return False
        callee = Body.of(self.start, said.callee)
        if not callee:
            return False
        if place := source_place(callee.function):
            return place.is_library
        return "linkonce_odr" in signature_of(callee.function).keywords  # as templates and inline functions are

    def _places(self, said: Statement) -> list[SourcePlace | None]:
        """The user's lines that it is about."""
        if not said.location.line:
            return [self._loop_place(said) or self._place_of_function(said.function)]
        written = self._written_at(said.location)
        if not self._is_inlined(said):
            return [written]
        # All the inlined copies of an op share one location, so they are told apart by counting.
        places = list(dict.fromkeys(filter(None, self._inlined_copies(said))))
        if places and len(places) <= self._repeats[_repeat_key(said)]:
            return list(places)
        if len({(place.path, place.line) for place in places}) == 1:
            return [replace(places[0], column=0)]
        if said.pass_name == VECTORIZER:
            return [self._loop_place(said) or self._place_of_function(said.function)]
        return [] if written and written.is_library else [written]

    def _loop_place(self, said: Statement) -> SourcePlace | None:
        place = self._written_at(said.loop) if said.loop else None
        return None if place and place.is_library else place

    def _inlined_copies(self, said: Statement) -> Iterator[SourcePlace | None]:
        """The user's place of each op or loop that the statement may be about."""
        body = self.snapshots.before(said.number, said.function)
        if not body:
            return
        loops = body.loops_at(said.loop) if said.loop else []
        if said.pass_name == VECTORIZER:
            outer = {loop.parent for loop in loops}  # the vectorizer speaks only of innermost loops
            loops = [loop for loop in loops if loop not in outer]
            loops = [loop for loop in loops if self._aftermath.agrees_on_loop(said, place_of_loop(loop))]
        if said.loop == said.location:
            yield from map(place_of_loop, loops)
            return
        for op in body.ops_meant(said):
            place = source_place(op)
            if said.loop:
                fits = body.loop_around(op) in loops
            elif said.is_missed_hoist:
                fits = bool(body.loop_around(op) and self._aftermath.loops_that_keep(said, place))
            else:
                fits = said.pass_name != "licm" or body.loop_around(op) is not None
            if fits:
                yield place

    def _sequel(self, said: Statement, place: SourcePlace | None) -> str:
        if said.is_missed_hoist:
            return self._aftermath.of_missed_hoist(said, place)
        # Inlined copies of a loop share its location, so what is said there may be about any of them.
        if said.loop and said.loop.line and not self._is_inlined(replace(said, location=said.loop)):
            return self._aftermath.of_loop(said, said.loop)
        return ""


def _repeat_key(said: Statement) -> tuple[object, ...]:
    return said.sweep, said.function, said.location, said.text
