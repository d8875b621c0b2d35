// The loops may run zero times. A load leaves only if its memory is sure to be there without any guard.
func.func @casts_that_claim_more(%n: index, %some: memref<?xi32>, %four: memref<4xi32>, %any: memref<*xi32>, %shifted: memref<4xi32, strided<[1], offset: ?>>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %claimed = memref.cast %some : memref<?xi32> to memref<4xi32> // hoisted
    memref.load %claimed[%c0] : memref<4xi32> // blocked: whose size is not known
    %loose = memref.cast %four : memref<4xi32> to memref<?xi32> // hoisted
    memref.load %loose[%c0] : memref<?xi32> // hoisted: cannot trap
    %larger = memref.cast %loose : memref<?xi32> to memref<8xi32> // hoisted
    memref.load %larger[%c0] : memref<8xi32> // blocked: relies on %larger being valid
    %unshifted = memref.cast %shifted : memref<4xi32, strided<[1], offset: ?>> to memref<4xi32> // hoisted
    memref.load %unshifted[%c0] : memref<4xi32> // blocked: relies on %unshifted being valid
    %aligned = memref.assume_alignment %four, 64 : memref<4xi32> // hoisted
    memref.load %aligned[%c0] : memref<4xi32> // blocked: relies on %aligned being valid
    %moved = memref.memory_space_cast %four : memref<4xi32> to memref<4xi32, 3> // hoisted
    memref.load %moved[%c0] : memref<4xi32, 3> // blocked: relies on %moved being valid
    memref.cast %any : memref<*xi32> to memref<4xi32> // blocked: may have another rank
    memref.distinct_objects %some, %four : memref<?xi32>, memref<4xi32> // blocked: makes a promise
  }
  affine.for %i = 0 to 4 {
    memref.distinct_objects %some, %four : memref<?xi32>, memref<4xi32> // hoisted: surely runs
  }
  return
}
func.func @attributes(%n: index, %m: memref<8xi32>) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    memref.load %m[%c1] {nontemporal = true} : memref<8xi32> // hoisted: cannot trap
    memref.load %m[%c1] {alignment = 16} : memref<8xi32> // blocked: attribute alignment
    vector.load %m[%c1] {alignment = 16} : memref<8xi32>, vector<4xi32> // blocked: attribute alignment
    memref.load %m[%c1] {alignment = 8} : memref<8xi32> // blocked: attribute alignment
    memref.load %m[%c1] {alignment = 4} : memref<8xi32> // hoisted: cannot trap
    vector.load %m[%c1] {alignment = 4} : memref<8xi32>, vector<4xi32> // hoisted: cannot trap
    affine.load %m[1] {odd} : memref<8xi32> // blocked: attribute odd
  }
  affine.for %i = 0 to 4 {
    memref.load %m[%c1] {alignment = 16} : memref<8xi32> // hoisted: surely runs
  }
  return
}
func.func @bounds(%n: index, %k: index, %c: i1, %m: memref<8xi32>, %other: memref<8xi32>, %grid: memref<2x4xi32>) {
  %c7 = arith.constant 7 : index
  %front = memref.subview %m[0] [2] [1] : memref<8xi32> to memref<2xi32>
  %somewhere = memref.subview %m[%k] [2] [1] : memref<8xi32> to memref<2xi32, strided<[1], offset: ?>>
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  %either = arith.select %c, %m, %other : memref<8xi32>
  %masked = arith.andi %k, %c7 : index
  %sum = arith.addi %k, %k overflow<nsw> : index
  %masked_sum = arith.andi %sum, %c7 : index
  affine.for %i = 0 to %n {
    affine.load %m[-1] : memref<8xi32> // blocked: outside the bounds of %m
    affine.load %front[1] : memref<2xi32> // hoisted
    affine.load %front[2] : memref<2xi32> // blocked: outside the bounds of %front
    affine.load %somewhere[0] : memref<2xi32, strided<[1], offset: ?>> // blocked: outside the bounds
    affine.load %flat[7] : memref<8xi32> // hoisted
    affine.load %either[0] : memref<8xi32> // blocked: may be one of several buffers
    memref.load %m[%masked] : memref<8xi32> // hoisted
    memref.load %m[%masked_sum] : memref<8xi32> // blocked: poison, which it may be through %sum
    memref.dim %m, %k : memref<8xi32> // blocked: undefined if %m has no dimension %k
  }
  return
}
func.func @sizes_of_buffers(%n: index, %four: memref<4xi32>, %some: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %claimed = memref.cast %some : memref<?xi32> to memref<4xi32>
  %static = memref.dim %four, %c0 : memref<4xi32>
  %dynamic = memref.dim %some, %c0 : memref<?xi32>
  %guessed = memref.dim %claimed, %c0 : memref<4xi32>
  affine.for %i = 0 to %n {
    arith.divui %n, %static : index // hoisted
    arith.divui %n, %dynamic : index // blocked: traps if %dynamic is zero
    arith.divui %n, %guessed : index // blocked: relies on %claimed being valid
  }
  return
}
func.func @branches_guard_too(%c: i1, %k: index, %m: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 4 {
    %even = affine.apply affine_map<(d0) -> (d0 mod 2)>(%i)
    scf.index_switch %even
    case 1 {
      memref.load %m[%k] : memref<8xi32> // blocked: the scf.index_switch on line ... may skip it
      scf.yield
    }
    default {
      affine.load %m[7] : memref<8xi32> // hoisted: cannot trap
    }
    affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {
      memref.load %m[%k] : memref<8xi32> // blocked: the affine.if on line ... may skip it
    }
    scf.execute_region -> index { // blocked: its region uses %i
      memref.load %m[%k] : memref<8xi32> // hoisted: surely runs
      scf.yield %i : index
    }
    scf.if %c { // hoisted: always reaches it
      memref.load %m[%k] : memref<8xi32>
    }
  }
  affine.for %i = 0 to %k {
    scf.index_switch %k // blocked: it writes %m
    default {
      memref.store %v, %m[%k] : memref<8xi32> // blocked: it writes %m, and the scf.index_switch ... may skip it
    }
  }
  affine.for %i = 0 to %k {
    scf.if %c { // blocked: it runs the memref.load ... outside the bounds
      memref.load %m[%k] : memref<8xi32> // blocked: may skip it
    }
  }
  return
}
func.func @nothing_that_is_never_reached_runs_early(%n: index, %c: i1) {
  affine.for %i = 0 to %n {
    scf.execute_region { // blocked: ub.unreachable ... not known to be safe
      cf.cond_br %c, ^fine, ^never
    ^never:
      ub.unreachable
    ^fine:
      scf.yield
    }
  }
  return
}
func.func @a_stop_inside_a_region_that_always_runs(%ok: i1, %k: index, %m: memref<8xi32>) {
  affine.for %i = 0 to 4 {
    scf.execute_region { // blocked: may stop the program
      cf.assert %ok, "out of bounds" // blocked: may stop the program
      memref.load %m[%k] : memref<8xi32> // blocked: the cf.assert ... comes first
      scf.yield
    }
  }
  return
}
func.func @freed_at_the_end_of_each_trip(%n: index, %c: i1) {
  %once = memref.alloc() : memref<2xi32>
  affine.for %i = 0 to 3 {
    %anew = memref.alloc() : memref<2xi32> // blocked: allocates
    affine.for %j = 0 to %n { // blocked: may free that memory
      affine.load %anew[1] : memref<2xi32> // hoisted: cannot trap
      affine.load %once[1] : memref<2xi32> // blocked: may free
    }
    memref.dealloc %anew : memref<2xi32>
    scf.if %c { // blocked: frees
      memref.dealloc %once : memref<2xi32> // blocked: frees
    }
  }
  return
}
