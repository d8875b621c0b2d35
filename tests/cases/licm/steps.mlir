// A whole inner loop may run early only if it is sure to end.
func.func @steps(%n: index, %m: index, %s: index, %a: i32, %byte: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c99 = arith.constant 99 : index
  %b0 = arith.constant 0 : i8
  %b1 = arith.constant 1 : i8
  %b2 = arith.constant 2 : i8
  %b126 = arith.constant 126 : i8
  %b127 = arith.constant 127 : i8
  %shifted = arith.shli %m, %m : index
  %far = arith.remui %shifted, %c99 : index
  %few = arith.remui %m, %c99 : index
  affine.for %i = 0 to %n {
    scf.for %j = %c0 to %few step %c1 { // hoisted: cannot trap
    }
    scf.for %j = %c0 to %c99 step %c3 { // hoisted
    }
    scf.for %j = %c0 to %c99 step %s { // blocked: its step may not be positive
    }
    scf.for %j = %c0 to %m step %c3 { // blocked: may take %j past the greatest integer
    }
    scf.for %j = %b0 to %b126 step %b2 : i8 { // hoisted
    }
    scf.for %j = %b0 to %b127 step %b2 : i8 { // blocked: past the greatest integer
    }
    scf.for unsigned %j = %b0 to %byte step %b2 : i8 { // blocked: past the greatest integer
    }
    scf.for unsigned %j = %b0 to %byte step %b1 : i8 { // hoisted
    }
    scf.for %j = %c0 to %far step %c1 { // blocked: undefined if %far is poison
    }
    affine.for %j = 0 to %m step 3 { // blocked: past the greatest integer
    }
    affine.for %j = 0 to min affine_map<()[s0] -> (s0, 99)>()[%m] step 3 { // hoisted
    }
    affine.for %j = 0 to affine_map<()[s0, s1] -> (s0 ceildiv s1)>()[%m, %s] { // blocked: divides by a value
    }
    affine.parallel (%j, %k) = (0, 0) to (4, symbol(%m)) step (3, 3) { // blocked: may take %k past
    }
    affine.parallel (%j) = (0) to (symbol(%m) floordiv symbol(%s)) { // blocked: divides by a value
    }
    affine.parallel (%j, %k) = (0, 0) to (4, symbol(%few)) step (3, 1) { // hoisted
    }
    scf.parallel (%j) = (%c0) to (%m) step (%s) { // blocked: its step may not be positive
    }
    scf.parallel (%j) = (%c0) to (%few) step (%c1) init (%a) -> i32 { // hoisted
      scf.reduce(%a : i32) {
      ^bb0(%x: i32, %y: i32):
        scf.reduce.return %x : i32
      }
    }
    scf.forall (%j) = (0) to (%m) step (%s) { // blocked: its step may not be positive
    }
    scf.forall (%j) in (%few) { // hoisted
    }
  }
  return
}
func.func @loops_with_no_count(%c: i1) {
  affine.for %i = 0 to 4 {
    scf.while : () -> () { // blocked: it may go round for ever
      scf.condition(%c)
    } do {
      scf.yield
    }
  }
  affine.for %i = 0 to 4 {
    scf.execute_region { // blocked: may go round for ever
      cf.br ^again
    ^again:
      cf.cond_br %c, ^again, ^done
    ^done:
      scf.yield
    }
  }
  return
}
func.func @a_counter_that_wraps_has_no_range(%m: memref<?xi32>, %v: i32) {
  %b0 = arith.constant 0 : i8
  %b2 = arith.constant 2 : i8
  %b126 = arith.constant 126 : i8
  %b127 = arith.constant 127 : i8
  scf.for %j = %b0 to %b127 step %b2 : i8 {
    %at = arith.index_castui %j : i8 to index
    memref.store %v, %m[%at] : memref<?xi32>
    affine.load %m[128] : memref<?xi32> // blocked: may overwrite
  }
  scf.for %j = %b0 to %b126 step %b2 : i8 {
    %at = arith.index_castui %j : i8 to index
    memref.store %v, %m[%at] : memref<?xi32>
    affine.load %m[128] : memref<?xi32> // hoisted: different parts
  }
  return
}
func.func @whether_the_first_trip_runs(%n: index, %k: index, %x: i32, %d: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %minus = arith.constant -1 : index
  affine.for %i = 4 to 4 {
    arith.divui %x, %d : i32 // blocked: the %i loop never runs
  }
  affine.for %i = 0 to min affine_map<()[s0] -> (s0, 4)>()[%n] {
    arith.divui %x, %d : i32 // blocked: may run zero times
  }
  affine.for %i = %k to affine_map<()[s0] -> (s0 + 4)>()[%k] {
    arith.divui %x, %d : i32 // hoisted: surely runs
  }
  affine.parallel (%i, %j) = (0, 0) to (4, symbol(%n)) {
    arith.divui %x, %d : i32 // blocked: may run zero times
  }
  scf.for unsigned %i = %minus to %c1 step %c1 {
    arith.divui %x, %d : i32 // blocked: may run zero times
  }
  %unsigned = index.cmp ult(%c0, %n)
  scf.if %unsigned {
    scf.for %i = %c0 to %n step %c1 {
      arith.divui %x, %d : i32 // blocked: may run zero times
    }
  }
  %none = index.cmp sle(%n, %c0)
  scf.if %none {
  } else {
    scf.for %i = %c0 to %n step %c1 {
      arith.divui %x, %d : i32 // hoisted: surely runs
    }
  }
  %natural = llvm.icmp "sge" %x, %d : i32
  %one = arith.constant 1 : i32
  scf.if %natural {
    scf.for %i = %d to %x step %one : i32 {
      arith.divui %x, %d : i32 // blocked: may run zero times
    }
  }
  return
}
func.func private @count_to(%end: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %next = arith.addi %i, %c1 : index
  %go = arith.cmpi slt, %i, %end : index
  cf.cond_br %go, ^test(%next : index), ^done
^done:
  return %i : index
}
func.func @only_modest_work_is_done_in_vain(%n: index, %end: index, %t: tensor<?xi32>, %x: i32, %narrow: i32) {
  %c0 = arith.constant 0 : index
  %length = tensor.dim %t, %c0 : tensor<?xi32>
  %size = arith.index_castui %narrow : i32 to index
  affine.for %i = 0 to %n {
    affine.for %any = 0 to %end { // blocked: may run for very long
    }
    affine.for %each = 0 to %length { // hoisted: cannot trap
    }
    %counted = func.call @count_to(%end) : (index) -> index // blocked: may go round for very long
    %huge = tensor.splat %x[%size] : tensor<?xi32> // blocked: may need very much memory
    %alike = tensor.splat %x[%length] : tensor<?xi32> // hoisted
    %square = tensor.splat %x[%length, %length] : tensor<?x?xi32> // blocked: may need very much memory
  }
  return
}
