// A load of unknown size leaves only if the first trip is sure to run it.
func.func @asserted(%m: memref<?xi32>, %n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %has_rows = arith.cmpi sgt, %n, %c0 : index
  %has_columns = arith.cmpi sgt, %k, %c0 : index
  cf.assert %has_rows, "no rows"
  scf.for %i = %c0 to %n step %c1 {
    memref.load %m[%c0] : memref<?xi32> // hoisted: surely runs
  }
  scf.for %j = %c0 to %k step %c1 {
    memref.load %m[%c0] : memref<?xi32> // blocked: may run zero times
  }
  cf.assert %has_columns, "no columns"
  return
}
func.func @not_empty(%m: memref<?xi32>, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %has_size = arith.cmpi ne, %size, %c0 : index
  %has_n = arith.cmpi ne, %n, %c0 : index
  %both = arith.andi %has_size, %has_n : i1
  scf.if %both {
    scf.for %i = %c0 to %size step %c1 {
      memref.load %m[%c0] : memref<?xi32> // hoisted: surely runs
    }
    scf.for %j = %c0 to %n step %c1 {
      memref.load %m[%c0] : memref<?xi32> // blocked: may run zero times
    }
  } else {
    scf.for %k = %c0 to %size step %c1 {
      memref.load %m[%c0] : memref<?xi32> // blocked: may run zero times
    }
  }
  return
}
func.func @square(%m: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %m[%i] : memref<?xi32> // hoisted: surely runs
      vector.print %x : i32 // blocked: outside the program's memory
    }
    affine.for %k = 1 to %n {
      %y = affine.load %m[%i] : memref<?xi32> // blocked: may run zero times
    }
  }
  return
}
func.func @arms(%m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  affine.for %i = 1 to 8 {
    %is_early = arith.cmpi ult, %i, %c6 : index
    scf.if %is_early {
      memref.load %m[%c0] : memref<?xi32> // hoisted: surely runs
    } else {
      memref.load %m[%c1] : memref<?xi32> // blocked: may skip it
    }
    %is_zero = arith.cmpi eq, %i, %c0 : index
    scf.if %is_zero {
      memref.load %m[%c6] : memref<?xi32> // blocked: may skip it
    }
  }
  return
}
