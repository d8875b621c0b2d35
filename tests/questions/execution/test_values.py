"""What goes into a run and what comes out."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import mlirnb

SHIFT = """\
func.func @shift(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %to, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %x = affine.load %from[%i] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %to[%i] : memref<?xi32>
  }
  return
}"""


def identity(kind):
    return mlirnb.mlir(f"func.func @same(%x: {kind}) -> {kind} {{ return %x : {kind} }}")


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("i1", True, True),
        ("i4", -3, -3),
        ("i8", 255, -1),
        ("ui8", 255, 255),
        ("i48", -(2**40), -(2**40)),
        ("i64", -(2**63), -(2**63)),
        ("index", np.int32(7), 7),
        ("f16", 1.5, 1.5),
        ("bf16", 1.00390625, 1.0),
        ("f32", 2, 2.0),
        ("f64", 0.1, 0.1),
        ("complex<f32>", 1 - 2j, 1 - 2j),
    ],
)
def test_numbers_come_back_as_python_numbers(kind, value, expected):
    (result,) = identity(kind).run(value).values
    assert result == expected and type(result) is type(expected)


@pytest.mark.parametrize(
    ("kind", "array"),
    [
        ("vector<2x3xf32>", np.arange(6, dtype="float32").reshape(2, 3)),
        ("vector<10xi1>", np.arange(10) % 3 == 0),
        ("vector<i16>", np.array(5, "int16")),
        ("tensor<?x2xi1>", np.array([[True, False]])),
        ("tensor<f64>", np.array(2.5)),
        ("memref<0x3xi8>", np.zeros((0, 3), "int8")),
        ("memref<2xbf16>", np.array([1.5, -2], "float32")),
        ("memref<2xi4>", np.array([-8, 7], "int8")),
        ("memref<2xcomplex<f64>>", np.array([1j, 2])),
        ("memref<2x2xi32, strided<[1, 7], offset: 3>>", np.array([[1, 2], [3, 4]], "int32")),
        ("memref<2x2xi32, affine_map<(i, j)[s] -> (i * 5 + j + s)>>", np.array([[1, 2], [3, 4]], "int32")),
        ("memref<2xi32, #gpu.address_space<workgroup>>", np.array([1, 2], "int32")),
    ],
)
def test_arrays_come_back_unchanged(kind, array):
    (result,) = identity(kind).run(array).values
    np.testing.assert_array_equal(result, array, strict=True)


@settings(max_examples=25)
@given(
    arrays("int16", array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=5)),
    st.sampled_from([1, 2, -1]),
    st.booleans(),
    st.sampled_from(["", ", strided<[?, ?], offset: ?>", ", strided<[?, 1]>"]),
)
def test_any_view_fits_any_layout(array, step, is_transposed, layout):
    view = (array.T if is_transposed else array)[::step, ::step]
    run = identity(f"memref<?x?xi16{layout}>").run(view)
    np.testing.assert_array_equal(run.values[0], view, strict=True)
    np.testing.assert_array_equal(run.arguments[0], view, strict=True)


def test_the_callers_arrays_are_not_changed():
    source, target = np.array([1, 2], "int32"), np.zeros(2, "int32")
    assert mlirnb.mlir(SHIFT).run(source, target).arguments[1].tolist() == [2, 4]
    assert target.tolist() == [0, 0]


def test_arrays_that_overlap_do_so_in_the_run():
    array = np.ones(4, "int32")
    assert mlirnb.mlir(SHIFT).run(array[:-1], array[1:]).arguments[1].tolist() == [2, 4, 8]
    assert mlirnb.mlir(SHIFT).run(array[::2], array[::2]).arguments[0].tolist() == [2, 2]


def test_lists_are_converted():
    assert mlirnb.mlir(SHIFT).run([3, 4], [0, 0]).arguments[1].tolist() == [6, 8]


def test_a_tensor_argument_keeps_its_value():
    text = """func.func @set(%t: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
      %c0 = arith.constant 0 : index
      %r = tensor.insert %x into %t[%c0] : tensor<2xi32>
      return %r : tensor<2xi32>
    }"""
    run = mlirnb.mlir(text).run([1, 2], 9)
    assert (run.values[0].tolist(), run.arguments[0].tolist()) == ([9, 2], [1, 2])


def test_llvm_takes_arrays_for_pointers_and_returns_a_structs_fields():
    text = """define {i32, double} @f(ptr %p, ptr %q, i8 signext %k) {
      %x = load double, ptr %p
      store double 7.0, ptr %p
      %is_null = icmp eq ptr %q, null
      %n = select i1 %is_null, i8 %k, i8 0
      %wide = sext i8 %n to i32
      %a = insertvalue {i32, double} poison, i32 %wide, 0
      %b = insertvalue {i32, double} %a, double %x, 1
      ret {i32, double} %b
    }"""
    run = mlirnb.llvm(text).run(np.array([2.5]), None, -3)
    assert run.values == (-3, 2.5) and run.arguments[0].tolist() == [7.0]


ZEROS = np.zeros(4, "int32")


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("i32", (), r"@same\(%x: i32\) takes 1 argument, not 0"),
        ("i32", (1.5,), "%x of @same is i32, but it was given a float"),
        ("i8", (256,), "256 does not fit"),
        ("f32", ("1",), "given a str"),
        ("memref<3xi32>", (ZEROS,), r"is memref<3xi32>, but the array has the shape \(4,\)"),
        ("memref<?x?xi32>", (ZEROS,), "has the shape"),
        ("memref<4xf32>", (ZEROS,), r"holds int32. Convert it with .astype\('float32'\)"),
        ("memref<2xi32>", ([1, "a"],), "given a str"),
        ("memref<memref<i32>>", (ZEROS,), r"1:1: a value of type memref<memref<i32>> cannot go into a run"),
        ("i128", (1,), "a value of type i128"),
    ],
)
def test_a_wrong_argument_is_named(kind, arguments, message):
    with pytest.raises(mlirnb.Error, match=message):
        identity(kind).run(*arguments)


def test_a_wrong_argument_is_an_error_in_a_comparison_too():
    with pytest.raises(mlirnb.Error, match="given a float"):
        identity("i32").compare(1.5)


def test_an_overlap_that_the_types_cannot_keep_is_refused():
    with pytest.raises(mlirnb.Error, match="the arrays for %from and %to overlap"):
        mlirnb.mlir(SHIFT).run(ZEROS[::2], ZEROS[:2])


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), None, "1"])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(mlirnb.Error, match="timeout must be"):
        identity("i32").run(1, timeout=timeout)


def constants(*heads):
    body = "() -> i32 {{ %c = arith.constant {} : i32 return %c : i32 }}"
    return mlirnb.mlir("\n".join(f"func.func {head}{body.format(n)}" for n, head in enumerate(heads)))


def test_the_entry_is_the_named_function_or_main_or_the_only_public_one():
    assert constants("@f", "@main").run().values == (1,)
    assert constants("private @f", "@main").run(function="f").values == (0,)
    assert constants("private @f", '@"größe"').run().values == (1,)
    with pytest.raises(mlirnb.Error, match=r"Say which function .*: f, g"):
        constants("@f", "@g").run()
    with pytest.raises(mlirnb.Error, match="Did you mean 'main'"):
        constants("@main").run(function="mian")
    with pytest.raises(mlirnb.Error, match="no function with a body"):
        constants().run()


def test_each_stage_runs_also_after_pickling():
    result = pickle.loads(pickle.dumps(mlirnb.mlir(SHIFT, passes=["lower-affine", "convert-scf-to-cf"])))
    assert [stage.run([1], [0]).arguments[1].tolist() for stage in result.stages] == [[2]] * 3
