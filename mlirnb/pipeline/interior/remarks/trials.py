"""Checks suggested edits: `noalias` is put on arguments of the stage's input, and LLVM's passes run again on that."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import NAME
from mlirnb.ir.message import Code, Message, joined
from mlirnb.ir.terms import exclusive_advice
from mlirnb.pipeline.interior.remarks.excerpts import Excerpts
from mlirnb.pipeline.interior.remarks.snapshots import Body
from mlirnb.pipeline.interior.remarks.statements import Statement, read_statements
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage

# For a function without an excerpt each trial runs all the passes on the whole module, so only the first few are made.
_MIN_TRIALS = 3
_CHARACTERS_IN_ALL = 4_000_000
_HEADER = re.compile(rf"(?m)^(define [^@\n]*@({NAME}).*)")


class Trials:
    """The checked edits for one stage. `statements` are those that LLVM made of the IR as it is."""

    def __init__(self, rerun: Rerun, start: Stage, statements: Sequence[Statement], excerpts: Excerpts) -> None:
        self.rerun, self.start, self.statements = rerun, start, statements
        self._excerpts = excerpts
        self._trials_left = max(_MIN_TRIALS, _CHARACTERS_IN_ALL // len(rerun.text))
        self._results: dict[tuple[str | None, tuple[int, ...]], list[Statement]] = {}

    def fix_for(self, said: Statement, seen: Body, edits: Sequence[tuple[int, ...]]) -> Message | None:
        """The first of the edits after which LLVM does what it missed. `seen` is the function that the pass saw."""
        body = Body.of(self.start, said.function)
        if not body or _types_of_arguments(body) != _types_of_arguments(seen):  # a pass has changed the signature
            return None
        for edit in edits:
            if _succeeds(said, self.statements, self._statements_with(said.function, edit)):
                return self._promise(said, body, edit)
        return None

    def _statements_with(self, symbol: str | None, edit: tuple[int, ...]) -> list[Statement]:
        """Nothing if the budget is spent."""
        if (symbol, edit) not in self._results:
            excerpt = self._excerpts.of(symbol)
            if not excerpt and not self._trials_left:
                return []
            rerun = excerpt.rerun if excerpt else self.rerun
            self._results[symbol, edit] = read_statements(replace(rerun, text=_with_noalias(rerun.text, symbol, edit)))
            if not excerpt:
                self._trials_left -= 1
        return self._results[symbol, edit]

    def _promise(self, said: Statement, body: Body, edit: tuple[int, ...]) -> Message:
        arguments = [body.function.regions[0].blocks[0].args[index] for index in edit]
        effect = "LLVM vectorizes the loop" if said.loop else "LLVM moves this load out of the loop"
        check = "checked" if self.start.is_users_input else "checked on the IR that reaches this pass"
        condition = Message("If nothing overlaps {}", joined(arguments, last=" or "))
        mark = Message("mark {} {}", "it" if len(edit) == 1 else "them", Code("noalias"))
        in_ir = Message("{}, {}, and {} ({}).", condition, mark, effect, check)
        return exclusive_advice(arguments[0], in_ir, effect, arguments[1:])


def _with_noalias(text: str, symbol: str | None, edit: tuple[int, ...]) -> str:
    """Only the function's first line is read and written."""
    header = next(found for found in _HEADER.finditer(text) if found[2].strip('"') == symbol)
    signature = Signature.of(header[1])
    for index in edit:
        signature = signature.with_attributes(index, "noalias")
    return text[: header.start(1)] + signature.with_names() + text[header.end(1) :]


def _types_of_arguments(body: Body) -> list[object]:
    return [argument.type for argument in body.function.regions[0].blocks[0].args]


def _succeeds(missed: Statement, before: Sequence[Statement], after: Sequence[Statement]) -> bool:
    """Whether the edit turned this miss into a success. Inlined copies share a location, so all of them must."""

    def verdicts(statements: Sequence[Statement]) -> list[str]:
        in_function = [said for said in statements if said.function == missed.function]
        if missed.loop:
            about_loop = [
                said for said in in_function if said.loop == missed.loop and said.pass_name == missed.pass_name
            ]
            return ["passed" if said.is_vectorization else "missed" for said in about_loop]
        about_load = [said for said in in_function if said.location == missed.location]
        return [said.verdict for said in about_load if said.pass_name == missed.pass_name]

    now = verdicts(after)
    return "missed" not in now and now.count("passed") > verdicts(before).count("passed")
