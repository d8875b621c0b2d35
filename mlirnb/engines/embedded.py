"""The engines that come with mlirnb. They run in the worker process."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count

from mlirnb.engines.amdgpu import DEFAULT_CPU, generation_of
from mlirnb.engines.base import Output, PassInfo
from mlirnb.engines.diagnostics import split_diagnostics, without_llvm_remarks
from mlirnb.engines.help_text import passes_in_help
from mlirnb.engines.nesting import Placement, find_placement
from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error, UnknownPass
from mlirnb.input.spec import OptPipeline, PassSpec, check_options

# The passes that llvmlite has under the name that `opt` gives them.
_SAME_NAMES = """
aggressive-instcombine internalize ipsccp jump-threading lcssa loop-deletion loop-extract loop-rotate loop-simplify
loop-unroll loop-unroll-and-jam lower-atomic lower-invoke lower-switch partial-inliner reassociate rpo-function-attrs
sccp sroa strip-dead-debug-info strip-debug-declare"""
_OTHER_NAMES = {
    "adce": "aggressive_dce",
    "always-inline": "always_inliner",
    "argpromotion": "argument_promotion",
    "break-crit-edges": "break_critical_edges",
    "constmerge": "constant_merge",
    "dce": "dead_code_elimination",
    "deadargelim": "dead_arg_elimination",
    "dse": "dead_store_elimination",
    "function-attrs": "post_order_function_attributes",
    "globaldce": "global_dead_code_eliminate",
    "globalopt": "global_opt",
    "instcombine": "instruction_combine",
    "instnamer": "instruction_namer",
    "loop-reduce": "loop_strength_reduce",
    "memcpyopt": "mem_copy_opt",
    "mergefunc": "merge_functions",
    "mergereturn": "unify_function_exit_nodes",
    "newgvn": "new_gvn",
    "reg2mem": "register_to_memory",
    "simplifycfg": "simplify_cfg",
    "sink": "sinking",
    "strip": "strip_symbols",
    "strip-dead-prototypes": "strip_dead_prototype",
    "strip-nondebug": "strip_non_debug_symbols",
    "tailcallelim": "tail_call_elimination",
}
_LLVMLITE_NAMES = {name: name.replace("-", "_") for name in _SAME_NAMES.split()} | _OTHER_NAMES
_METHODS = {name: f"add_{own}_pass" for name, own in sorted(_LLVMLITE_NAMES.items())}
_LEVELS = {f"default<O{level}>": level for level in range(4)}
# A run that numbers its passes loses about 56 KB in the worker, which llvmlite gives no way to free.
_TRACES_PER_WORKER = 500
_traces = count(1)
AMDGPU_PREPARE = PassInfo(
    "amdgpu-prepare", "The IR as the AMDGPU back end sees it when it sets its hints", ("cpu",), "mlirnb"
)

# These find allocations through `AllocationOpInterface`, which the wheel's build does not attach to `memref.alloc`.
_IDLE_PASSES = ("buffer-hoisting", "buffer-loop-hoisting", "promote-buffers-to-stack")
_IDLE_OPTIONS = {"buffer-results-to-out-params": ("hoist-static-allocs", "hoist-dynamic-allocs")}
_WHY_IDLE = (
    "can do nothing in the embedded MLIR, whose build does not recognize memref.alloc as an allocation.\n"
    "Name a full MLIR with --tool, as in --tool mlir-opt."
)


@dataclass(frozen=True)
class EmbeddedMlir:
    """The MLIR of the iree-base-compiler wheel."""

    name = "embedded MLIR"

    def read(self, source: str) -> str:
        return WORKER.call("mlir.read", source, doing="reading the input").text

    def check(self, spec: PassSpec, text: str) -> None:
        if spec.name in _IDLE_PASSES:
            raise Error(f"it {_WHY_IDLE}")
        for option in _IDLE_OPTIONS.get(spec.name, ()):
            if spec.options.get(option, "false").lower() not in ("false", "0"):
                raise Error(f"its option '{option}' {_WHY_IDLE}")
        _placement(spec)

    def run(self, text: str, spec: PassSpec) -> Output:
        placement = _placement(spec)
        output = WORKER.call("mlir.run", text, placement.pipeline(spec, text), doing="running the pass")
        diagnostics, log = split_diagnostics(output.log)
        return Output(output.text, log, diagnostics).noting(placement.omissions(text))

    def is_pipeline(self, spec: PassSpec) -> bool:
        return spec.name not in re.split(r"[(){}, ]", self.expanded(spec))

    def expanded(self, spec: PassSpec) -> str:
        return _expanded(spec)

    def dump_after_all(self, text: str, spec: PassSpec) -> str:
        pipeline = _placement(spec).pipeline(spec, text)
        return WORKER.call("mlir.dump_after_all", text, pipeline, doing="running the pipeline again").text

    def print(self, text: str, inline: bool) -> str:
        return WORKER.call("mlir.custom", text, inline, doing="printing the result").text

    @staticmethod
    @cache
    def passes() -> Mapping[str, PassInfo]:
        listed = passes_in_help(WORKER.call("mlir.help_text", doing="listing passes").text, EmbeddedMlir.name)
        return listed | {name: replace(listed[name], summary="Can do nothing: needs --tool") for name in _IDLE_PASSES}


@lru_cache(maxsize=1024)
def _placement(spec: PassSpec) -> Placement:
    return find_placement(spec, lambda pipeline: WORKER.call("mlir.run", "", pipeline, doing="checking the pass"))


@lru_cache(maxsize=1024)
def _expanded(spec: PassSpec) -> str:
    return WORKER.call("mlir.expanded", _placement(spec).pipeline(spec, ""), doing="checking the pass").text


@dataclass(frozen=True)
class EmbeddedLlvm:
    """The LLVM of the llvmlite wheel."""

    name = "embedded LLVM"

    def read(self, source: str) -> str:
        return WORKER.call("llvm.read", source, doing="reading the input").text

    @staticmethod
    def read_bitcode(content: bytes) -> str:
        return WORKER.call("llvm.read_bitcode", content, doing="reading the bitcode").text

    def check(self, spec: PassSpec, text: str) -> None:
        if isinstance(spec, OptPipeline):
            raise Error("only opt reads its own text for a pipeline. Name it with --tool, as in --tool opt.")
        if spec.name not in self.passes():
            raise UnknownPass(spec.name)
        check_options(spec.options, self.passes()[spec.name].options)
        if spec.name == AMDGPU_PREPARE.name:
            generation_of(spec.options.get("cpu", DEFAULT_CPU))

    def run(self, text: str, spec: PassSpec) -> Output:
        if spec.name == AMDGPU_PREPARE.name:
            from mlirnb.engines.amdgpu_backend import prepare  # most cells never need it

            compiled = prepare(text, spec.options.get("cpu", DEFAULT_CPU))
            return Output(compiled.prepared, compiled.log)
        doing = "running the pipeline" if self.is_pipeline(spec) else "running the pass"
        output = WORKER.call("llvm.run", text, _in_llvmlite(spec), doing=doing)
        return Output(output.text, without_llvm_remarks(output.log))

    def run_with_remarks(self, text: str, spec: PassSpec, options: Sequence[str]) -> Output:
        """As `run`, with all that `trace` would give for these options of remarks as the log."""
        module, _, log = _traced("llvm.run_with_remarks", text, spec, options, "running the pipeline").partition("\0")
        return Output(module, log)

    def is_pipeline(self, spec: PassSpec) -> bool:
        return spec.name in _LEVELS

    @staticmethod
    @cache
    def major_version() -> int:
        return int(WORKER.call("llvm.major_version", doing="asking for the version").text)

    def trace(self, text: str, specs: Sequence[PassSpec], options: Sequence[str]) -> str:
        (spec,) = specs  # only opt has `require`, for which passes run together
        return _traced("llvm.trace", text, spec, options, "running the passes again")

    @staticmethod
    @cache
    def passes() -> Mapping[str, PassInfo]:
        stock = {name: PassInfo(name, "", (), EmbeddedLlvm.name) for name in (*_METHODS, *_LEVELS)}
        return {AMDGPU_PREPARE.name: AMDGPU_PREPARE} | stock


def _traced(function: str, text: str, spec: PassSpec, options: Sequence[str], doing: str) -> str:
    if next(_traces) % _TRACES_PER_WORKER == 0:
        WORKER.renew()
    return WORKER.call(function, text, _in_llvmlite(spec), options, doing=doing).text


def _in_llvmlite(spec: PassSpec) -> str | int:
    """The level of a default pipeline, or the method that adds the pass."""
    return _LEVELS[spec.name] if spec.name in _LEVELS else _METHODS[spec.name]
