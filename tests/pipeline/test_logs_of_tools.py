"""Logs of random programs, from the real tools. A log of whole modules is the oracle for one of single functions."""

import random
import re
import subprocess
from functools import cache

import pytest

import mlirnb
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import walk
from tests.pipeline.test_steps import TRIANGLE
from tests.programs import c, mlir
from tests.support import program, run

SEEDS = range(3)
FUNCTION_PASSES = ["cse", "canonicalize", "sccp", "loop-invariant-code-motion", "lower-affine"]
NESTED = """\
#next = affine_map<(d0) -> (d0 + 1)>
memref.global @table : memref<4xindex> = uninitialized
func.func @k(%i: index) -> index {
  %table = memref.get_global @table : memref<4xindex>
  %j = affine.apply #next(%i)
  %x = memref.load %table[%j] : memref<4xindex>
  return %x : index
}
module @inner {
  func.func @k(%a: f32) -> f32 {
    %x = arith.mulf %a, %a : f32
    %y = arith.mulf %a, %a : f32
    %z = arith.addf %x, %y : f32
    return %z : f32
  }
}
module {
  func.func private @unused()
  func.func @g() {
    return
  }
}
"""


def log_of(tool, text, *flags):
    command = [program(tool), *flags]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def mlir_case(seed):
    rng = random.Random(seed)
    passes = [rng.choice(["{}", "func.func({})"]).format(name) for name in rng.sample(FUNCTION_PASSES, 4)]
    pipeline = ",".join(["func.func(cse)", *passes, "symbol-dce", "func.func(canonicalize)"])
    return mlir.mlir_program(seed, rng.sample(sorted(mlir.KINDS), 2)), f"--pass-pipeline=builtin.module({pipeline})"


@cache
def llvm_case(seed):
    text = c.c_program(seed, random.Random(seed).sample(sorted(c.KINDS), 1))
    flags = "-x c - -O2 -gline-tables-only -Xclang -disable-llvm-passes -S -emit-llvm -o -"
    return run("clang", *flags.split(), text=text)


def instructions(ir):
    bodies = "".join(re.findall(r"(?ms)^define .*?^}", ir))
    return re.sub(r",? ![\w.]+ !\d+| #\d+| *;.*|metadata !\d+", "", bodies)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "flags",
    [
        "--mlir-print-ir-after-all",
        "--mlir-print-ir-before-all",
        "--mlir-print-ir-after-all --mlir-print-ir-before-all --mlir-print-debuginfo",
        "--mlir-print-ir-after-all --mlir-print-op-generic",
        "--mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-ir-module-scope --mlir-disable-threading",
    ],
)
def test_a_log_of_mlir_ends_as_the_tool_does(seed, flags):
    text, pipeline = mlir_case(seed)
    output = [] if "after" not in flags else ["-o", "/dev/null"]
    result = mlirnb.mlir(log_of("mlir-opt", text, pipeline, *flags.split(), *output))
    assert run("mlir-opt", text=result.ir) == run("mlir-opt", pipeline, text=text)
    for stage in result.stages:
        stage.verify()


def test_dumps_go_back_into_inner_modules_and_tell_namesakes_apart():
    pipeline = (
        "--pass-pipeline=builtin.module(func.func(cse),sccp,builtin.module(func.func(cse),symbol-dce),"
        "func.func(lower-affine))"
    )
    flags = ["--mlir-print-ir-after-all", "--mlir-disable-threading", "-o", "/dev/null"]
    result = mlirnb.mlir(log_of("mlir-opt", NESTED, pipeline, *flags))
    assert run("mlir-opt", text=result.ir) == run("mlir-opt", pipeline, text=NESTED)
    assert {stage.name for stage in result.stages if stage.changed} == {"sccp", "cse", "symbol-dce", "lower-affine"}
    assert "memref.global @table : memref<4xindex> = uninitialized" in result.stages[0].ir


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("flag", ["-print-after-all", "-print-before-all", "-print-changed"])
def test_a_log_of_llvm_blames_only_passes_that_changed_the_function(seed, flag):
    text = llvm_case(seed)
    whole = mlirnb.llvm(log_of("opt", text, "-O2", "-S", "-print-changed", "-print-module-scope"))
    guilty = {(stage.spec.name, edit.symbol) for stage in whole.stages for edit in stage.edits}
    result = mlirnb.llvm(log_of("opt", text, "-O2", "-S", flag))
    changed = [stage for stage in result.stages if stage.changed]
    assert len(changed) > 10 and instructions(result.ir) == instructions(whole.ir)
    for stage in changed:
        stage.verify()
        named = [stage.spec.name, *stage.other_culprits]
        if not {"earlier passes", "output"} & set(named):
            assert all(any((name, edit.symbol) in guilty for name in named) for edit in stage.edits), stage.line


@pytest.mark.parametrize("seed", SEEDS)
def test_each_op_is_on_its_line_of_the_log(seed):
    log = log_of("opt", llvm_case(seed), "-O2", "-disable-output", "-print-changed")
    lines, stages = log.split("\n"), mlirnb.llvm(log).stages
    for stage in random.Random(seed).sample(stages, 4):
        ops = [op for op in walk(stage.module) if line_of(op) and op.name not in ("label", "global")]
        assert ops and all(op.name in lines[line_of(op) - 1] for op in ops)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("language", ["mlir", "llvm"])
def test_a_log_that_is_cut_anywhere_keeps_its_whole_dumps(seed, language):
    if language == "mlir":
        log = log_of("mlir-opt", *mlir_case(seed), "--mlir-print-ir-after-all")
    else:
        log = log_of("opt", llvm_case(seed), "-O1", "-S", "-print-changed")
    read, rng = getattr(mlirnb, language), random.Random(seed)
    names = [stage.name for stage in read(log).stages]
    for _ in range(15):
        cut = log[: rng.randrange(len(log) // 3, len(log))]
        result = read(cut)
        assert [stage.name for stage in result.stages] == names[: len(result.stages)], cut[-200:]


def test_a_log_of_clang_skips_machine_code():
    flags = "-x c - -O1 -S -o - -mllvm -print-after-all"
    log = log_of("clang", c.c_program(0, sorted(c.KINDS)[:1]), *flags.split())
    result = mlirnb.llvm(log)
    assert "define" in result.ir and any("machine code" in note for note in result.notes)


@pytest.mark.parametrize("flags", ["", "--mlir-print-ir-module-scope --mlir-disable-threading"])
@pytest.mark.parametrize("when", ["after", "before"])
def test_inlining_is_not_blamed_on_the_passes_that_the_inliner_runs(when, flags):
    text = """
    func.func @square(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
    func.func @f(%x: i32) -> i32 { %y = call @square(%x) : (i32) -> i32  return %y : i32 }
    """
    log = log_of("mlir-opt", text, "--inline", "--cse", f"--mlir-print-ir-{when}-all", *flags.split())
    assert [stage.name for stage in mlirnb.mlir(log).stages if stage.changed] == ["canonicalize or inline"]


def test_a_function_that_was_inlined_away_is_not_blamed_on_the_next_pass():
    flags = ("-O2", "-disable-output", "-print-changed=quiet", "-print-module-scope")
    stages = mlirnb.llvm(log_of("opt", TRIANGLE, *flags)).stages
    (erasing,) = [stage for stage in stages if any(edit.symbol == "twice" and not edit.after for edit in stage.edits)]
    assert "inline" in erasing.other_culprits


@pytest.mark.parametrize("flags", ["-print-after-all -filter-print-funcs=f", "-print-after=sroa,instcombine"])
def test_a_log_of_clang_that_never_prints_its_struct_types(flags):
    source = """
    struct cell { char tag; double xs[3]; };  struct row { int n; struct cell cells[4]; };
    void use(struct row);
    void f(struct row *rows, int i, int j) { rows[i].cells[j].xs[2] = 1; use(rows[j]); }
    """
    options = [f"-mllvm={flag}" for flag in flags.split()]
    result = mlirnb.llvm(log_of("clang", source, "-x", "c", "-", "-O2", "-S", "-o", "/dev/null", *options))
    changed = [stage for stage in result.stages if stage.changed]
    assert changed and all("%struct.row = type opaque" in stage.ir for stage in changed)
