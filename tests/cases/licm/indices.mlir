// What is known of integers decides which accesses meet. In each loop one load meets the store and one does not.
func.func @affine_divisions(%m: memref<64xi32>, %v: i32, %s: index) {
  affine.for %i = 0 to 100 {
    affine.store %v, %m[%i mod 8] : memref<64xi32>
    affine.load %m[7] : memref<64xi32> // blocked: may overwrite
    affine.load %m[8] : memref<64xi32> // hoisted: [8] and [0..7]
  }
  affine.for %i = 9 to 12 {
    affine.store %v, %m[%i mod 8] : memref<64xi32>
    affine.load %m[1] : memref<64xi32> // blocked: may overwrite
    affine.load %m[0] : memref<64xi32> // hoisted: [0] and [1..3]
  }
  affine.for %i = -5 to 16 {
    affine.store %v, %m[%i floordiv 4 + 8] : memref<64xi32>
    affine.load %m[6] : memref<64xi32> // blocked: may overwrite
    affine.load %m[5] : memref<64xi32> // hoisted: [5] and [6..11]
  }
  affine.for %i = 0 to 14 {
    affine.store %v, %m[%i ceildiv 4] : memref<64xi32>
    affine.load %m[4] : memref<64xi32> // blocked: may overwrite
    affine.load %m[5] : memref<64xi32> // hoisted: [5] and [0..4]
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %m[%i mod symbol(%s)] : memref<64xi32>
    affine.load %m[63] : memref<64xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %m[%i floordiv -1 + 63] : memref<64xi32>
    affine.load %m[60] : memref<64xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %m[%i * symbol(%s)] : memref<64xi32>
    affine.load %m[63] : memref<64xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 100 {
    %low = affine.min affine_map<(d0) -> (d0, 9)>(%i)
    %at = affine.max affine_map<(d0) -> (d0, 2)>(%low)
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[9] : memref<64xi32> // blocked: may overwrite
    affine.load %m[1] : memref<64xi32> // hoisted: [1] and [2..9]
  }
  return
}
func.func @arithmetic(%m: memref<64xi32>, %v: i32, %k: index, %c: i1) {
  %c2 = index.constant 2
  %c8 = index.constant 8
  %c9 = index.constant 9
  affine.for %i = 0 to 16 {
    %half = index.divs %i, %c2
    %at = index.shl %half, %c2
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[28] : memref<64xi32> // blocked: may overwrite
    affine.load %m[27] : memref<64xi32> // hoisted: always differ
  }
  affine.for %i = 0 to 16 {
    %at = index.shru %i, %c2
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[3] : memref<64xi32> // blocked: may overwrite
    affine.load %m[4] : memref<64xi32> // hoisted
  }
  // A signed remainder may be negative; an unsigned one is not.
  affine.for %i = -20 to 20 {
    %rest = index.rems %i, %c8
    %at = index.add %rest, %c8
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[1] : memref<64xi32> // blocked: may overwrite
    affine.load %m[0] : memref<64xi32> // hoisted
  }
  affine.for %i = -20 to 20 {
    %at = index.remu %i, %c8
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[7] : memref<64xi32> // blocked: may overwrite
    affine.load %m[8] : memref<64xi32> // hoisted
  }
  affine.for %i = 0 to 20 {
    %at = index.remu %i, %k
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[19] : memref<64xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 20 {
    %at = index.rems %i, %c8
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[7] : memref<64xi32> // blocked: may overwrite
    affine.load %m[8] : memref<64xi32> // hoisted
  }
  affine.for %i = 0 to 4 {
    %square = index.mul %i, %i
    %at = index.sub %c9, %square
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[0] : memref<64xi32> // blocked: may overwrite
    affine.load %m[10] : memref<64xi32> // hoisted
  }
  affine.for %i = 0 to 4 {
    %at = arith.select %c, %i, %c9 : index
    memref.store %v, %m[%at] : memref<64xi32>
    affine.load %m[9] : memref<64xi32> // blocked: may overwrite
    affine.load %m[10] : memref<64xi32> // hoisted
  }
  return
}
func.func @narrow_integers_wrap(%m: memref<?xi32>, %v: i32) {
  %big = arith.constant 100 : i8
  affine.for %i = 0 to 100 {
    %byte = arith.index_cast %i : index to i8
    %sum = arith.addi %byte, %big : i8
    %at = arith.index_cast %sum : i8 to index
    affine.store %v, %m[0] : memref<?xi32> // blocked: may write there too
    memref.store %v, %m[%at] : memref<?xi32>
  }
  affine.for %i = 0 to 20 {
    %byte = arith.index_cast %i : index to i8
    %sum = arith.addi %byte, %big overflow<nsw> : i8
    %at = arith.index_cast %sum : i8 to index
    affine.store %v, %m[0] : memref<?xi32> // hoisted
    memref.store %v, %m[%at] : memref<?xi32>
  }
  affine.for %i = 200 to 300 {
    %byte = arith.index_cast %i : index to i8
    %at = arith.index_castui %byte : i8 to index
    memref.store %v, %m[%at] : memref<?xi32>
    affine.load %m[0] : memref<?xi32> // blocked: may overwrite
    affine.load %m[256] : memref<?xi32> // hoisted
  }
  return
}
// From 64 bits to 64 bits nothing is extended, so the sign bit stays.
func.func @an_unsigned_cast_keeps_the_sign_bit(%n: index, %wide: i64, %narrow: i32, %m: memref<4xi32>) {
  %c3 = arith.constant 3 : index
  %signed = arith.index_castui %wide : i64 to index
  %also_signed = index.castu %wide : i64 to index
  %natural = arith.index_castui %narrow : i32 to index
  %0 = arith.minsi %signed, %c3 : index
  %1 = arith.minsi %also_signed, %c3 : index
  %2 = arith.minsi %natural, %c3 : index
  affine.for %i = 0 to %n {
    memref.load %m[%0] : memref<4xi32> // blocked: outside the bounds
    memref.load %m[%1] : memref<4xi32> // blocked: outside the bounds
    memref.load %m[%2] : memref<4xi32> // hoisted: cannot trap
  }
  return
}
func.func @a_large_factor_may_wrap(%m: memref<?xi32>, %v: i32, %n: index) {
  %huge = arith.constant 0x4000000000000000 : index
  affine.for %i = 1 to 5 {
    %at = arith.muli %i, %huge : index
    memref.store %v, %m[%at] : memref<?xi32>
    affine.load %m[0] : memref<?xi32> // blocked: may overwrite
  }
  return
}
func.func @a_triangle(%m: memref<?xi32>, %v: i32) {
  affine.for %i = 1 to 8 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      affine.store %v, %m[%j] : memref<?xi32>
      affine.load %m[%i - 1] : memref<?xi32> // blocked: may overwrite
      affine.load %m[%i] : memref<?xi32> // hoisted: always differ
    }
  }
  return
}
