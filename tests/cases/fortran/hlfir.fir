!vector = !fir.ref<!fir.array<8xf32>>
!matrix = !fir.ref<!fir.array<8x8xf32>>
!mask = !fir.ref<!fir.array<8x!fir.logical<4>>>
!text = !fir.ref<!fir.char<1,8>>
!owner = !fir.ref<!fir.type<t{data:!fir.box<!fir.heap<f32>>}>>
fir.global @scale : f32

func.func @sweeps(%a: !vector {fir.bindc_name = "a"}, %b: !vector {fir.bindc_name = "b"}, %s: !fir.ref<f32> {fir.bindc_name = "s"}, %d: i32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  fir.do_loop %i = %c1 to %c8 step %c1 {
    %total = hlfir.sum %b : (!vector) -> f32  // hoisted: surely runs
    %changes = hlfir.sum %a : (!vector) -> f32  // blocked: hlfir.assign
    %shape = fir.shape %c8 : (index) -> !fir.shape<1>  // hoisted
    %e = hlfir.elemental %shape unordered : (!fir.shape<1>) -> !hlfir.expr<8xf32> {  // blocked: makes a temporary
    ^bb0(%j: index):
      %factor = fir.load %s : !fir.ref<f32>  // hoisted: cannot trap
      %at = hlfir.designate %a (%j) : (!vector, index) -> !fir.ref<f32>
      %old = fir.load %at : !fir.ref<f32>
      %new = arith.mulf %old, %factor : f32
      hlfir.yield_element %new : f32
    }
    hlfir.assign %e to %a : !hlfir.expr<8xf32>, !vector
    hlfir.destroy %e : !hlfir.expr<8xf32>
  }
  return
}

func.func @assignments(%x: !fir.ref<f32> {fir.bindc_name = "x"}, %a: !vector {fir.bindc_name = "a"}, %v: f32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  fir.do_loop %i = %c1 to %c8 step %c1 {
    hlfir.assign %v to %x : f32, !fir.ref<f32>  // hoisted: surely runs
    %t:3 = hlfir.associate %v {adapt.valuebyref} : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)  // blocked: allocates
    hlfir.end_associate %t#1, %t#2 : !fir.ref<f32>, i1
    hlfir.assign %a to %a : !vector, !vector  // blocked: may write what it reads
  }
  return
}

func.func @derived_types_run_other_code(%p: !owner, %q: !owner) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %scale = fir.address_of(@scale) : !fir.ref<f32>
  fir.do_loop %i = %c1 to %c8 step %c1 {
    %g = fir.load %scale : !fir.ref<f32>  // blocked: hlfir.assign
    hlfir.assign %p to %q : !owner, !owner  // blocked: may
  }
  return
}

func.func @frees(%e: !hlfir.expr<8xf32>, %t: !fir.ref<f32>, %flag: i1) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  fir.do_loop %i = %c1 to %c8 step %c1 {
    hlfir.destroy %e : !hlfir.expr<8xf32>  // blocked: frees a temporary
    hlfir.end_associate %t, %flag : !fir.ref<f32>, i1  // blocked: free
  }
  return
}

func.func @may_not_run(%a: !vector, %m: !matrix, %l: !mask, %c: !text, %e: !hlfir.expr<8xf32>, %box: !fir.box<!fir.array<?xf32>>, %shape: !fir.shape<1>, %n: index, %by: i32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %sizes = fir.alloca !fir.array<1xi32>
  fir.do_loop %i = %c1 to %n step %c1 {
    %element = hlfir.designate %a (%c1) : (!vector, index) -> !fir.ref<f32>  // hoisted
    %section = hlfir.designate %a (%c1:%c8:%n) shape %shape : (!vector, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>  // blocked: takes a section
    %named:2 = hlfir.declare %element {uniq_name = "x"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)  // hoisted
    %absent:2 = hlfir.declare %box {uniq_name = "y"} : (!fir.box<!fir.array<?xf32>>) -> (!fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>)  // blocked: may be absent
    %0 = hlfir.all %l : (!mask) -> !fir.logical<4>  // blocked: may run zero times
    %1 = hlfir.any %l : (!mask) -> !fir.logical<4>  // blocked: may run zero times
    %2 = hlfir.count %l : (!mask) -> i32  // blocked: may run zero times
    %3 = hlfir.apply %e, %n : (!hlfir.expr<8xf32>, index) -> f32  // blocked: may run zero times
    %4 = hlfir.cmpchar eq %c %c : (!text, !text) -> i1  // blocked: may run zero times
    %5 = hlfir.dot_product %a %a : (!vector, !vector) -> f32  // blocked: may run zero times
    %6 = hlfir.index %c in %c : (!text, !text) -> i32  // blocked: may run zero times
    %7 = hlfir.maxval %a : (!vector) -> f32  // blocked: may run zero times
    %8 = hlfir.minval %a : (!vector) -> f32  // blocked: may run zero times
    %9 = hlfir.product %a : (!vector) -> f32  // blocked: may run zero times
    %10 = hlfir.char_extremum max, %c, %c : (!text, !text) -> !hlfir.expr<!fir.char<1,8>>  // blocked: makes a temporary
    %11 = hlfir.char_trim %c : (!text) -> !hlfir.expr<!fir.char<1,?>>  // blocked: makes a temporary
    %12 = hlfir.concat %c, %c len %n : (!text, !text, index) -> !hlfir.expr<!fir.char<1,16>>  // blocked: makes a temporary
    %13 = hlfir.cshift %a %by : (!vector, i32) -> !hlfir.expr<8xf32>  // blocked: makes a temporary
    %14 = hlfir.eoshift %a %by : (!vector, i32) -> !hlfir.expr<8xf32>  // blocked: makes a temporary
    %15 = hlfir.matmul %m %m : (!matrix, !matrix) -> !hlfir.expr<8x8xf32>  // blocked: makes a temporary
    %16 = hlfir.matmul_transpose %m %m : (!matrix, !matrix) -> !hlfir.expr<8x8xf32>  // blocked: makes a temporary
    %17 = hlfir.maxloc %a : (!vector) -> !hlfir.expr<1xi32>  // blocked: makes a temporary
    %18 = hlfir.minloc %a : (!vector) -> !hlfir.expr<1xi32>  // blocked: makes a temporary
    %19 = hlfir.reshape %m %sizes : (!matrix, !fir.ref<!fir.array<1xi32>>) -> !hlfir.expr<?xf32>  // blocked: makes a temporary
    %20 = hlfir.set_length %c len %n : (!text, index) -> !hlfir.expr<!fir.char<1,?>>  // blocked: makes a temporary
    %21 = hlfir.transpose %m : (!matrix) -> !hlfir.expr<8x8xf32>  // blocked: makes a temporary
  }
  return
}
