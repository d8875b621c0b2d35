// The loop may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
fir.global @counter : i32 {
  %zero = fir.zero_bits i32
  fir.has_value %zero : i32
}
fir.type_info @t : !fir.type<t{a:i32}> dispatch_table {
  fir.dt_entry "method", @values
} component_info {
  fir.dt_component "a" init @counter
}
func.func @values(%n: index, %x: i32, %z: complex<f32>, %record: tuple<i32>, %array: !fir.array<4xi32>, %p: !fir.ref<i32>, %letters: !fir.ref<!fir.char<1,?>>, %text: !fir.boxchar<1>) {
  fir.do_loop %i = %n to %n step %n {
    fir.absent !fir.ref<i32> // hoisted: cannot trap
    fir.absent !fir.ref<i32> {odd} // blocked: attribute odd
    fir.undefined i32 // hoisted: cannot trap
    fir.undefined i32 {odd} // blocked: attribute odd
    fir.zero_bits !fir.ptr<i32> // hoisted: cannot trap
    fir.zero_bits !fir.ptr<i32> {odd} // blocked: attribute odd
    fir.addc %z, %z : complex<f32> // hoisted: cannot trap
    fir.addc %z, %z {odd} : complex<f32> // blocked: attribute odd
    fir.subc %z, %z : complex<f32> // hoisted: cannot trap
    fir.subc %z, %z {odd} : complex<f32> // blocked: attribute odd
    fir.mulc %z, %z : complex<f32> // hoisted: cannot trap
    fir.mulc %z, %z {odd} : complex<f32> // blocked: attribute odd
    fir.divc %z, %z : complex<f32> // hoisted: cannot trap
    fir.divc %z, %z {odd} : complex<f32> // blocked: attribute odd
    fir.negc %z : complex<f32> // hoisted: cannot trap
    fir.negc %z {odd} : complex<f32> // blocked: attribute odd
    fir.cmpc "oeq", %z, %z : complex<f32> // hoisted: cannot trap
    fir.cmpc "oeq", %z, %z {odd} : complex<f32> // blocked: attribute odd
    fir.no_reassoc %z : complex<f32> // hoisted: cannot trap
    fir.no_reassoc %z {odd} : complex<f32> // blocked: attribute odd
    fir.extract_value %record, [0 : i32] : (tuple<i32>) -> i32 // hoisted: cannot trap
    fir.extract_value %record, [0 : i32] {odd} : (tuple<i32>) -> i32 // blocked: attribute odd
    fir.insert_value %record, %x, [0 : i32] : (tuple<i32>, i32) -> tuple<i32> // hoisted: cannot trap
    fir.insert_value %record, %x, [0 : i32] {odd} : (tuple<i32>, i32) -> tuple<i32> // blocked: attribute odd
    fir.insert_on_range %array, %x from (0) to (3) : (!fir.array<4xi32>, i32) -> !fir.array<4xi32> // hoisted: cannot trap
    fir.insert_on_range %array, %x from (0) to (3) {odd} : (!fir.array<4xi32>, i32) -> !fir.array<4xi32> // blocked: attribute odd
    "fir.field_index"() <{field_id = "a", on_type = !fir.type<t{a:i32}>}> : () -> !fir.field // hoisted: cannot trap
    "fir.field_index"() <{field_id = "a", on_type = !fir.type<t{a:i32}>}> {odd} : () -> !fir.field // blocked: attribute odd
    "fir.string_lit"() {value = "a", size = 1} : () -> !fir.char<1> // hoisted: cannot trap
    "fir.string_lit"() {value = "a", size = 1, odd} : () -> !fir.char<1> // blocked: attribute odd
    fir.shape %n : (index) -> !fir.shape<1> // hoisted: cannot trap
    fir.shape %n {odd} : (index) -> !fir.shape<1> // blocked: attribute odd
    fir.shape_shift %n, %n : (index, index) -> !fir.shapeshift<1> // hoisted: cannot trap
    fir.shape_shift %n, %n {odd} : (index, index) -> !fir.shapeshift<1> // blocked: attribute odd
    fir.shift %n : (index) -> !fir.shift<1> // hoisted: cannot trap
    fir.shift %n {odd} : (index) -> !fir.shift<1> // blocked: attribute odd
    fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1> // hoisted: cannot trap
    fir.slice %n, %n, %n {odd} : (index, index, index) -> !fir.slice<1> // blocked: attribute odd
    fir.convert %x : (i32) -> f32 // hoisted: cannot trap
    fir.convert %x {odd} : (i32) -> f32 // blocked: attribute odd
    fir.address_of(@counter) : !fir.ref<i32> // hoisted: cannot trap
    fir.address_of(@counter) {odd} : !fir.ref<i32> // blocked: attribute odd
    fir.volatile_cast %p : (!fir.ref<i32>) -> !fir.ref<i32, volatile> // hoisted: cannot trap
    fir.volatile_cast %p {odd} : (!fir.ref<i32>) -> !fir.ref<i32, volatile> // blocked: attribute odd
    "fir.is_present"(%p) : (!fir.ref<i32>) -> i1 // hoisted: cannot trap
    "fir.is_present"(%p) {odd} : (!fir.ref<i32>) -> i1 // blocked: attribute odd
    fir.declare %p {uniq_name = "p"} : (!fir.ref<i32>) -> !fir.ref<i32> // hoisted: cannot trap
    fir.declare %p {uniq_name = "p", odd} : (!fir.ref<i32>) -> !fir.ref<i32> // blocked: attribute odd
    fir.emboxchar %letters, %n : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1> // hoisted: cannot trap
    fir.emboxchar %letters, %n {odd} : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1> // blocked: attribute odd
    fir.unboxchar %text : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index) // hoisted: cannot trap
    fir.unboxchar %text {odd} : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index) // blocked: attribute odd
    fir.boxchar_len %text : (!fir.boxchar<1>) -> index // hoisted: cannot trap
    fir.boxchar_len %text {odd} : (!fir.boxchar<1>) -> index // blocked: attribute odd
  }
  return
}
