omp.private {type = private} @plain : f32
omp.private {type = private} @odd : f32 init {
^bb0(%original: !fir.ref<f32>, %own: !fir.ref<f32>):
  omp.yield(%original : !fir.ref<f32>)
}
omp.declare_reduction @sum : f32 init {
^bb0(%unused: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %both = arith.addf %a, %b : f32
  omp.yield(%both : f32)
}
fir.global @scale : f32

func.func @worksharing(%x: !fir.ref<f32>, %total: !fir.ref<f32>, %s: f32, %n: i32, %d: i32) {
  %one = arith.constant 1 : i32
  %scale = fir.address_of(@scale) : !fir.ref<f32>
  omp.parallel {
    omp.wsloop private(@plain %x -> %own : !fir.ref<f32>) reduction(@sum %total -> %part : !fir.ref<f32>) {
      omp.simd {
        omp.loop_nest (%i) : i32 = (%one) to (%n) inclusive step (%one) {
          %square = arith.mulf %s, %s : f32  // hoisted
          %g = fir.load %scale : !fir.ref<f32>  // hoisted: cannot trap
          %q = arith.divsi %n, %d : i32  // blocked: may run zero times
          %mine = fir.load %own : !fir.ref<f32>
          fir.store %square to %own : !fir.ref<f32>
          fir.store %g to %part : !fir.ref<f32>
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  return
}

func.func @a_privatizer_may_yield_anything(%n: i32, %s: f32) {
  %one = arith.constant 1 : i32
  %scale = fir.address_of(@scale) : !fir.ref<f32>
  omp.wsloop private(@odd %scale -> %own : !fir.ref<f32>) {
    omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
      %g = fir.load %scale : !fir.ref<f32>  // blocked: may point anywhere
      fir.store %s to %own : !fir.ref<f32>
      omp.yield
    }
  }
  return
}

func.func @linear(%n: i32) {
  %one = arith.constant 1 : i32
  %k = fir.alloca i32
  omp.simd linear(%k = %one : !fir.ref<i32>) {
    omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
      %now = fir.load %k : !fir.ref<i32>  // blocked: omp.yield
      omp.yield
    }
  } {linear_var_types = [i32]}
  return
}

func.func @other_wrappers(%n: i32) {
  %one = arith.constant 1 : i32
  omp.teams {
    omp.distribute {
      omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
        %twice = arith.addi %n, %n : i32  // hoisted
        omp.yield
      }
    }
    omp.terminator
  }
  omp.taskloop {
    omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
      %twice = arith.addi %n, %n : i32  // hoisted
      omp.yield
    }
  }
  omp.loop {
    omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
      %twice = arith.addi %n, %n : i32  // hoisted
      omp.yield
    }
  }
  omp.workshare {
    omp.workshare.loop_wrapper {
      omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
        %twice = arith.addi %n, %n : i32  // hoisted
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func private @unseen()

func.func @time_steps(%n: i32, %s: f32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  %shared = fir.alloca f32
  omp.parallel {
    fir.do_loop %t = %c1 to %c8 step %c1 {
      %v = fir.load %shared : !fir.ref<f32>  // blocked: may synchronize
      omp.wsloop {
        omp.loop_nest (%i) : i32 = (%one) to (%n) step (%one) {
          omp.yield
        }
      }
    }
    fir.do_loop %t = %c1 to %c8 step %c1 {
      %v = fir.load %shared : !fir.ref<f32>  // blocked: escapes through the omp.parallel
      fir.call @unseen() : () -> ()  // blocked: may
    }
    fir.do_loop %t = %c1 to %c8 step %c1 {
      omp.barrier  // blocked: synchronizes
      omp.flush  // blocked: synchronizes
    }
    omp.terminator
  }
  fir.do_loop %t = %c1 to %c8 step %c1 {
    omp.parallel {  // blocked: starts other threads
      omp.terminator
    }
    omp.teams {  // blocked: starts other threads
      omp.terminator
    }
  }
  return
}
