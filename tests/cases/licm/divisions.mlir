// The loops may run zero times, so a division leaves only if no operands can make it trap.
func.func @by_anything(%n: index, %x: i32, %d: i32, %k: index) {
  affine.for %i = 0 to %n {
    arith.divsi %x, %d : i32 // blocked: traps if %d is zero
    arith.floordivsi %x, %d : i32 // blocked: traps if %d is zero
    arith.ceildivsi %x, %d : i32 // blocked: traps if %d is zero
    arith.remsi %x, %d : i32 // blocked: traps if %d is zero
    arith.divui %x, %d : i32 // blocked: traps if %d is zero
    arith.ceildivui %x, %d : i32 // blocked: traps if %d is zero
    arith.remui %x, %d : i32 // blocked: traps if %d is zero
    index.divs %n, %k // blocked: traps if %k is zero
    index.floordivs %n, %k // blocked: traps if %k is zero
    index.ceildivs %n, %k // blocked: traps if %k is zero
    index.rems %n, %k // blocked: traps if %k is zero
    index.divu %n, %k // blocked: traps if %k is zero
    index.ceildivu %n, %k // blocked: traps if %k is zero
    index.remu %n, %k // blocked: traps if %k is zero
    llvm.sdiv %x, %d : i32 // blocked: traps if %d is zero
    llvm.srem %x, %d : i32 // blocked: traps if %d is zero
    llvm.udiv %x, %d : i32 // blocked: traps if %d is zero
    llvm.urem %x, %d : i32 // blocked: traps if %d is zero
  }
  return
}
func.func @by_three(%n: index, %x: i32) {
  %d = arith.constant 3 : i32
  %k = index.constant 3
  affine.for %i = 0 to %n {
    arith.divsi %x, %d : i32 // hoisted: cannot trap
    arith.floordivsi %x, %d : i32 // hoisted: cannot trap
    arith.ceildivsi %x, %d : i32 // hoisted: cannot trap
    arith.remsi %x, %d : i32 // hoisted: cannot trap
    arith.divui %x, %d : i32 // hoisted: cannot trap
    arith.ceildivui %x, %d : i32 // hoisted: cannot trap
    arith.remui %x, %d : i32 // hoisted: cannot trap
    index.divs %n, %k // hoisted: cannot trap
    index.floordivs %n, %k // hoisted: cannot trap
    index.ceildivs %n, %k // hoisted: cannot trap
    index.rems %n, %k // hoisted: cannot trap
    index.divu %n, %k // hoisted: cannot trap
    index.ceildivu %n, %k // hoisted: cannot trap
    index.remu %n, %k // hoisted: cannot trap
    llvm.sdiv %x, %d : i32 // hoisted: cannot trap
    llvm.srem %x, %d : i32 // hoisted: cannot trap
    llvm.udiv %x, %d : i32 // hoisted: cannot trap
    llvm.urem %x, %d : i32 // hoisted: cannot trap
  }
  return
}
func.func @by_minus_one(%n: index, %x: i32, %byte: i8, %v: vector<2xi32>) {
  %d = arith.constant -1 : i32
  %k = index.constant -1
  %lanes = arith.constant dense<[3, -1]> : vector<2xi32>
  %small = arith.extsi %byte : i8 to i32
  %negative = arith.minsi %x, %d : i32
  %inexact = arith.shrsi %small, %small exact : i32
  %clamped = arith.maxsi %inexact, %d : i32
  affine.for %i = 0 to %n {
    arith.divsi %x, %d : i32 // blocked: overflows if %x is the least integer
    arith.ceildivsi %x, %d : i32 // blocked: overflows if %x is the least integer
    arith.remsi %x, %d : i32 // blocked: overflows if %x is the least integer
    index.divs %n, %k // blocked: overflows
    index.floordivs %n, %k // blocked: overflows
    index.ceildivs %n, %k // blocked: overflows
    index.rems %n, %k // blocked: overflows
    llvm.sdiv %x, %d : i32 // blocked: overflows
    llvm.srem %x, %d : i32 // blocked: overflows
    arith.divsi %v, %lanes : vector<2xi32> // blocked: overflows
    arith.divui %v, %lanes : vector<2xi32> // hoisted
    arith.divsi %small, %d : i32 // hoisted
    arith.divsi %x, %negative : i32 // blocked: overflows if %x is the least integer and %negative is -1
    arith.divsi %clamped, %d : i32 // blocked: undefined if %clamped is poison
  }
  return
}
func.func @by_what_may_wrap(%n: index, %x: i32, %byte: i8, %k: index) {
  %one = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %small = arith.extui %byte : i8 to i32
  %fits = arith.addi %small, %one overflow<nsw, nuw> : i32
  %positive = arith.maxsi %x, %one : i32
  %square = arith.muli %positive, %positive overflow<nsw> : i32
  %clamped = arith.maxsi %square, %one : i32
  %signed = arith.extsi %byte : i8 to i32
  %unsigned = arith.addi %signed, %one overflow<nuw> : i32
  %at_least_one = arith.maxsi %unsigned, %one : i32
  %count = arith.maxsi %k, %c1 : index
  %bytes = arith.muli %count, %c4 : index
  %mapped = affine.apply affine_map<(d0) -> (d0 * 4)>(%count)
  affine.for %i = 0 to %n {
    arith.divui %x, %fits : i32 // hoisted
    arith.divui %x, %positive : i32 // hoisted
    arith.divui %x, %square : i32 // blocked: traps if %square is zero
    arith.divui %x, %clamped : i32 // blocked: undefined if %clamped is poison, which it may be through %square
    arith.divui %x, %at_least_one : i32 // blocked: through %unsigned
    arith.divui %k, %bytes : index // blocked: traps if %bytes is zero
    arith.divui %k, %mapped : index // blocked: traps if %mapped is zero
  }
  return
}
func.func @by_what_may_be_poison(%n: index, %x: i32, %f: f32, %c: i1, %m: memref<i32>) {
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %amount = arith.andi %x, %seven : i32
  %near = arith.shli %x, %amount : i32
  %far = arith.shli %x, %x : i32
  %rounded = arith.fptosi %f : f32 to i32
  %sure = arith.cmpf olt, %f, %f fastmath<nnan> : f32
  %picked = arith.select %sure, %one, %seven : i32
  %plain = arith.select %c, %one, %seven : i32
  %loaded = memref.load %m[] : memref<i32>
  %strange = arith.addi %x, %x {odd} : i32
  %0 = arith.maxsi %near, %one : i32
  %1 = arith.maxsi %far, %one : i32
  %2 = arith.maxsi %rounded, %one : i32
  %3 = arith.maxsi %loaded, %one : i32
  %4 = arith.maxsi %strange, %one : i32
  affine.for %i = 0 to %n {
    arith.divui %x, %0 : i32 // hoisted
    arith.divui %x, %1 : i32 // blocked: through %far
    arith.divui %x, %2 : i32 // blocked: through %rounded
    arith.divui %x, %3 : i32 // blocked: through %loaded
    arith.divui %x, %4 : i32 // blocked: through %strange
    arith.divui %x, %picked : i32 // blocked: through %sure
    arith.divui %x, %plain : i32 // hoisted
  }
  return
}
func.func @poison_flows_through_control(%n: index, %x: i32, %c: i1) {
  %one = arith.constant 1 : i32
  %bad = ub.poison : i32
  %branch:2 = scf.if %c -> (i32, i32) {
    scf.yield %x, %x : i32, i32
  } else {
    scf.yield %one, %bad : i32, i32
  }
  %carried:2 = affine.for %j = 0 to %n iter_args(%a = %x, %b = %x) -> (i32, i32) {
    affine.yield %a, %bad : i32, i32
  }
  cf.cond_br %c, ^next(%x, %x : i32, i32), ^next(%one, %bad : i32, i32)
^next(%clean: i32, %mixed: i32):
  %0 = arith.maxsi %branch#0, %one : i32
  %1 = arith.maxsi %branch#1, %one : i32
  %2 = arith.maxsi %carried#0, %one : i32
  %3 = arith.maxsi %carried#1, %one : i32
  %4 = arith.maxsi %clean, %one : i32
  %5 = arith.maxsi %mixed, %one : i32
  affine.for %i = 0 to %n {
    arith.divui %x, %0 : i32 // hoisted
    arith.divui %x, %1 : i32 // blocked: through %bad
    arith.divui %x, %2 : i32 // hoisted
    arith.divui %x, %3 : i32 // blocked: through %bad
    arith.divui %x, %4 : i32 // hoisted
    arith.divui %x, %5 : i32 // blocked: through %bad
  }
  return
}
func.func @divisions_inside_other_ops(%n: index, %k: index, %x: i32, %y: i32, %m: memref<4xi32>) {
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %positive = arith.maxsi %k, %c4 : index
  %doubtful = arith.shli %y, %y : i32
  %bounded = arith.minsi %positive, %c4 : index
  affine.for %i = 0 to %n {
    math.ipowi %x, %y : i32 // blocked: divides by zero if %x is zero and %y is negative
    math.ipowi %x, %two : i32 // hoisted
    math.ipowi %two, %y : i32 // hoisted
    math.ipowi %two, %doubtful : i32 // blocked: undefined if %doubtful is poison
    affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%n)[%k] // blocked: divides by a value that may not be positive
    affine.apply affine_map<(d0) -> (d0 mod -2)>(%n) // blocked: divides by a value that may not be positive
    affine.min affine_map<(d0)[s0] -> (d0 ceildiv s0, 4)>(%n)[%k] // blocked: divides by a value
    affine.if affine_set<(d0)[s0] : (d0 mod s0 == 0)>(%n)[%k] { // blocked: divides by a value
    }
    affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%n) { // hoisted
    }
    affine.delinearize_index %n into (4, %k) : index, index // blocked: is undefined unless %k is positive
    affine.delinearize_index %n into (%positive, %positive) : index, index, index // blocked: product of its basis overflows
    affine.delinearize_index %n into (4, %bounded) : index, index // hoisted
    affine.linearize_index [%k, %bounded] by (4) : index // blocked: the index that it computes overflows
    affine.linearize_index [%bounded, %bounded] by (%k) : index // blocked: the index that it computes overflows
    affine.linearize_index [%bounded, %bounded] by (%k, 2) : index // hoisted
    affine.linearize_index disjoint [%bounded, %bounded] by (2) : index // blocked: unless %bounded is within its basis
    affine.linearize_index disjoint [%bounded, %bounded] by (%k, 4096) : index // blocked: undefined if %k is negative
  }
  return
}
func.func @a_float_constant_with_an_integer_type(%n: index, %x: i8) {
  %bits = llvm.mlir.constant(2.0 : f8E5M2) : i8
  %same_bits = arith.constant 64 : i8
  %zero = arith.subi %bits, %same_bits : i8
  affine.for %i = 0 to %n {
    llvm.udiv %x, %zero : i8 // blocked: traps if %zero is zero
  }
  return
}
func.func @by_a_counter_or_an_exact_quotient(%n: index, %x: i32, %byte: i8) {
  %one = arith.constant 1 : i32
  %small = arith.extui %byte : i8 to i32
  %exact = arith.shrui %small, %one exact : i32
  %rounded = arith.shrui %small, %one : i32
  %0 = arith.addi %exact, %one : i32
  %1 = arith.addi %rounded, %one : i32
  %true = arith.constant true
  %2 = arith.extui %true : i1 to i32
  affine.for %j = 1 to 4 {
    %before = affine.apply affine_map<(d0) -> (d0 - 1)>(%j)
    affine.for %i = affine_map<(d0) -> (d0)>(%j) to %n {
      arith.divui %n, %j : index // hoisted: cannot trap
      arith.divui %n, %before : index // blocked: traps if %before is zero
      arith.divui %x, %0 : i32 // blocked: through %exact
      arith.divui %x, %1 : i32 // hoisted
      arith.divui %x, %2 : i32 // hoisted
    }
  }
  return
}
func.func @by_what_an_unknown_branch_hands_on(%n: index, %x: i32) {
  %one = arith.constant 1 : i32
  "other.br"(%x)[^next] : (i32) -> ()
^next(%unknown: i32):
  %positive = arith.maxsi %unknown, %one : i32
  affine.for %i = 0 to %n {
    arith.divui %x, %positive : i32 // blocked: through %unknown
  }
  return
}
