"""Reads the remarks that LLVM prints, and leaves out those that tell a program's author nothing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mlirnb.engines.base import Output
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.input.spec import PassSpec
from mlirnb.ir.source_place import SourcePlace
from mlirnb.pipeline.interior.remarks.locations import Location, files_in
from mlirnb.pipeline.interior.rerun import NUMBER_PASSES, PassRun, Rerun, split_by_pass

CALLS = ("call", "invoke")
VECTORIZER = "loop-vectorize"
REMARKING_PASSES = frozenset(
    f"{VECTORIZER} slp-vectorizer licm lnicm gvn inline always-inline inliner-wrapper module-inline "
    "loop-unroll loop-unroll-full loop-idiom loop-deletion".split()
)
"""By their names in a pipeline. In the options below they go by their `DEBUG_TYPE`."""
_OPTIONS = (
    f"-pass-remarks=^({VECTORIZER}|slp-vectorizer|licm|gvn|inline|loop-unroll|loop-idiom|loop-delete)$",
    # GVN misses nearly every load, and the SLP vectorizer every pair of values.
    f"-pass-remarks-missed=^({VECTORIZER}|licm|inline|loop-unroll)$",
    f"-pass-remarks-analysis=^{VECTORIZER}$",
)

_REMARK = re.compile(r"(?m)^remark: (.*?):(\d+):(\d+): (.*(?:\n(?!remark: |warning: ).+)*)")
# The printed form does not say which kind a remark is.
_PASSED = re.compile(
    r"(?:vectorized|interleaved|completely unrolled|unrolled|peeled) (?:\w+ )?loop|(?:Stores )?SLP vectorized"
    r"|Vectorized horizontal|hoisting|sinking|Moving accesses|load (?:of type .* )?eliminated|'.*' inlined into "
    r"|Transformed loop-strided|Formed a call|Loop deleted"
)
_MISSED = re.compile(r"(?i)\b(?:not|cannot|failed|unable)\b")
_NOISE = re.compile(
    r"(?:hoisting|sinking) (?!load|store|call|f?(?:add|sub|mul)|[fsu](?:div|rem))"  # addresses, casts and tests
    r"|the cost-model indicates that interleaving|.*interleaving is explicitly disabled|Ignoring UserIC"
)
_CLUTTER = re.compile(
    r" at callsite .*|(?<=\.) Use #pragma clang loop distribute.*?separate loop"
    r"| in \S+ function(?= into a call|$)|(?<=llvm\.mem(?:set|cpy))\.[\w.]+|(?<=llvm\.memmove)\.[\w.]+"
)
_COST = re.compile(r"\(cost=.*")
_OTHER_PLACE = re.compile(r"same as accessed at .*:(\d+):(\d+)")
_NOT_VECTORIZED = "loop not vectorized"


@dataclass(frozen=True)
class Statement:
    """One remark, as LLVM made it."""

    verdict: str
    text: str
    location: Location
    pass_name: str
    function: str | None
    number: int
    """That of the pass in the run."""
    sweep: int
    """Loop passes run once for each loop. Those that go over a function's loops together share this number."""
    loop: Location | None = None
    """The start of the loop that the vectorizer or the unroller speaks of."""

    @property
    def is_vectorization(self) -> bool:
        return self.pass_name == VECTORIZER and self.text.startswith("vectorized")

    @property
    def is_missed_hoist(self) -> bool:
        return self.verdict == "missed" and self.text.startswith("failed to")

    @property
    def needs_invariant_address(self) -> bool:
        """Whether it can only be about a load whose address is the same on each trip."""
        return "loop-invariant address" in self.text or self.text.startswith(("hoisting load", "Moving accesses"))

    @property
    def text_without_cost(self) -> str:
        return _COST.sub("", self.text)

    @property
    def other_access(self) -> tuple[int, int] | None:
        """The line and column of the first access of a dependence, or of its address. `location` is the second's."""
        found = _OTHER_PLACE.search(self.text)
        return (int(found[1]), int(found[2])) if found else None

    @property
    def callee(self) -> str | None:
        """The symbol of the function that was inlined, or was not."""
        found = re.match(r"'(.*?)' ", self.text)
        return found[1] if found else None

    @property
    def opcodes(self) -> tuple[str, ...]:
        """Those that its op may have, or none if it does not say."""
        if self.callee or re.search(r"call (?:instruction )?cannot|^(?:hoisting|sinking) call", self.text):
            return CALLS
        if found := re.match(r"(?:hoisting|sinking|failed to \w+) (\w+)|(load) ", self.text):
            return (found[1] or found[2],)
        return ("load", "store") if self.text.startswith("Moving accesses") else ()


def read_statements(rerun: Rerun) -> list[Statement]:
    return _statements_in(rerun.passes(*_OPTIONS), rerun.text)


def run_with_statements(engine: EmbeddedLlvm, text: str, spec: PassSpec) -> tuple[Output, list[Statement]]:
    """One run for both what the pass leaves and what it says. The output's log has no remarks."""
    output = engine.run_with_remarks(text, spec, (NUMBER_PASSES, *_OPTIONS))
    start, runs = split_by_pass(output.log)
    log = start + "".join(_REMARK.sub("", run.printed).lstrip("\n") for run in runs if run.printed)
    return Output(output.text, log.strip()), _statements_in(runs, text)


def _statements_in(runs: list[PassRun], text: str) -> list[Statement]:
    """In the order in which they were made. Of LICM's complaints, only those of the sweep that counts."""
    statements: list[Statement] = []
    # LICM repeats itself on each sweep. After the vectorizer it speaks of the copies that were made of a loop.
    sweep_that_counts: dict[str | None, int] = {}
    vectorized: set[str | None] = set()
    files, sweep = files_in(text), 0
    for run in runs:
        if " on loop " not in run.title:
            sweep = run.number
        if run.title.startswith("LoopVectorizePass") and run.function in sweep_that_counts:
            vectorized.add(run.function)
        if run.title.startswith(("LICMPass", "LNICMPass")) and run.function not in vectorized:
            sweep_that_counts[run.function] = sweep
        if run.printed:
            statements += _with_loops(list(_statements_of(run, sweep, files)))
    return [said for said in statements if not said.is_missed_hoist or said.sweep == sweep_that_counts[said.function]]


def _statements_of(run: PassRun, sweep: int, files: Mapping[str, SourcePlace]) -> Iterator[Statement]:
    for name, line, column, printed in _REMARK.findall(run.printed):
        text = " ".join(_CLUTTER.sub("", printed).split())
        is_passed = _PASSED.match(text)
        if _NOISE.match(text) or not (is_passed or _MISSED.search(text)):
            continue
        location = Location(files[name].path if name in files else name, int(line), int(column))
        caller = re.search(r"inlined into '(.*?)'", text)  # the inliner works on several functions at once
        function = caller[1] if caller else run.function
        yield Statement("passed" if is_passed else "missed", text, location, run.name, function, run.number, sweep)


def _with_loops(statements: list[Statement]) -> list[Statement]:
    """Tells each statement of one pass its loop.

    The vectorizer gives its reasons, each at the op to blame, and then a bare "loop not vectorized" at the loop.
    """
    if not statements or not statements[0].pass_name.startswith((VECTORIZER, "loop-unroll")):
        return statements
    done: list[Statement] = []
    reasons: list[Statement] = []
    for said in statements:
        if said.text.startswith(f"{_NOT_VECTORIZED}:"):
            reasons.append(said)
        elif said.text.startswith(_NOT_VECTORIZED):
            done += [replace(reason, loop=said.location) for reason in reasons or [said]]
            reasons = []
        else:
            done += [replace(other, loop=other.location) for other in (*reasons, said)]
            reasons = []
    return done + [replace(reason, loop=reason.location) for reason in reasons]
