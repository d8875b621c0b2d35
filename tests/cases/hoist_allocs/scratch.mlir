// Buffers that end with their trip.

func.func private @fill(%m: memref<4xi32>, %v: i32) {
  linalg.fill ins(%v : i32) outs(%m : memref<4xi32>)
  return
}

func.func @nest(%out: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      %t = memref.alloc() : memref<4xi32> // hoisted: the %j loop and the %i loop. One buffer serves all trips
      func.call @fill(%t, %v) : (memref<4xi32>, i32) -> ()
      %view = memref.cast %t : memref<4xi32> to memref<?xi32>
      %x = memref.load %view[%j] : memref<?xi32>
      memref.store %x, %out[%j] : memref<4xi32>
      memref.dealloc %t : memref<4xi32> // sunk: It frees the buffer
    }
  }
  return
}

func.func @small_and_conditional(%out: memref<i32>, %n: index, %c: i1, %v: i32) {
  affine.for %i = 0 to %n {
    scf.if %c {
      %t = memref.alloca() : memref<i32> // hoisted: One buffer
      memref.store %v, %t[] : memref<i32>
      memref.copy %t, %out : memref<i32> to memref<i32>
    }
  }
  return
}

func.func @same_size_each_trip(%like: memref<?xi32>) {
  affine.for %i = 0 to 3 {
    %c0 = arith.constant 0 : index // hoisted
    %n = memref.dim %like, %c0 : memref<?xi32> // hoisted
    %t = memref.alloc(%n) : memref<?xi32> // hoisted: One buffer
    memref.copy %like, %t : memref<?xi32> to memref<?xi32>
    memref.dealloc %t : memref<?xi32> // sunk
  }
  return
}

func.func @two_exits(%from: memref<4xi32>, %early: i1) {
  %never = arith.constant false
  cf.br ^head
^head:
  %t = memref.alloc() : memref<4xi32> // hoisted: One buffer
  memref.copy %from, %t : memref<4xi32> to memref<4xi32>
  memref.dealloc %t : memref<4xi32> // sunk
  cf.cond_br %early, ^one, ^latch
^latch:
  cf.cond_br %never, ^head, ^other
^one:
  return
^other:
  return
}
