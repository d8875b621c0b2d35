"""Programs for the tests of `--run`."""

AFFINE_LICM = "affine-loop-invariant-code-motion"
# That pass hoists the load of %by, which is wrong where the two arguments overlap.
SHIFT = """\
func.func @shift(%by: memref<4x4xi32>, %m: memref<4x4xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %k = affine.load %by[1, 1] : memref<4x4xi32>
      %x = affine.load %m[%i, %j] : memref<4x4xi32>
      %y = arith.addi %x, %k : i32
      affine.store %y, %m[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
"""
FILL = """\
func.func @fill(%m: memref<?xi32>, %k: i32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %square = arith.muli %k, %k : i32
    affine.store %square, %m[%i] : memref<?xi32>
  }
  return
}
"""
