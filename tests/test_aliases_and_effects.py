from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlirnb
from tests.support import CASES

SOURCE = """
memref.global @g : memref<8xi32> = uninitialized
func.func private @give() -> memref<8xi32>
func.func @f(%a: memref<8xi32>, %b: memref<8xi32>, %own: memref<8xi32> {llvm.noalias}, %c: i1, %i: index) {
  %new = memref.alloc() : memref<8xi32>
  %g = memref.get_global @g : memref<8xi32>
  %again = memref.get_global @g : memref<8xi32>
  %cast = memref.cast %a : memref<8xi32> to memref<?xi32>
  %low = memref.subview %a[0] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1]>>
  %high = memref.subview %a[4] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 4>>
  %either = arith.select %c, %new, %g : memref<8xi32>
  %given = call @give() : () -> memref<8xi32>
  %v = memref.load %high[%i] : memref<4xi32, strided<[1], offset: 4>>
  %last = affine.for %k = 0 to 4 iter_args(%carried = %new) -> memref<8xi32> {
    memref.copy %own, %carried : memref<8xi32> to memref<8xi32>
    affine.yield %b : memref<8xi32>
  }
  "my.op"() : () -> ()
  return
}
"""
PAIRS = [
    ("%a", "%b", "may", "may be one buffer"),
    ("%a", "%own", "no", "declared not to alias"),
    ("%a", "%new", "no", "allocated here"),
    ("%a", "%g", "may", "A caller may pass @g"),
    ("%g", "%again", "must", "same element of @g"),
    ("%a", "%cast", "must", "memref.cast on line 8"),
    ("%low", "%high", "no", "[0..3] and [4..7]"),
    ("%high", "%cast", "may", "They cover [4..7] and"),
    ("%either", "%new", "may", "arith.select"),
    ("%either", "%own", "no", ""),
    ("%given", "%a", "may", "may point anywhere"),
    ("%given", "%g", "may", "func.call"),
    ("%carried", "%b", "may", "affine.for"),
    ("%last", "%own", "no", ""),
]


@pytest.mark.parametrize(("first", "second", "verdict", "words"), PAIRS)
def test_verdicts_have_reasons(first, second, verdict, words):
    result = mlirnb.mlir(SOURCE)
    answer = result.alias(first, second)
    assert (answer.verdict, result.alias(second, first).verdict) == (verdict, verdict)
    assert words in str(answer.reason)


def test_pointers_into_one_buffer_may_alias():
    result = mlirnb.llvm(CASES / "licm/addresses.ll")
    assert result.alias("%tag", "%inside").verdict == "may"


slices = st.tuples(st.integers(0, 7), st.integers(1, 4), st.integers(1, 3))


@given(st.tuples(slices, slices), st.tuples(slices, slices))
def test_no_is_never_said_of_views_that_share_an_element(first, second):
    def view(name, dimensions):
        offsets, sizes, strides = (list(column) for column in zip(*dimensions, strict=True))
        layout = f"strided<[{strides[0] * 20}, {strides[1]}], offset: {offsets[0] * 20 + offsets[1]}>"
        return f"%{name} = memref.subview %m{offsets} {sizes} {strides} : memref<20x20xi8> to memref<{sizes[0]}x{sizes[1]}xi8, {layout}>"

    def elements(dimensions):
        return set(product(*(range(start, start + size * step, step) for start, size, step in dimensions)))

    source = f"func.func @f(%m: memref<20x20xi8>) {{\n{view('a', first)}\n{view('b', second)}\nreturn\n}}"
    verdict = mlirnb.mlir(source).alias("%a", "%b").verdict
    assert verdict != "no" or not elements(first) & elements(second)
    assert (verdict == "must") == (min(elements(first)) == min(elements(second)))


def test_effects_name_the_buffer_that_is_reached():
    result = mlirnb.mlir(SOURCE)
    assert [str(access) for access in result.effects("%v")] == ["reads %a via %high"]
    assert [access.kind for access in result.effects("%last")] == ["read", "write"]
    assert [access.kind for access in result.effects("%cast")] == []


def test_the_effects_view():
    text = " ".join(mlirnb.mlir(SOURCE).to_text("effects").replace("│", "").split())
    assert "writes %new or %b via %carried" in text
    assert "This loop reads %own; writes %new and %b. memory(argmem: readwrite)" in text
    assert 'mlirnb.describe("my.op"' in text


def test_the_aliases_view_has_a_matrix_and_a_picture():
    result = mlirnb.mlir(SOURCE)
    assert "Aliases in @f" in result.to_text("aliases")
    assert 'alt="Parts of %a"' in result.to_html("aliases")
