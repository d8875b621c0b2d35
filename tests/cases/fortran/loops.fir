func.func @whether_the_first_trip_runs(%n: index, %x: i32, %d: i32, %go: i1) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %down = arith.constant -1 : index
  fir.do_loop %i = %c4 to %c4 step %c1 {
    arith.divui %x, %d : i32 // hoisted: surely runs
    %odd = fir.convert %i : (index) -> i1
    fir.if %odd {
      arith.divui %x, %d : i32 // blocked: the fir.if ... may skip it
    }
  }
  fir.do_loop %i = %c4 to %c1 step %down {
    arith.divui %x, %d : i32 // hoisted: surely runs
  }
  fir.do_loop %i = %c1 to %c4 step %down {
    arith.divui %x, %d : i32 // blocked: never runs
  }
  fir.do_loop %i = %c1 to %c4 step %n {
    arith.divui %x, %d : i32 // blocked: may run zero times
  }
  fir.iterate_while (%i = %c1 to %c4 step %c1) and (%ok = %go) {
    arith.divui %x, %d : i32 // blocked: may run zero times
    fir.result %ok : i1
  }
  return
}
func.func @whole_loops_that_may_not_have_run(%n: index, %small: i16, %go: i1) {
  %c1 = arith.constant 1 : index
  %greatest = arith.constant 0x7fffffffffffffff : index
  %m = fir.convert %small : (i16) -> index
  fir.do_loop %i = %c1 to %n step %c1 {
    fir.do_loop %j = %c1 to %m step %c1 { // hoisted: cannot trap
    }
    fir.do_loop %j = %c1 to %c1 step %m { // blocked: divides by a step that may be zero
    }
    fir.do_loop %j = %m to %n step %c1 { // blocked: may overflow when it counts its trips
    }
    fir.iterate_while (%j = %c1 to %greatest step %c1) and (%ok = %go) { // blocked: not known to end
      fir.result %ok : i1
    }
    fir.if %go { // hoisted
    }
    fir.if %go { // blocked: attribute odd
    } {odd}
    fir.dummy_scope : !fir.dscope
  }
  return
}
func.func @an_annotation(%n: index) {
  fir.do_loop %i = %n to %n step %n attributes {loopAnnotation = #llvm.loop_annotation<licm = <disable = true>>} {
    arith.addi %n, %n : index // blocked: switches LICM off
  }
  return
}
func.func @entered_by_a_select(%x: i32, %c: i1) {
  fir.select %x : i32 [1, ^first, unit, ^never]
^first:
  arith.addi %x, %x : i32 // blocked: no place before the loop
  fir.select_case %x : i32 [#fir.point, %x, ^first, unit, ^never]
^never:
  fir.unreachable
}
func.func @a_real_may_not_fit_an_integer(%n: index, %x: i32, %real: f32) {
  %one = arith.constant 1 : i32
  %rounded = fir.convert %real : (f32) -> i32
  %positive = arith.maxsi %rounded, %one : i32
  fir.do_loop %i = %n to %n step %n {
    arith.divui %x, %positive : i32 // blocked: through %rounded
  }
  return
}
