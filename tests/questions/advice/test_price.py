import pytest

import mlirnb
from mlirnb.questions.advice import price
from tests.questions.advice.support import COUNTERS, T, flat, kept_promises
from tests.support import SCALE

W = "tensor<256x256xf32>"
ACCUMULATE = f"""func.func @f(%w: {W}, %x: {T}, %n: index) -> f32 {{
{COUNTERS}
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %zero) -> f32 {{
    %e = tensor.empty() : {T}
    %zeros = linalg.fill ins(%zero : f32) outs(%e : {T}) -> {T} loc("net.py":4:9)
    %v = tensor.insert %sum into %zeros[%i] : {T} loc("net.py":5:9)
    %first = tensor.extract %v[%c1] : {T}
    scf.yield %first : f32
  }}
  return %r : f32
}}"""
ONLY_READ = ACCUMULATE.replace(f"tensor.insert %sum into %zeros[%i] : {T}", "arith.addi %i, %c1 : index").replace(
    "%v[%c1]", "%zeros[%v]"
)


@pytest.mark.parametrize("hoister", ["licm", "loop-invariant-code-motion"])
def test_a_hoisted_fill_that_is_written_costs_a_copy_on_each_trip(hoister):
    result = mlirnb.mlir(ACCUMULATE, hoister)
    assert f"what {hoister} hoists has a price: 0 → 1 copies (0 B → 8 KiB copied)" in flat(result.to_text())
    (row,) = [row for row in result.report("hoisting").rows if row.notes and row.tone == "warn"]
    assert "linalg.fill" in row.text and "a copy of 1 KiB × 8, 8 KiB in all" in str(row.notes[-1].texts()[0])
    assert "now copies 1 KiB × 8" in result.to_text()
    assert result.memory().totals.copied.bytes == 8192


def test_an_unknown_trip_count_is_not_taken_for_one():
    text = flat(mlirnb.mlir(ACCUMULATE.replace("to %c8", "to %n"), "licm").to_text())
    assert "adds a copy of 1 KiB on every trip" in text


def test_a_hoisted_fill_that_is_only_read_is_free():
    text = mlirnb.mlir(ONLY_READ, "licm").to_text()
    assert "2 ops hoisted" in text and "cop" not in text and "price" not in text


def test_a_copy_that_was_there_before_is_not_blamed_on_the_pass():
    source = ACCUMULATE.replace(
        "    scf.yield",
        f"    %again = tensor.insert %first into %x[%i] : {T}\n"
        f"    %y = tensor.extract %again[%c1] : {T}\n    vector.print %y : f32\n    scf.yield",
    )
    text = flat(mlirnb.mlir(source, "licm").to_text())
    assert "1 → 2 copies" in text and text.count("now copies") == 1


def test_the_source_view_says_so_under_the_line():
    text = flat(mlirnb.mlir(ACCUMULATE, "licm").to_text("source"))
    assert "has a price: 0 → 1 copies" in text and "from this line adds a copy of 1 KiB × 8" in text


def test_the_buffers_view_offers_to_take_it_back():
    hoisted = mlirnb.mlir(ACCUMULATE, "licm").ir
    assert any("its own %zeros" in advice and "1 → 0 copies" in advice for advice in kept_promises(hoisted))


def test_ir_that_cannot_be_bufferized_is_not_called_a_pure_win():
    source = ACCUMULATE.replace("    scf.yield", f'    "my.use"(%v) : ({T}) -> ()\n    scf.yield')
    assert "They are not counted" in flat(mlirnb.mlir(source, "licm").to_text())


def test_nothing_is_bufferized_unless_an_op_on_tensors_moved(monkeypatch):
    monkeypatch.setattr(price, "memory_at", None)
    scalar = ACCUMULATE.replace("ins(%zero", "ins(%sum").replace(
        f"%e = tensor.empty() : {T}", "%k = arith.muli %n, %n : index"
    )
    for source in (SCALE, scalar.replace("outs(%e", "outs(%x")):
        assert "hoisted" in mlirnb.mlir(source, "licm").to_text()


def test_in_stablehlo_too_and_of_an_ops_two_copies_the_new_one_is_named():
    source = f"""func.func @f(%k: tensor<f32>, %at: tensor<i32>, %start: {T}) -> {T} {{
{COUNTERS}
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%a = %start) -> {T} {{
    %b = stablehlo.broadcast_in_dim %k, dims = [] : (tensor<f32>) -> {T}
    %h = stablehlo.slice %a [4:8] : ({T}) -> tensor<4xf32>
    %u = stablehlo.dynamic_update_slice %b, %h, %at : ({T}, tensor<4xf32>, tensor<i32>) -> {T}
    %next = stablehlo.add %u, %a : {T}
    scf.yield %next : {T}
  }}
  return %r : {T}
}}"""
    text = flat(mlirnb.mlir(source, "licm").to_text())
    assert "8 → 1, but 8 KiB copied" in text and "now copies 1 KiB × 8" in text


def test_of_two_copies_at_a_yield_the_new_one_is_blamed_on_the_hoisted_destination():
    source = f"""func.func @f(%a: {T}, %b: {T}) -> {T} {{
{COUNTERS}
  %r:2 = scf.for %i = %c0 to %c8 step %c1 iter_args(%x = %a, %y = %b) -> ({T}, {T}) {{
    %e = tensor.empty() : {T}
    %sum = linalg.add ins(%x, %y : {T}, {T}) outs(%e : {T}) -> {T}
    scf.yield %sum, %x : {T}, {T}
  }}
  return %r#0 : {T}
}}"""
    result = mlirnb.mlir(source, "licm")
    (row,) = [row for row in result.report("hoisting").rows if row.notes and row.tone == "warn"]
    assert "tensor.empty" in row.text
    assert "1 → 2 copies" in flat(result.to_text()) and "each trip hands on a copy" in flat(result.to_text())
