func.func @load_stays_below_its_dma(%gains: memref<16xf32>, %rows: memref<16x8xf32>) {
  %one = arith.constant 1 : index
  %gain = memref.alloc() : memref<1xf32, 2>
  %tag = memref.alloc() : memref<1xi32>
  affine.for %i = 0 to 16 {
    affine.dma_start %gains[%i], %gain[0], %tag[0], %one : memref<16xf32>, memref<1xf32, 2>, memref<1xi32>
    affine.dma_wait %tag[0], %one : memref<1xi32> // blocked: waits for a transfer
    affine.for %j = 0 to 8 {
      %g = affine.load %gain[0] : memref<1xf32, 2> // hoisted blocked: Leaves the %j loop. ... affine.dma_start on line 6
      affine.store %g, %rows[%i, %j] : memref<16x8xf32>
    }
  }
  return
}
func.func @the_data_lands_at_the_wait(%from: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %to = memref.alloc() : memref<4xf32, 2>
  %other = memref.alloc() : memref<4xf32, 2>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%c0], %to[%c0], %c4, %tag[%c0] : memref<4xf32>, memref<4xf32, 2>, memref<1xi32>
  affine.for %i = 0 to 4 {
    memref.dma_wait %tag[%c0], %c4 : memref<1xi32> // blocked: waits for a transfer
    %x = affine.load %to[0] : memref<4xf32, 2> // blocked: memref.dma_wait
    %y = affine.load %other[0] : memref<4xf32, 2> // hoisted
  }
  return
}
func.func @each_start_counts(%from: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %to = memref.alloc() : memref<4xf32, 2>
  %tag = memref.alloc() : memref<1xi32>
  affine.for %i = 0 to 4 {
    memref.dma_start %from[%c0], %to[%c0], %c4, %tag[%c0] : memref<4xf32>, memref<4xf32, 2>, memref<1xi32> // blocked: starts a transfer
    affine.dma_start %from[0], %to[0], %tag[0], %c4 : memref<4xf32>, memref<4xf32, 2>, memref<1xi32> // blocked: starts a transfer
  }
  return
}
func.func @a_wait_for_a_transfer_that_is_out_of_sight(%tag: memref<1xi32>, %to: memref<4xf32, 2> {llvm.noalias}, %size: index) {
  affine.for %i = 0 to 4 {
    affine.dma_wait %tag[0], %size : memref<1xi32> // blocked: waits for a transfer
    affine.load %to[0] : memref<4xf32, 2> // blocked: It can reach any memory
  }
  return
}
func.func private @anything()
func.func @a_wait_lets_no_address_out(%size: index) {
  %tag = memref.alloca() : memref<1xi32>
  affine.dma_wait %tag[0], %size : memref<1xi32>
  affine.for %i = 0 to 4 {
    func.call @anything() : () -> () // blocked: cannot be seen from here
    affine.load %tag[0] : memref<1xi32> // hoisted: never escapes
  }
  return
}
