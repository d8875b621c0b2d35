// The arguments of a private function are apart if they are at every call. The calls are at the end.
func.func private @always_apart(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // hoisted: at no call can
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @once_together(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func @public(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @address_taken(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @callable_from_c(%in: memref<8xi32>, %out: memref<8xi32>) attributes {llvm.emit_c_interface} {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @named_in_an_attribute(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @given_an_unknown(%in: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %k = 0 to 8 {
    %v = affine.load %in[7] : memref<8xi32> // blocked: may be one buffer
    affine.store %v, %out[%k] : memref<8xi32>
  }
  return
}
func.func private @exchange(memref<8xi32>) -> memref<8xi32>
func.func @top(%given: memref<8xi32>) attributes {test.fallback = @named_in_an_attribute} {
  %heap = memref.alloc() : memref<8xi32>
  %stack = memref.alloca() : memref<8xi32>
  %shared = memref.alloc() : memref<8xi32>
  %back = call @exchange(%shared) : (memref<8xi32>) -> memref<8xi32>
  %address = constant @address_taken : (memref<8xi32>, memref<8xi32>) -> ()
  call @always_apart(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @always_apart(%given, %heap) : (memref<8xi32>, memref<8xi32>) -> ()
  call @always_apart(%back, %heap) : (memref<8xi32>, memref<8xi32>) -> ()
  call @once_together(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @once_together(%heap, %heap) : (memref<8xi32>, memref<8xi32>) -> ()
  call @public(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @address_taken(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @callable_from_c(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @named_in_an_attribute(%heap, %stack) : (memref<8xi32>, memref<8xi32>) -> ()
  call @given_an_unknown(%back, %shared) : (memref<8xi32>, memref<8xi32>) -> ()
  return
}
