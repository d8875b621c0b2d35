"""What `promote` and `hoist-allocs` leave, how the Hoisting view shows it, and how `licm` offers them."""

import pickle
import re

import numpy as np

import mlirnb
from mlirnb.passes.licm.rewriting import LoopRewrite
from tests.support import run

TOTAL = """\
func.func @total(%x: memref<4x8xi32>, %sum: memref<i32> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      %v = affine.load %x[%i, %j] : memref<4x8xi32>
      %old = affine.load %sum[] : memref<i32>
      %new = arith.addi %old, %v : i32
      affine.store %new, %sum[] : memref<i32>
    }
  }
  return
}
"""
MAY_ALIAS = TOTAL.replace(" {llvm.noalias}", "")
SCRATCH = """\
func.func @copy(%x: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %t = memref.alloc() : memref<4xi32>
    memref.copy %x, %t : memref<4xi32> to memref<4xi32>
    memref.dealloc %t : memref<4xi32>
  }
  return
}
"""
HISTOGRAM = """\
double weight;
void add(const float *x, int n) {
  for (int i = 0; i < n; i++)
    weight += x[i];
}
"""


def op_names(ir):
    return re.findall(r"\b(?:affine|memref|scf)\.(?:for|load|store|alloc|dealloc|if)\b", ir)


def compiled(*flags):
    raw = run(
        "clang",
        "-O1",
        "-Xclang",
        "-disable-llvm-passes",
        *flags,
        "-S",
        "-emit-llvm",
        "-xc",
        "-",
        "-o",
        "-",
        text=HISTOGRAM,
    )
    return mlirnb.llvm(run("opt", "-S", "-passes=sroa,simplifycfg,loop-rotate", text=raw), ["licm", "promote"])


def test_an_accumulator_is_loaded_before_the_nest_and_stored_after_it():
    ir = mlirnb.mlir(TOTAL, ["promote"]).ir
    assert op_names(ir) == ["affine.load", "affine.for", "affine.for", "affine.load", "affine.store"]
    assert "iter_args(%old = " in ir


def test_each_loop_carries_a_location_once_even_if_its_store_stays():
    ir = mlirnb.mlir(MAY_ALIAS, ["promote"]).ir
    assert re.findall(r"iter_args\(.*\) -> \((.*)\)", ir) == ["i32", "i32"]


def test_a_second_run_finds_nothing():
    for source in (TOTAL, MAY_ALIAS):
        assert not mlirnb.mlir(source, ["promote", "promote"]).stages[-1].changed


def test_a_buffer_and_its_free_surround_the_loop():
    assert op_names(mlirnb.mlir(SCRATCH, ["hoist-allocs"]).ir) == ["memref.alloc", "affine.for", "memref.dealloc"]


def test_the_source_view_calls_a_sunk_free_a_free():
    placed = re.sub(r"(?m)^ +(?:%t =|memref\.).*", r'\g<0> loc("k.py":2:1)', SCRATCH)
    assert "A buffer is freed after the loop" in mlirnb.mlir(placed, ["hoist-allocs"]).to_text("source")


def test_a_store_promises_no_more_alignment_than_the_least_of_those_it_replaces():
    source = """
    define void @f(ptr %p, i1 %aligned, i1 %more) {
    entry:
      br label %head
    head:
      br i1 %aligned, label %fast, label %slow
    fast:
      store i64 1, ptr %p, align 16
      br label %latch
    slow:
      store i64 2, ptr %p, align 2
      br label %latch
    latch:
      br i1 %more, label %head, label %done
    done:
      ret void
    }"""
    assert re.findall(r"(?:load|store) .*align (\d+)", mlirnb.llvm(source, ["promote"]).ir) == ["2"]


def test_new_accesses_keep_their_source_line_and_type_tag():
    result = compiled("-g")
    (remark,) = result.stages[-1].remarks
    assert (remark.verdict, remark.source.line) == ("promoted", 4)
    accesses = re.findall(r".*(?:load|store) .*@weight.*", result.ir)
    assert len(accesses) == 2
    assert all("!dbg" in access and "!tbaa" in access for access in accesses)


def test_debug_info_changes_no_decision():
    def verdicts(result):
        return [remark.verdict for remark in result.stages[-1].remarks]

    assert verdicts(compiled("-g")) == verdicts(compiled())


def test_the_view_strikes_out_the_old_accesses_and_counts_the_new():
    report = mlirnb.mlir(TOTAL, ["promote"]).to_dict("hoisting")
    view = report["views"]["hoisting"]
    assert view["headline"] == "1 location promoted, 0 blocked. Ops executed in loops: 128 → 64"
    rows = [(row["mark"], row["line"], row["margin"]) for row in view["rows"]]
    assert rows == [("+", 5, "32 → 1"), ("-", 5, ""), ("-", 7, ""), ("+", 7, "32 → 1")]
    (remark,) = report["stages"][1]["remarks"]
    assert (remark["loops"], remark["runs_before"], remark["runs_after"]) == (2, 64, 2)


def test_measured_counts_include_the_accesses_that_are_gone():
    source = TOTAL.replace("0 to 4", "0 to %n").replace("(%x:", "(%n: index, %x:")
    result = mlirnb.mlir(source, ["promote"])
    result.compare(3, np.ones((4, 8), np.int32), np.zeros((), np.int32))
    result.measure()
    view = result.to_dict("hoisting")["views"]["hoisting"]
    assert "Ops executed in loops: 96 → 48" in view["headline"]
    assert [row["margin"] for row in view["rows"] if row["mark"] == "+"] == ["24 → 1", "24 → 1"]


def test_a_pickle_keeps_the_remarks_on_ops_that_are_gone():
    result = mlirnb.mlir(MAY_ALIAS, ["licm", "promote"])
    assert pickle.loads(pickle.dumps(result)).to_dict("hoisting") == result.to_dict("hoisting")


def fixes_of_licm(source):
    return [str(remark.fix) for remark in mlirnb.mlir(source, ["licm"]).remarks if remark.fix]


def test_licm_offers_the_pass_that_would_help():
    assert fixes_of_licm(TOTAL) == [
        "Add --pass promote, which keeps this location in a value through the %j loop and the %i loop (checked)."
    ]
    assert fixes_of_licm(SCRATCH) == [
        "Add --pass hoist-allocs, which lets one buffer serve all trips of the %i loop (checked)."
    ]


def test_licm_offers_no_pass_that_would_refuse():
    for source in (TOTAL, SCRATCH):
        assert (
            fixes_of_licm(re.sub(r"affine.for (%\w) = 0 to (\d)", r"affine.parallel (\1) = (0) to (\2)", source)) == []
        )


def test_offers_cost_one_trial_for_a_function_and_only_when_they_are_read(monkeypatch):
    trials, trial = [], LoopRewrite.trial
    monkeypatch.setattr(LoopRewrite, "trial", lambda *arguments: trials.append(1) or trial(*arguments))
    twice = TOTAL.replace("      affine.store", "      %again = affine.load %sum[] : memref<i32>\n      affine.store")
    result = mlirnb.mlir(twice.replace("%new, %sum", "%again, %sum"), ["licm"])
    before = result.ir
    assert not trials
    assert sum("promote" in str(remark.fix) for remark in result.remarks) == 2
    assert len(trials) == 1
    assert result.stages[-1].language.print(result.stages[-1].module) == before
