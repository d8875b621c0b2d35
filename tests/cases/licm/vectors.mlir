// Each access covers all the lanes of its vector.
!four = vector<4xi32>
func.func @what_each_store_covers(%m: memref<16xi32>, %v: !four, %mask: vector<4xi1>, %offsets: !four) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 4 {
    affine.load %m[7] : memref<16xi32> // blocked: the vector.store
    affine.load %m[8] : memref<16xi32> // hoisted
    vector.store %v, %m[%c4] : memref<16xi32>, !four // blocked: read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[7] : memref<16xi32> // blocked: the affine.vector_store
    affine.load %m[8] : memref<16xi32> // hoisted
    affine.vector_store %v, %m[4] : memref<16xi32>, !four // blocked: read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[7] : memref<16xi32> // blocked: the vector.transfer_write
    affine.load %m[8] : memref<16xi32> // hoisted
    vector.transfer_write %v, %m[%c4] : !four, memref<16xi32> // blocked: read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[7] : memref<16xi32> // blocked: the vector.maskedstore
    affine.load %m[8] : memref<16xi32> // hoisted
    vector.maskedstore %m[%c4], %mask, %v : memref<16xi32>, vector<4xi1>, !four // blocked: read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[7] : memref<16xi32> // blocked: the vector.compressstore
    affine.load %m[8] : memref<16xi32> // hoisted
    vector.compressstore %m[%c4], %mask, %v : memref<16xi32>, vector<4xi1>, !four // blocked: read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[0] : memref<16xi32> // blocked: the vector.scatter
    vector.scatter %m[%c4] [%offsets], %mask, %v : memref<16xi32>, !four, vector<4xi1>, !four // blocked: read that memory first
  }
  return
}
// A masked store may leave its first element alone, so it is never said to overwrite it for sure.
func.func @a_mask_makes_a_store_uncertain(%m: memref<16xi32>, %v: !four, %mask: vector<4xi1>) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 4 {
    affine.load %m[4] : memref<16xi32> // blocked: may overwrite what it reads
    vector.maskedstore %m[%c4], %mask, %v : memref<16xi32>, vector<4xi1>, !four // blocked: may read that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[4] : memref<16xi32> // blocked: may overwrite what it reads
    vector.transfer_write %v, %m[%c4], %mask : !four, memref<16xi32> // blocked: may read that memory first
  }
  return
}
func.func @what_each_load_covers(%m: memref<16xi32>, %x: i32, %v: !four, %mask: vector<4xi1>, %offsets: !four) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  affine.for %i = 8 to 12 {
    affine.store %x, %m[%i] : memref<16xi32>
    vector.load %m[%c4] : memref<16xi32>, !four // hoisted: [4..7] and [8..11]
    vector.load %m[%c5] : memref<16xi32>, !four // blocked: may overwrite
    affine.vector_load %m[4] : memref<16xi32>, !four // hoisted
    affine.vector_load %m[5] : memref<16xi32>, !four // blocked: may overwrite
    vector.transfer_read %m[%c4], %x : memref<16xi32>, !four // hoisted
    vector.transfer_read %m[%c5], %x : memref<16xi32>, !four // blocked: may overwrite
    vector.maskedload %m[%c4], %mask, %v : memref<16xi32>, vector<4xi1>, !four into !four // hoisted
    vector.maskedload %m[%c5], %mask, %v : memref<16xi32>, vector<4xi1>, !four into !four // blocked: may overwrite
    vector.expandload %m[%c4], %mask, %v : memref<16xi32>, vector<4xi1>, !four into !four // hoisted
    vector.expandload %m[%c5], %mask, %v : memref<16xi32>, vector<4xi1>, !four into !four // blocked: may overwrite
    vector.gather %m[%c4] [%offsets], %mask, %v : memref<16xi32>, !four, vector<4xi1>, !four into !four // blocked: may overwrite
    vector.load %m[%c4] : memref<16xi32>, vector<[4]xi32> // blocked: may overwrite
    vector.transfer_read %m[%c4], %x : memref<16xi32>, vector<[4]xi32> // blocked: may overwrite
  }
  return
}
func.func @lanes_that_are_wider_than_the_elements(%bytes: memref<16xi8>, %b: i8, %n: index, %few: memref<4xi8>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 8 to 12 {
    affine.store %b, %bytes[%i] : memref<16xi8>
    vector.transfer_read %bytes[%c0], %b {in_bounds = [true]} : memref<16xi8>, !four // blocked: may overwrite
  }
  affine.for %i = 0 to %n {
    vector.transfer_read %few[%c0], %b {in_bounds = [true]} : memref<4xi8>, !four // blocked: outside the bounds
  }
  return
}
func.func @rows_and_columns(%grid: memref<4x4xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  affine.for %i = 1 to 4 {
    affine.store %x, %grid[%i, 0] : memref<4x4xi32>
    vector.load %grid[%c0, %c0] : memref<4x4xi32>, !four // hoisted
    vector.transfer_read %grid[%c0, %c0], %x {permutation_map = affine_map<(a, b) -> (a)>} : memref<4x4xi32>, !four // blocked: may overwrite
    vector.transfer_read %grid[%c0, %c2], %x {permutation_map = affine_map<(a, b) -> (a)>} : memref<4x4xi32>, !four // hoisted
    // This runs over the end of the row into the next.
    vector.load %grid[%c0, %c2] : memref<4x4xi32>, !four // blocked: may overwrite
  }
  return
}
func.func @running_early(%n: index, %m: memref<8xi32>, %of_vectors: memref<2x!four>, %x: i32, %v: !four, %mask: vector<4xi1>, %offsets: !four) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %doubtful = ub.poison : vector<4xi1>
  %filler = ub.poison : !four
  affine.for %i = 0 to %n {
    vector.load %m[%c4] : memref<8xi32>, !four // hoisted: cannot trap
    vector.load %m[%c5] : memref<8xi32>, !four // blocked: outside the bounds
    vector.transfer_read %m[%c4], %x {in_bounds = [true]} : memref<8xi32>, !four // hoisted
    vector.transfer_read %m[%c5], %x {in_bounds = [true]} : memref<8xi32>, !four // blocked: outside the bounds
    vector.transfer_read %m[%c0], %x {in_bounds = [true]} : memref<8xi32>, vector<[4]xi32> // blocked: outside the bounds
    vector.load %m[%c0] : memref<8xi32>, vector<[4]xi32> // blocked: outside the bounds
    vector.transfer_read %of_vectors[%c0], %v {in_bounds = [true]} : memref<2x!four>, vector<3x4xi32> // blocked: outside the bounds
    vector.load %of_vectors[%c4] : memref<2x!four>, !four // blocked: outside the bounds
    vector.maskedload %m[%c4], %mask, %filler : memref<8xi32>, vector<4xi1>, !four into !four // hoisted
    vector.maskedload %m[%c4], %doubtful, %v : memref<8xi32>, vector<4xi1>, !four into !four // blocked: %doubtful is poison
    vector.gather %m[%c0] [%offsets], %mask, %v : memref<8xi32>, !four, vector<4xi1>, !four into !four // blocked: outside the bounds
  }
  return
}
func.func @on_tensors(%n: index, %t: tensor<8xi32>, %x: i32, %v: !four) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  affine.for %i = 0 to %n {
    %new = vector.transfer_write %v, %t[%c4] {in_bounds = [true]} : !four, tensor<8xi32> // hoisted
    vector.transfer_write %v, %t[%c5] {in_bounds = [true]} : !four, tensor<8xi32> // blocked: outside the bounds
    vector.transfer_read %new[%c4], %x {in_bounds = [true]} : tensor<8xi32>, !four // hoisted
    vector.transfer_read %new[%c5], %x {in_bounds = [true]} : tensor<8xi32>, !four // blocked: outside the bounds
  }
  return
}
func.func @a_mask_that_may_be_poison(%n: index, %v: !four, %m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %promised = arith.trunci %v overflow<nuw> : !four to vector<4xi1>
  %plain = arith.trunci %v : !four to vector<4xi1>
  affine.for %i = 0 to %n {
    vector.maskedload %m[%c0], %promised, %v : memref<4xi32>, vector<4xi1>, !four into !four // blocked: %promised is poison
    vector.maskedload %m[%c0], %plain, %v : memref<4xi32>, vector<4xi1>, !four into !four // hoisted
  }
  return
}
