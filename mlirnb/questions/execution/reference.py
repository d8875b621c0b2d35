"""The first stage as the judge of the others: what it computes, and how much of that a pass must keep."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, takewhile

import numpy as np

from mlirnb.analysis.memory.aliases import AliasVerdict
from mlirnb.analysis.memory.spaces import space_by_type
from mlirnb.engines.runner import Cause
from mlirnb.errors import Error
from mlirnb.ir.syntax import unquoted
from mlirnb.pipeline.run import Value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.arguments import accept
from mlirnb.questions.execution.differences import first_difference
from mlirnb.questions.execution.dumps import is_partial
from mlirnb.questions.execution.entry import entry_op, is_public
from mlirnb.questions.execution.faults import describe
from mlirnb.questions.execution.inputs import Freedom
from mlirnb.questions.execution.llvm.module import Function
from mlirnb.questions.execution.llvm.rounding import has_loose_ops, has_narrow_floats
from mlirnb.questions.execution.mlir.lowering import used_by
from mlirnb.questions.execution.program import Attempt, Checks, Executable, Noise
from mlirnb.questions.execution.types import Buffer, Pointer, Scalar, Type, Vector
from mlirnb.questions.execution.verdict import Difference

# These ops leave open the order of a sum, or the formula of a function.
_OPEN_ORDER = re.compile(
    r'"(?:linalg\.|stablehlo\.|chlo\.|tosa\.|torch\.|complex\.(?!create|re"|im"|add|sub|constant|neg|conj)|math\.rsqrt'
    r"|vector\.(?:contract|reduction|multi_reduction|outerproduct|scan|fma)|scf\.reduce\"\(%|affine\.parallel)"
)
# These take it for granted that buffers are apart, without saying which.
_ASSUMES_APART = re.compile(
    r'"(?:linalg\.(?!fill|yield|index)|scf\.parallel|scf\.forall|affine\.parallel|memref\.distinct_objects'
    r'|(?:affine|memref)\.dma_start|bufferization\.)|"memref\.copy".*strided<'
    r"|!alias\.scope|alias_scopes|!invariant\.|llvm\.invariant\.start|separate_storage|llvm\.access\.group"
)
_NOALIAS_PARAMETER = re.compile(r"@.*\(.* noalias ")
_ASSUMES_ALIGNED = re.compile(r'assume_alignment|"align"\(|llvm\.align')
_OTHER_PLACES = (1, 2, 3)
_NOISY_RUNS = range(1, 9)
_LIMITS = (Cause.TIME, Cause.MEMORY, Cause.OUTPUT, Cause.MISSING_FUNCTION)
_STEP_FACTOR, _SPARE_STEPS = 100, 200_000_000


class ProvesNothing(Exception):
    """The first stage does not define what must happen on this input. The argument says what it does."""


@dataclass(frozen=True)
class Reference:
    """The first stage, compiled with strict checks. What it does on an input is what the others must do."""

    stage: Stage
    program: Executable
    timeout: float
    _used_texts: dict[Stage, str] = field(default_factory=dict)
    _noisy_programs: dict[tuple[Noise, bool], Executable] = field(default_factory=dict)

    @staticmethod
    def of(stage: Stage, entry: str, timeout: float) -> "Reference":
        return Reference(stage, Executable.of(stage, entry, Checks.STRICT), timeout)

    @cached_property
    def freedom(self) -> Freedom:
        return Freedom(
            may_overlap=not self.objection_to_overlap,
            may_be_unaligned=not self._uses(_ASSUMES_ALIGNED),
            may_be_special=self.noise_beside(self.stage) is Noise.NONE,
            has_narrow_floats=self.has_narrow_floats,
        )

    @cached_property
    def objection_to_overlap(self) -> str | None:
        """Why overlapping arguments would prove nothing."""
        if self._uses(_ASSUMES_APART):
            return "has ops that may rely on its arguments not overlapping"
        if self._has_arguments_in_several_spaces():
            return "has arguments in different memory spaces, which cannot overlap"
        if self._is_only_called_with_arguments_apart():
            return "is not public, and no call in the module lets its arguments overlap"
        if is_partial(self.stage):
            return "lacks in the log the metadata that may forbid its arguments to overlap"
        functions = self.program.module.functions
        for function in functions:
            name = unquoted(function.signature.name)
            if name != self.program.entry and _NOALIAS_PARAMETER.search(function.header):
                return f"may pass its overlapping arguments to a noalias parameter of @{name}"
        tags = {tag for function in functions for tag in _tags_on_arguments(function)}
        return "has TBAA tags that may forbid its arguments to overlap" if len(tags) > 1 else None

    def _has_arguments_in_several_spaces(self) -> bool:
        arguments = entry_op(self.stage, self.program.entry).regions[0].blocks[0].args
        return len(set(map(space_by_type, arguments)) - {None}) > 1

    def _is_only_called_with_arguments_apart(self) -> bool:
        """A pass may rely on what holds at every call of a function that is not public."""
        function = entry_op(self.stage, self.program.entry)
        if is_public(function):
            return False
        pairs = zip(self.program.signature.parameters, function.regions[0].blocks[0].args, strict=False)
        buffers = [value for one, value in pairs if isinstance(one.type, Buffer | Pointer) and not one.is_noalias]
        aliases = self.stage.analyses.aliases
        return any(aliases.of_values(*pair).verdict is AliasVerdict.NO for pair in combinations(buffers, 2))

    def _uses(self, pattern: re.Pattern[str]) -> bool:
        """Whether the entry has such an op. Functions that it does not use have no say."""
        if self.stage.language.name != "llvm":
            return self._mlir_uses(self.stage, pattern)
        return any(pattern.search(" !".join([one.text, *one.metadata])) for one in self.program.module.instructions())

    def _mlir_uses(self, stage: Stage, pattern: re.Pattern[str]) -> bool:
        if stage not in self._used_texts:
            if not pattern.search(stage.exchange_text):
                return False
            self._used_texts[stage] = used_by(stage.exchange_text, self.program.entry)
        return bool(pattern.search(self._used_texts[stage]))

    @cached_property
    def _has_loose_ops(self) -> bool:
        return has_loose_ops(self.program.module)

    def noise_beside(self, other: Stage) -> Noise:
        """Which ops may round differently in the other stage."""
        if other.language.name != "llvm" and any(self._mlir_uses(stage, _OPEN_ORDER) for stage in (self.stage, other)):
            return Noise.ALL_OPS
        return Noise.LOOSE_OPS if self._has_loose_ops else Noise.NONE

    @cached_property
    def has_narrow_floats(self) -> bool:
        return has_narrow_floats(self.program.module)

    def noisy_program(self, noise: Noise, spares_narrow_floats: bool) -> Executable:
        """Each is kept, since it holds its instrumented text."""
        program = replace(self.program, noise=noise, spares_narrow_floats=spares_narrow_floats)
        return self._noisy_programs.setdefault((noise, spares_narrow_floats), program)

    def trial(self, values: tuple[Value, ...], step_limit: int | None) -> "Trial":
        return Trial(self, values, self.program.call(values, self.timeout, step_limit))

    def check_layout(self) -> None:
        """Passes work out offsets by the module's data layout, but the first stage runs under this machine's."""
        module = self.program.module
        own = module.context.layout
        used = {one.form.subject for one in module.instructions()}
        for kind in sorted(used - {""}) if self.stage.language.name == "llvm" else ():
            there, here = own.measure(kind), module.layout.measure(kind)
            if there and here and (there.offsets, there.allocated) != (here.offsets, here.allocated):
                raise Error(f"its data layout lays out {kind} unlike this machine. Give it a target datalayout.")


def _tags_on_arguments(function: Function) -> Iterator[str]:
    """The TBAA tags of accesses that may reach an argument's memory, which is in no local or global variable."""
    variables: set[str] = set()

    def is_variable(address: str) -> bool:
        return address in variables or address.startswith("@")

    for one in function.instructions():
        opcode = one.form.opcode
        if opcode == "alloca" or (opcode == "getelementptr" and is_variable(one.operands[0].value)):
            variables.add(one.result)
        elif "tbaa" in one.metadata:
            is_own = opcode in ("load", "store") and is_variable(one.operands[-1].value)
            if not is_own:
                yield one.metadata["tbaa"]


def _width(kind: Type) -> tuple[bool, int]:
    """Whether it is an array, and the bits of a number. A lowering keeps these, but not signs or `tensor`."""
    if isinstance(kind, Buffer | Vector):
        return True, kind.element.bits
    return False, kind.bits if isinstance(kind, Scalar) else 0


@dataclass(frozen=True)
class Trial:
    """One input, and what the first stage did with it."""

    reference: Reference
    values: tuple[Value, ...]
    expected: Attempt
    _known_noisy_runs: dict[Noise, list[Attempt]] = field(default_factory=dict)

    def attempt(self, program: Executable) -> Attempt:
        """Raises an `Error` if a limit or a missing function keeps the program from being judged."""
        if list(map(_width, program.signature.results)) != list(map(_width, self.reference.program.signature.results)):
            raise Error("its function has other types of results")
        try:
            values = accept(program.signature, self._with_tensors_apart)
        except Error as error:
            raise Error(f"its function has another signature: {error.cause}") from None
        attempt = program.call(values, self.reference.timeout, self._step_limit)
        if attempt.fault and attempt.fault.cause in _LIMITS:
            raise Error(f"it {describe(attempt.fault)}")
        return attempt

    @property
    def _with_tensors_apart(self) -> list[Value]:
        """A stage that has turned tensors into buffers takes it for granted that those do not overlap."""
        pairs = zip(self.reference.program.signature.parameters, self.values, strict=True)
        return [copy(value) if one.type.text.startswith("tensor") else value for one, value in pairs]

    @property
    def _step_limit(self) -> int:
        return _STEP_FACTOR * self.expected.steps + _SPARE_STEPS

    def judge(self, stage: Stage, actual: Attempt) -> Difference | None:
        """A difference counts only if the first stage itself cannot be made to show it.

        Raises `ProvesNothing` or `Inconclusive`.
        """
        reference, signature = self.reference, self.reference.program.signature
        noise = reference.noise_beside(stage)
        is_exact = noise is Noise.NONE
        difference = first_difference(signature, self.expected, actual, is_exact)
        if difference and not is_exact:
            difference = first_difference(signature, self.expected, actual, is_exact, self._noisy_runs(noise))
        if difference:
            reference.check_layout()
            self._check_overlap()
            if self._depends_on_chance:
                raise ProvesNothing("depends on addresses or on what fresh memory holds")
        return difference

    def _check_overlap(self) -> None:
        """Only given arguments can have one that is forbidden."""
        parameters = self.reference.program.signature.parameters
        for (one, first), (other, second) in combinations(zip(parameters, self._with_tensors_apart, strict=True), 2):
            if np.shares_memory(np.asarray(first), np.asarray(second)):
                if one.is_noalias or other.is_noalias:
                    raise ProvesNothing("takes it for granted that its arguments do not overlap")
                if objection := self.reference.objection_to_overlap:
                    raise ProvesNothing(objection)

    @cached_property
    def _depends_on_chance(self) -> bool:
        program = self.reference.program
        repeats = (program.call(self.values, self.reference.timeout, self._step_limit, n) for n in _OTHER_PLACES)
        return any(first_difference(program.signature, self.expected, repeat, is_exact=True) for repeat in repeats)

    def _noisy_runs(self, noise: Noise) -> list[Attempt]:
        if noise not in self._known_noisy_runs:
            self._known_noisy_runs[noise] = self._run_with(noise)
        runs = self._known_noisy_runs[noise]
        assert self.expected.run
        if not all(attempt.run and attempt.run.status == self.expected.run.status for attempt in runs):
            raise ProvesNothing("ends in a way that depends on rounding")
        return runs

    def _run_with(self, noise: Noise) -> list[Attempt]:
        """Floats of 16 bits get no noise on an input on which they never round."""

        def call(spares_narrow_floats: bool, variant: int) -> Attempt:
            program = self.reference.noisy_program(noise, spares_narrow_floats)
            return program.call(self.values, self.reference.timeout, self._step_limit, variant)

        if self.reference.has_narrow_floats:
            sparing = (call(True, variant) for variant in _NOISY_RUNS)
            completed = list(takewhile(lambda attempt: attempt.run, sparing))
            if len(completed) == len(_NOISY_RUNS):
                return completed
        return [call(False, variant) for variant in _NOISY_RUNS]
