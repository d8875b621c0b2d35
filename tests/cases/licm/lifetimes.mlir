// Allocations and frees never move, and no load runs early where its memory may be gone.
func.func private @unknown(memref<4xi32>)
func.func private @release(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  return
}
func.func @allocations(%m: memref<4xi32>, %c: i1) {
  affine.for %i = 0 to 4 {
    memref.alloc() : memref<4xi32> // blocked: it allocates, and licm never lets trips share an allocation
    memref.alloca() : memref<4xi32> // blocked: it allocates
    bufferization.clone %m : memref<4xi32> to memref<4xi32> // blocked: it allocates
    memref.alloca_scope { // blocked: it runs the memref.alloca
      memref.alloca() : memref<4xi32>
    }
  }
  return
}
func.func @frees(%m: memref<4xi32>, %c: i1) {
  affine.for %i = 0 to 4 {
    affine.load %m[0] : memref<4xi32> // blocked: may free that memory
    memref.dealloc %m : memref<4xi32> // blocked: it frees %m
  }
  affine.for %i = 0 to 4 {
    affine.load %m[0] : memref<4xi32> // blocked: may free that memory
    memref.realloc %m : memref<4xi32> to memref<8xi32> // blocked: it may free %m
  }
  affine.for %i = 0 to 4 {
    affine.load %m[0] : memref<4xi32> // blocked: may free that memory
    bufferization.dealloc (%m : memref<4xi32>) if (%c) // blocked: it may free %m
  }
  affine.for %i = 0 to 4 {
    func.call @release(%m) : (memref<4xi32>) -> () // blocked: it runs the memref.dealloc ... frees
  }
  return
}
func.func @freed_before_the_loop(%n: index, %c: i1) {
  %maybe = memref.alloc() : memref<4xi32>
  %by_callee = memref.alloc() : memref<4xi32>
  %by_stranger = memref.alloc() : memref<4xi32>
  %resized = memref.alloc() : memref<4xi32>
  %kept = memref.alloc() : memref<4xi32>
  %stack = memref.alloca() : memref<4xi32>
  scf.if %c {
    memref.dealloc %maybe : memref<4xi32>
  }
  func.call @release(%by_callee) : (memref<4xi32>) -> ()
  func.call @unknown(%by_stranger) : (memref<4xi32>) -> ()
  func.call @unknown(%stack) : (memref<4xi32>) -> ()
  memref.realloc %resized : memref<4xi32> to memref<8xi32>
  affine.for %i = 0 to %n {
    affine.load %maybe[0] : memref<4xi32> // blocked: which the memref.dealloc ... may free
    affine.load %by_callee[0] : memref<4xi32> // blocked: which the func.call ... may free
    affine.load %by_stranger[0] : memref<4xi32> // blocked: which the func.call ... may free
    affine.load %resized[0] : memref<4xi32> // blocked: which the memref.realloc ... may free
    affine.load %kept[0] : memref<4xi32> // hoisted: cannot trap
    affine.load %stack[0] : memref<4xi32> // hoisted: cannot trap
  }
  return
}
func.func @freed_under_another_name(%n: index, %a: memref<4xi32>, %b: memref<4xi32>, %own: memref<4xi32> {llvm.noalias}) {
  memref.dealloc %b : memref<4xi32>
  affine.for %i = 0 to %n {
    affine.load %a[0] : memref<4xi32> // blocked: may free
    affine.load %own[0] : memref<4xi32> // hoisted
  }
  return
}
func.func @freed_later_in_the_text(%n: index, %c: i1) {
  %again = memref.alloc() : memref<4xi32>
  %once = memref.alloc() : memref<4xi32>
  scf.if %c {
    affine.for %i = 0 to %n {
      affine.load %once[0] : memref<4xi32> // hoisted
    }
    memref.dealloc %once : memref<4xi32>
  }
  // The second trip of the outer loop comes after the free.
  affine.for %t = 0 to 2 {
    affine.for %i = affine_map<(d0) -> (d0)>(%t) to 1 {
      affine.load %again[0] : memref<4xi32> // blocked: may free
    }
    affine.if affine_set<(d0) : (d0 == 0)>(%t) {
      memref.dealloc %again : memref<4xi32> // blocked: it frees
    }
  }
  return
}
func.func @freed_in_a_later_block_that_runs_first(%n: index) {
  %m = memref.alloc() : memref<4xi32>
  cf.br ^first
^second:
  affine.for %i = 0 to %n {
    affine.load %m[0] : memref<4xi32> // blocked: may free
  }
  return
^first:
  memref.dealloc %m : memref<4xi32>
  cf.br ^second
}
func.func private @scratch(%v: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  affine.store %v, %m[] : memref<i32>
  %x = affine.load %m[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return %x : i32
}
func.func private @fresh() -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  return %m : memref<i32>
}
func.func @allocations_in_callees(%v: i32, %n: index) {
  affine.for %i = 0 to 4 {
    func.call @scratch(%v) : (i32) -> i32 // hoisted: surely runs
    func.call @fresh() : () -> memref<i32> // blocked: it runs the memref.alloc ... allocates
  }
  affine.for %i = 0 to %n {
    func.call @scratch(%v) : (i32) -> i32 // blocked: it runs the memref.alloc ... uses memory, so the call is not known to be safe
  }
  return
}
func.func @where_tensors_and_buffers_meet(%t: tensor<4xi32>, %m: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 4 {
    bufferization.alloc_tensor() : tensor<4xi32> // blocked: which memory a tensor gets
    bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32> // blocked: which memory a tensor gets
    bufferization.dealloc_tensor %t : tensor<4xi32> // blocked: which memory a tensor gets
  }
  affine.for %i = 0 to 4 {
    bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32> // blocked: which memory a tensor gets
    affine.store %v, %m[0] : memref<4xi32> // blocked: the bufferization.to_tensor ... reads that memory first
  }
  affine.for %i = 0 to 4 {
    affine.load %m[0] : memref<4xi32> // blocked: the bufferization.materialize_in_destination ... overwrite
    bufferization.materialize_in_destination %t in writable %m : (tensor<4xi32>, memref<4xi32>) -> () // blocked: which memory a tensor gets
  }
  return
}
func.func @a_resized_buffer_may_be_the_old_one(%old: memref<4xi32>, %same: memref<4xi32>, %v: i32) {
  %new = memref.realloc %old : memref<4xi32> to memref<2xi32>
  affine.for %i = 0 to 2 {
    affine.store %v, %new[%i] : memref<2xi32>
    affine.load %same[0] : memref<4xi32> // blocked: %new comes from %old through the memref.realloc
  }
  return
}
func.func @a_clone_may_be_its_original(%v: i32) {
  %m = memref.alloc() : memref<4xi32>
  %twin = bufferization.clone %m : memref<4xi32> to memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %v, %twin[%i] : memref<4xi32>
    affine.load %m[0] : memref<4xi32> // blocked: escapes through the bufferization.clone
  }
  return
}
func.func @hints_and_output(%m: memref<4xi32>, %v: i32, %k: index) {
  affine.for %i = 0 to 4 {
    memref.prefetch %m[%k], read, locality<3>, data : memref<4xi32> // blocked: is a hint
    affine.prefetch %m[0], read, locality<3>, data : memref<4xi32> // blocked: is a hint
    vector.print %v : i32 // blocked: an effect outside the program's memory
    affine.load %m[0] : memref<4xi32> // hoisted
  }
  return
}
func.func private @anything()
func.func @a_free_lets_no_address_out(%c: i1) {
  %m = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    func.call @anything() : () -> () // blocked: cannot be seen from here
    affine.load %m[0] : memref<4xi32> // hoisted: never escapes
  }
  bufferization.dealloc (%m : memref<4xi32>) if (%c)
  return
}
func.func private @release_if(%m: memref<4xi32>, %last: i1) {
  scf.if %last {
    memref.dealloc %m : memref<4xi32>
  }
  return
}
func.func @a_free_under_a_condition_is_only_possible(%m: memref<4xi32>, %last: i1) {
  affine.for %i = 0 to 4 {
    func.call @release_if(%m, %last) : (memref<4xi32>, i1) -> () // blocked: which may free %m
  }
  return
}
