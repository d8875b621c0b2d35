func.func @chains_leave_the_whole_nest(%n: index, %a: f32, %out: memref<?xf32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n { // blocked: it writes %out
      %square = arith.mulf %a, %a : f32 // hoisted: Leaves the %j loop and the %i loop
      %root = math.sqrt %square : f32 // hoisted: cannot trap
      %row = arith.index_cast %i : index to i32 // hoisted: Leaves the %j loop.
      affine.store %root, %out[%j] : memref<?xf32>
    }
  }
  return
}
func.func @every_kind_of_loop(%a: i32, %n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %p = arith.addi %a, %a : i32 // hoisted
  }
  scf.forall (%i) in (%n) {
    %f = arith.addi %a, %a : i32 // hoisted
  }
  affine.parallel (%i, %j) = (0, 0) to (4, %n) {
    %q = arith.addi %a, %a : i32 // hoisted
  }
  %r = scf.while (%x = %a) : (i32) -> i32 {
    %limit = arith.divsi %a, %a : i32 // hoisted: surely runs
    %go = arith.cmpi slt, %x, %limit : i32
    scf.condition(%go) %x : i32
  } do {
  ^bb0(%y: i32):
    %late = arith.divsi %a, %a : i32 // blocked: may run zero times
    scf.yield %late : i32
  }
  return
}
func.func @regions(%c: i1, %a: i32) {
  affine.for %i = 0 to 4 {
    %whole = scf.if %c -> i32 { // hoisted
      scf.yield %a : i32
    } else {
      %twice = arith.addi %a, %a : i32
      scf.yield %twice : i32
    }
    %k = arith.index_cast %i : index to i32
    %part = scf.if %c -> i32 { // blocked: its region uses %k
      %inner = arith.muli %a, %a : i32 // hoisted
      scf.yield %inner : i32
    } else {
      scf.yield %k : i32
    }
  }
  return
}
