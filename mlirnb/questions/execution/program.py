"""A stage made ready to run, and what a call of it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.engines.runner import RUNNER, Cause, Fault, Memory, RunReply, RunRequest, execute
from mlirnb.errors import Error
from mlirnb.ir.syntax import unquoted
from mlirnb.pipeline.run import Array, Run, Value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.arguments import Binding, decode, is_undefined, slot_for
from mlirnb.questions.execution.entry import entry_op, mlir_signature
from mlirnb.questions.execution.llvm.checks import DECLARATIONS, Checker
from mlirnb.questions.execution.llvm.elements import stored_element
from mlirnb.questions.execution.llvm.entry import caller_of, signature_of
from mlirnb.questions.execution.llvm.module import Function, Module, plain_body
from mlirnb.questions.execution.llvm.poison import StrictChecker
from mlirnb.questions.execution.llvm.rounding import add_noise
from mlirnb.questions.execution.mlir.lowering import to_llvm
from mlirnb.questions.execution.pointers import Pointers, Root
from mlirnb.questions.execution.prototypes import kept_prototype
from mlirnb.questions.execution.types import Pointer, Prototype, Scalar, llvm_elements


class Checks(Enum):
    """How closely a program is watched while it runs."""

    NONE = auto()
    FAULTS = auto()
    """For what no correct pass introduces."""
    STRICT = auto()
    """Also for all that leaves a result undefined."""


class Noise(Enum):
    """Which float ops get noise in their rounding."""

    NONE = auto()
    LOOSE_OPS = auto()
    ALL_OPS = auto()


@dataclass(frozen=True, eq=False)
class Attempt:
    """A call that may have been cut short. It has either a `run` or a `fault`."""

    run: Run | None
    fault: Fault | None
    output: str
    steps: int
    variables: dict[str, Array] = field(default_factory=dict)
    """The public global variables that hold defined numbers after the call."""
    counts: Sequence[int] = ()
    pointers: Pointers = field(default_factory=Pointers)


@dataclass(frozen=True)
class Executable:
    """Two programs are equal if they are the same code."""

    llvm: str
    """As LLVM prints it, without our checks."""
    entry: str
    checks: Checks
    mlir_signature: Prototype | None = None
    assume_noalias: bool = False
    noise: Noise = Noise.NONE
    spares_narrow_floats: bool = False
    """Whether floats of 16 bits get no noise, but cut the run short where they may round."""

    @staticmethod
    def of(stage: Stage, entry: str, checks: Checks, text: str | None = None) -> "Executable":
        """`text` stands in for the stage's own, in the form that its engine takes."""
        RUNNER.start()  # its start overlaps the lowering
        entry_op(stage, entry)
        text = text or stage.exchange_text
        if stage.language.name == "llvm":
            return Executable(EmbeddedLlvm().read(text), entry, checks, None, stage.assume_noalias)
        signature = mlir_signature(stage, entry)
        return Executable(to_llvm(text, entry, checks is Checks.STRICT), entry, checks, signature, stage.assume_noalias)

    @cached_property
    def module(self) -> Module:
        return Module(self.llvm, self.entry)

    @cached_property
    def _function(self) -> Function:
        for function in self.module.functions:
            if unquoted(function.signature.name) == self.entry:
                return function
        raise Error(f"the lowering has removed @{self.entry}")

    @cached_property
    def signature(self) -> Prototype:
        function = self._function
        own = self.mlir_signature or kept_prototype(self.entry, self.module.context.expanded(function.header))
        if not own or own.lowered_count != len(function.signature.parameters):
            own = signature_of(self.module, function)
        if self.assume_noalias:
            return replace(own, parameters=tuple(replace(one, is_noalias=True) for one in own.parameters))
        return own

    @cached_property
    def _text(self) -> str:
        module = self.module
        if self.noise is not Noise.NONE:
            add_noise(module, self.noise is Noise.ALL_OPS, self.spares_narrow_floats)
        caller = caller_of(module, self._function, self.signature, self.checks is not Checks.NONE)
        if self.checks is Checks.NONE:
            return module.text(plain_body) + caller
        checker = StrictChecker if self.checks is Checks.STRICT else Checker
        text = module.text(lambda function: checker(module, function).body())
        return re.sub(r"(?m)^declare .*@mlirnb\.forbid\(.*", "", text) + caller + DECLARATIONS

    @cached_property
    def _observed_variables(self) -> dict[str, tuple[Scalar, tuple[int, ...], int]]:
        """Each one's element, shape and size. These hold nothing but numbers."""
        observed = {}
        for name, kind in self._public_variables.items():
            shape, element = llvm_elements(kind)
            if element and "<" not in kind:
                observed[name] = element, shape, self.module.allocated_size_of(kind)
        return observed

    @cached_property
    def _addressed_variables(self) -> list[str]:
        """The others may hold addresses and padding, so they are compared as what a pointer leads to."""
        return [name for name in self._public_variables if name not in self._observed_variables]

    @cached_property
    def _public_variables(self) -> dict[str, str]:
        """The type of each one that a checked call may write."""
        variables = self.module.variables if self.checks is not Checks.NONE else ()
        return {unquoted(one.name[1:]): one.type for one in variables if one.is_public and not one.is_constant}

    def call(
        self,
        values: Sequence[Value],
        timeout: float,
        step_limit: int | None = None,
        variant: int = 0,
        counters: int = 0,
    ) -> Attempt:
        """`values` have been accepted for the signature."""
        binding = Binding(self.signature, values)
        call = RunRequest(
            self._text,
            binding.buffers,
            binding.parameters,
            list(map(slot_for, self.signature.results)),
            {name: size for name, (_, _, size) in self._observed_variables.items()},
            timeout,
            self.checks is not Checks.NONE,
            step_limit,
            counters,
            variant,
            self._follows_pointers,
            self._addressed_variables,
        )
        trace = execute(call)
        fault = trace.fault or self._undefined_output(binding, trace)
        if fault:
            return Attempt(None, fault, trace.output, trace.steps)
        results = tuple(map(decode, self.signature.results, trace.results))
        run = Run(results, binding.after(trace.buffers), trace.output, trace.status)
        pointers = self._pointers(binding, trace) if self._follows_pointers else Pointers()
        return Attempt(run, None, trace.output, trace.steps, self._variables(trace), trace.counts, pointers)

    @cached_property
    def _follows_pointers(self) -> bool:
        has_pointers = any(isinstance(kind, Pointer) for kind in self.signature.types)
        return self.checks is not Checks.NONE and (has_pointers or bool(self._addressed_variables))

    @cached_property
    def _stored_element(self) -> Scalar:
        return stored_element(self.module)

    def _pointers(self, binding: Binding, trace: RunReply) -> Pointers:
        arguments = binding.behind_pointers(trace.buffers)
        roots: dict[Root, Memory] = {("argument", number): memory for number, memory in arguments.items()}
        for number, memory in enumerate(trace.results):
            if isinstance(self.signature.results[number], Pointer):
                roots["result", number] = memory
        for name, address in trace.addresses.items():
            roots["address", name] = address
        return Pointers(roots, trace.pointees, self._stored_element, binding.pointer_starts)

    def _undefined_output(self, binding: Binding, trace: RunReply) -> Fault | None:
        if self.checks is not Checks.STRICT:
            return None
        if binding.holds_undefined(trace.buffers) or any(map(is_undefined, self.signature.results, trace.results)):
            return Fault(Cause.UNDEFINED_OUTPUT)
        return None

    def _variables(self, trace: RunReply) -> dict[str, Array]:
        arrays = {}
        for name, (element, shape, _) in self._observed_variables.items():
            memory = trace.variables[name]
            if self.checks is not Checks.STRICT or 1 not in memory.undefined:
                arrays[name] = element.decode(np.frombuffer(memory.data, element.stored)).reshape(shape)
        return arrays
