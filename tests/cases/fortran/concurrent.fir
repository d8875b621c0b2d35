fir.local {type = local} @plain : f32
fir.declare_reduction @sum : f32 init {
^bb0(%unused: f32):
  %zero = arith.constant 0.0 : f32
  fir.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %both = arith.addf %a, %b : f32
  fir.yield(%both : f32)
}
fir.global @scale : f32

func.func @concurrent(%x: !fir.ref<f32>, %s: f32, %d: i32, %n: index, %p: i1) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %scale = fir.address_of(@scale) : !fir.ref<f32>
  fir.do_concurrent {
    %index = fir.alloca i32
    fir.do_concurrent.loop (%i) = (%c1) to (%c8) step (%c1) local(@plain %x -> %own : !fir.ref<f32>) {
      %k = fir.convert %i : (index) -> i32
      fir.store %k to %index : !fir.ref<i32>
      %again = fir.load %index : !fir.ref<i32>
      %q = arith.divsi %d, %d : i32  // hoisted: surely runs
      %g = fir.load %scale : !fir.ref<f32>  // hoisted: is allocated here
      fir.store %g to %own : !fir.ref<f32>
      fir.if %p {
        %square = arith.mulf %s, %s : f32  // hoisted
        fir.store %square to %own : !fir.ref<f32>
      }
    }
  }
  fir.do_concurrent {
    fir.do_concurrent.loop (%i, %j) = (%c1, %c1) to (%c8, %n) step (%c1, %c1) reduce(@sum #fir.reduce_attr<add> %scale -> %part : !fir.ref<f32>) {
      %q = arith.divsi %d, %d : i32  // blocked: may run zero times
      %g = fir.load %scale : !fir.ref<f32>  // blocked: may point anywhere
      fir.store %s to %part : !fir.ref<f32>
    }
  }
  return
}
