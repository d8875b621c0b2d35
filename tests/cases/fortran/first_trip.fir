// A loop that counts down reaches its least index last.
func.func @downwards(%flag: !fir.ref<i32>, %x: i32) {
  %one = arith.constant 1 : index
  %nine = arith.constant 9 : index
  %back = arith.constant -1 : index
  fir.do_loop %i = %nine to %one step %back {
    %is_last = arith.cmpi eq, %i, %one : index
    fir.if %is_last {
      fir.store %x to %flag : !fir.ref<i32> // blocked: may skip it
    }
  }
  return
}
