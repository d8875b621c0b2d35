// Nothing here may change.

func.func private @opaque()
memref.global "private" @count : memref<i32> = dense<0>

func.func @may_be_written(%x: memref<8xi32>, %s: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    %old = affine.load %s[0] : memref<1xi32>
    affine.store %v, %s[0] : memref<1xi32> // blocked: may write there too
    affine.store %old, %x[%i] : memref<8xi32>
  }
  return
}

func.func @other_trip(%x: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    %old = affine.load %x[3] : memref<8xi32>
    affine.store %v, %x[3] : memref<8xi32> // blocked: may write there too
    affine.store %old, %x[%i] : memref<8xi32>
  }
  return
}

func.func @call(%v: i32) {
  %g = memref.get_global @count : memref<i32>
  affine.for %i = 0 to 8 {
    affine.store %v, %g[] : memref<i32> // blocked: the func.call
    func.call @opaque() : () -> ()
  }
  return
}

func.func @barrier(%s: memref<i32> {llvm.noalias}, %v: i32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %s[] : memref<i32> // blocked: may synchronize with other threads
    gpu.barrier
  }
  return
}

func.func @atomic(%s: memref<i32>, %v: i32) {
  affine.for %i = 0 to 8 {
    %old = memref.atomic_rmw addi %v, %s[] : (i32, memref<i32>) -> i32 // blocked: is atomic
  }
  return
}

func.func @parallel(%s: memref<i32>, %v: i32) {
  affine.parallel (%i) = (0) to (8) {
    affine.store %v, %s[] : memref<i32> // blocked: may run in any order, or at the same time
  }
  return
}

func.func @parallel_inside(%s: memref<i32>, %v: i32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %s[] : memref<i32> // blocked: cannot be handed through the affine.parallel
    affine.parallel (%j) = (0) to (1) {
      affine.store %v, %s[] : memref<i32> // blocked: may run in any order
    }
  }
  return
}

func.func @may_be_out_of_bounds(%s: memref<4xi32>, %at: index, %c: i1, %v: i32) {
  affine.for %i = 0 to 8 {
    scf.if %c {
      %old = memref.load %s[%at] : memref<4xi32>
      %new = arith.addi %old, %v : i32
      memref.store %new, %s[%at] : memref<4xi32> // blocked: a load before the loop may be outside the bounds of %s
    }
  }
  return
}

func.func @checked_first(%s: memref<4xi32>, %at: index, %is_valid: i1, %v: i32) {
  affine.for %i = 0 to 8 {
    cf.assert %is_valid, "out of bounds"
    %old = memref.load %s[%at] : memref<4xi32>
    %new = arith.addi %old, %v : i32
    memref.store %new, %s[%at] : memref<4xi32> // blocked: may be outside the bounds ... the cf.assert
  }
  return
}

func.func @cannot_be_guarded(%s: memref<index>, %n: index) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] {
    affine.store %i, %s[] : memref<index> // blocked: may run zero times. A store after it would then be a new one
  }
  return
}

func.func @never_runs(%s: memref<index>) {
  affine.for %i = 0 to 0 {
    affine.store %i, %s[] : memref<index> // blocked: never runs
  }
  return
}

func.func @overwritten_since(%s: memref<i32>, %other: memref<i32>, %c: i1, %v: i32) {
  affine.store %v, %s[] : memref<i32>
  func.call @opaque() : () -> ()
  affine.for %i = 0 to 8 {
    scf.if %c {
      affine.store %v, %s[] : memref<i32> // blocked: may end without having stored there
    }
  }
  return
}

func.func @ragged_end(%m: memref<6xi32>, %v: vector<4xi32>, %mask: vector<4xi1>) {
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 5 {
    vector.transfer_write %v, %m[%c4] : vector<4xi32>, memref<6xi32> // blocked: stores a vector ... unmasked
  }
  affine.for %i = 0 to 5 {
    vector.transfer_write %v, %m[%c0], %mask {in_bounds = [true]} : vector<4xi32>, memref<6xi32> // blocked: stores a vector ... unmasked
  }
  return
}

func.func @transposed(%m: memref<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  affine.for %i = 0 to 5 {
    %old = vector.transfer_read %m[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<2x2xi32>, vector<2x2xi32>
    vector.transfer_write %old, %m[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xi32>, memref<2x2xi32> // blocked: may read that memory
  }
  return
}

func.func @lane_is_read(%m: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %lane = memref.load %m[%i] : memref<8xi32>
    %old = vector.transfer_read %m[%c0], %lane {in_bounds = [true]} : memref<8xi32>, vector<4xi32>
    %new = arith.addi %old, %old : vector<4xi32>
    vector.transfer_write %new, %m[%c0] {in_bounds = [true]} : vector<4xi32>, memref<8xi32> // blocked: may read that memory
  }
  return
}

func.func @undescribed(%s: memref<i32> {llvm.noalias}, %v: i32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %s[] : memref<i32> // blocked: has no description
    "my.op"() : () -> ()
  }
  return
}

func.func @moving_address(%x: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    %old = affine.load %x[%i] : memref<8xi32>
    %new = arith.addi %old, %v : i32
    affine.store %new, %x[%i] : memref<8xi32>
  }
  return
}
