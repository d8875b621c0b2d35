"""Every view, and a run, agrees with `licm` that the memory spaces of a GPU are apart."""

import pytest

import mlirnb

MEMREFS = """
!global = memref<8xf32, #gpu.address_space<global>>
!shared = memref<8xf32, #gpu.address_space<workgroup>>
func.func @f(%global: !global, %shared: !shared) {
  affine.for %i = 0 to 8 {
    %v = affine.load %global[0] : !global
    %twice = arith.addf %v, %v : f32
    affine.store %twice, %shared[%i] : !shared
  }
  return
}
"""
POINTERS = """
target triple = "TRIPLE"
@tile = addrspace(3) global float undef
define void @f(ptr addrspace(1) %global, ptr %generic) {
  %cast = addrspacecast ptr addrspace(1) %global to ptr
  %v = load float, ptr %cast
  store float %v, ptr addrspace(3) @tile
  ret void
}
"""


def test_memrefs_in_different_spaces_are_apart():
    result = mlirnb.mlir(MEMREFS, ["licm"])
    assert {remark.verdict for remark in result.remarks} == {"hoisted"}
    answer = result.alias("%global", "%shared")
    assert answer.verdict == "no"
    assert "workgroup memory" in str(answer.reason)
    assert "w?" not in result.to_text("effects")


def test_a_run_does_not_let_them_overlap():
    assert mlirnb.mlir(MEMREFS, ["licm"]).compare().outcome == "same"


@pytest.mark.parametrize(("triple", "verdict"), [("amdgcn-amd-amdhsa", "no"), ("x86_64-unknown-linux-gnu", "may")])
def test_the_target_says_what_a_pointers_space_means(triple, verdict):
    result = mlirnb.llvm(POINTERS.replace("TRIPLE", triple))
    assert result.alias("%cast", "@tile").verdict == verdict
    assert result.alias("%generic", "@tile").verdict == "may"
    assert ("w?" in result.to_text("effects")) == (verdict == "may")
