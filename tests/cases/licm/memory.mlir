memref.global "private" constant @table : memref<4xi32> = dense<1>
func.func private @unknown(memref<4xi32>)
func.func @indices(%m: memref<64xi32>, %k: index, %v: i32) {
  affine.for %i = 0 to 16 {
    affine.store %v, %m[2 * %i + 4] : memref<64xi32>
    %below = affine.load %m[3] : memref<64xi32> // hoisted: different parts of %m
    %odd = affine.load %m[7] : memref<64xi32> // hoisted: always differ
    %even = affine.load %m[34] : memref<64xi32> // blocked: [34] and [4..34]
  }
  affine.for %i = 1 to 8 {
    affine.store %v, %m[symbol(%k) + %i] : memref<64xi32>
    %pivot = affine.load %m[symbol(%k)] : memref<64xi32> // hoisted
  }
  return
}
func.func @a_stride_of_zero_overlaps_itself(%m: memref<4x4xi32, strided<[0, 1]>>, %v: i32) {
  affine.for %i = 0 to 4 {
    affine.store %v, %m[1, %i] : memref<4x4xi32, strided<[0, 1]>>
    %x = affine.load %m[0, 0] : memref<4x4xi32, strided<[0, 1]>> // blocked: where in it is not known
  }
  return
}
func.func @stores(%a: memref<4xi32> {llvm.noalias}, %b: memref<4xi32> {llvm.noalias}, %v: i32) {
  affine.for %i = 0 to 4 {
    affine.store %v, %a[0] : memref<4xi32> // hoisted
    %after = affine.load %a[%i] : memref<4xi32>
    %before = affine.load %b[%i] : memref<4xi32>
    affine.store %v, %b[0] : memref<4xi32> // blocked: may read that memory first
  }
  affine.for %i = 0 to 4 {
    linalg.add ins(%a, %b : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>) // blocked: may write what it reads
  }
  return
}
func.func @escape(%arg: memref<4xi32>) {
  %private = memref.alloca() : memref<4xi32>
  %shared = memref.alloca() : memref<4xi32>
  %table = memref.get_global @table : memref<4xi32>
  func.call @unknown(%shared) : (memref<4xi32>) -> ()
  affine.for %i = 0 to 4 {
    %fresh = memref.alloc() : memref<4xi32> // blocked: it allocates
    func.call @unknown(%fresh) : (memref<4xi32>) -> ()
    %a = affine.load %private[0] : memref<4xi32> // hoisted: never escapes
    %b = affine.load %shared[0] : memref<4xi32> // blocked: %shared escapes through the func.call
    %c = affine.load %table[0] : memref<4xi32> // hoisted: is constant
  }
  return
}
func.func @undescribed() {
  %private = memref.alloca() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %a = affine.load %private[0] : memref<4xi32> // blocked: has no description
    "other.barrier"() : () -> () // blocked: has no description
  }
  return
}
func.func @constants_whatever_the_loop_does() {
  %table = memref.get_global @table : memref<4xi32>
  affine.for %i = 0 to 4 {
    scf.execute_region { // hoisted: All that it reads is constant
      affine.load %table[0] : memref<4xi32>
      affine.load %table[1] : memref<4xi32>
      scf.yield
    }
    "other.barrier"() : () -> () // blocked: has no description
  }
  return
}
