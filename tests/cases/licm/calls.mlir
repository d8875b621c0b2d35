memref.global "private" @count : memref<i32> = dense<0>
func.func private @ping(%m: memref<4xi32>) {
  func.call @pong(%m) : (memref<4xi32>) -> ()
  return
}
func.func private @pong(%m: memref<4xi32>) {
  %v = affine.load %m[0] : memref<4xi32>
  %g = memref.get_global @count : memref<i32>
  affine.store %v, %g[] : memref<i32>
  func.call @ping(%m) : (memref<4xi32>) -> ()
  return
}
func.func private @second(%m: memref<4xi32>) -> i32 {
  %v = affine.load %m[1] : memref<4xi32>
  return %v : i32
}
func.func @summaries(%v: i32) {
  %m = memref.alloca() : memref<4xi32>
  %g = memref.get_global @count : memref<i32>
  affine.for %i = 2 to 4 {
    %read = func.call @second(%m) : (memref<4xi32>) -> i32 // hoisted
    affine.store %v, %m[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %a = affine.load %m[0] : memref<4xi32> // hoisted
    %b = affine.load %g[] : memref<i32> // blocked: through the affine.store on line 9
    func.call @ping(%m) : (memref<4xi32>) -> () // blocked: recursive
  }
  return
}
