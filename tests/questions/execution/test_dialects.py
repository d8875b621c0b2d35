"""Each dialect computes what NumPy does, with and without the checks of a comparison."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlirnb
from mlirnb.questions.execution.counting import count_runs
from tests import support

MATRIX = np.arange(6, dtype="float32").reshape(2, 3)
MATMUL = """func.func @f(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}"""
PROGRAMS = {
    "math": (
        "(%x: vector<2xf32>) -> vector<2xf32> { %e = math.erf %x : vector<2xf32> %r = math.exp %e : vector<2xf32> return %r : vector<2xf32> }",
        ([0.0, 1.0],),
        [1, math.exp(math.erf(1))],
    ),
    "integer power": ("(%x: i32, %n: i32) -> i32 { %r = math.ipowi %x, %n : i32 return %r : i32 }", (-3, 5), -243),
    "power of an index": (
        "(%x: index, %n: index) -> index { %r = math.ipowi %x, %n : index return %r : index }",
        (-3, 5),
        -243,
    ),
    "index": ("(%a: index, %b: index) -> index { %r = index.ceildivs %a, %b return %r : index }", (7, 2), 4),
    "complex": (
        "(%z: complex<f64>) -> complex<f64> { %r = complex.mul %z, %z : complex<f64> return %r : complex<f64> }",
        (1 + 2j,),
        -3 + 4j,
    ),
    "bf16": ("(%x: bf16) -> bf16 { %r = arith.mulf %x, %x : bf16 return %r : bf16 }", (1.5,), 2.25),
    "cf": (
        "(%c: i1, %a: i8, %b: i8) -> i8 { cf.cond_br %c, ^end(%a : i8), ^end(%b : i8) ^end(%r: i8): return %r : i8 }",
        (False, 1, 2),
        2,
    ),
    "scf": (
        """(%t: tensor<4xindex>) -> tensor<4xindex> {
          %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xindex> {
            %one = tensor.from_elements %i : tensor<1xindex>
            scf.forall.in_parallel { tensor.parallel_insert_slice %one into %o[%i] [1] [1] : tensor<1xindex> into tensor<4xindex> }
          }
          return %r : tensor<4xindex> }""",
        ([9, 9, 9, 9],),
        [0, 1, 2, 3],
    ),
    "affine": (
        """(%m: memref<2x3xf32>) -> f32 {
          %r = affine.parallel (%n) = (0) to (6) reduce ("addf") -> f32 {
            %at:2 = affine.delinearize_index %n into (2, 3) : index, index
            %x = memref.load %m[%at#0, %at#1] : memref<2x3xf32>
            affine.yield %x : f32
          }
          return %r : f32 }""",
        (MATRIX,),
        15,
    ),
    "strided copy": (
        """(%m: memref<2x3xf32>) -> memref<2xf32> {
          %column = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xf32> to memref<2xf32, strided<[3], offset: 1>>
          %r = memref.alloc() : memref<2xf32>
          memref.copy %column, %r : memref<2xf32, strided<[3], offset: 1>> to memref<2xf32>
          return %r : memref<2xf32> }""",
        (MATRIX,),
        [1, 4],
    ),
    "strided DMA into another memory space": (
        """(%m: memref<2x3xf32>) -> f32 {
          %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c2 = arith.constant 2 : index %c3 = arith.constant 3 : index
          %fast = memref.alloc() : memref<2xf32, 1>
          %tag = memref.alloc() : memref<1xi32>
          affine.dma_start %m[0, 2], %fast[0], %tag[0], %c2, %c3, %c1 : memref<2x3xf32>, memref<2xf32, 1>, memref<1xi32>
          affine.dma_wait %tag[0], %c2 : memref<1xi32>
          %r = affine.load %fast[1] : memref<2xf32, 1>
          memref.dealloc %fast : memref<2xf32, 1>
          return %r : f32 }""",
        (MATRIX,),
        5,
    ),
    "reshape": (
        """(%t: tensor<?xf32>, %rows: index, %columns: index) -> tensor<?x?xf32> {
          %r = tensor.expand_shape %t [[0, 1]] output_shape [%rows, %columns] : tensor<?xf32> into tensor<?x?xf32>
          return %r : tensor<?x?xf32> }""",
        (MATRIX.ravel(), 2, 3),
        MATRIX,
    ),
    "atomic product": (
        """(%m: memref<i32>, %x: i32) -> i32 {
          %old = memref.atomic_rmw muli %x, %m[] : (i32, memref<i32>) -> i32
          %new = memref.load %m[] : memref<i32>
          %r = arith.addi %old, %new : i32
          return %r : i32 }""",
        (3, 5),
        18,
    ),
    "vector": (
        """(%m: memref<2x3xf32>, %pad: f32) -> vector<2xf32> {
          %c0 = arith.constant 0 : index
          %v = vector.transfer_read %m[%c0, %c0], %pad : memref<2x3xf32>, vector<2x4xf32>
          %zero = arith.constant dense<0.0> : vector<2xf32>
          %r = vector.multi_reduction <add>, %v, %zero [1] : vector<2x4xf32> to vector<2xf32>
          return %r : vector<2xf32> }""",
        (MATRIX, 100),
        [103, 112],
    ),
    "linalg": (
        """(%t: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
          %r = linalg.transpose ins(%t : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) permutation = [1, 0]
          return %r : tensor<?x?xf32> }""",
        (MATRIX, np.zeros((3, 2), "float32")),
        MATRIX.T,
    ),
    "bufferization": (
        """(%m: memref<?x3xf32>) -> tensor<?x3xf32> {
          %copy = bufferization.clone %m : memref<?x3xf32> to memref<?x3xf32>
          %t = bufferization.to_tensor %copy : memref<?x3xf32> to tensor<?x3xf32>
          %r = arith.addf %t, %t : tensor<?x3xf32>
          return %r : tensor<?x3xf32> }""",
        (MATRIX,),
        2 * MATRIX,
    ),
    "exclusive scan": (
        """(%v: vector<2x3xf32>, %first: vector<2xf32>) -> vector<2x3xf32> {
          %r:2 = vector.scan <add>, %v, %first {inclusive = false, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
          return %r#0 : vector<2x3xf32> }""",
        (MATRIX, [10, 20]),
        [[10, 10, 11], [20, 23, 27]],
    ),
    "inclusive scan": (
        """(%v: vector<3xi32>, %first: vector<i32>) -> vector<i32> {
          %r:2 = vector.scan <mul>, %v, %first {inclusive = true, reduction_dim = 0} : vector<3xi32>, vector<i32>
          return %r#1 : vector<i32> }""",
        ([2, 3, 4], 9),
        24,
    ),
    "clamp": (
        """(%x: vector<3xf32>, %low: vector<3xf32>, %high: vector<3xf32>) -> vector<3xf32> {
          %r = math.clampf %x to [%low, %high] : vector<3xf32>
          return %r : vector<3xf32> }""",
        ([0, 1.5, 5], [1, 1, 1], [2, 2, 2]),
        [1, 1.5, 2],
    ),
    "gather": (
        """(%t: tensor<2x3xf32>, %at: tensor<2x1xi32>) -> tensor<2x2xf32> {
          %r = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
          return %r : tensor<2x2xf32> }""",
        (MATRIX, [[2], [0]]),
        MATRIX.T[[2, 0]],
    ),
    "pack with padding and a dynamic tile": (
        """(%t: tensor<?x?xf32>, %out: tensor<?x?x?xf32>, %tile: index, %pad: f32) -> tensor<?x?x?xf32> {
          %r = linalg.pack %t padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]
            into %out : tensor<?x?xf32> -> tensor<?x?x?xf32>
          return %r : tensor<?x?x?xf32> }""",
        (MATRIX, np.zeros((2, 2, 2), "float32"), 2, 9),
        [[[0, 1], [3, 4]], [[2, 9], [5, 9]]],
    ),
    "unpack": (
        """(%packed: memref<2x3xf32>, %m: memref<5xf32>) -> memref<5xf32> {
          linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [3] into %m : memref<2x3xf32> -> memref<5xf32>
          return %m : memref<5xf32> }""",
        (MATRIX, np.zeros(5, "float32")),
        range(5),
    ),
    "f8": (
        "(%t: tensor<2xf8E4M3FN>) -> tensor<2xf8E4M3FN> { %r = arith.mulf %t, %t : tensor<2xf8E4M3FN> return %r : tensor<2xf8E4M3FN> }",
        ([1.25, -3],),
        [1.5, 9],
    ),
    "unranked copy": (
        """(%from: memref<*xf32>, %to: memref<*xf32>) -> memref<*xf32> {
          memref.copy %from, %to : memref<*xf32> to memref<*xf32>
          return %to : memref<*xf32> }""",
        (MATRIX, np.zeros_like(MATRIX)),
        MATRIX,
    ),
    "memory space that is a string": (
        '(%m: memref<f32, strided<[], offset: ?>, "fast">) -> f32 { %r = memref.load %m[] : memref<f32, strided<[], offset: ?>, "fast"> return %r : f32 }',
        (3,),
        3,
    ),
    "memref of vectors": (
        """(%m: memref<?xvector<3xf32>>) -> memref<?xvector<3xf32>> {
          %last = affine.load %m[1] : memref<?xvector<3xf32>>
          affine.store %last, %m[0] : memref<?xvector<3xf32>>
          return %m : memref<?xvector<3xf32>> }""",
        (MATRIX,),
        MATRIX[[1, 1]],
    ),
    "allocation with strides": (
        """(%m: memref<2x3xf32>, %stride: index) -> memref<2x3xf32, strided<[1, ?], offset: 2>> {
          %r = memref.alloc()[%stride] : memref<2x3xf32, strided<[1, ?], offset: 2>>
          memref.copy %m, %r : memref<2x3xf32> to memref<2x3xf32, strided<[1, ?], offset: 2>>
          return %r : memref<2x3xf32, strided<[1, ?], offset: 2>> }""",
        (MATRIX, 4),
        MATRIX,
    ),
    "allocation in tiles": (
        """(%x: f32) -> f32 {
          %m = memref.alloc() : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
          affine.store %x, %m[5] : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
          %r = affine.load %m[5] : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
          return %r : f32 }""",
        (3,),
        3,
    ),
    "vector access in two dimensions": (
        """(%m: memref<2x3xf32>, %i: index) -> memref<2x3xf32> {
          %c0 = arith.constant 0 : index
          %v = vector.load %m[%c0, %i] : memref<2x3xf32>, vector<2x2xf32>
          vector.store %v, %m[%c0, %c0] : memref<2x3xf32>, vector<2x2xf32>
          return %m : memref<2x3xf32> }""",
        (MATRIX, 1),
        [[1, 2, 2], [4, 5, 5]],
    ),
    "a scope that holds a loop and gives back its stack": (
        """(%x: f32) -> f32 {
          %sum = affine.for %i = 0 to 100 iter_args(%s = %x) -> f32 {
            %next = memref.alloca_scope -> f32 {
              %big = memref.alloca() : memref<200000xf32>
              affine.for %j = 0 to 2 { affine.store %x, %big[%j] : memref<200000xf32> }
              %y = affine.load %big[1] : memref<200000xf32>
              %r = arith.addf %s, %y : f32
              memref.alloca_scope.return %r : f32
            }
            affine.yield %next : f32
          }
          return %sum : f32 }""",
        (1,),
        101,
    ),
    "stablehlo": (MATMUL.removeprefix("func.func @f"), (MATRIX, MATRIX.T), MATRIX @ MATRIX.T),
    "tosa": (
        "(%t: tensor<2x3xf32>) -> tensor<2x1xf32> { %r = tosa.reduce_sum %t {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32> return %r : tensor<2x1xf32> }",
        (MATRIX,),
        [[3], [12]],
    ),
    "llvm": ("(%p: !llvm.ptr) -> f32 { %r = llvm.load %p : !llvm.ptr -> f32 return %r : f32 }", (MATRIX[1],), 3),
}


# `to-loops` takes no gather and no unpack of buffers, and `canonicalize` drops a scope that is all of a loop's body.
OTHER_PASSES = {
    "unpack": "canonicalize",
    "gather": "canonicalize",
    "a scope that holds a loop and gives back its stack": "lower-affine",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_dialect(name):
    text, arguments, expected = PROGRAMS[name]
    result = mlirnb.mlir(f"func.func @f{text}", passes=OTHER_PASSES.get(name, "to-linalg,to-loops,canonicalize"))
    np.testing.assert_allclose(result.stages[0].run(*arguments).values[0], expected, rtol=1e-6)
    verdict = result.compare(*arguments)
    assert verdict.outcome == "same", verdict.reason


DIVISIONS = """func.func @f(%a: vector<4xi8>, %b: vector<4xi8>) -> (vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %floor = arith.floordivsi %a, %b : vector<4xi8>
  %ceil = arith.ceildivsi %a, %b : vector<4xi8>
  %unsigned = arith.ceildivui %a, %b : vector<4xi8>
  return %floor, %ceil, %unsigned : vector<4xi8>, vector<4xi8>, vector<4xi8>
}"""


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(-127, 127), st.integers(-128, 127).filter(bool)), min_size=4, max_size=4))
def test_rounded_divisions(pairs):
    floor, ceil, unsigned = mlirnb.mlir(DIVISIONS).run(*zip(*pairs, strict=True)).values
    assert floor.tolist() == [a // b for a, b in pairs]
    assert ceil.tolist() == [-(-a // b) for a, b in pairs]
    assert unsigned.view("uint8").tolist() == [-(-(a % 256) // (b % 256)) for a, b in pairs]


def test_prints():
    text = """func.func private @printMemrefI32(memref<*xi32>)
    func.func @main(%m: memref<2x1xi32>) {
      %v = arith.constant dense<[[1.5, 2.0], [3.0, -4.0]]> : vector<2x2xf32>
      %n = arith.constant -7 : i8
      vector.print %v : vector<2x2xf32>
      vector.print str "100% \\"sure\\"\\n"
      vector.print %n : i8 punctuation <comma>
      %any = memref.cast %m : memref<2x1xi32> to memref<*xi32>
      call @printMemrefI32(%any) : (memref<*xi32>) -> ()
      return
    }"""
    printed = '( ( 1.5, 2 ), ( 3, -4 ) )\n100% "sure"\n-7, Memref sizes = [2, 1] data =\n[[5], [6]]\n'
    assert mlirnb.mlir(text).run([[5], [6]]).output == printed


C_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#include <ctype.h>
#include <errno.h>
struct point { char tag; long x; double y; };
static _Thread_local int calls;
__attribute__((constructor)) static void early(void) { calls = 40; }
static int order(const void *a, const void *b) { calls++; return *(const int *)a - *(const int *)b; }
static char tag_of(struct point p) { errno = 0; return isalpha(p.tag) ? p.tag : '?'; }
int main(int argc, char **argv) {
  int *numbers = calloc(1, sizeof(int));
  numbers = realloc(numbers, 2 * sizeof(int));
  numbers[1] = -5;
  qsort(numbers, 2, sizeof(int), order);
  struct point p = {'a', argc, cbrt(27.0)}, q;
  memcpy(&q, &p, sizeof p);
  char text[40];
  snprintf(text, sizeof text, "%d %d %c %.1f", numbers[0], calls, tag_of(q), q.y);
  switch (text[0]) { case '-': puts(text); break; case '1': abort(); }
  fprintf(stderr, "done\\n");
  free(numbers);
  exit(259);
}"""


def test_a_c_program():
    text = support.run(
        "clang",
        "-x",
        "c",
        "-O1",
        "-g",
        "-Xclang",
        "-disable-llvm-passes",
        "-S",
        "-emit-llvm",
        "-o-",
        "-",
        text=C_PROGRAM,
    )
    result = mlirnb.llvm(text, passes=["sroa", "licm", "default<O2>"])
    run = result.run()
    assert (run.values, run.output, run.status) == ((), "-5 41 a 3.0\ndone\n", 3)
    assert result.compare().outcome == "same"


def test_passes_of_a_tool_down_to_the_llvm_dialect():
    text = f"func.func @f{PROGRAMS['strided DMA into another memory space'][0]}"
    assert mlirnb.mlir(text, passes="lower-affine", tool=support.program("mlir-opt")).compare().outcome == "same"
    passes = ["lower-affine", "convert-scf-to-cf", "convert-to-llvm", "reconcile-unrealized-casts"]
    result = mlirnb.mlir(support.SCALE, passes=passes, tool=support.program("mlir-opt"))
    assert "llvm.func" in result.ir and result.compare().outcome == "same"


def test_the_lowering_passes():
    input_, linalg, loops = (stage.ir for stage in mlirnb.mlir(MATMUL, passes=["to-linalg", "to-loops"]).stages)
    assert "stablehlo." in input_ and "stablehlo." not in linalg and "linalg.matmul" in linalg
    assert "scf.for" in loops and "linalg." not in loops and "tensor<" not in loops
    assert not mlirnb.mlir(support.SCALE, passes="to-loops").stages[-1].changed


@pytest.mark.parametrize(
    ("name", "ours"), [("stablehlo-legalize-to-linalg", "to-linalg"), ("convert-tensor-to-linalg", "to-loops")]
)
def test_a_missing_upstream_pass_names_ours(name, ours):
    with pytest.raises(mlirnb.Error, match=rf"(?s){ours}.*--tool"):
        mlirnb.mlir(MATMUL, passes=name)


def test_llvm_continues_from_mlir_with_its_lines():
    result = mlirnb.llvm(mlirnb.mlir(support.SCALE), passes="licm")
    (square,) = re.findall(r"fmul float (%\w+), \1, !dbg (!\d+)", result.ir)
    assert f"{square[1]} = !DILocation(line: 4," in result.ir
    assert "@malloc" not in result.ir
    assert any(remark.verdict == "hoisted" for remark in result.remarks)


@pytest.mark.parametrize("name", ["linalg", "strided copy", "stablehlo", "memory space that is a string"])
def test_a_function_still_takes_arrays_in_llvm(name):
    text, arguments, expected = PROGRAMS[name]
    result = mlirnb.llvm(mlirnb.mlir(f"func.func @f{text}"), passes=["licm", "default<O2>"])
    np.testing.assert_allclose(result.run(*arguments).values[0], expected)
    assert result.compare().outcome == "same", result.verdict.reason


@pytest.mark.parametrize("kind", ["f8E4M3FN", "f8E5M2", "f8E4M3FNUZ", "f8E5M2FNUZ"])
def test_a_cast_to_f8_rounds_as_an_argument_does(kind):
    text = f"""func.func @f(%wide: tensor<?xf32>, %given: tensor<?x{kind}>) -> (tensor<?x{kind}>, tensor<?xf32>) {{
      %cast = arith.truncf %wide : tensor<?xf32> to tensor<?x{kind}>
      %back = arith.extf %given : tensor<?x{kind}> to tensor<?xf32>
      return %cast, %back : tensor<?x{kind}>, tensor<?xf32>
    }}"""
    numbers = np.concatenate([np.arange(-200, 200, 0.25), np.arange(-64, 64) / 2048, [np.nan]]).astype("float32")
    np.testing.assert_array_equal(*mlirnb.mlir(text).run(numbers, numbers).values)


@pytest.mark.parametrize("wide", ["f16", "bf16", "f64"])
def test_f8_is_cast_from_and_to_any_float(wide):
    casts = f"%n = arith.truncf %x : {wide} to f8E4M3FN %r = arith.extf %n : f8E4M3FN to {wide}"
    assert mlirnb.mlir(f"func.func @f(%x: {wide}) -> {wide} {{ {casts} return %r : {wide} }}").run(1.3).values == (
        1.25,
    )


def test_an_elided_constant_is_named():
    text = "func.func @f() -> tensor<4xf32> {\n%r = arith.constant dense_resource<__elided__> : tensor<4xf32>\nreturn %r : tensor<4xf32> }"
    assert "'arith.constant', whose data is elided on line 2" in mlirnb.mlir(text).compare().reason


def test_scanning_and_complex_division_in_c():
    source = """#include <stdio.h>
    double f(double x) { int n; sscanf("4", "%d", &n); return __imag__ (n / __builtin_complex(0.0, x)); }"""
    result = mlirnb.llvm(support.run("clang", "-x", "c", "-g", "-S", "-emit-llvm", "-o-", "-", text=source), "sroa")
    assert result.run(2).values == (-2,) and result.compare().outcome == "same"


def test_an_op_that_cannot_be_lowered_is_named():
    text = 'func.func @f() {\n  "my.op"() : () -> ()\n  return\n}\nfunc.func @g() { return }'
    for lower in (lambda result: result.run(function="f"), mlirnb.llvm):
        with pytest.raises(mlirnb.Error, match=r"2:3: mlirnb cannot lower 'my\.op'"):
            lower(mlirnb.mlir(text))
    assert mlirnb.mlir(text).run(function="g").values == ()


COLLATZ = """\
func.func @collatz(%start: i32) -> i32 {
  %one = arith.constant 1 : i32
  %end = scf.while (%n = %start) : (i32) -> i32 {
    %more = arith.cmpi ne, %n, %one : i32
    scf.condition(%more) %n : i32
  } do {
  ^body(%n: i32):
    %odd = arith.trunci %n : i32 to i1
    %next = scf.if %odd -> i32 {
      %three = arith.constant 3 : i32
      %triple = arith.muli %n, %three : i32
      %up = arith.addi %triple, %one : i32
      scf.yield %up : i32
    } else {
      %down = arith.shrui %n, %one : i32
      scf.yield %down : i32
    }
    scf.yield %next : i32
  }
  return %end : i32
}"""


def test_ops_are_counted_in_both_languages():
    result = mlirnb.mlir(COLLATZ)
    counts = {op.name: runs for op, runs in count_runs(result.stages[0], [6]).items()}
    assert [counts[name] for name in ("scf.while", "arith.cmpi", "arith.muli", "arith.shrui")] == [1, 9, 2, 6]
    counts = {op.name: runs for op, runs in count_runs(mlirnb.llvm(result).stages[0], [6]).items()}
    assert [counts[name] for name in ("ret", "icmp", "mul", "lshr")] == [1, 9, 2, 6]


def test_ops_after_an_exit_are_not_counted():
    text = "declare void @exit(i32)\ndefine i32 @main() {\n  call void @exit(i32 0)\n  ret i32 1\n}"
    counts = {op.name: runs for op, runs in count_runs(mlirnb.llvm(text).stages[0]).items()}
    assert (counts["call"], counts["ret"]) == (1, 0)
