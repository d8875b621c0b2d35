"""The kinds of mutant. Each draws a sound text, damages it, and names passes that suit it."""

import random
import re
import warnings
from functools import cache
from typing import NamedTuple

import mlirnb
from tests.mutants.damage import cut, damaged
from tests.passes.test_conversion import CONTROL_FLOW
from tests.pipeline.test_logs import LLVM_LOG, MLIR_LOG
from tests.pipeline.test_logs_of_tools import NESTED, log_of
from tests.pipeline.test_steps import SCRATCH, TRIANGLE
from tests.questions.advice import test_failure, test_fixes
from tests.questions.advice.support import BUFFERIZE
from tests.questions.execution import test_compare, test_dialects, test_pointers
from tests.questions.execution.test_steps import UNTRUE
from tests.questions.test_emitted_copies import random_function
from tests.questions.test_resources import HOISTED_TILES, MFMA
from tests.running_cases import AFFINE_LICM, FILL, SHIFT
from tests.support import CASES, RATIO, SCALE, STRIDES, TWO_LOOPS, UPDATE, program

COMPILERS = {
    "filters.c": "clang",
    "mixer.cpp": "clang++",
    "tiles.hip": "clang++ --offload-arch=gfx90a",
    "ring.rs": "rustc",
    "tide.f90": "flang",
}
MLIR_PIPELINES = [
    "licm",
    "licm,promote",
    "hoist-allocs,licm",
    "split-wide-ints",
    "decompose-tuples",
    "loop-invariant-code-motion",
    AFFINE_LICM,
    "canonicalize,licm,cse",
]
LLVM_PIPELINES = ["licm", "licm,promote", "amdgpu-perf-hint", "sroa", "loop-rotate,newgvn", "instcombine,licm"]
SOURCE_PIPELINES = [
    "sroa,loop-rotate,licm",
    "sroa,loop-rotate,licm,promote",
    "sroa,loop-rotate,newgvn",
    "licm",
    "default<O2>",
]
TENSOR_PIPELINES = [
    "",
    BUFFERIZE,
    f"{BUFFERIZE},canonicalize,ownership-based-buffer-deallocation",
    "to-loops,hoist-allocs,licm",
]


class Mutant(NamedTuple):
    language: str
    text: str
    passes: str
    compiler: str | None = None
    tool: str | None = None
    is_log: bool = False
    is_run: bool = False


def mlir(rng):
    original = rng.choice([*_cases("mlir"), *_cases("fir"), UPDATE, RATIO, CONTROL_FLOW, SCALE])
    return Mutant("mlir", damaged(original, rng), rng.choice(MLIR_PIPELINES))


def llvm(rng):
    return Mutant("llvm", damaged(rng.choice([*_cases("ll"), STRIDES]), rng), rng.choice(LLVM_PIPELINES))


def tensors(rng):
    if rng.random() < 0.5:
        original = random_function(rng)
    else:
        named = ["CHAIN", "ROWS", "STEPS", "SHARED_FILL", "POKE", "FLATTEN", "WINDOW", "MODEL"]
        original = rng.choice([*(getattr(test_fixes, name) for name in named), test_failure.STALE_READ, SCRATCH])
    return Mutant("mlir", damaged(original, rng), rng.choice(TENSOR_PIPELINES))


def locations(rng):
    if rng.random() < 0.03:
        return Mutant("mlir", damaged(_compiled("tide.f90"), rng, r"loc\("), "licm,promote", tool=program("fir-opt"))
    original = _with_locations(rng.choice([SCALE, SHIFT, UPDATE, NESTED, SCRATCH, test_fixes.STEPS]), rng)
    return Mutant("mlir", damaged(original, rng, r"loc\("), rng.choice([*MLIR_PIPELINES, *TENSOR_PIPELINES[1:]]))


def debug_info(rng):
    original = _compiled(rng.choice(["filters.c", "mixer.cpp", "ring.rs"]))
    lines = rng.choice([r"^!\d+ = (distinct )?!DI", r"^!\d", r"!DILocation|!DILocalVar|!DISubprogram", r"[!#]dbg"])
    return Mutant("llvm", damaged(original, rng, lines), rng.choice(SOURCE_PIPELINES))


def llvm_pipelines(rng):
    original = rng.choice([*_cases("ll"), TRIANGLE, TWO_LOOPS]) if rng.random() < 0.7 else _compiled("filters.c")
    return Mutant("llvm", damaged(original, rng, r"^[^!]"), rng.choice(["default<O1>", "default<O2>", "default<O3>"]))


def gpu_kernels(rng):
    original = rng.choice([STRIDES, HOISTED_TILES, MFMA, _compiled("tiles.hip")])
    return Mutant("llvm", damaged(original, rng, r"^[^!]"), rng.choice(["amdgpu-perf-hint", "sroa,licm"]))


def mlir_logs(rng):
    flags = rng.choice(["after-all", "before-all", "after-all --mlir-print-ir-after-change --mlir-print-debuginfo"])
    flags += rng.choice(["", " --mlir-print-ir-module-scope"])
    pipeline = "builtin.module(func.func(cse,loop-invariant-code-motion),symbol-dce,lower-affine,inline)"
    options = f"--pass-pipeline={pipeline} --mlir-disable-threading --mlir-print-ir-{flags}"
    return _log("mlir", rng.choice([_printed("mlir-opt", rng.choice([NESTED, SHIFT]), options), MLIR_LOG]), rng)


def llvm_logs(rng):
    flags = rng.choice(["-print-after-all", "-print-before-all", "-print-changed", "-print-changed=quiet"])
    flags += rng.choice(["", " -print-module-scope"])
    options = f"-passes=function(sroa,loop-mssa(loop-rotate,licm)),cgscc(inline),globaldce -disable-output {flags}"
    source = rng.choice([TWO_LOOPS, TRIANGLE, _compiled("filters.c")])
    mutant = _log("llvm", rng.choice([_printed("opt", source, options)] * 5 + [LLVM_LOG]), rng)
    # The tests have the engine verify what `licm` leaves, which it cannot where the log lacks a struct type.
    return mutant._replace(passes="") if "%struct" in mutant.text else mutant


def source_programs(rng):
    name = rng.choice(list(COMPILERS))
    text = damaged((CASES / "sources" / name).read_text(), rng)
    if name.endswith(".f90"):
        return Mutant("mlir", text, "licm,promote", _command(name), program("fir-opt"))
    return Mutant("llvm", text, rng.choice(SOURCE_PIPELINES), _command(name))


def mlir_runs(rng):
    text, _, _ = rng.choice(list(test_dialects.PROGRAMS.values()))
    original = rng.choice([f"func.func @f{text}"] * 4 + [SHIFT, FILL, UPDATE, RATIO, test_dialects.MATMUL])
    passes = rng.choice(["licm,promote", AFFINE_LICM, "canonicalize", "to-linalg,to-loops"])
    return Mutant("mlir", damaged(original, rng), passes, is_run=True)


def llvm_runs(rng):
    small = [test_compare.SUM.replace("FLAGS", "fast"), test_compare.PRINTS, test_pointers.LIST, test_pointers.RING]
    original = rng.choice([*small, UNTRUE, TRIANGLE, TWO_LOOPS, rng.choice(_cases("ll"))])
    return Mutant("llvm", damaged(original, rng), rng.choice(["sroa,licm,promote", "default<O2>"]), is_run=True)


SHARES = {
    mlir: 20,
    llvm: 18,
    tensors: 10,
    locations: 12,
    debug_info: 12,
    llvm_pipelines: 4,
    gpu_kernels: 4,
    mlir_logs: 6,
    llvm_logs: 6,
    source_programs: 2,
    mlir_runs: 3,
    llvm_runs: 3,
}
"""Each kind's percentage of all mutants. The costly kinds have less."""


def make_mutant(kind, seed):
    """One of IR that does not parse is mostly drawn again, since it would test only the engine."""
    rng = random.Random(f"{kind.__name__} {seed}")
    mutant = kind(rng)
    while rng.random() < 0.8 and _is_refused(mutant):
        mutant = kind(rng)
    return mutant


def _is_refused(mutant):
    if mutant.compiler or mutant.tool or mutant.is_log:
        return False
    try:
        getattr(mlirnb, mutant.language)(mutant.text)
    except mlirnb.Error:
        return True
    return False


@cache
def _cases(suffix):
    """Each function of the case files by itself, with what stands outside functions, if it is valid so."""
    pieces = []
    for path in sorted(CASES.glob(f"*/*.{suffix}")):
        text = path.read_text()
        function = re.compile(r"(?ms)^(?:define|func\.func|llvm\.func) [^\n]*\{\n.*?^\}\n")
        alone = [_with_only(found, function, text) for found in function.finditer(text)]
        pieces += alone or [text]
    return pieces


def _with_only(kept, function, text):
    """The text without the functions that `kept` does not name."""
    return function.sub(lambda found: found[0] if re.search(r"@[^(]+", found[0])[0] in kept[0] else "", text)


def _with_locations(text, rng):
    """Gives each op that fills one line a location, of each kind that MLIR has."""

    def place():
        return f'"model.py":{rng.randrange(1, 30)}:{rng.randrange(20)}'

    def located(op):
        kinds = [place(), f"{place()} to :40", f'"layer"({place()})', f"callsite(#inner at {place()})", "#late"]
        return f"{op[0]} loc({rng.choice([*kinds, f'fused[{place()}, #inner]', 'unknown'])})"

    body = re.sub(r"(?m)^(?![#/]).*[^{\s]$", located, text)
    return f'#inner = loc("dense"({place()}))\n{body}\n#late = loc(callsite(#inner at {place()}))\n'


def _command(name):
    compiler, *flags = COMPILERS[name].split()
    return " ".join([program(compiler), *flags])


@cache
def _compiled(name):
    translate = mlirnb.mlir if name.endswith(".f90") else mlirnb.llvm
    with warnings.catch_warnings(action="ignore"):
        return translate(CASES / "sources" / name, compile=_command(name)).job.source.text


@cache
def _printed(tool, source, options):
    return log_of(tool, source, *options.split())


def _log(language, log, rng):
    text = damaged(log, rng, rng.choice(["", "^[^!]", "IR Dump"]))
    if rng.random() < 0.2:
        text = cut(text, rng)
    return Mutant(language, text, rng.choice(["", "", "licm"]), is_log=True, is_run=rng.random() < 0.05)
