"""Stages, origins, outside tools and what users define in a notebook."""

import gc
import re
from dataclasses import dataclass

import pytest
from xdsl.dialects import arith
from xdsl.dialects.builtin import i32
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

import mlirnb
from mlirnb.passes.base import Outcome
from mlirnb.passes.licm import Licm
from mlirnb.views.history import history
from tests.support import CASES, SCALE, STRIDES, fake_tool, program

MATMUL = """
func.func @product(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}"""
DOUBLE = "func.func @f(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n  return %y : i32\n}"


def test_ours_the_engines_and_xdsls_passes_mix():
    result = mlirnb.mlir(SCALE, ["builtin.module(func.func(cse, licm))", "xdsl:dce,affine-loop-tile{tile-size=8}"])
    changes = [(stage.name, stage.changed) for stage in result.stages[1:]]
    assert changes == [("cse", False), ("licm", True), ("xdsl:dce", False), ("affine-loop-tile", True)]
    assert "%aa = arith.mulf" in result.stages[0].ir.split("%j = ")[1]


@pytest.mark.parametrize(
    ("read", "text", "passes"), [(mlirnb.mlir, SCALE, "lower-affine,cse,cse"), (mlirnb.llvm, STRIDES, "sroa,dce,dce")]
)
def test_an_idle_pass_of_the_engine_shares_the_ir_before_it(read, text, passes):
    result = read(text, passes)
    *_, before, idle = result.stages
    assert not idle.changed and idle.module is before.module
    assert result.to_text("changes", stage=3).startswith("No op changed")


def test_renumbering_is_no_change():
    source = (
        "func.func @f(%0: i32) -> i32 {\n%1 = arith.muli %0, %0 : i32\n%2 = arith.addi %0, %0 : i32\nreturn %2 : i32\n}"
    )
    assert mlirnb.mlir(source, ["canonicalize"]).to_text().startswith("1 removed. Ops: 4 → 3")


def test_changes_of_llvm_ir():
    assert mlirnb.llvm(CASES / "licm/addresses.ll", ["licm"]).to_text("changes").startswith("3 added, 2 moved")


def test_llvm_pipelines_run_under_their_opt_names():
    source = "define i32 @f(i32 %x) {\n%p = alloca i32\nstore i32 %x, ptr %p\n%v = load i32, ptr %p\nret i32 %v\n}"
    for name in ("sroa", "default<O1>", "default<O3>"):
        assert "ret i32 %x" in mlirnb.llvm(source, [name]).ir
    assert "ret i32 %x" in mlirnb.llvm(source, ["mem2reg", "licm"], tool=program("opt")).ir


def test_every_embedded_llvm_pass_runs():
    result = mlirnb.llvm(CASES / "licm/addresses.ll")
    for name in result.job.language.engine.passes():
        assert mlirnb.llvm(result, [name]).to_text()


def test_a_final_op_traces_back_to_the_matmul():
    passes = [
        "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,licm",
        "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts",
    ]
    result = mlirnb.mlir(MATMUL, passes, tool=program("mlir-opt"))
    multiply = next(op for op in result.module.walk() if op.name == "llvm.fmul")
    story = [str(event) for event in history(result.stages, len(result.stages) - 1, multiply)]
    assert (
        story[0].startswith("It comes from line 3") and story[-1] == "convert-to-llvm made llvm.fmul from arith.mulf."
    )
    assert "llvm.fmul" in result.ir and '"llvm.' not in result.ir


def test_casts_that_upstream_leaves_are_explained():
    text = mlirnb.mlir(SCALE, ["lower-affine", "finalize-memref-to-llvm"], tool=program("mlir-opt")).to_text("mapping")
    assert re.search(r"still wants? i64", " ".join(text.replace("│", "").split()))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("sys.exit('out of cheese')", "failed .*\nout of cheese"),
        ("os.abort()", "crashed"),
        ("print('hello')", "no MLIR"),
    ],
)
def test_a_tool_that_goes_wrong(tmp_path, body, words):
    with pytest.raises(mlirnb.Error, match=words):
        mlirnb.mlir(SCALE, tool=fake_tool(tmp_path, body))


def test_a_tools_own_diagnostic_has_a_place():
    with pytest.raises(mlirnb.Error, match=r"^2:.*undeclared"):
        mlirnb.mlir(DOUBLE.replace("%x, %x", "%x, %z"), tool=program("mlir-opt"))
    with pytest.raises(mlirnb.Error, match="no such program"):
        mlirnb.mlir(DOUBLE, tool="absent-opt")


def define_pass(replacement):
    @mlirnb.register
    @dataclass(frozen=True)
    class Swap(ModulePass):
        name = "swap-add"
        enabled: bool = True

        def apply(self, context, module):
            for op in [op for op in module.walk() if isinstance(op, arith.AddiOp) and self.enabled]:
                Rewriter.replace_op(op, replacement(op))


def test_a_pass_defined_again_replaces_the_first():
    define_pass(lambda op: arith.MuliOp(op.lhs, op.rhs))
    assert re.search(r"2 +%y = arith.muli", mlirnb.mlir(DOUBLE, ["swap-add"]).to_text("ir"))
    define_pass(lambda op: arith.SubiOp(op.lhs, op.rhs))
    assert "arith.subi" in mlirnb.mlir(DOUBLE, ["swap-add"]).ir
    assert "arith.addi" in mlirnb.mlir(DOUBLE, ["swap-add{enabled=false}"]).ir


@pytest.mark.parametrize(
    ("replacement", "words"),
    [(lambda op: 1 / 0, "ZeroDivisionError"), (lambda op: arith.AddfOp(op.lhs, op.rhs), "must be floating-point")],
)
def test_a_users_pass_that_goes_wrong_is_named(replacement, words):
    define_pass(replacement)
    with pytest.raises(mlirnb.Error, match=f"pass 'swap-add'.*{words}"):
        mlirnb.mlir(DOUBLE, ["swap-add", "cse"])


def test_replacements_of_namesakes_keep_their_own_lines():
    define_pass(lambda op: arith.MuliOp(op.lhs, op.rhs))
    source = DOUBLE.replace("  return %y", "  %y_1 = arith.addi %y, %y : i32\n  return %y_1")
    assert re.findall(r"(\d) +%\w+ = arith.muli", mlirnb.mlir(source, ["swap-add"]).to_text("ir")) == ["2", "3"]


def test_a_users_pass_has_the_collector():
    seen = []
    define_pass(lambda op: seen.append(gc.isenabled()) or arith.MuliOp(op.lhs, op.rhs))
    mlirnb.mlir(DOUBLE, ["licm", "swap-add"])
    assert seen == [True]


def test_the_tests_notice_when_our_own_pass_breaks_the_ir(monkeypatch):
    def drop_the_return(self, module, given):
        next(op for op in module.walk() if op.name == "func.return").detach()
        return Outcome(changed=True)

    monkeypatch.setattr(Licm, "run", drop_the_return)
    with pytest.raises(pytest.fail.Exception, match="licm left IR that the engine refuses"):
        mlirnb.mlir(DOUBLE, ["licm"])


def test_a_dialect_with_custom_syntax_and_a_description():
    @irdl_op_definition
    class TwiceOp(IRDLOperation):
        name = "demo.twice"
        input = operand_def(i32)
        output = result_def(i32)
        assembly_format = "$input attr-dict"

    mlirnb.register(Dialect("demo", [TwiceOp]))
    source = """func.func @f(%x: i32, %n: index) {
      scf.for %i = %n to %n step %n {
        %y = demo.twice %x
      }
      func.return
    }"""
    assert [remark.verdict for remark in mlirnb.mlir(source, ["licm"], tool="xdsl").remarks] == ["blocked"]
    mlirnb.describe("demo.twice", can_trap=False)
    result = mlirnb.mlir(source, ["licm"], tool="xdsl")
    assert re.search(r"%y = demo.twice %x\s+scf.for %i", result.ir) and result.remarks[0].line == 3
    assert "1 op hoisted" in result.to_text()


def test_described_views_and_allocations_alias_as_said():
    mlirnb.describe("demo.new", allocates=[0])
    mlirnb.describe("demo.window", views={0: 0})
    result = mlirnb.mlir("""func.func @f(%a: memref<4xi8>) {
      %new = "demo.new"() : () -> memref<4xi8>
      %part = "demo.window"(%new) : (memref<4xi8>) -> memref<2xi8>
      return
    }""")
    assert (result.alias("%part", "%a").verdict, result.alias("%part", "%new").verdict) == ("no", "may")
