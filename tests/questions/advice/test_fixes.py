import random
from unittest import mock

import numpy as np
import pytest

import mlirnb
from mlirnb.engines.worker import WORKER
from mlirnb.questions.advice import fixes
from mlirnb.views.report import Request
from mlirnb.views.table import build_report
from tests.questions.advice.support import BUFFERIZE, COUNTERS, T, flat, kept_promises
from tests.support import UPDATE, program

CHAIN = f"""func.func @chain(%x: {T}) -> {T} {{
  %e0 = tensor.empty() : {T}
  %a = linalg.abs ins(%x : {T}) outs(%e0 : {T}) -> {T}
  %e1 = tensor.empty() : {T}
  %b = linalg.negf ins(%a : {T}) outs(%e1 : {T}) -> {T}
  %e2 = tensor.empty() : {T}
  %c = linalg.square ins(%b : {T}) outs(%e2 : {T}) -> {T}
  return %c : {T}
}}"""
ROWS = f"""func.func @rows(%x: {T}, %out: tensor<2048xf32>) -> tensor<2048xf32> {{
{COUNTERS}
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%all = %out) -> tensor<2048xf32> {{
    %e = tensor.empty() : {T}
    %row = linalg.abs ins(%x : {T}) outs(%e : {T}) -> {T}
    %next = tensor.insert_slice %row into %all[%i] [256] [1] : {T} into tensor<2048xf32>
    scf.yield %next : tensor<2048xf32>
  }}
  return %r : tensor<2048xf32>
}}"""
STEPS = f"""func.func @steps(%x: {T}, %d: {T}) -> {T} {{
{COUNTERS}
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%cur = %x) -> {T} {{
    %e = tensor.empty() : {T}
    %next = linalg.add ins(%cur, %d : {T}, {T}) outs(%e : {T}) -> {T}
    scf.yield %next : {T}
  }}
  return %r : {T}
}}"""
M = "tensor<16x16xf32>"
SHARED_FILL = f"""func.func @two(%a: {M}, %b: {M}) -> ({M}, {M}) {{
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : {M}
  %zeros = linalg.fill ins(%zero : f32) outs(%e : {M}) -> {M}
  %ab = linalg.matmul ins(%a, %b : {M}, {M}) outs(%zeros : {M}) -> {M}
  %ba = linalg.matmul ins(%b, %a : {M}, {M}) outs(%zeros : {M}) -> {M}
  return %ab, %ba : {M}, {M}
}}"""
POKE = f"""func.func @poke(%t: {T}, %s: f32, %i: index) -> {T} {{
  %new = tensor.insert %s into %t[%i] : {T}
  return %new : {T}
}}"""
FLATTEN = f"""func.func @flatten(%m: {M}, %i: index) -> f32 {{
  %flat = tensor.collapse_shape %m [[0, 1]] : {M} into {T}
  %x = tensor.extract %flat[%i] : {T}
  return %x : f32
}}"""
WINDOW = f"""func.func @window(%t: {T}, %i: index) -> tensor<16xf32> {{
  %part = tensor.extract_slice %t[%i] [16] [2] : {T} to tensor<16xf32>
  return %part : tensor<16xf32>
}}"""
MODEL = f"""func.func @main(%x: {T}) -> {T} {{
  %a = stablehlo.abs %x : {T}
  %b = stablehlo.negate %a : {T}
  %c = stablehlo.multiply %a, %b : {T}
  return %c : {T}
}}"""
IDENTITY = "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}"

ADVICE = {
    "move": (UPDATE, [], "Move line 3 above line 2 (checked: 1 → 0 copies, 4 KiB → 0 B copied"),
    "input": (CHAIN, [BUFFERIZE], "Let 2 ops write into an input that is no longer needed"),
    "argument": (CHAIN, [BUFFERIZE], "peak 2 KiB → 0 B). It then overwrites the caller's %x in place."),
    "carried": (STEPS, [], "Let line 8 write into %cur in place of %e"),
    "fill": (SHARED_FILL, [], "Give line 5 its own %zeros"),
    "slice": (ROWS, [BUFFERIZE], "Add eliminate-empty-tensors right before one-shot-bufferize, and canonicalize"),
    "slice without a pass": (ROWS, [], "Add eliminate-empty-tensors,one-shot-bufferize{"),
    "hoist": (ROWS, ["to-loops"], "Add hoist-allocs right after to-loops (checked: 8 KiB → 1 KiB allocated)"),
    "boundaries": (POKE, ["one-shot-bufferize"], "the option bufferize-function-boundaries (checked: 1 → 0 copies"),
    "analysis": (POKE, [BUFFERIZE.replace("}", " copy-before-write}")], "the option copy-before-write=false"),
    "contiguous": (FLATTEN, [BUFFERIZE], "Callers must then pass contiguous buffers."),
    "strided": (WINDOW, [IDENTITY], "function-boundary-type-conversion=infer-layout-map"),
    "fusion": (MODEL, ["to-linalg"], "Add linalg-fuse-elementwise-ops as the last pass"),
    "fusion of a model": (MODEL, ["to-loops"], "Add to-linalg,linalg-fuse-elementwise-ops right before to-loops"),
}


@pytest.mark.parametrize("kind", ADVICE)
def test_following_the_advice_gives_its_figures(kind):
    source, passes, words = ADVICE[kind]
    if kind == "fusion":  # its edits are of IR that has no lines of its own
        (fix,) = [fix for fix in mlirnb.mlir(source, passes).fixes() if words in str(fix.advice)]
        assert mlirnb.mlir(source, [*passes, "linalg-fuse-elementwise-ops"]).memory().peak_bytes == fix.after.peak.bytes
    else:
        assert words in " ".join(kept_promises(source, passes))


def test_an_out_parameter_can_take_the_place_of_the_buffer_that_is_copied_into_it():
    passes = [IDENTITY, "buffer-results-to-out-params{modify-public-functions}"]
    advice = " ".join(kept_promises(CHAIN, passes, program("mlir-opt")))
    assert "the option hoist-static-allocs (checked: 1 → 0 copies" in advice and "must then not overlap" in advice
    assert "hoist-static-allocs" not in str(mlirnb.mlir(CHAIN, passes).fixes())  # the embedded MLIR cannot do it


def test_edits_are_offered_on_buffers_too_for_the_stage_that_has_tensors():
    text = flat(mlirnb.mlir(UPDATE, "to-loops").to_text("buffers"))
    assert "1. Move line 3 above line 2" in text and "--stage 0 shows each edit" in text


def test_ir_on_buffers_gets_advice_too():
    buffers = mlirnb.mlir(ROWS, "to-loops").ir
    assert any("Add hoist-allocs as the last pass" in advice for advice in kept_promises(buffers))
    assert "1. Add hoist-allocs" in mlirnb.mlir(buffers).to_text("buffers")


def test_what_does_not_help_is_not_offered():
    assert not mlirnb.mlir(POKE).fixes()
    assert not any("hoist-allocs" in str(fix) for fix in mlirnb.mlir(ROWS, "to-loops,hoist-allocs").fixes())
    still_read = CHAIN.replace(f"return %c : {T}", f"return %x, %a, %b, %c : {T}, {T}, {T}, {T}")
    assert not mlirnb.mlir(still_read.replace(f") -> {T} {{", f") -> ({T}, {T}, {T}, {T}) {{")).fixes()


def test_a_destination_whose_contents_count_is_left_alone():
    accumulating = CHAIN.replace(f"%e1 = tensor.empty() : {T}", f"%e1 = arith.constant dense<1.0> : {T}")
    assert not any(
        edit.op.name == "linalg.negf" for fix in mlirnb.mlir(accumulating).fixes() for edit in fix.change.edits
    )


def test_a_read_only_argument_is_not_proposed_as_a_destination():
    guarded = CHAIN.replace(f"%x: {T}", f"%x: {T} {{bufferization.writable = false}}")
    assert [fix.after.peak.bytes for fix in mlirnb.mlir(guarded).fixes()] == [1024]


def test_the_button_does_not_hand_out_ir_that_is_there_to_overwrite_arguments():
    _, edited = mlirnb.mlir(CHAIN).report("buffers").offer
    assert mlirnb.mlir(edited()).memory().peak_bytes == 1024 and edited().count("tensor.empty") == 1


def test_the_view_says_when_a_callers_tensor_is_overwritten():
    said = "The caller's %t is overwritten in place, on line 2."
    assert said in flat(mlirnb.mlir(POKE).to_text("buffers"))
    assert said in flat(mlirnb.mlir(POKE, "to-loops").to_text("buffers"))
    assert "overwritten" not in mlirnb.mlir(POKE, "one-shot-bufferize").to_text("buffers")
    assert "overwritten" not in mlirnb.mlir(UPDATE).to_text("buffers")
    only_carried = STEPS.replace("scf.yield %next", "scf.yield %cur")
    assert "overwritten" not in mlirnb.mlir(only_carried).to_text("buffers")


def test_a_callee_is_looked_into_and_one_with_no_body_only_may_overwrite():
    kind = f"({T}, f32, index) -> {T}"
    caller = f"func.func @top(%a: {T}, %s: f32, %i: index) -> {T} {{\n%r = call @poke(%a, %s, %i) : {kind}\nreturn %r : {T}\n}}"
    defined = POKE.replace("func.func", "func.func private") + caller
    assert "The caller's %a is overwritten in place, on line 2." in flat(mlirnb.mlir(defined).to_text("buffers"))
    declared = f"func.func private @poke({T}, f32, index)\n{caller}".replace("%r = ", "").replace(
        kind, f"({T}, f32, index) -> ()"
    )
    assert "%a may be overwritten" in flat(
        mlirnb.mlir(declared.replace(f"-> {T} {{", "{").replace(f"%r : {T}", "")).to_text("buffers")
    )


def test_advice_for_one_function_has_that_functions_figures():
    (fix,) = mlirnb.mlir(UPDATE + CHAIN).fixes("update")
    assert (fix.before.allocated.bytes, fix.after.allocated.bytes) == (4096, 0)


def test_edits_that_help_together_are_offered_together():
    result = mlirnb.mlir(UPDATE + SHARED_FILL)
    assert kept_promises(UPDATE + SHARED_FILL)[0].startswith("Make 2 edits together (checked: 2 → 0 copies")
    assert not mlirnb.mlir(result.report("buffers").offer[1]()).memory().copies


def test_trials_are_limited_and_the_view_says_so(monkeypatch):
    monkeypatch.setattr(fixes, "MAX_TRIALS", 1)
    result = mlirnb.mlir(CHAIN)
    assert "1 change was not tried" in flat(result.to_text("buffers"))
    assert (len(result.fixes()), len(result.fixes(every=True))) == (1, 2)
    (switch,) = result.report("buffers").settings
    report = build_report("buffers", result.stages, 0, Request(settings={switch.key: 1}))
    assert len(report.above[-1].items) == 2


def test_a_long_chain_is_not_put_in_one_buffer_since_the_analysis_would_not_end():
    steps = (
        f"%e{n} = tensor.empty() : {T}\n%t{n + 1} = linalg.exp ins(%t{n} : {T}) outs(%e{n} : {T}) -> {T}"
        for n in range(70)
    )
    source = "\n".join([f"func.func @f(%t0: {T}) -> {T} {{", *steps, f"return %t70 : {T}", "}"])
    assert mlirnb.mlir(source).fixes()[-1].after.allocations == 3


def test_fewer_fixes_are_tried_where_many_tensors_share_a_buffer(monkeypatch):
    def fixes_tried(chained):
        sources = [f"%t{n}" if chained else f"%e{n}" for n in range(40)]
        steps = (
            f"%e{n} = tensor.empty() : {T}\n%t{n + 1} = tensor.insert %x into {source}[%i] : {T}"
            for n, source in enumerate(sources)
        )
        conflict = f"%new = tensor.insert %x into %a[%i] : {T}\n%old = tensor.extract %a[%i] : {T}"
        head = f"func.func @f(%t0: {T}, %a: {T}, %x: f32, %i: index) -> ({T}, {T}, f32) {{"
        source = "\n".join([head, *steps, conflict, f"return %t40, %new, %old : {T}, {T}, f32", "}"])
        return len(mlirnb.mlir(source).fixes())

    monkeypatch.setattr(fixes, "OPS_IN_TRIALS", 100)
    assert (fixes_tried(chained=False), fixes_tried(chained=True)) == (1, 0)


def test_drawing_the_view_again_asks_nothing_of_the_engine():
    stages = mlirnb.mlir(CHAIN).stages
    build_report("buffers", stages, 0, Request())
    with mock.patch.object(WORKER, "call", wraps=WORKER.call) as call:
        report = build_report("buffers", stages, 0, Request())
    assert report.offer and not call.called


def test_nothing_is_tried_until_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(fixes, "try_change", None)
    result = mlirnb.mlir(CHAIN, BUFFERIZE)
    assert result.memory().peak_bytes == 2048 and result.to_text("ir")


def random_program(seed):
    """Elementwise ops, fills and updates that draw their operands from all earlier tensors."""
    chance, tensors, scalars, lines = random.Random(seed), ["%x", "%y"], ["%zero"], []
    for n in range(chance.randint(4, 9)):
        a, b, new = chance.choice(tensors[-3:]), chance.choice(tensors), f"%t{n}"
        kind = chance.choice(["add", "sub", "negf", "fill", "insert", "extract"])
        if kind == "extract":
            lines.append(f"%s{n} = tensor.extract {b}[%c1] : {T}")
            scalars.append(f"%s{n}")
            continue
        if kind == "insert":
            lines.append(f"{new} = tensor.insert {chance.choice(scalars)} into {a}[%c1] : {T}")
        else:
            inputs = {"negf": f"{a} : {T}", "fill": f"{scalars[-1]} : f32"}.get(kind, f"{a}, {b} : {T}, {T}")
            lines += [f"%e{n} = tensor.empty() : {T}", f"{new} = linalg.{kind} ins({inputs}) outs(%e{n} : {T}) -> {T}"]
        tensors.append(new)
    results = f"{tensors[-1]}, {chance.choice(tensors)}, {scalars[-1]}"
    head = f"func.func @f(%x: {T}, %y: {T}) -> ({T}, {T}, f32) {{"
    return "\n".join([head, COUNTERS, *lines, f"return {results} : {T}, {T}, f32", "}"])


@pytest.mark.parametrize("seed", range(12))
def test_fixes_of_random_programs_keep_their_promise_and_the_results(seed):
    source = random_program(seed)
    kept_promises(source, [IDENTITY])
    x, y = np.random.default_rng(seed).normal(size=(2, 256)).astype(np.float32)
    result = mlirnb.mlir(source, [IDENTITY])
    expected = result.run(x, y)
    for fix in result.fixes():
        run = mlirnb.mlir(fix.ir, fix.passes).run(x, y)
        np.testing.assert_equal(run.values, expected.values)
        changed = {at for at, old in enumerate((x, y)) if not np.array_equal(run.arguments[at], old)}
        assert changed <= {each.argument.index for each in fix.overwrites}


@pytest.mark.parametrize(
    ("source", "shapes"), [(ROWS, [256, 2048]), (STEPS, [256, 256]), (SHARED_FILL, [(16, 16)] * 2)]
)
def test_fixes_of_loops_and_fills_keep_the_results(source, shapes):
    arguments = [np.random.default_rng(at).normal(size=shape).astype(np.float32) for at, shape in enumerate(shapes)]
    result = mlirnb.mlir(source, "to-linalg,to-loops")
    assert result.fixes()
    for fix in result.fixes():
        np.testing.assert_equal(mlirnb.mlir(fix.ir, fix.passes).run(*arguments).values, result.run(*arguments).values)


def test_an_argument_that_a_call_gets_a_copy_of_is_not_overwritten():
    source = f"""{POKE.replace("func.func", "func.func private")}
func.func @top(%a: tensor<512xf32>, %s: f32, %i: index) -> {T} {{
  %odd = tensor.extract_slice %a[1] [256] [2] : tensor<512xf32> to {T}
  %r = call @poke(%odd, %s, %i) : ({T}, f32, index) -> {T}
  return %r : {T}
}}"""
    result = mlirnb.mlir(source, IDENTITY)
    assert "overwritten" not in result.to_text("buffers")
    (fix,) = result.fixes()
    assert "It then overwrites the caller's %a in place." in str(fix.advice)
