func.func @a_product_may_wrap_to_any_multiple(%m: memref<16xi32>, %x: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %positive = arith.maxsi %x, %c0 : index
  %fours = arith.muli %positive, %c4 : index
  %past = arith.addi %fours, %c4 : index
  %sixes = arith.muli %x, %c6 : index
  affine.for %i = 0 to 4 {
    %below = affine.load %m[0] : memref<16xi32> // blocked: may overwrite
    %between = affine.load %m[2] : memref<16xi32> // hoisted: always differ
    memref.store %below, %m[%past] : memref<16xi32>
  }
  affine.for %i = 0 to 4 {
    %even = affine.load %m[2] : memref<16xi32> // blocked: may overwrite
    %odd = affine.load %m[3] : memref<16xi32> // hoisted: always differ
    memref.store %even, %m[%sixes] : memref<16xi32>
  }
  return
}
func.func @neighbours_differ_even_if_they_wrap(%m: memref<?xi32>, %k: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %next = arith.addi %k, %c1 : index
  affine.for %i = 0 to 4 {
    %own = memref.load %m[%k] : memref<?xi32> // hoisted: always differ
    %trip = arith.index_cast %i : index to i32
    memref.store %trip, %m[%next] : memref<?xi32>
  }
  return
}
func.func @a_counter_fits_although_its_bound_may_have_wrapped(%m: memref<64xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = arith.subi %n, %c1 : index
  scf.for %i = %c0 to %last step %c1 {
    %first = memref.load %m[%c0] : memref<64xi32> // hoisted: different parts
    %next = arith.addi %i, %c1 : index
    memref.store %first, %m[%next] : memref<64xi32>
  }
  return
}
