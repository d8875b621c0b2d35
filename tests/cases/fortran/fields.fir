!inner = !fir.type<u{a:f32,b:f32}>
!state = !fir.type<t{dt:f32,steps:i32,inner:!inner}>

func.func @fields(%p: !fir.ref<!state> {fir.bindc_name = "p"}, %o: !fir.ref<!state> {fir.bindc_name = "o", fir.optional}, %n: index, %v: f32) {
  %c1 = arith.constant 1 : index
  %inner = fir.coordinate_of %p, inner : (!fir.ref<!state>) -> !fir.ref<!inner>
  %a = fir.coordinate_of %inner, a : (!fir.ref<!inner>) -> !fir.ref<f32>
  %b = fir.coordinate_of %inner, b : (!fir.ref<!inner>) -> !fir.ref<f32>
  %dt = fir.coordinate_of %p, dt : (!fir.ref<!state>) -> !fir.ref<f32>
  %maybe = fir.coordinate_of %o, dt : (!fir.ref<!state>) -> !fir.ref<f32>
  fir.do_loop %i = %c1 to %n step %c1 {
    %0 = fir.load %dt : !fir.ref<f32>  // hoisted: cannot trap
    %1 = fir.load %a : !fir.ref<f32>  // hoisted: cannot trap
    %2 = fir.load %b : !fir.ref<f32>  // blocked: overwrites
    %3 = fir.load %inner : !fir.ref<!inner>  // blocked: fir.store
    %4 = fir.load %p : !fir.ref<!state>  // blocked: fir.store
    %5 = fir.load %maybe : !fir.ref<f32>  // blocked: size is not known
    %next = arith.addf %2, %v : f32
    fir.store %next to %b : !fir.ref<f32>
  }
  return
}

func.func @elements(%q: !fir.ref<!fir.array<8x!state>> {fir.bindc_name = "q"}, %k: index, %v: f32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %shape = fir.shape %c8 : (index) -> !fir.shape<1>
  %all = fir.declare %q(%shape) {uniq_name = "q"} : (!fir.ref<!fir.array<8x!state>>, !fir.shape<1>) -> !fir.ref<!fir.array<8x!state>>
  %one = fir.array_coor %all(%shape) %k : (!fir.ref<!fir.array<8x!state>>, !fir.shape<1>, index) -> !fir.ref<!state>
  %steps = fir.coordinate_of %one, steps : (!fir.ref<!state>) -> !fir.ref<i32>
  %dt = fir.coordinate_of %one, dt : (!fir.ref<!state>) -> !fir.ref<f32>
  %punned = fir.convert %one : (!fir.ref<!state>) -> !fir.ref<!inner>
  %a = fir.coordinate_of %punned, a : (!fir.ref<!inner>) -> !fir.ref<f32>
  fir.do_loop %i = %c1 to %c8 step %c1 {
    %0 = fir.load %steps : !fir.ref<i32>  // hoisted: different fields, steps and dt
    %1 = fir.load %dt : !fir.ref<f32>  // blocked: fir.store
    %2 = fir.load %a : !fir.ref<f32>  // blocked: fir.store
    %each = fir.array_coor %all(%shape) %i : (!fir.ref<!fir.array<8x!state>>, !fir.shape<1>, index) -> !fir.ref<!state>
    %its_dt = fir.coordinate_of %each, dt : (!fir.ref<!state>) -> !fir.ref<f32>
    fir.store %v to %its_dt : !fir.ref<f32>
  }
  return
}

func.func @descriptors(%u: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {fir.bindc_name = "u"}, %o: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {fir.bindc_name = "o", fir.optional}, %n: index) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %n step %c1 {
    %0 = fir.load %u : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>  // hoisted: cannot trap
    %1 = fir.load %o : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>  // blocked: size is not known
  }
  return
}
