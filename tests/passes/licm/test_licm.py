"""What `licm` does beside deciding: the edits that it suggests, the IR that it leaves and its counts."""

import re

import pytest

import mlirnb
from tests.support import CASES, SCALE


def test_the_suggested_edit_frees_the_load():
    blocked = mlirnb.mlir(SCALE, ["licm"]).remarks[1]
    assert str(blocked.fix).endswith("mark it {llvm.noalias}, and this op leaves the %j loop (checked: 4,096 → 64).")
    edited = mlirnb.mlir(SCALE.replace("%w: memref<64xf32>", "%w: memref<64xf32> {llvm.noalias}"), ["licm"])
    assumed = mlirnb.mlir(SCALE, ["licm"], assume_noalias=True)
    assert [remark.verdict for remark in edited.remarks + assumed.remarks] == ["hoisted"] * 4
    assert "are assumed never to alias" in str(assumed.remarks[1].reason)


def test_an_edit_that_would_not_help_is_not_offered():
    source = SCALE.replace("      %p =", "      affine.store %v, %w[%j] : memref<64xf32>\n      %p =")
    assert [remark.fix for remark in mlirnb.mlir(source, ["licm"]).remarks] == [None, None]


def test_a_guard_can_go_round_a_loop_with_results():
    source = """func.func @f(%n: index, %x: i32) -> i32 {
      %sum = affine.for %i = 0 to %n iter_args(%before = %x) -> i32 {
        %q = arith.divui %x, %x : i32
        %after = arith.addi %before, %q : i32
        affine.yield %after : i32
      }
      return %sum : i32
    }"""
    (blocked,) = mlirnb.mlir(source, ["licm"]).remarks
    assert str(blocked.fix).startswith("Put the loop in an scf.if on 0 < %n, and this op leaves the %i loop")


def test_no_padding_is_assumed_for_a_target_that_llvm_lacks():
    source = (CASES / "licm/layout_implied.ll").read_text().replace("x86_64-unknown-linux-gnu", "le32-unknown-unknown")
    assert [remark.verdict for remark in mlirnb.llvm(source, ["licm"]).remarks] == ["blocked", "blocked"]


def in_a_loop(body):
    """The loop surely runs, and `%m` and `%other` are apart."""
    return f"""func.func @f(%m: memref<4xi32> {{llvm.noalias}}, %other: memref<4xi32>) {{
      affine.for %i = 0 to 4 {{
        affine.load %m[0] : memref<4xi32>
        {body}
      }}
      return
    }}"""


@pytest.mark.parametrize(
    ("name", "description", "load", "op"),
    [
        ("reader", {"reads": [0]}, "Leaves", "Leaves"),
        ("writer", {"writes": [0]}, "what it reads", "that memory first"),
        ("freer", {"frees": [0]}, "may free that memory", "it frees %m"),
        ("printer", {"reads": [0], "observable": True}, "Leaves", "outside the program's memory"),
    ],
)
def test_a_described_op_is_held_to_its_description(name, description, load, op):
    mlirnb.describe(f"described.{name}", **description)
    remarks = mlirnb.mlir(in_a_loop(f'"described.{name}"(%m) : (memref<4xi32>) -> ()'), ["licm"]).remarks
    assert load in str(remarks[0].reason)
    assert op in str(remarks[1].reason)


def test_an_operand_that_a_description_leaves_out_escapes():
    mlirnb.describe("described.launder", reads=[0])
    laundered = '%new = "described.launder"(%other, %m) : (memref<4xi32>, memref<4xi32>) -> memref<4xi32>'
    body = f"{laundered}\n%x = arith.index_cast %i : index to i32\naffine.store %x, %new[0] : memref<4xi32>"
    assert "%m escapes through the described.launder" in str(mlirnb.mlir(in_a_loop(body), ["licm"]).remarks[0].reason)


def test_a_description_must_fit_its_op():
    mlirnb.describe("described.short", writes=[1])
    with pytest.raises(mlirnb.Error, match="names operand 1, which it lacks"):
        mlirnb.mlir(in_a_loop('"described.short"(%m) : (memref<4xi32>) -> ()'), ["licm"])


def test_past_a_budget_the_answer_is_cautious():
    kind = "memref<4xi32>"
    choices = "".join(f"%m{n + 1} = arith.select %c, %m{n}, %spare : {kind}\n" for n in range(300))
    rows = "".join(
        f"%k{n} = arith.andi %i, %mask : index\nmemref.store %x, %far[%k{n}, %c{n % 2 * 2}] : memref<4x4xi32>\n"
        for n in range(510)
    )
    source = f"""func.func @f(%c: i1, %x: i32, %mask: index, %m0: {kind}, %spare: {kind}, %far: memref<4x4xi32>) {{
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %own = memref.alloca() : {kind}
      {choices}
      affine.for %i = 0 to 4 {{
        affine.store %x, %m300[%i] : {kind}
        affine.load %own[0] : {kind}
      }}
      affine.for %i = 0 to 4 {{
        {rows}
        %column = memref.subview %far[0, 1] [4, 1] [1, 1] : memref<4x4xi32> to memref<4xi32, strided<[4], offset: 1>>
        affine.load %column[0] : memref<4xi32, strided<[4], offset: 1>>
      }}
      return
    }}"""
    loads = [remark for remark in mlirnb.mlir(source, ["licm"]).remarks if remark.subject.name == "affine.load"]
    assert [load.verdict for load in loads] == ["blocked", "blocked"]
    assert "too many accesses" in str(loads[1].reason)


def test_speculated_instructions_lose_their_promises():
    ir = mlirnb.llvm(CASES / "licm/attributes.ll", ["licm"]).ir
    assert "%a = load i32, ptr %second, align 4\n" in ir
    assert "%g = call i32 @llvm.smax.i32(i32 %x, i32 1)" in ir


def test_hoisted_names_stay_apart():
    loop = "affine.for %i = 0 to 4 {\n %t = arith.addi %a, %a : i32\n}\n"
    ir = mlirnb.mlir(f"func.func @f(%a: i32) {{\n{loop * 2}return\n}}", ["licm"]).ir
    assert re.findall(r"(%\w+) = ", ir) == ["%t", "%i", "%t_0", "%i"]


def test_long_call_chains_and_deep_nests_need_no_deep_stack():
    kind = "(memref<i32>) -> ()"
    chain = "".join(
        f"func.func @f{n}(%m: memref<i32>) {{\ncall @f{n + 1}(%m) : {kind}\nreturn\n}}\n" for n in range(2000)
    )
    nest = "".join(f"affine.for %i{n} = 0 to 2 {{\n" for n in range(198))
    body = f"%v = affine.load %m[] : memref<i32>\nfunc.call @f0(%m) : {kind}\n"
    source = f"{chain}func.func @f2000(%m: memref<i32>) {{ return }}\nfunc.func @g(%m: memref<i32>) {{\n{nest}{body}{'}' * 198}\nreturn\n}}"
    assert "Leaves 198 loops" in mlirnb.mlir(source, ["licm"]).to_text("hoisting,changes,effects,aliases")
