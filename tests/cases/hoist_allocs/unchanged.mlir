// Nothing here may change.

func.func private @keep(memref<4xi32>)
func.func private @release(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  return
}

func.func @parallel() {
  scf.forall (%i) in (4) {
    %t = memref.alloc() : memref<4xi32> // blocked: at the same time
  }
  return
}

func.func @size_varies() {
  affine.for %i = 1 to 4 {
    %t = memref.alloc(%i) : memref<?xi32> // blocked: its size depends on %i
  }
  return
}

func.func @may_never_run(%n: index) {
  affine.for %i = 0 to %n {
    %t = memref.alloc(%n) : memref<?xi32> // blocked: may never run ... not known to be small
    %big = memref.alloca() : memref<1000000xi32> // blocked: too large to allocate in vain
  }
  return
}

func.func @unknown_stack(%n: index) {
  affine.for %i = 0 to 4 {
    %t = memref.alloca(%n) : memref<?xi32> // blocked: an unknown amount of stack
  }
  return
}

func.func @carried(%first: memref<4xi32>) {
  %last = affine.for %i = 0 to 4 iter_args(%previous = %first) -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32> // blocked: hands it on
    memref.copy %previous, %t : memref<4xi32> to memref<4xi32>
    affine.yield %t : memref<4xi32>
  }
  return
}

func.func @chosen(%other: memref<4xi32>, %c: i1) {
  affine.for %i = 0 to 4 {
    %t = memref.alloc() : memref<4xi32> // blocked: the arith.select ... hands it on
    %either = arith.select %c, %t, %other : memref<4xi32>
    memref.dealloc %either : memref<4xi32>
  }
  return
}

func.func @identity(%list: memref<4xmemref<4xi32>>, %addresses: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %stored = memref.alloc() : memref<4xi32> // blocked: gets away through the memref.store
    memref.store %stored, %list[%i] : memref<4xmemref<4xi32>>
    %passed = memref.alloc() : memref<4xi32> // blocked: gets away through the func.call
    func.call @keep(%passed) : (memref<4xi32>) -> ()
    %seen = memref.alloc() : memref<4xi32> // blocked: gets away
    %address = memref.extract_aligned_pointer_as_index %seen : memref<4xi32> -> index
    memref.store %address, %addresses[%i] : memref<4xindex>
  }
  return
}

func.func @frees(%c: i1) {
  affine.for %i = 0 to 4 {
    %sometimes = memref.alloc() : memref<4xi32> // blocked: may not run just once on each trip
    scf.if %c {
      memref.dealloc %sometimes : memref<4xi32>
    }
    %by_callee = memref.alloc() : memref<4xi32> // blocked: the func.call ... may free it
    func.call @release(%by_callee) : (memref<4xi32>) -> ()
    %by_view = memref.alloc() : memref<4xi32> // blocked: may free it
    %view = memref.cast %by_view : memref<4xi32> to memref<?xi32>
    memref.dealloc %view : memref<?xi32>
  }
  return
}

func.func @first_contents(%from: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %copy = bufferization.clone %from : memref<4xi32> to memref<4xi32> // blocked: may do more than allocate
  }
  return
}

func.func @scoped() {
  affine.for %i = 0 to 4 {
    memref.alloca_scope {
      %t = memref.alloca() : memref<4xi32> // blocked: cannot leave the memref.alloca_scope
    }
  }
  return
}

func.func @used_afterwards(%more: i1) {
  cf.br ^head
^head:
  %t = memref.alloc() : memref<4xi32> // blocked: uses it after the loop
  cf.cond_br %more, ^head, ^done
^done:
  memref.dealloc %t : memref<4xi32>
  return
}

func.func @few_elements_but_many_bytes(%n: index) {
  affine.for %i = 0 to %n {
    %wide = memref.alloca() : memref<512xvector<2048xf64>> // blocked: too large to allocate in vain
    %sparse = memref.alloca() : memref<2xf64, strided<[50000000]>> // blocked: not known to be small
    %scalable = memref.alloca() : memref<2xvector<[4]xf32>> // blocked: not known to be small
  }
  return
}
