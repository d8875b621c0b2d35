// `vector.mask` moves only as a whole, and does what the op inside it may do.
func.func @masked(%n: index, %m: memref<8xi32>, %x: i32, %v: vector<4xi32>, %mask: vector<4xi1>) {
  %c5 = arith.constant 5 : index
  affine.for %i = 0 to %n {
    vector.mask %mask { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32 // hoisted: cannot trap
    vector.mask %mask { vector.reduction <add>, %v : vector<4xi32> into i32 } {odd} : vector<4xi1> -> i32 // blocked: attribute odd
    vector.mask %mask { vector.transfer_read %m[%c5], %x {in_bounds = [true]} : memref<8xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32> // blocked: outside the bounds
  }
  affine.for %i = 0 to 4 {
    affine.load %m[5] : memref<8xi32> // blocked: may overwrite what it reads
    vector.mask %mask { vector.transfer_write %v, %m[%c5] : vector<4xi32>, memref<8xi32> } : vector<4xi1> // blocked: may read that memory first
  }
  return
}
