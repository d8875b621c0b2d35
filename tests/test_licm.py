"""In `cases/licm`, a line's comment gives its op's verdicts and words of their reasons. Other ops get no remark."""

import re

import pytest

import mlirnb
from tests.support import CASES, SCALE, load


@pytest.mark.parametrize("path", sorted((CASES / "licm").iterdir()), ids=lambda path: path.name)
def test_decisions_and_reasons(path):
    result = load(path, ["licm"])
    marks = (re.search(r"(?://|;) ((?:hoisted ?|blocked)+):? ?(.*)", line) for line in path.read_text().split("\n"))
    expected = {number: mark for number, mark in enumerate(marks, 1) if mark}
    remarks = {line: [r for r in result.remarks if r.line == line] for line in {r.line for r in result.remarks}}
    verdicts = {line: " ".join(remark.verdict for remark in own) for line, own in remarks.items()}
    assert verdicts == {line: mark[1] for line, mark in expected.items()}
    for line, mark in expected.items():
        said = " ".join(f"{remark.reason} {remark.fix}" for remark in remarks[line])
        assert all(words in said for words in mark[2].split(" ... ")), f"line {line}: {said}"
    again = getattr(mlirnb, result.job.language.name)(result, ["licm"])
    assert not again.stages[-1].changed


def test_the_suggested_edit_frees_the_load():
    blocked = mlirnb.mlir(SCALE, ["licm"]).remarks[1]
    assert str(blocked.fix).endswith("mark it {llvm.noalias}, and this op leaves the %j loop (checked: 4,096 → 64).")
    edited = mlirnb.mlir(SCALE.replace("%w: memref<64xf32>", "%w: memref<64xf32> {llvm.noalias}"), ["licm"])
    assumed = mlirnb.mlir(SCALE, ["licm"], assume_noalias=True)
    assert [remark.verdict for remark in edited.remarks + assumed.remarks] == ["hoisted"] * 4


def test_an_edit_that_would_not_help_is_not_offered():
    source = SCALE.replace("      %p =", "      affine.store %v, %w[%j] : memref<64xf32>\n      %p =")
    assert [remark.fix for remark in mlirnb.mlir(source, ["licm"]).remarks] == [None, None]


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
