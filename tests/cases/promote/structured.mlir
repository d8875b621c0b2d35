// Locations that are kept in an `iter_arg`.

func.func @sum(%x: memref<8xf32>, %s: memref<f32> {llvm.noalias}) {
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<8xf32>
    %old = affine.load %s[] : memref<f32> // promoted: this element of %s ... the %i loop, and stores it once
    %new = arith.addf %old, %v : f32
    affine.store %new, %s[] : memref<f32>
  }
  return
}

func.func @nest(%x: memref<4x4xi32>, %s: memref<2xi32> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %v = affine.load %x[%i, %j] : memref<4x4xi32>
      %old = affine.load %s[1] : memref<2xi32> // promoted: the %j loop and the %i loop, and stores it once
      %new = arith.addi %old, %v : i32
      affine.store %new, %s[1] : memref<2xi32>
    }
  }
  return
}

func.func @last_value(%s: memref<index>) {
  affine.for %i = 0 to 8 {
    affine.store %i, %s[] : memref<index> // promoted: stores it once
  }
  return
}

func.func @unknown_trips(%s: memref<?xi32>, %at: index, %n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %old = memref.load %s[%at] : memref<?xi32> // promoted: stores it once ... now stands in an if
    %new = arith.addi %old, %v : i32
    memref.store %new, %s[%at] : memref<?xi32>
  }
  return
}

func.func @stored_before(%s: memref<?xi32>, %at: index, %n: index, %v: i32, %c: i1) {
  affine.store %v, %s[symbol(%at)] : memref<?xi32>
  affine.for %i = 0 to %n {
    scf.if %c {
      %old = affine.load %s[symbol(%at)] : memref<?xi32> // promoted: stores it once
      %new = arith.addi %old, %v : i32
      affine.store %new, %s[symbol(%at)] : memref<?xi32>
    }
  }
  return
}

func.func @both_branches(%s: memref<?xi32>, %c: i1, %v: i32) {
  affine.for %i = 0 to 8 {
    scf.if %c {
      %old = affine.load %s[0] : memref<?xi32> // promoted: stores it once
      %new = arith.addi %old, %v : i32
      affine.store %new, %s[0] : memref<?xi32>
    } else {
      affine.store %v, %s[0] : memref<?xi32>
    }
  }
  return
}

func.func @one_branch(%s: memref<i32>, %v: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.if affine_set<(d0, d1) : (d0 - d1 - 5 >= 0)>(%i, %j) {
        %old = affine.load %s[] : memref<i32> // promoted: the %j loop and the %i loop, in place of loading it
        %new = arith.addi %old, %v : i32
        affine.store %new, %s[] : memref<i32> // blocked: may end without having stored there
      }
    }
  }
  return
}

func.func @count_down(%s: memref<i8>) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  scf.while : () -> () {
    %old = memref.load %s[] : memref<i8> // promoted: stores it once
    %new = arith.subi %old, %one : i8
    memref.store %new, %s[] : memref<i8>
    %more = arith.cmpi sgt, %new, %zero : i8
    scf.condition(%more)
  } do {
    %again = memref.load %s[] : memref<i8>
    %half = arith.shrui %again, %one : i8
    memref.store %half, %s[] : memref<i8>
    scf.yield
  }
  return
}

func.func @while_body(%s: memref<i8>) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  scf.while : () -> () {
    %old = memref.load %s[] : memref<i8> // promoted: in place of loading it
    %more = arith.cmpi sgt, %old, %zero : i8
    scf.condition(%more)
  } do {
    %again = memref.load %s[] : memref<i8>
    %new = arith.subi %again, %one : i8
    memref.store %new, %s[] : memref<i8> // blocked: may end without having stored there
    scf.yield
  }
  return
}

func.func @row(%m: memref<3x4xi32>, %by: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  affine.for %i = 0 to 5 {
    %old = vector.transfer_read %m[%c2, %c0], %pad {in_bounds = [true]} : memref<3x4xi32>, vector<4xi32> // promoted: this part of %m
    %new = arith.muli %old, %by : vector<4xi32>
    vector.transfer_write %new, %m[%c2, %c0] {in_bounds = [true]} : vector<4xi32>, memref<3x4xi32>
  }
  return
}

func.func @address_in_loop(%s: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    %two = arith.constant 2 : index // hoisted
    %old = memref.load %s[%two] : memref<4xi32> // promoted: stores it once
    %new = arith.addi %old, %v : i32
    %also_two = arith.constant 2 : index // hoisted
    memref.store %new, %s[%also_two] : memref<4xi32>
  }
  return
}

func.func @frees_its_users(%s: memref<i32> {llvm.noalias}, %out: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %s[] : memref<i32> // promoted: stores it once
    %same = affine.load %s[] : memref<i32>
    %square = arith.muli %same, %same : i32 // hoisted
    affine.store %square, %out[%i] : memref<8xi32>
  }
  return
}

func.func @may_be_read(%x: memref<8xi32>, %s: memref<1xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<8xi32>
    %old = affine.load %s[0] : memref<1xi32> // promoted: in place of loading it
    %new = arith.addi %old, %v : i32
    affine.store %new, %s[0] : memref<1xi32> // blocked: may read that memory ... mark it {llvm.noalias}, and this store leaves the %i loop (checked)
  }
  return
}

func.func @may_stop(%s: memref<i32>, %c: i1, %v: i32) {
  affine.for %i = 0 to 8 {
    %old = affine.load %s[] : memref<i32> // promoted: in place of loading it
    %new = arith.addi %old, %v : i32
    affine.store %new, %s[] : memref<i32> // blocked: must be up to date at the cf.assert
    cf.assert %c, "stop"
  }
  return
}

func.func @unused(%x: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<8xi32> // removed: Nothing uses
  }
  return
}

func.func @index_in_memory(%rows: memref<4xi32>, %v: i32) {
  %row = memref.alloca() : memref<index>
  affine.for %i = 0 to 4 {
    memref.store %i, %row[] : memref<index> // promoted: the %i loop, and stores it once
    %from = memref.load %row[] : memref<index>
    %to = memref.load %row[] : memref<index>
    affine.for %j = 0 to 4 {
      %old = memref.load %rows[%from] : memref<4xi32> // promoted: the %j loop, and stores it once
      %new = arith.addi %old, %v : i32
      memref.store %new, %rows[%to] : memref<4xi32>
    }
  }
  return
}
