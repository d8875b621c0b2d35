"""What the models in `semantics/bufferizable` say of the ops that other tests leave out, and the copies that follow."""

import pytest

import mlirnb
from tests.questions.test_bufferization import T, analyse, names
from tests.questions.test_emitted_copies import bufferized, copy_rows, function, headline_count


def use_of(value, name):
    return next((use.operation, use.index) for use in value.uses if use.operation.name == name)


@pytest.mark.parametrize(
    ("vector", "start", "is_read"),
    [("vector<8xf32>", "%c0", False), ("vector<4xf32>", "%c0", True), ("vector<8xf32>", "%i", True)],
)
def test_a_transfer_reads_its_destination_unless_it_overwrites_it_all(vector, start, is_read):
    body = f"%c0 = arith.constant 0 : index\n%r = vector.transfer_write %v, %t[{start}] : {vector}, {T}"
    _, state, v = analyse(body, f", %v: {vector}")
    assert state.is_value_read(v["t"]) == is_read


def test_a_mask_around_a_write_defines_its_result():
    body = f"%r = vector.mask %mask {{ vector.transfer_write %v, %t[%i] : vector<8xf32>, {T} }} : vector<8xi1> -> {T}"
    _, state, v = analyse(body, ", %v: vector<8xf32>, %mask: vector<8xi1>")
    assert list(state.find_definitions(v["r"])) == [v["r"]]
    written = v["r"].owner.regions[0].block.first_op.results[0]
    assert [alias.value for alias in state.get_aliasing_values(*use_of(written, "vector.yield"))] == [v["r"]]


def test_a_block_argument_is_any_of_the_tensors_that_branches_give_it():
    source = f"""func.func @f(%t: {T}, %s: f32, %i: index, %c: i1) -> {T} {{
      %written = tensor.insert %s into %t[%i] : {T}
      %ones = arith.constant dense<1.0> : {T}
      cf.cond_br %c, ^join(%written : {T}), ^other
    ^other:
      cf.br ^join(%ones : {T})
    ^join(%either: {T}):
      return %either : {T}
    }}"""
    state = mlirnb.mlir(source).bufferization()
    either = state.module.body.block.first_op.regions[0].last_block.args[0]
    given = [alias.op.operands[alias.index] for alias in state.get_aliasing_op_operands(either)]
    assert names(given) == {"written", "ones"}


def test_a_tensor_is_read_through_its_slices():
    slices = f"%part = tensor.extract_slice %t[0] [4] [1] : {T} to tensor<4xf32>"
    _, state, v = analyse(slices)
    assert not state.is_value_read(v["t"])
    _, state, v = analyse(f"{slices}\n%x = tensor.extract %part[%i] : tensor<4xf32>")
    assert state.is_value_read(v["t"])


def test_a_parallel_insert_reads_its_source():
    body = f"""%r = scf.forall (%j) in (2) shared_outs(%out = %t) -> {T} {{
      scf.forall.in_parallel {{
        tensor.parallel_insert_slice %half into %out[%j] [4] [1] : tensor<4xf32> into {T}
      }}
    }}"""
    _, state, v = analyse(body, ", %half: tensor<4xf32>")
    assert state.is_value_read(v["half"])


def test_a_while_loop_that_gives_no_tensor_back_aliases_nothing():
    body = f"scf.while (%a = %t) : ({T}) -> () {{\nscf.condition(%c)\n}} do {{\nscf.yield %t : {T}\n}}"
    _, state, v = analyse(body)
    assert not state.get_aliasing_values(*use_of(v["t"], "scf.while"))


@pytest.mark.parametrize(("flags", "copies"), [("restrict", 1), ("restrict writable", 0)])
def test_a_write_to_a_tensor_of_a_buffer_copies_unless_that_is_writable(flags, copies):
    body = (
        f"%m = memref.alloc() : memref<8xf32>\n%whole = bufferization.to_tensor %m {flags} : memref<8xf32> to {T}\n"
        f"%r = tensor.insert %s into %whole[%i] : {T}"
    )
    result = bufferized(function(body))
    assert headline_count(result) == result.ir.count("memref.copy") == copies
    assert ("writable" in str(copy_rows(result))) == bool(copies)


def test_a_function_without_a_body_may_write_its_argument():
    body = f"func.call @unseen(%t) : ({T}) -> ()\n%r = tensor.extract %t[%i] : {T}"
    result = bufferized(f"func.func private @unseen({T})\n{function(body, 'f32')}")
    assert list(copy_rows(result)) == [3]
    assert "line 4" in str(copy_rows(result)[3])


def test_a_copy_that_the_input_has_is_called_that():
    body = f"%m = memref.alloc() : memref<8xf32>\n%n = memref.alloc() : memref<8xf32>\nmemref.copy %m, %n : memref<8xf32> to memref<8xf32>\n%r = tensor.insert %s into %t[%i] : {T}"
    assert "is in the input" in str(copy_rows(bufferized(function(body)))[4])


def test_a_buffer_of_complex_numbers_has_two_parts_an_element():
    kind = "tensor<8xcomplex<f32>>"
    source = f"""func.func @f(%t: {kind}, %z: complex<f32>, %i: index) -> ({kind}, {kind}) {{
      %new = tensor.insert %z into %t[%i] : {kind}
      return %new, %t : {kind}, {kind}
    }}"""
    assert copy_rows(bufferized(source))[2]["margin"].startswith("copies 64 B")
