// FIR's loops.

func.func @counted(%s: !fir.ref<i32>, %n: index, %v: i32) -> index {
  %c1 = arith.constant 1 : index
  %last = fir.do_loop %i = %c1 to %n step %c1 -> index {
    %old = fir.load %s : !fir.ref<i32> // promoted: stores it once ... now stands in an if
    %new = arith.addi %old, %v : i32
    fir.store %new to %s : !fir.ref<i32>
    fir.result %i : index
  }
  return %last : index
}

func.func @conditional(%n: index, %c: i1, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %s = fir.alloca i32
  fir.store %v to %s : !fir.ref<i32>
  %go = fir.iterate_while (%i = %c1 to %n step %c1) and (%ok = %c) {
    fir.if %ok {
      %old = fir.load %s : !fir.ref<i32> // promoted: stores it once
      %new = arith.addi %old, %v : i32
      fir.store %new to %s : !fir.ref<i32>
    }
    fir.result %ok : i1
  }
  %sum = fir.load %s : !fir.ref<i32>
  return %sum : i32
}

func.func @unordered(%s: !fir.ref<index>, %n: index) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %n step %c1 unordered {
    fir.store %i to %s : !fir.ref<index> // blocked: may run in any order
  }
  return
}

func.func @unknown_step(%s: !fir.ref<index>, %n: index, %step: index) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %n step %step {
    fir.store %i to %s : !fir.ref<index> // blocked: may run zero times
  }
  return
}
