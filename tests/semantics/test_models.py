"""What the models read from affine maps, and which ops they take for symbol tables."""

import pytest

import mlirnb
from mlirnb.ir.traverse import walk
from mlirnb.semantics.registry import model_of


def verdict_on(op):
    """What LICM decides for the op in a loop that may not run."""
    text = f"""func.func @f(%n: index, %a: index, %b: index, %t: tensor<8xf32>) {{
      affine.for %i = 0 to %n {{
        %it = {op}
      }}
      return
    }}"""
    return next(remark for remark in mlirnb.mlir(text, "licm").remarks if remark.line == 3)


@pytest.mark.parametrize("result", ["d0 floordiv 4", "d0 * s0", "(d0 * s0) mod 3", "s0 - d0 ceildiv 2"])
def test_a_map_that_divides_only_by_positive_numbers_is_speculated(result):
    assert verdict_on(f"affine.apply affine_map<(d0)[s0] -> ({result})>(%a)[%b]").verdict == "hoisted"


@pytest.mark.parametrize("result", ["d0 floordiv s0", "d0 mod (s0 + 1)", "d0 ceildiv -2", "d0 + 4 mod -3", "d0 mod 0"])
def test_a_map_with_any_other_divisor_stays(result):
    remark = verdict_on(f"affine.apply affine_map<(d0)[s0] -> ({result})>(%a)[%b]")
    assert remark.verdict == "blocked" and "may not be positive" in str(remark.reason)


@pytest.mark.parametrize(("divisor", "verdict"), [("2", "hoisted"), ("s0", "blocked")])
def test_a_set_is_read_like_a_map(divisor, verdict):
    condition = f"affine_set<(d0)[s0] : (d0 mod {divisor} == 0, s0 - 1 >= 0)>(%a)[%b]"
    branch = f"affine.if {condition} -> index {{ affine.yield %a : index }} else {{ affine.yield %b : index }}"
    assert verdict_on(branch).verdict == verdict


@pytest.mark.parametrize(
    ("index", "verdict"),
    [("d0", "hoisted"), ("d0 floordiv 2", "hoisted"), ("d0 mod 3", "blocked"), ("d0 - d0 floordiv 2", "blocked")],
)
def test_a_structured_op_is_speculated_only_if_its_maps_never_decrease(index, verdict):
    maps = f"[affine_map<(d0) -> ({index})>, affine_map<(d0) -> (d0)>]"
    generic = f"""linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}}
        ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) {{
      ^bb0(%x: f32, %y: f32):
        linalg.yield %x : f32
      }} -> tensor<8xf32>"""
    assert verdict_on(generic).verdict == verdict


def test_modules_are_symbol_tables_even_with_no_description():
    text = """
      gpu.module @kernels {}
      "toy.module"() ({ "toy.end"() : () -> () }) : () -> ()
      func.func @f() { return }"""
    tables = [op.name for op in walk(mlirnb.mlir(text).module) if model_of(op).is_symbol_table(op)]
    assert tables == ["builtin.module", "gpu.module", "toy.module"]
