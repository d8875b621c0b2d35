// An op with regions is the same on every trip only if no run of it writes what another run reads.
func.func @an_inner_loop_that_shifts(%a: memref<9xi32>, %b: memref<9xi32> {llvm.noalias}) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // blocked: may write what it reads
      %next = affine.load %a[%j + 1] : memref<9xi32>
      affine.store %next, %a[%j] : memref<9xi32>
    }
  }
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // hoisted: Every trip writes the same to %b ... always reaches it
      %next = affine.load %a[%j + 1] : memref<9xi32>
      affine.store %next, %b[%j] : memref<9xi32>
    }
  }
  return
}
func.func @halves_and_parities_stay_apart(%a: memref<16xi32>, %rows: memref<4x8xi32>, %r: index) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // hoisted
      %x = affine.load %a[%j + 8] : memref<16xi32>
      affine.store %x, %a[%j] : memref<16xi32>
    }
  }
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // hoisted
      %x = affine.load %a[2 * %j + 1] : memref<16xi32>
      affine.store %x, %a[2 * %j] : memref<16xi32>
    }
  }
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // hoisted
      %x = affine.load %rows[symbol(%r) + 1, %j] : memref<4x8xi32>
      affine.store %x, %rows[symbol(%r), %j] : memref<4x8xi32>
    }
  }
  return
}
// Several writes at constant distances, which are looked up by their order and not one by one.
func.func @an_unrolled_shift(%a: memref<64xi32>) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // blocked: may write what it reads
      %x = affine.load %a[%j + 5] : memref<64xi32>
      affine.store %x, %a[%j] : memref<64xi32>
      affine.store %x, %a[%j + 1] : memref<64xi32>
      affine.store %x, %a[%j + 40] : memref<64xi32>
    }
  }
  return
}
func.func @a_parallel_loop_and_a_nest(%g: memref<5x5xi32>) {
  affine.for %t = 0 to 3 {
    affine.parallel (%j) = (0) to (2) { // blocked: may write what it reads
      %x = affine.load %g[%j + 1, 0] : memref<5x5xi32>
      affine.store %x, %g[%j, 0] : memref<5x5xi32>
    }
  }
  affine.for %t = 0 to 3 {
    affine.for %i = 0 to 4 { // blocked: may write what it reads
      affine.for %j = 0 to 5 {
        %below = affine.load %g[%i + 1, %j] : memref<5x5xi32>
        affine.store %below, %g[%i, %j] : memref<5x5xi32>
      }
    }
  }
  return
}
#each = affine_map<(d0) -> (d0)>
func.func @a_generic_that_indexes_for_itself(%a: memref<9xi32>, %b: memref<9xi32> {llvm.noalias}, %out: memref<8xi32> {llvm.noalias}) {
  %c1 = arith.constant 1 : index
  affine.for %t = 0 to 3 {
    linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%out : memref<8xi32>) { // blocked: may write what it reads
    ^bb0(%unused: i32):
      %j = linalg.index 0 : index
      %k = arith.addi %j, %c1 : index
      %x = memref.load %a[%k] : memref<9xi32>
      memref.store %x, %a[%j] : memref<9xi32>
      linalg.yield %x : i32
    }
  }
  affine.for %t = 0 to 3 {
    linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%out : memref<8xi32>) { // hoisted
    ^bb0(%unused: i32):
      %j = linalg.index 0 : index
      %k = arith.addi %j, %c1 : index
      %x = memref.load %a[%k] : memref<9xi32>
      memref.store %x, %b[%j] : memref<9xi32>
      linalg.yield %x : i32
    }
  }
  return
}
!window = memref<2xi32, strided<[1], offset: ?>>
func.func @a_view_that_advances(%a: memref<9xi32>) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 { // blocked: may write what it reads
      %pair = memref.subview %a[%j] [2] [1] : memref<9xi32> to !window
      %x = affine.load %pair[1] : !window
      affine.store %x, %pair[0] : !window
    }
  }
  return
}
func.func @a_view_that_is_carried(%start: !window) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 iter_args(%pair = %start) -> !window { // blocked: may write what it reads
      %x = affine.load %pair[1] : !window
      affine.store %x, %pair[0] : !window
      %base, %offset, %size, %stride = memref.extract_strided_metadata %pair : !window -> memref<i32>, index, index, index
      %further = arith.addi %offset, %stride : index
      %next = memref.reinterpret_cast %base to offset: [%further], sizes: [2], strides: [1] : memref<i32> to !window
      affine.yield %next : !window
    }
  }
  return
}
func.func @buffers_that_swap_roles() {
  %ping = memref.alloca() : memref<i32>
  %pong = memref.alloca() : memref<i32>
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to 8 iter_args(%from = %ping, %to = %pong) -> (memref<i32>, memref<i32>) { // blocked: may write what it reads
      %x = affine.load %from[] : memref<i32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %to[] : memref<i32>
      affine.yield %to, %from : memref<i32>, memref<i32>
    }
  }
  return
}
func.func private @shift(%a: memref<9xi32>) {
  affine.for %j = 0 to 8 {
    %next = affine.load %a[%j + 1] : memref<9xi32>
    affine.store %next, %a[%j] : memref<9xi32>
  }
  return
}
func.func @a_call_and_a_copy(%a: memref<9xi32>) {
  %low = memref.subview %a[0] [4] [1] : memref<9xi32> to memref<4xi32>
  %middle = memref.subview %a[3] [4] [1] : memref<9xi32> to memref<4xi32, strided<[1], offset: 3>>
  %high = memref.subview %a[4] [4] [1] : memref<9xi32> to memref<4xi32, strided<[1], offset: 4>>
  affine.for %t = 0 to 3 {
    func.call @shift(%a) : (memref<9xi32>) -> () // blocked: may write what it reads
  }
  affine.for %t = 0 to 3 {
    memref.copy %middle, %low : memref<4xi32, strided<[1], offset: 3>> to memref<4xi32> // blocked: may write what it reads
  }
  affine.for %t = 0 to 3 {
    memref.copy %high, %low : memref<4xi32, strided<[1], offset: 4>> to memref<4xi32> // hoisted
  }
  return
}
