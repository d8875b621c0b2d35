pub struct Ring { pub slots: *mut i32, pub len: usize, pub bias: (i32, i32) }

pub unsafe fn lift(ring: *const Ring, by: &i32) {
    let mut i = 0;
    while i < (*ring).len {
        *(*ring).slots.add(i) ^= (*ring).bias.1 & *by;
        i += 1;
    }
}
