// A store through a buffer of unknown origin can reach a local buffer only if that escapes.
func.func private @somewhere() -> memref<4xi32>
func.func private @keep(%m: memref<4xi32>, %slot: memref<memref<4xi32>>) {
  affine.store %m, %slot[] : memref<memref<4xi32>>
  return
}
func.func private @same(%m: memref<4xi32>) -> memref<4xi32> {
  return %m : memref<4xi32>
}
func.func private @peek(%m: memref<4xi32>) -> i32 {
  %x = affine.load %m[0] : memref<4xi32>
  return %x : i32
}
func.func @ways_out(%slot: memref<memref<4xi32>>, %v: i32) {
  %stored = memref.alloca() : memref<4xi32>
  %kept = memref.alloca() : memref<4xi32>
  %returned = memref.alloca() : memref<4xi32>
  %numbered = memref.alloca() : memref<4xi32>
  %converted = memref.alloca() : memref<4xi32>
  %viewed = memref.alloca() : memref<4xi32>
  %read = memref.alloca() : memref<4xi32>
  %measured = memref.alloca() : memref<4xi32>
  affine.store %stored, %slot[] : memref<memref<4xi32>>
  func.call @keep(%kept, %slot) : (memref<4xi32>, memref<memref<4xi32>>) -> ()
  func.call @same(%returned) : (memref<4xi32>) -> memref<4xi32>
  memref.extract_aligned_pointer_as_index %numbered : memref<4xi32> -> index
  builtin.unrealized_conversion_cast %converted : memref<4xi32> to !llvm.ptr
  %view = memref.cast %viewed : memref<4xi32> to memref<?xi32>
  "other.use"(%view) : (memref<?xi32>) -> ()
  func.call @peek(%read) : (memref<4xi32>) -> i32
  %base, %offset, %size, %stride = memref.extract_strided_metadata %measured : memref<4xi32> -> memref<i32>, index, index, index
  arith.muli %size, %stride : index
  %unknown = func.call @somewhere() : () -> memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %v, %unknown[%i] : memref<4xi32>
    affine.load %stored[0] : memref<4xi32> // blocked: escapes through the affine.store
    affine.load %kept[0] : memref<4xi32> // blocked: escapes through the func.call
    affine.load %returned[0] : memref<4xi32> // blocked: escapes through the func.call
    affine.load %numbered[0] : memref<4xi32> // blocked: escapes through the memref.extract_aligned_pointer_as_index
    affine.load %converted[0] : memref<4xi32> // blocked: escapes through the builtin.unrealized_conversion_cast
    affine.load %viewed[0] : memref<4xi32> // blocked: escapes through the other.use
    affine.load %read[0] : memref<4xi32> // hoisted: never escapes
    affine.load %measured[0] : memref<4xi32> // hoisted: never escapes
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %stored[%i] : memref<4xi32>
    affine.load %unknown[0] : memref<4xi32> // blocked: %stored escapes
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %read[%i] : memref<4xi32>
    affine.load %unknown[0] : memref<4xi32> // hoisted: never escapes
  }
  return
}
// An op without a description also branches to the block, so its argument may be anything.
func.func @a_receiver_of_unknown_origin(%c: i1, %v: i32) {
  %m = memref.alloca() : memref<4xi32>
  %stranger = func.call @somewhere() : () -> memref<4xi32>
  cf.cond_br %c, ^join(%m : memref<4xi32>), ^other
^other:
  "other.br"(%stranger)[^join] : (memref<4xi32>) -> ()
^join(%either: memref<4xi32>):
  affine.for %i = 0 to 4 {
    affine.store %v, %either[%i] : memref<4xi32>
    affine.load %m[0] : memref<4xi32> // blocked: escapes through the cf.cond_br
  }
  return
}
func.func @a_result_of_unknown_origin(%c: i1, %v: i32) {
  %m = memref.alloca() : memref<4xi32>
  %either = scf.execute_region -> memref<4xi32> {
    cf.cond_br %c, ^known, ^other
  ^known:
    scf.yield %m : memref<4xi32>
  ^other:
    "other.stop"() : () -> ()
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %either[%i] : memref<4xi32>
    affine.load %m[0] : memref<4xi32> // blocked: escapes through the scf.yield
  }
  return
}
func.func @a_reduction_hands_buffers_on(%v: i32, %n: index, %first: memref<4xi32>) {
  %m = memref.alloca() : memref<4xi32>
  %last = scf.parallel (%j) = (%n) to (%n) step (%n) init (%first) -> memref<4xi32> {
    scf.reduce(%m : memref<4xi32>) {
    ^bb0(%a: memref<4xi32>, %b: memref<4xi32>):
      scf.reduce.return %b : memref<4xi32>
    }
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %last[%i] : memref<4xi32>
    affine.load %m[0] : memref<4xi32> // blocked: escapes through the scf.reduce
  }
  return
}
// The region may run later, or on another thread while the call waits for it.
func.func private @wait()
func.func @used_in_a_region_without_a_description(%v: i32) {
  %inside = memref.alloca() : memref<4xi32>
  %outside = memref.alloca() : memref<4xi32>
  "other.spawn"() ({
    affine.store %v, %inside[0] : memref<4xi32>
    "other.end"() : () -> ()
  }) : () -> ()
  affine.for %i = 0 to 4 {
    affine.load %inside[0] : memref<4xi32> // blocked: escapes through the other.spawn
    affine.load %outside[0] : memref<4xi32> // hoisted: never escapes
    func.call @wait() : () -> () // blocked: cannot be seen from here
  }
  return
}
func.func private @await(memref<1xi32>)
func.func @a_transfer_that_unseen_code_waits_for(%from: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %to = memref.alloc() : memref<4xi32, 2>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%c0], %to[%c0], %c4, %tag[%c0] : memref<4xi32>, memref<4xi32, 2>, memref<1xi32>
  affine.for %i = 0 to 4 {
    func.call @await(%tag) : (memref<1xi32>) -> () // blocked: cannot be seen from here
    affine.load %to[0] : memref<4xi32, 2> // blocked: escapes through the memref.dma_start
  }
  return
}
// What terminators hand on is followed: the store can reach %a and %b, but not %c.
func.func @through_structured_control_flow(%p: i1, %k: index, %v: i32) {
  %a = memref.alloca() : memref<4xi32>
  %b = memref.alloca() : memref<4xi32>
  %c = memref.alloca() : memref<4xi32>
  %0 = scf.if %p -> memref<4xi32> {
    scf.yield %a : memref<4xi32>
  } else {
    scf.yield %b : memref<4xi32>
  }
  %1 = affine.if affine_set<(d0) : (d0 >= 0)>(%k) -> memref<4xi32> {
    affine.yield %a : memref<4xi32>
  } else {
    affine.yield %0 : memref<4xi32>
  }
  %2 = scf.index_switch %k -> memref<4xi32>
  case 0 {
    scf.yield %1 : memref<4xi32>
  }
  default {
    scf.yield %a : memref<4xi32>
  }
  %3 = memref.alloca_scope -> memref<4xi32> {
    memref.alloca_scope.return %2 : memref<4xi32>
  }
  %4 = scf.for %j = %k to %k step %k iter_args(%m = %a) -> memref<4xi32> {
    scf.yield %3 : memref<4xi32>
  }
  %5 = scf.while (%m = %a) : (memref<4xi32>) -> memref<4xi32> {
    scf.condition(%p) %m : memref<4xi32>
  } do {
  ^bb0(%m: memref<4xi32>):
    scf.yield %4 : memref<4xi32>
  }
  %6 = arith.select %p, %a, %5 : memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %v, %6[%i] : memref<4xi32>
    affine.load %b[0] : memref<4xi32> // blocked: Both may be in %b
    affine.load %c[0] : memref<4xi32> // hoisted: No buffer that one may be
  }
  return
}
func.func @through_branches(%p: i1, %k: i32, %v: i32) {
  %a = memref.alloca() : memref<4xi32>
  %b = memref.alloca() : memref<4xi32>
  %c = memref.alloca() : memref<4xi32>
  %d = memref.alloca() : memref<4xi32>
  cf.cond_br %p, ^switch(%a : memref<4xi32>), ^switch(%b : memref<4xi32>)
^switch(%0: memref<4xi32>):
  cf.switch %k : i32, [default: ^jump(%d : memref<4xi32>), 1: ^other(%c : memref<4xi32>), 2: ^jump(%0 : memref<4xi32>)]
^other(%unused: memref<4xi32>):
  return
^jump(%1: memref<4xi32>):
  cf.br ^loop(%1 : memref<4xi32>)
^loop(%2: memref<4xi32>):
  affine.for %i = 0 to 4 {
    affine.store %v, %2[%i] : memref<4xi32>
    affine.load %b[0] : memref<4xi32> // blocked: Both may be in %b
    affine.load %d[0] : memref<4xi32> // blocked: Both may be in %d
    affine.load %c[0] : memref<4xi32> // hoisted
  }
  return
}
