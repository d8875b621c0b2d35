fir.global @shared : i32
fir.global @table constant : i32
func.func private @unknown()
func.func @allocations_and_copies(%n: index, %heap: !fir.heap<i32>) {
  %c1 = arith.constant 1 : index
  %a = fir.alloca !fir.array<4xi32>
  %b = fir.alloca !fir.array<4xi32>
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.alloca i32 // blocked: it allocates
    fir.allocmem i32 // blocked: it allocates
    fir.load %heap : !fir.heap<i32> // blocked: may free that memory
    fir.freemem %heap : !fir.heap<i32> // blocked: it frees %heap
    fir.load %b : !fir.ref<!fir.array<4xi32>> // blocked: the fir.copy
    fir.load %a : !fir.ref<!fir.array<4xi32>> // hoisted
    fir.copy %a to %b : !fir.ref<!fir.array<4xi32>>, !fir.ref<!fir.array<4xi32>> // blocked: may read that memory first
  }
  return
}
func.func @running_early(%n: index, %dummy: !fir.ref<i32>, %x: i32) {
  %c1 = arith.constant 1 : index
  %local = fir.alloca i32
  %array = fir.alloca !fir.array<?xi32>, %n
  %element = fir.coordinate_of %array, %n : (!fir.ref<!fir.array<?xi32>>, index) -> !fir.ref<i32>
  %wider = fir.convert %local : (!fir.ref<i32>) -> !fir.ref<i128>
  %shared = fir.address_of(@shared) : !fir.ref<i32>
  %table = fir.address_of(@table) : !fir.ref<i32>
  fir.do_loop %i = %c1 to %n step %c1 {
    fir.load %local : !fir.ref<i32> // hoisted: cannot trap
    fir.load %shared : !fir.ref<i32> // hoisted: cannot trap
    fir.load %table : !fir.ref<i32> // hoisted: is constant
    fir.load %dummy : !fir.ref<i32> // blocked: whose size is not known
    fir.load %element : !fir.ref<i32> // blocked: whose size is not known
    fir.load %wider : !fir.ref<i128> // blocked: outside the bounds
  }
  fir.do_loop %i = %c1 to %n step %c1 {
    fir.store %x to %local : !fir.ref<i32> // blocked: it writes %local
  }
  return
}
func.func @volatile_and_asynchronous(%a: !fir.ref<i32, volatile>, %b: !fir.ref<i32>, %c: !fir.ref<!fir.array<4xi32>, volatile>, %x: i32) {
  %c1 = arith.constant 1 : index
  %pending = fir.declare %b {fortran_attrs = #fir.var_attrs<asynchronous>, uniq_name = "b"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %local = fir.alloca !fir.array<4xi32>
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.load %a : !fir.ref<i32, volatile> // blocked: volatile or asynchronous
    fir.store %x to %pending : !fir.ref<i32> // blocked: volatile or asynchronous
    fir.copy %c to %local : !fir.ref<!fir.array<4xi32>, volatile>, !fir.ref<!fir.array<4xi32>> // blocked: volatile or asynchronous
  }
  return
}
func.func @an_address_as_a_number(%c: i1) {
  %c1 = arith.constant 1 : index
  %numbered = fir.alloca i32
  %converted = fir.alloca i32
  %carried = fir.alloca i32
  fir.convert %numbered : (!fir.ref<i32>) -> i64
  fir.convert %converted : (!fir.ref<i32>) -> !fir.ptr<i32>
  %last = fir.do_loop %i = %c1 to %c1 step %c1 iter_args(%p = %numbered) -> !fir.ref<i32> {
    fir.result %carried : !fir.ref<i32>
  }
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.load %numbered : !fir.ref<i32> // blocked: escapes through the fir.convert
    fir.load %converted : !fir.ref<i32> // hoisted: never escapes
    fir.call @unknown() : () -> () // blocked: cannot be seen from here
  }
  fir.do_loop %i = %c1 to %c1 step %c1 {
    %x = fir.load %carried : !fir.ref<i32> // blocked: Both may be in %carried
    fir.store %x to %last : !fir.ref<i32>
  }
  return
}
func.func @dummies(%a: !fir.ref<i32> {fir.bindc_name = "a"}, %t: !fir.ref<i32> {fir.bindc_name = "t", fir.target}, %u: !fir.ref<i32> {fir.bindc_name = "u", fir.target}) {
  %c1 = arith.constant 1 : index
  fir.do_loop %i = %c1 to %c1 step %c1 {
    %x = fir.load %t : !fir.ref<i32> // blocked: may be one buffer
    fir.load %a : !fir.ref<i32> // hoisted: not to alias
    fir.store %x to %u : !fir.ref<i32>
  }
  return
}
// Two POINTER dummies may be one pointer, and either may be a component of what a third points to.
!pointer = !fir.box<!fir.ptr<i32>>
!node = !fir.type<node{next:!fir.box<!fir.ptr<i32>>}>
func.func @pointer_dummies(%0: !fir.ref<!pointer> {fir.bindc_name = "p"}, %1: !fir.ref<!pointer> {fir.bindc_name = "q"}, %2: !fir.ref<!fir.box<!fir.ptr<!node>>> {fir.bindc_name = "list"}, %new: !node) {
  %c1 = arith.constant 1 : index
  %p = fir.declare %0 {fortran_attrs = #fir.var_attrs<pointer>, uniq_name = "p"} : (!fir.ref<!pointer>) -> !fir.ref<!pointer>
  %q = fir.declare %1 {fortran_attrs = #fir.var_attrs<pointer>, uniq_name = "q"} : (!fir.ref<!pointer>) -> !fir.ref<!pointer>
  %list = fir.declare %2 {fortran_attrs = #fir.var_attrs<pointer>, uniq_name = "list"} : (!fir.ref<!fir.box<!fir.ptr<!node>>>) -> !fir.ref<!fir.box<!fir.ptr<!node>>>
  %box = fir.load %list : !fir.ref<!fir.box<!fir.ptr<!node>>>
  %node = fir.box_addr %box : (!fir.box<!fir.ptr<!node>>) -> !fir.ptr<!node>
  fir.do_loop %i = %c1 to %c1 step %c1 {
    %x = fir.load %p : !fir.ref<!pointer> // blocked: may be one buffer
    fir.store %x to %q : !fir.ref<!pointer>
  }
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.load %p : !fir.ref<!pointer> // blocked: may point anywhere
    fir.store %new to %node : !fir.ptr<!node> // blocked: may read that memory first
  }
  return
}
fir.global @aimed target : i32
fir.global @pointer : !pointer
fir.global @allocatable : !fir.box<!fir.heap<i32>>
func.func @what_a_pointer_can_reach(%untagged: !fir.ref<i32>) {
  %c1 = arith.constant 1 : index
  %0 = fir.address_of(@shared) : !fir.ref<i32>
  %plain = fir.declare %0 {uniq_name = "plain"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %1 = fir.address_of(@aimed) : !fir.ref<i32>
  %aimed = fir.declare %1 {fortran_attrs = #fir.var_attrs<target>, uniq_name = "aimed"} : (!fir.ref<i32>) -> !fir.ref<i32>
  %2 = fir.address_of(@pointer) : !fir.ref<!pointer>
  %p = fir.declare %2 {fortran_attrs = #fir.var_attrs<pointer>, uniq_name = "p"} : (!fir.ref<!pointer>) -> !fir.ref<!pointer>
  %3 = fir.load %p : !fir.ref<!pointer>
  %pointee = fir.box_addr %3 : (!pointer) -> !fir.ptr<i32>
  %4 = fir.address_of(@allocatable) : !fir.ref<!fir.box<!fir.heap<i32>>>
  %a = fir.declare %4 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "a"} : (!fir.ref<!fir.box<!fir.heap<i32>>>) -> !fir.ref<!fir.box<!fir.heap<i32>>>
  %5 = fir.load %a : !fir.ref<!fir.box<!fir.heap<i32>>>
  %data = fir.box_addr %5 : (!fir.box<!fir.heap<i32>>) -> !fir.heap<i32>
  %6 = fir.load %a : !fir.ref<!fir.box<!fir.heap<i32>>>
  %same_data = fir.box_addr %6 : (!fir.box<!fir.heap<i32>>) -> !fir.heap<i32>
  fir.do_loop %i = %c1 to %c1 step %c1 {
    %x = fir.load %aimed : !fir.ref<i32> // blocked: may point anywhere
    fir.load %untagged : !fir.ref<i32> // blocked: may point anywhere
    fir.load %plain : !fir.ref<i32> // hoisted: can reach only targets, and plain is none
    fir.store %x to %pointee : !fir.ptr<i32>
  }
  fir.do_loop %i = %c1 to %c1 step %c1 {
    %x = fir.load %same_data : !fir.heap<i32> // blocked: may point anywhere
    fir.load %aimed : !fir.ref<i32> // hoisted: allocatable a belongs to no other variable
    fir.store %x to %data : !fir.heap<i32>
  }
  return
}
// An I/O statement whose Begin call is out of sight may use any buffer that it was given there.
func.func private @_FortranAioEndIoStatement(!fir.ref<i8>) -> i32
func.func private @_FortranAioBeginExternalListOutput(i32) -> !fir.ref<i8>
#io = #llvm.memory_effects<other = none, argMem = readwrite, inaccessibleMem = readwrite, errnoMem = none, targetMem0 = none, targetMem1 = none>
func.func @input_and_output(%statement: !fir.ref<i8> {llvm.noalias}, %unit: i32) {
  %c1 = arith.constant 1 : index
  %shared = fir.address_of(@shared) : !fir.ref<i32>
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.load %shared : !fir.ref<i32> // blocked: any non-local memory
    fir.call @_FortranAioEndIoStatement(%statement) {fir.llvm_memory = #io} : (!fir.ref<i8>) -> i32 // blocked: cannot be seen from here
  }
  fir.do_loop %i = %c1 to %c1 step %c1 {
    fir.load %shared : !fir.ref<i32> // hoisted
    %begun = fir.call @_FortranAioBeginExternalListOutput(%unit) {fir.llvm_memory = #io} : (i32) -> !fir.ref<i8> // blocked: cannot be seen from here
    fir.call @_FortranAioEndIoStatement(%begun) {fir.llvm_memory = #io} : (!fir.ref<i8>) -> i32
  }
  return
}
