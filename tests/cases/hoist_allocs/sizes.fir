func.func @may_not_run(%n: index) {
  %one = arith.constant 1 : index
  fir.do_loop %i = %one to %n step %one {
    %row = fir.alloca !fir.array<4x4xf32> // hoisted
    %record = fir.alloca !fir.type<small{on:!fir.logical<4>,name:!fir.char<1,8>,next:!fir.box<!fir.ptr<f32>>}> // hoisted
    %table = fir.alloca !fir.array<4000x4000xf32> // blocked: too large
    %text = fir.alloca !fir.char<1,50000000> // blocked: too large
    %holder = fir.alloca !fir.type<large{n:i32,cells:!fir.array<50000000xf32>}> // blocked: too large
    %fixed = fir.allocmem !fir.array<100xf64> // hoisted
    fir.freemem %fixed : !fir.heap<!fir.array<100xf64>> // sunk
    %counted = fir.allocmem !fir.array<100xf64>, %n // blocked: not known to be small
  }
  return
}

func.func @freed_under_another_name(%n: index, %x: f32) {
  %one = arith.constant 1 : index
  %size = arith.constant 100 : index
  %shape = fir.shape %size : (index) -> !fir.shape<1>
  fir.do_loop %i = %one to %n step %one {
    %memory = fir.allocmem !fir.array<100xf32> // hoisted
    %array = fir.declare %memory(%shape) {uniq_name = ".tmp.array"} : (!fir.heap<!fir.array<100xf32>>, !fir.shape<1>) -> !fir.heap<!fir.array<100xf32>>
    %element = fir.array_coor %array(%shape) %i : (!fir.heap<!fir.array<100xf32>>, !fir.shape<1>, index) -> !fir.ref<f32>
    fir.store %x to %element : !fir.ref<f32>
    fir.freemem %array : !fir.heap<!fir.array<100xf32>> // sunk
  }
  return
}
