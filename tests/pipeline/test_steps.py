"""Built-in pipelines open into steps."""

import os
import pickle
import signal
import threading
from itertools import pairwise

import pytest

import mlirnb
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.input.pass_names import opt_name
from mlirnb.input.spec import PassSpec
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import walk
from mlirnb.pipeline.interior import llvm_steps, mlir
from tests.support import fake_tool, program, run

TRIANGLE = """\
define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @triangle(ptr %weights, i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %test
test:
  %i = phi i32 [0, %entry], [%next, %body]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i32, ptr %weights, i32 %i
  %weight = load volatile i32, ptr %at
  %doubled = call i32 @twice(i32 %weight)
  %old = load i32, ptr %slot
  %new = add i32 %old, %doubled
  store i32 %new, ptr %slot
  %next = add nsw i32 %i, 1
  br label %test
done:
  %total = load i32, ptr %slot
  ret i32 %total
}
"""
SCRATCH = """\
func.func @first(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %scratch = memref.alloc() : memref<4xf32>
  memref.store %x, %scratch[%c0] : memref<4xf32>
  %y = memref.load %scratch[%c0] : memref<4xf32>
  return %y : f32
}
"""
NEGATION = """\
module @model {
  func.func @negate(%x: tensor<4xf32>) -> tensor<4xf32> {
    %y = stablehlo.negate %x : tensor<4xf32>
    return %y : tensor<4xf32>
  }
}
"""
STABLEHLO = "iree-stablehlo-input-transformation-pipeline"


@pytest.fixture(params=["embedded", "opt"])
def tool(request):
    return program("opt") if request.param == "opt" else None


def optimized(tool=None):
    return mlirnb.llvm(TRIANGLE, ["default<O2>"], tool=tool).stages[-1]


def test_steps_have_opts_names_and_their_function(tool):
    stage = optimized(tool)
    changing = {(step.name, step.function) for step in stage.steps if step.changed}
    assert changing >= {
        ("sroa", "triangle"),
        ("instcombine", "twice"),
        ("loop-rotate", "triangle"),
        ("inline", "triangle"),
    }
    assert ("globaldce", None) in {(step.name, step.function) for step in stage.steps}
    assert stage.has_steps and all(step.parent is stage and not step.steps for step in stage.steps)


def test_steps_lead_from_the_stage_before_to_their_own(tool):
    stage = optimized(tool)
    assert all(later.previous is earlier for earlier, later in pairwise([stage.previous, *stage.steps]))
    assert stage.steps[-1].module is stage.module and stage.steps[-1].ir == stage.ir


def test_a_step_has_the_ir_that_its_pass_left():
    (sroa,) = [step for step in optimized().steps if step.name == "sroa" and step.changed]
    assert "alloca" in sroa.previous.ir and "alloca" not in sroa.ir and "@twice(i32 %weight)" in sroa.ir
    removed = [op for op in walk(sroa.previous.module) if op not in sroa.lineage.later and op.name != "constant"]
    assert [line_of(op) for op in removed] == [8, 9, 19, 21, 25]


def test_idle_steps_are_kept_and_share_their_ir():
    idle = [step for step in optimized().steps if not step.changed]
    assert len(idle) > 50 and all(step.module is step.previous.module for step in idle[:10])


def test_modules_are_fetched_in_batches_and_only_when_looked_at(monkeypatch):
    whole = [step.exchange_text for step in optimized().steps if step.changed]
    monkeypatch.setattr(llvm_steps, "_CHARACTERS_PER_BATCH", 1)
    runs, trace = [], EmbeddedLlvm.trace
    monkeypatch.setattr(EmbeddedLlvm, "trace", lambda *arguments: runs.append(arguments) or trace(*arguments))
    stage = optimized()
    assert stage.has_steps and not runs
    assert stage.steps and len(runs) == 1
    changing = [step for step in stage.steps if step.changed]
    assert [step.exchange_text for step in reversed(changing)] == whole[::-1]


def test_a_plain_pass_has_no_steps():
    for result in (mlirnb.llvm(TRIANGLE, ["sroa", "licm"]), mlirnb.mlir(SCRATCH, ["cse", "licm"])):
        assert not any(stage.has_steps or stage.steps for stage in result.stages)


@pytest.mark.parametrize("level", "02")
def test_opts_text_for_a_pipeline_is_one_stage(level):
    pipeline = f"default<O{level}>"
    text = run("opt", f"-passes={pipeline}", "-print-pipeline-passes", "-disable-output")
    result = mlirnb.llvm(TRIANGLE, [text], tool=program("opt"))
    assert [stage.name for stage in result.stages] == ["input", "opt-pipeline"]
    assert result.ir == mlirnb.llvm(TRIANGLE, [pipeline], tool=program("opt")).ir
    with_writer = mlirnb.llvm(TRIANGLE, [f"{text.strip()},BitcodeWriterPass"], tool=program("opt"))
    assert with_writer.ir == result.ir
    assert "always-inline" in {step.name for step in result.stages[1].steps}
    with pytest.raises(mlirnb.Error, match=r"only opt reads its own text.*--tool"):
        mlirnb.llvm(TRIANGLE, [text])


def test_a_slip_in_opts_text_is_named():
    with pytest.raises(mlirnb.Error, match="unknown function pass 'srao'"):
        mlirnb.llvm(TRIANGLE, ["function<eager-inv>(srao)"], tool=program("opt"))


def test_an_old_opt_runs_but_does_not_open(tmp_path):
    body = f"if '--version' in sys.argv:\n    sys.exit(print('LLVM version 17.0.6'))\nos.execv({program('opt')!r}, sys.argv)"
    stage = optimized(fake_tool(tmp_path, body))
    assert not stage.remarks
    with pytest.raises(mlirnb.Error, match="too old to open 'default<O2>'"):
        stage.steps  # noqa: B018


def test_a_large_module_is_refused(monkeypatch):
    monkeypatch.setattr(llvm_steps, "MAX_CHARACTERS", 100)
    monkeypatch.setattr(mlir, "MAX_PRINTED_CHARACTERS", 100)
    for stage in (optimized(), mlirnb.mlir(NEGATION, [STABLEHLO]).stages[-1]):
        with pytest.raises(mlirnb.Error, match=r"too large to open .* into steps.* 100"):
            stage.steps  # noqa: B018


def test_only_nested_passes_count_for_each_function():
    pipeline = "builtin.module(cse,func.func(canonicalize{ top-down=true test=a,b},cse),any(cse),inline)"
    assert mlir._count_steps(pipeline, functions=10) == 32


def assert_quiet():
    assert not optimized().outcome.log


def test_llvms_options_do_not_reach_later_runs():
    stage = optimized()
    assert stage.steps[20].ir and stage.remarks
    assert_quiet()
    with pytest.raises(mlirnb.Error, match="expected top-level entity"):
        EmbeddedLlvm().trace("not IR", [PassSpec("default<O2>")], ["-print-changed"])
    assert_quiet()


def test_an_interrupt_leaves_no_option_set(interruptible):
    many = "".join(TRIANGLE.replace("@t", f"@t{number}") for number in range(300))
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        EmbeddedLlvm().trace(many, [PassSpec("default<O2>")], ["-print-changed=quiet", "-print-module-scope"])
    assert_quiet()


def test_results_and_steps_pickle():
    for result in (mlirnb.llvm(TRIANGLE, ["default<O2>"]), mlirnb.mlir(NEGATION, [STABLEHLO])):
        steps = result.stages[-1].steps
        said = list(map(repr, result.remarks))
        loaded = pickle.loads(pickle.dumps(result))
        assert [step.name for step in loaded.stages[-1].steps] == [step.name for step in steps]
        assert list(map(repr, loaded.remarks)) == said
        first = next(step for step in steps if step.changed)
        assert pickle.loads(pickle.dumps(first)).ir == first.ir


def test_a_registered_pipeline_of_the_embedded_mlir():
    stage = mlirnb.mlir(NEGATION, [STABLEHLO]).stages[-1]
    (lowering,) = [step for step in stage.steps if "stablehlo.negate" in step.previous.ir and "linalg" in step.ir]
    assert lowering.changed and line_of(next(op for op in walk(lowering.module) if op.name == "arith.negf")) == 3
    assert {step.function for step in stage.steps} == {None, "negate"}
    assert stage.steps[-1].module is stage.module
    assert all(step.changed == (step.ir != step.previous.ir) for step in stage.steps)


def test_a_registered_pipeline_of_a_tool():
    stage = mlirnb.mlir(SCRATCH, ["buffer-deallocation-pipeline"], tool=program("mlir-opt")).stages[-1]
    step = next(step for step in stage.steps if step.changed)
    assert step.name == "ownership-based-buffer-deallocation" and "bufferization.dealloc (" in step.ir
    assert "%y = memref.load" in step.ir and stage.steps[-1].ir == stage.ir


def test_the_name_of_each_step_is_one_that_opt_takes():
    known = run("opt", "--print-passes")
    names = {step.name for step in mlirnb.llvm(TRIANGLE, ["default<O3>"]).stages[-1].steps if "<" not in step.name}
    assert [name for name in names if f"  {name}\n" not in known and f"  {name}<" not in known] == ["cgscc"]
    assert opt_name("RequireAnalysisPass<llvm::GlobalsAA, llvm::Module>") == "require<globals-aa>"


@pytest.mark.parametrize("tool", [None, "opt"])
def test_a_function_that_was_inlined_away_goes_in_a_step_of_its_own(tool):
    steps = mlirnb.llvm(TRIANGLE, ["default<O2>"], tool=tool and program(tool)).stages[-1].steps
    erasing = next(step for step in steps if "@twice" not in step.ir)
    assert (erasing.name, erasing.changed) == ("cgscc", True)


def test_a_step_within_the_inliner_names_it():
    text = """
    func.func @square(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
    func.func @f(%x: i32) -> i32 { %y = call @square(%x) : (i32) -> i32  return %y : i32 }
    """
    steps = mlirnb.mlir(text, ["iree-stablehlo-input-transformation-pipeline"]).stages[-1].steps
    assert next(step.name for step in steps if "call" not in step.ir) == "canonicalize or inline"
