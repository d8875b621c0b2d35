"""The changes of a pipeline that may save memory: another pass, or another option of one that it has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirnb.analysis.bufferization.options import is_on
from mlirnb.input.spec import PassSpec
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import walk
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.trials import Change, first_to_rerun
from mlirnb.questions.buffers import PASS, TO_LINALG, TO_LOOPS, is_above_linalg, on_linalg, with_options
from mlirnb.questions.memory import Memory, stage_that_is_emitted
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.destinations import inserts_into_destination, is_fusable

_CLEANUP = tuple(map(PassSpec, ("canonicalize", "cse", "canonicalize")))
_OUT_PARAMS = "buffer-results-to-out-params"
_LAYOUT = "function-boundary-type-conversion"


class PipelineChanges:
    """Proposes only what the account gives a reason to try."""

    def __init__(self, stages: Sequence[Stage], memory: Memory) -> None:
        self._stages, self._memory = stages, memory
        self._rerun = range(first_to_rerun(stages) + 1, len(stages))
        own = next((at for at in self._rerun if stages[at].name in (PASS, TO_LOOPS)), None)
        self._is_in_pipeline = own is not None
        self._start = stage_that_is_emitted(stages) if own is None else own - 1
        """The stage that is bufferized, or that is counted as it is."""
        self._rest = specs_of(stages[self._start + 1 if own is None else own + 1 :])
        self._bufferizer = memory.run.spec if memory.run else None
        if own is not None:
            self._bufferizer = stages[own].spec

    def all(self) -> Iterator[Change]:
        if self._bufferizer:
            yield from self._fusion()
            yield from self._slices_in_place()
        if any(cost.count.in_loop for cost in self._memory.allocations):
            yield replace(self._adding(after=[PassSpec("hoist-allocs")]), may_raise_peak=True)
        if self._memory.copies:
            yield from self._out_parameters()
        if self._memory.copies and self._bufferizer and self._bufferizer.name == PASS:
            yield from self._options(self._bufferizer)

    def _fusion(self) -> Iterator[Change]:
        if any(map(is_fusable, walk(on_linalg(self._stages[self._start]).module))):
            yield self._adding(before=[PassSpec("linalg-fuse-elementwise-ops")])

    def _slices_in_place(self) -> Iterator[Change]:
        """A slice that is computed in place is still copied onto itself, until the cleanup removes that."""
        if not self._copies_for(Cause.SLICE):
            return
        cleanup = self._adding(after=_CLEANUP)
        yield cleanup
        if any(map(inserts_into_destination, walk(on_linalg(self._stages[self._start]).module))):
            is_cleaned = self._rest[: len(_CLEANUP)] == _CLEANUP
            change = self._adding([PassSpec("eliminate-empty-tensors")], () if is_cleaned else _CLEANUP)
            yield replace(change, simpler=cleanup)

    def _options(self, spec: PassSpec) -> Iterator[Change]:
        options, is_for_layout = spec.options, self._copies_for(Cause.LAYOUT) or self._copies_for(Cause.BOUNDARY)
        if is_on(options, "copy-before-write"):
            yield self._setting(spec, "copy-before-write", "false")
        if not is_on(options, "bufferize-function-boundaries"):
            yield self._setting(spec, "bufferize-function-boundaries", "true", "Functions then take and give memrefs.")
        elif is_for_layout and options.get(_LAYOUT) == "identity-layout-map":
            yield self._setting(spec, _LAYOUT, "infer-layout-map", "Functions then take and give strided memrefs.")
        elif is_for_layout:
            yield self._setting(spec, _LAYOUT, "identity-layout-map", "Callers must then pass contiguous buffers.")
        if self._copies_for(Cause.CONFLICT) and "analysis-heuristic" not in options:
            yield self._setting(spec, "analysis-heuristic", "top-down")

    def _out_parameters(self) -> Iterator[Change]:
        caveat = Message("A buffer for a result must then not overlap an argument.")
        for at in self._rerun:
            spec = self._stages[at].spec
            if spec and spec.name == _OUT_PARAMS and not is_on(spec.options, "hoist-static-allocs"):
                passes = with_options(spec, {"hoist-static-allocs": "true"}), *specs_of(self._stages[at + 1 :])
                yield Change(at - 1, passes, option_title(spec, "hoist-static-allocs", "true"), caveat=caveat)

    def _copies_for(self, cause: Cause) -> bool:
        return any(cost.provenance.cause is cause for cost in self._memory.copies)

    def _setting(self, spec: PassSpec, option: str, value: str, caveat: str = "") -> Change:
        changed = with_options(spec, {option: value})
        title = option_title(spec, option, value) if self._is_in_pipeline else self._appending([changed])
        return Change(self._start, (changed, *self._rest), title, caveat=Message(caveat))

    def _adding(self, before: Sequence[PassSpec] = (), after: Sequence[PassSpec] = ()) -> Change:
        """Puts passes right before and right after the one that bufferizes."""
        if before and is_above_linalg(self._stages[self._start]):
            before = [TO_LINALG, *before]
        is_needed = self._is_in_pipeline or after
        passes = [*before, *([self._bufferizer] if self._bufferizer and is_needed else []), *after]
        if not self._is_in_pipeline or not self._bufferizer:
            title = self._appending(passes)
        elif before and after:
            text = "add {} right before {}, and {} right after it"
            title = Message(text, _listed(before), Code(self._bufferizer.name), _listed(after))
        else:
            side = "before" if before else "after"
            title = Message("add {} right {} {}", _listed(before or after), side, Code(self._bufferizer.name))
        return Change(self._start, (*passes, *self._rest), title)

    def _appending(self, passes: Sequence[PassSpec]) -> Message:
        if self._rest:
            return Message("add {} right before {}", _listed(passes), Code(self._rest[0].name))
        return Message("add {} as the last {}", _listed(passes), "pass" if len(passes) == 1 else "passes")


def option_title(spec: PassSpec, option: str, value: str) -> Message:
    return Message("give {} the option {}", Code(spec.name), Code(option if value == "true" else f"{option}={value}"))


def specs_of(stages: Sequence[Stage]) -> tuple[PassSpec, ...]:
    return tuple(stage.spec for stage in stages if stage.spec)


def _listed(passes: Sequence[PassSpec]) -> Code:
    return Code(",".join(map(str, passes)))
