// Using a box reads the descriptor behind it, which an optional argument may lack. The loops may run zero times.
!box = !fir.box<!fir.array<?xi32>>
func.func @inquiries(%n: index, %a: !box, %b: !box) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %there = fir.declare %a {uniq_name = "there"} : (!box) -> !box
  %optional = fir.declare %b {fortran_attrs = #fir.var_attrs<optional>, uniq_name = "optional"} : (!box) -> !box
  %absent = fir.absent !box
  %far = arith.shli %n, %n : index
  %zero_or_poison = arith.andi %far, %c0 : index
  fir.do_loop %i = %c1 to %n step %c1 {
    fir.box_addr %there : (!box) -> !fir.ref<!fir.array<?xi32>> // hoisted: cannot trap
    fir.box_addr %optional : (!box) -> !fir.ref<!fir.array<?xi32>> // blocked: may be absent
    fir.box_elesize %there : (!box) -> index // hoisted: cannot trap
    fir.box_elesize %optional : (!box) -> index // blocked: may be absent
    fir.box_isalloc %there : (!box) -> i1 // hoisted: cannot trap
    fir.box_isalloc %optional : (!box) -> i1 // blocked: may be absent
    fir.box_isarray %there : (!box) -> i1 // hoisted: cannot trap
    fir.box_isarray %optional : (!box) -> i1 // blocked: may be absent
    fir.box_isptr %there : (!box) -> i1 // hoisted: cannot trap
    fir.box_isptr %optional : (!box) -> i1 // blocked: may be absent
    fir.box_rank %there : (!box) -> i32 // hoisted: cannot trap
    fir.box_rank %optional : (!box) -> i32 // blocked: may be absent
    fir.box_dims %there, %c0 : (!box, index) -> (index, index, index) // hoisted: cannot trap
    fir.box_dims %optional, %c0 : (!box, index) -> (index, index, index) // blocked: may be absent
    fir.array_coor %there %n : (!box, index) -> !fir.ref<i32> // hoisted: cannot trap
    fir.array_coor %optional %n : (!box, index) -> !fir.ref<i32> // blocked: may be absent
    fir.coordinate_of %there, %n : (!box, index) -> !fir.ref<i32> // hoisted: cannot trap
    fir.coordinate_of %optional, %n : (!box, index) -> !fir.ref<i32> // blocked: may be absent
    fir.rebox %there : (!box) -> !box // hoisted: cannot trap
    fir.rebox %optional : (!box) -> !box // blocked: may be absent
    fir.box_rank %a : (!box) -> i32 // blocked: may be absent
    fir.box_rank %absent : (!box) -> i32 // blocked: may be absent
    fir.box_dims %there, %c1 : (!box, index) -> (index, index, index) // blocked: has no dimension %c1
    fir.box_dims %there, %zero_or_poison : (!box, index) -> (index, index, index) // blocked: through %far
  }
  return
}
func.func @sections(%n: index, %stride: index, %a: !box, %plain: !fir.ref<!fir.array<4x4xi32>>, %hidden: !fir.slice<1>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %none = fir.undefined index
  %x = fir.declare %a {uniq_name = "x"} : (!box) -> !box
  %far = arith.shli %n, %n : index
  %positive_or_poison = arith.maxsi %far, %c1 : index
  %unit = fir.slice %c1, %n, %c1 : (index, index, index) -> !fir.slice<1>
  %any = fir.slice %c1, %n, %stride : (index, index, index) -> !fir.slice<1>
  %doubtful = fir.slice %c1, %n, %positive_or_poison : (index, index, index) -> !fir.slice<1>
  %shape = fir.shape %c4, %c4 : (index, index) -> !fir.shape<2>
  %column = fir.slice %c1, %c4, %c1, %n, %none, %none : (index, index, index, index, index, index) -> !fir.slice<2>
  %strided = fir.slice %c1, %c4, %stride, %n, %none, %none : (index, index, index, index, index, index) -> !fir.slice<2>
  fir.do_loop %i = %c1 to %n step %c1 {
    %made = fir.rebox %x [%unit] : (!box, !fir.slice<1>) -> !box // hoisted: cannot trap
    fir.box_rank %made : (!box) -> i32 // hoisted
    fir.rebox %x [%any] : (!box, !fir.slice<1>) -> !box // blocked: divides by a stride from %stride
    fir.rebox %x [%hidden] : (!box, !fir.slice<1>) -> !box // blocked: divides by a stride from %hidden
    fir.rebox %x [%doubtful] : (!box, !fir.slice<1>) -> !box // blocked: through %far
    fir.embox %plain(%shape) [%column] : (!fir.ref<!fir.array<4x4xi32>>, !fir.shape<2>, !fir.slice<2>) -> !box // hoisted
    fir.embox %plain(%shape) [%strided] : (!fir.ref<!fir.array<4x4xi32>>, !fir.shape<2>, !fir.slice<2>) -> !box // blocked: divides by a stride
  }
  return
}
// Asking for an array's size does not let its address out.
func.func private @unknown()
func.func @an_extent_is_no_address(%a: !box {fir.bindc_name = "a"}, %size: !fir.ref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = fir.declare %a {uniq_name = "x"} : (!box) -> !box
  %bounds:3 = fir.box_dims %x, %c0 : (!box, index) -> (index, index, index)
  fir.store %bounds#1 to %size : !fir.ref<index>
  %first = fir.array_coor %x %c1 : (!box, index) -> !fir.ref<i32>
  fir.do_loop %i = %c0 to %c1 step %c1 {
    fir.load %first : !fir.ref<i32> // hoisted: never escapes
    fir.call @unknown() : () -> () // blocked: cannot be seen from here
  }
  return
}
