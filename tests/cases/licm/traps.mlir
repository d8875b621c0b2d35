func.func @divisors(%n: index, %x: i32, %d: i32, %v: vector<2xi32>) {
  %five = arith.constant 5 : i32
  %minus = arith.constant -1 : i32
  %lanes = arith.constant dense<[3, 0]> : vector<2xi32>
  affine.for %i = 0 to %n {
    %safe = arith.remsi %x, %five : i32 // hoisted
    %unsigned = arith.divui %x, %minus : i32 // hoisted
    %overflow = arith.floordivsi %x, %minus : i32 // blocked: overflows
    %zero = arith.divui %x, %d : i32 // blocked: traps if %d is zero ... Put the loop in an scf.if on 0 < %n
    %lane = arith.divui %v, %lanes : vector<2xi32> // blocked: divides by zero
  }
  return
}
func.func @guarded(%n: index, %x: i32, %d: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %some = arith.cmpi sgt, %n, %c0 : index
  scf.if %some {
    scf.for %i = %c0 to %n step %c1 {
      %q = arith.divsi %x, %d : i32 // hoisted
    }
  } else {
    scf.for %i = %c0 to %n step %c1 {
      %q = arith.divsi %x, %d : i32 // blocked: may run zero times
    }
  }
  return
}
func.func @after_an_assert(%ok: i1, %x: i32, %d: i32) {
  affine.for %i = 0 to 4 {
    cf.assert %ok, "d is zero" // blocked: may stop the program
    %q = arith.divsi %x, %d : i32 // blocked: comes first, which may stop the program
  }
  return
}
func.func @loads_ahead_of_their_loop(%n: index, %at: index, %fixed: memref<4xi32>, %sized: memref<?xi32>, %t: tensor<4xi32>) {
  %gone = memref.alloc() : memref<4xi32>
  %alive = memref.alloc() : memref<4xi32>
  memref.dealloc %gone : memref<4xi32>
  affine.for %i = 0 to %n {
    %a = affine.load %fixed[3] : memref<4xi32> // hoisted: cannot trap
    %b = affine.load %fixed[4] : memref<4xi32> // blocked: outside the bounds
    %c = affine.load %sized[0] : memref<?xi32> // blocked: size is not known
    %d = affine.load %gone[0] : memref<4xi32> // blocked: may free
    %e = affine.load %alive[0] : memref<4xi32> // hoisted
    %f = tensor.extract %t[%at] : tensor<4xi32> // blocked: outside the bounds
  }
  memref.dealloc %alive : memref<4xi32>
  return
}
