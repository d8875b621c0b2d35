"""LLVM's remarks: where they stand, what is added to them, and what is left out."""

import re

import pytest

import mlirnb
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.engines.worker import WORKER
from mlirnb.input.spec import PassSpec
from mlirnb.pipeline.interior.remarks import excerpts, snapshots, trials
from mlirnb.views.kinds import changes
from tests.support import program

FILL = """\
target triple = "x86_64-unknown-linux-gnu"
define void @fill(ptr %cells, ptr %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %cell = getelementptr inbounds i32, ptr %cells, i32 %i
  store i32 %i, ptr %cell
  %next = add nuw nsw i32 %i, 1
  %n = load i32, ptr %count
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""
LOOKUP = """\
void lookup(float *out, const float *table, const int *key, int n) {
  for (int i = 0; i < n; i++)
    out[i] = table[key[i]] / 3 + 1;
}
"""


def optimized(source, compiler="clang", **options):
    command = f"{program('clang')} --target=x86_64-linux-gnu" if compiler == "clang" else f"{program('clang')} -x c++"
    return mlirnb.llvm(source, ["default<O2>"], compile=command, **options)


def saying(result, words):
    return [remark for remark in result.remarks if words in str(remark.reason)]


def prose(result):
    """The Source view without its line breaks."""
    return " ".join(result.to_text("source").replace("│", "").split())


@pytest.mark.parametrize("tool", [None, "opt"])
def test_ir_without_debug_info_gets_remarks_on_its_own_lines(tool):
    result = mlirnb.llvm(FILL, ["default<O2>"], tool=tool and program(tool))
    (load,) = saying(result, "may invalidate its value")
    assert (load.verdict, load.pass_name, load.function, load.line, load.source) == ("missed", "licm", "fill", 10, None)
    assert load.subject.name == "load" and load.subject in result.stages[-1].listing.starts
    assert "the store on line 8 may overwrite what it reads. Arguments %count and %cells" in str(load.reason)
    (loop,) = saying(result, "the loop's end depends on the load on line 10")
    assert str(loop.fix) == "If nothing overlaps %cells, mark it noalias, and LLVM vectorizes the loop (checked)."
    assert "!dbg" not in result.ir


def test_the_edit_does_what_it_promises():
    result = mlirnb.llvm(FILL.replace("ptr %cells,", "ptr noalias %cells,", 1), ["default<O2>"])
    assert saying(result, "vectorized loop") and "x i32>" in result.ir
    assert {remark.verdict for remark in result.remarks} == {"passed"}


def test_remarks_need_no_steps_and_edits_are_tried_on_demand(monkeypatch):
    runs, trace = [], EmbeddedLlvm.trace
    monkeypatch.setattr(EmbeddedLlvm, "trace", lambda *arguments: runs.append(arguments[-1]) or trace(*arguments))
    result = mlirnb.llvm(FILL, ["sroa", "default<O2>"])
    assert not runs and result.remarks and len(runs) == 1
    assert all(remark.fix for remark in saying(result, "may overwrite"))
    assert len(runs) == 3 and not any("-print-changed" in options for options in runs)


def test_each_remark_belongs_to_one_step():
    stage = mlirnb.llvm(FILL, ["default<O2>"]).stages[-1]
    shares = [(step, remark) for step in stage.steps for remark in step.remarks]
    assert sorted(str(remark.reason) for _, remark in shares) == sorted(str(remark.reason) for remark in stage.remarks)
    assert all(remark.pass_name == step.name and remark.subject in step.listing.starts for step, remark in shares)


def test_a_single_pass_of_opt_has_only_its_own_remarks():
    passes = ["require<opt-remark-emit>", "loop-mssa(licm)", "loop-vectorize"]
    stages = mlirnb.llvm(FILL, passes, tool=program("opt")).stages
    assert [{remark.pass_name for remark in stage.remarks} for stage in stages[1:]] == [
        set(),
        {"licm"},
        {"loop-vectorize"},
    ]


def test_past_the_budget_a_remark_says_that_it_has_no_cause(monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_CHARACTERS", 10)
    (load,) = saying(mlirnb.llvm(FILL, ["default<O2>"]), "may invalidate")
    assert "its value. The cause was not looked for" in str(load.reason) and load.fix is None


def test_with_debug_info_one_run_gives_the_ir_and_the_remarks(monkeypatch):
    monkeypatch.delattr(EmbeddedLlvm, "run")
    monkeypatch.setattr(EmbeddedLlvm, "trace", lambda *arguments: pytest.fail("the passes ran again"))
    result = optimized("void clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] += i; }")
    assert "<4 x i32>" in result.ir and saying(result, "vectorized loop")
    assert result.stages[-1].outcome.log == ""


def test_unknown_bounds_name_the_write_and_offer_restrict():
    result = optimized(LOOKUP)
    (remark,) = saying(result, "cannot identify array bounds")
    assert (remark.source.file, remark.source.line) == ("cell.c", 3)
    assert "the store to `out[i]` on line 3 may write where the load of `table[key[i]]`" in prose(result)
    assert "declare `out` `restrict`, and LLVM vectorizes the loop (checked)" in prose(result)
    (entry,) = [one for one in result.to_dict()["stages"][1]["remarks"] if one["verdict"] == "missed"]
    assert entry["pass"] == "loop-vectorize" and entry["source"]["line"] == 3 and "noalias" in entry["fix"]
    assert saying(optimized(LOOKUP.replace("*out", "*restrict out")), "vectorized loop")


def test_no_edit_is_offered_where_another_obstacle_remains():
    result = optimized("void f(int *a, int *n) { for (int i = 0; i < *n; i++) a[i + 1] = a[i] * a[i] / (i + 1); }")
    missed = [remark for remark in result.remarks if remark.pass_name == "loop-vectorize"]
    assert any("the loop's end depends" in str(remark.reason) for remark in missed)
    assert not any(remark.fix for remark in missed)


@pytest.mark.parametrize(("step", "back", "trips"), [(1, 3, "3 trips"), (2, 2, "1 trip"), (1, 5, "5 trips")])
def test_a_dependence_gets_its_distance(step, back, trips):
    source = (
        f"void f(int *a, int *by, long n) {{ for (long i = 8; i < n; i += {step}) a[i] = a[i - {back}] * 7 + *by; }}"
    )
    result = optimized(source)
    assert re.search(rf"writes where the load of `a\[i - {back}\]` on line 1 reads {trips} later", prose(result))
    assert not any(remark.fix for remark in saying(result, "not vectorized"))


def test_an_indirect_dependence_is_only_possible():
    result = optimized("void f(int *bins, const short *x, int n) { for (int i = 0; i < n; i++) bins[x[i]] += 2; }")
    (remark,) = saying(result, "unsafe dependent memory operations")
    assert "may write where" in str(remark.reason) and "pragma" not in str(remark.reason)


def test_a_miss_says_that_the_loop_was_vectorized_later():
    result = optimized("void f(float *a, float *by, int n) { for (int i = 0; i < n; i++) a[i] += *by; }")
    (remark,) = saying(result, "may invalidate")
    assert "LLVM later vectorized the loop, and only the scalar loop" in str(remark.reason)


def test_a_miss_that_a_later_pass_made_good_is_left_out():
    source = """\
static void add(float *a, float *by, int n) { for (int i = 0; i < n; i++) a[i] += *by; }
void f(float *restrict a, float *by, int n) { add(a, by, n); }
"""
    result = optimized(source)
    assert saying(result, "hoisting load") and not [remark for remark in result.remarks if remark.verdict == "missed"]


def test_copies_that_fare_differently_name_their_function():
    source = """\
static void add(float *a, float *by, int n) { for (int i = 0; i < n; i++) a[i] += *by; }
void apart(float *restrict a, float *by, int n) { add(a, by, n); }
void unsure(float *a, float *by, int n) { add(a, by, n); }
"""
    result = optimized(source)
    assert saying(result, "hoisting load (in apart)") and saying(result, "its value (in unsure)")
    (both,) = saying(result, "vectorized loop (")
    assert "(in " not in str(both.reason)


def test_a_pragma_is_named_where_llvm_blames_its_costs():
    source = "void f(float *a, int n) {\n#pragma clang loop vectorize(disable)\nfor (int i = 0; i < n; i++) a[i]++;\n}"
    assert saying(optimized(source), "A pragma has switched vectorization off")


def test_a_remark_that_a_pragma_forces_is_not_repeated_in_the_log():
    source = "int f(int *a, int n, int s) {\n#pragma clang loop vectorize(enable)\nwhile (n--) s = s / a[n] + 1;\nreturn s; }"
    result = optimized(source)
    assert saying(result, "identified as reduction") and "reduction" not in result.stages[-1].outcome.log


def test_inlined_library_loops_stand_on_the_callers_lines():
    source = """\
#include <numeric>
namespace stats {
__attribute__((noinline)) float half(float x) { return x / 2; }
float spread(const float *a, const float *b, const int *c, int n) {
  float first = std::accumulate(a, a + n, 0.f);
  int count = std::accumulate(c, c + n, 0);
  float second = std::accumulate(b, b + n, 0.f);
  return half(first - second) / count;
}
}
"""
    result = optimized(source, "clang++")
    assert [remark.source.line for remark in saying(result, "reorder floating-point")] == [5, 7]
    assert [remark.source.line for remark in saying(result, "vectorized loop")] == [6]
    (call,) = saying(result, "stats::half not inlined into stats::spread")
    assert call.verdict == "missed" and call.source.line == 8
    said = [(remark.source, str(remark.reason)) for remark in result.remarks]
    assert len(set(said)) == len(said) and not any("_Z" in words or place.is_library for place, words in said)


def optimized_rust(source):
    return mlirnb.llvm(source, ["default<O2>"], compile=f"{program('rustc')}")


def test_of_two_inlined_loads_the_one_with_the_invariant_address_is_named():
    source = """\
use std::cell::Cell;
pub fn bump(all: &[Cell<i32>], by: &Cell<i32>) {
    for i in 0..all.len() { all[i].set(all[i].get() + by.get()); }
}
"""
    text = prose(optimized_rust(source))
    assert "A field of `by` is loaded inside the loop" in text and "`all[i]` is loaded" not in text


def test_rusts_loops_over_ranges_are_told_apart():
    source = """\
pub fn both(a: &mut [f32], b: &[f32], n: usize) -> f32 {
    for i in 0..a.len() { a[i] *= 2.0; }
    let mut sum = 0.0;
    for i in 0..b.len() { sum += b[i]; }
    sum
}
pub fn nest(a: &mut [f32], b: &[f32], n: usize) {
    for row in 0..n {
        let mut sum = 0.0;
        for k in 0..n { sum += b[row * n + k] * b[k * n]; }
        a[row] = sum;
    }
}
"""
    result = optimized_rust(source)
    assert {remark.source.line for remark in saying(result, "not vectorized")} == {4, 10}
    assert not saying(result, "another copy")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "a[2 * i] = a[2 * i + 1] + 1; a[i] = a[i + 3] * 2;",
            "`a[i]` on line 1 may write where the store to `a[2 * i]`",
        ),
        ("a[i] = b[i]; b[i] = a[i - 8] + a[i + 1];", "the load of `a[i + 1]` on line 1 reads 1 trip earlier"),
    ],
)
def test_a_harmless_dependence_in_the_same_loop_is_not_blamed(body, words):
    source = f"void f(float *restrict a, float *restrict b, long n) {{ for (long i = 8; i < n; i++) {{ {body} }} }}"
    assert words in prose(optimized(source))


def fills(count):
    triple, function = FILL.split("\n", 1)
    return "\n".join([triple, *(function.replace("@fill", f"@fill{number}") for number in range(count))])


def explained(result):
    return [(remark.function, remark.line, str(remark.reason), str(remark.fix)) for remark in result.remarks]


@pytest.mark.parametrize("has_debug_info", [False, True])
def test_excerpts_give_the_causes_and_edits_that_the_whole_module_does(monkeypatch, has_debug_info):
    function = "static void set{0}(struct v *p, int i) {{ p->xs[i] = table[i]; }}\n"
    function += "void f{0}(struct v *p) {{ for (int i = 0; i < p->n; i++) set{0}(p, i); }}\n"
    source = "struct v { int n, *xs; }; int table[999];\n" + "".join(map(function.format, range(8)))

    def result():
        return optimized(source) if has_debug_info else mlirnb.llvm(fills(5), ["default<O2>"])

    with monkeypatch.context() as patch:
        patch.setattr(excerpts, "MAX_CHARACTERS", 0)
        from_whole = explained(result())
    assert any("(checked)" in fix for *_, fix in from_whole)
    monkeypatch.setattr(trials, "_MIN_TRIALS", 0)
    monkeypatch.setattr(trials, "_CHARACTERS_IN_ALL", 0)
    assert explained(result()) == from_whole
    monkeypatch.setattr(snapshots, "SMALL_MODULE", 0)
    assert explained(result()) == from_whole


@pytest.mark.parametrize(
    ("shared", "divisor"),
    [
        ("static int k = 1; void set(int to) { k = to; }", "k"),
        ("static __attribute__((noinline)) int k(int x) { return x * x; } int other(int x) { return k(x); }", "k(1)"),
    ],
)
def test_a_trial_takes_nothing_for_constant_that_other_functions_vary(shared, divisor):
    loop = f"long by = {divisor}; for (long i = 0; i < *n; i++) a[i] = a[i] / by / by + 1;"
    filler = "".join(f"int p{n}(int *a, int n) {{ while (n--) *a += a[n]; return {n}; }}\n" for n in range(8))
    result = optimized(f"{shared}\nvoid f(long *a, long *n) {{ {loop} }}\n{filler}")
    fixes = [fix for function, *_, fix in explained(result) if function == "f"]
    assert any("moves this load" in fix for fix in fixes)
    assert not any("vectorizes" in fix for fix in fixes)  # the divisions cost too much, unless they are by 1


@pytest.mark.parametrize(
    ("function", "is_vectorized"),
    [
        ("f(long *a, long *n) { long by = k(1); for (long i = 0; i < *n; i++) a[i] = a[i] / by / by + 1; }", True),
        ("f(char *a, int **b) { long d = k(1); for (int i = 0; i < 999; i++) a[i + d] = a[i] * 3 + (*b)[i]; }", False),
    ],
)
def test_a_trial_knows_a_result_on_which_all_callers_agree(function, is_vectorized):
    shared = "static __attribute__((noinline)) int k(int x) { return x * x; } int other(void) { return k(1); }"
    filler = "".join(f"int p{n}(int *a, int n) {{ while (n--) *a += a[n]; return {n}; }}\n" for n in range(8))
    fixes = [fix for name, *_, fix in explained(optimized(f"{shared}\nvoid {function}\n{filler}")) if name == "f"]
    assert any("moves this load" in fix for fix in fixes)
    assert any("vectorizes" in fix for fix in fixes) == is_vectorized


def test_excerpts_that_are_too_large_to_use_spend_the_budget(monkeypatch):
    function = "void f{}(int *a, int *n) {{ calls++; for (int i = 0; i < *n; i++) a[i] = i; }}\n"
    result = optimized("static int calls;\n" + "".join(map(function.format, range(4))))
    cuts, cut = [], excerpts.Cutter.excerpt
    monkeypatch.setattr(excerpts.Cutter, "excerpt", lambda cutter, symbol: cuts.append(symbol) or cut(cutter, symbol))
    monkeypatch.setattr(excerpts, "MAX_CHARACTERS", 100)
    assert {name for name, *_, fix in explained(result) if "vectorizes" in fix} == {"f0", "f1", "f2", "f3"}
    assert len(cuts) == 1


def test_remarks_outlast_the_renewal_of_the_worker(monkeypatch):
    expected = explained(mlirnb.llvm(fills(2), ["default<O2>"]))
    worker = WORKER._child
    monkeypatch.setattr("mlirnb.engines.embedded._TRACES_PER_WORKER", 3)
    assert explained(mlirnb.llvm(fills(2) + "\n", ["default<O2>"])) == expected
    assert WORKER._child is not worker


def test_a_run_with_remarks_leaves_later_runs_as_they_were():
    source = """void shift(int *a, int n) {
      #pragma clang loop vectorize(enable)
      for (int i = 1; i < n; i++) a[i + 1] = a[i] * a[i - 1] + a[i + 2];
    }"""
    text = optimized(source).stages[0].exchange_text
    engine, spec = EmbeddedLlvm(), PassSpec("default<O2>")
    WORKER.stop()
    first = engine.run(text, spec)
    assert "Running pass" in engine.trace(text, [spec], ["-print-pass-numbers", "-pass-remarks-missed=.*"])
    assert engine.run(text, spec) == first


def test_a_large_diff_fetches_remarks_only_for_a_function_that_is_picked(monkeypatch):
    monkeypatch.setattr(changes, "_LARGE", 10)
    monkeypatch.setattr(snapshots, "SMALL_MODULE", 0)
    runs, trace = [], EmbeddedLlvm.trace
    monkeypatch.setattr(EmbeddedLlvm, "trace", lambda *arguments: runs.append(arguments[1]) or trace(*arguments))
    result = mlirnb.llvm(fills(5), ["default<O2>"])
    assert "--function" in result.to_text("changes") and not runs
    assert "noalias" in result.to_text("changes", function="fill3")
    assert all("@fill3" in text and "@fill2" not in text for text in runs[1:])
