// The loops may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
func.func @reals(%n: index, %x: f32, %k: i32) {
  affine.for %i = 0 to %n {
    math.absf %x : f32 // hoisted: cannot trap
    math.absf %x {odd} : f32 // blocked: attribute odd
    math.acos %x : f32 // hoisted: cannot trap
    math.acos %x {odd} : f32 // blocked: attribute odd
    math.acosh %x : f32 // hoisted: cannot trap
    math.acosh %x {odd} : f32 // blocked: attribute odd
    math.asin %x : f32 // hoisted: cannot trap
    math.asin %x {odd} : f32 // blocked: attribute odd
    math.asinh %x : f32 // hoisted: cannot trap
    math.asinh %x {odd} : f32 // blocked: attribute odd
    math.atan %x : f32 // hoisted: cannot trap
    math.atan %x {odd} : f32 // blocked: attribute odd
    math.atanh %x : f32 // hoisted: cannot trap
    math.atanh %x {odd} : f32 // blocked: attribute odd
    math.cbrt %x : f32 // hoisted: cannot trap
    math.cbrt %x {odd} : f32 // blocked: attribute odd
    math.ceil %x : f32 // hoisted: cannot trap
    math.ceil %x {odd} : f32 // blocked: attribute odd
    math.cos %x : f32 // hoisted: cannot trap
    math.cos %x {odd} : f32 // blocked: attribute odd
    math.cosh %x : f32 // hoisted: cannot trap
    math.cosh %x {odd} : f32 // blocked: attribute odd
    math.erf %x : f32 // hoisted: cannot trap
    math.erf %x {odd} : f32 // blocked: attribute odd
    math.erfc %x : f32 // hoisted: cannot trap
    math.erfc %x {odd} : f32 // blocked: attribute odd
    math.exp %x : f32 // hoisted: cannot trap
    math.exp %x {odd} : f32 // blocked: attribute odd
    math.exp2 %x : f32 // hoisted: cannot trap
    math.exp2 %x {odd} : f32 // blocked: attribute odd
    math.expm1 %x : f32 // hoisted: cannot trap
    math.expm1 %x {odd} : f32 // blocked: attribute odd
    math.floor %x : f32 // hoisted: cannot trap
    math.floor %x {odd} : f32 // blocked: attribute odd
    math.isfinite %x : f32 // hoisted: cannot trap
    math.isfinite %x {odd} : f32 // blocked: attribute odd
    math.isinf %x : f32 // hoisted: cannot trap
    math.isinf %x {odd} : f32 // blocked: attribute odd
    math.isnan %x : f32 // hoisted: cannot trap
    math.isnan %x {odd} : f32 // blocked: attribute odd
    math.isnormal %x : f32 // hoisted: cannot trap
    math.isnormal %x {odd} : f32 // blocked: attribute odd
    math.log %x : f32 // hoisted: cannot trap
    math.log %x {odd} : f32 // blocked: attribute odd
    math.log10 %x : f32 // hoisted: cannot trap
    math.log10 %x {odd} : f32 // blocked: attribute odd
    math.log1p %x : f32 // hoisted: cannot trap
    math.log1p %x {odd} : f32 // blocked: attribute odd
    math.log2 %x : f32 // hoisted: cannot trap
    math.log2 %x {odd} : f32 // blocked: attribute odd
    math.round %x : f32 // hoisted: cannot trap
    math.round %x {odd} : f32 // blocked: attribute odd
    math.roundeven %x : f32 // hoisted: cannot trap
    math.roundeven %x {odd} : f32 // blocked: attribute odd
    math.rsqrt %x : f32 // hoisted: cannot trap
    math.rsqrt %x {odd} : f32 // blocked: attribute odd
    math.sin %x : f32 // hoisted: cannot trap
    math.sin %x {odd} : f32 // blocked: attribute odd
    math.sincos %x : f32 // hoisted: cannot trap
    math.sincos %x {odd} : f32 // blocked: attribute odd
    math.sinh %x : f32 // hoisted: cannot trap
    math.sinh %x {odd} : f32 // blocked: attribute odd
    math.sqrt %x : f32 // hoisted: cannot trap
    math.sqrt %x {odd} : f32 // blocked: attribute odd
    math.tan %x : f32 // hoisted: cannot trap
    math.tan %x {odd} : f32 // blocked: attribute odd
    math.tanh %x : f32 // hoisted: cannot trap
    math.tanh %x {odd} : f32 // blocked: attribute odd
    math.trunc %x : f32 // hoisted: cannot trap
    math.trunc %x {odd} : f32 // blocked: attribute odd
    math.atan2 %x, %x : f32 // hoisted: cannot trap
    math.atan2 %x, %x {odd} : f32 // blocked: attribute odd
    math.copysign %x, %x : f32 // hoisted: cannot trap
    math.copysign %x, %x {odd} : f32 // blocked: attribute odd
    math.powf %x, %x : f32 // hoisted: cannot trap
    math.powf %x, %x {odd} : f32 // blocked: attribute odd
    math.fma %x, %x, %x fastmath<nnan> : f32 // hoisted: cannot trap
    math.fma %x, %x, %x fastmath<nnan> {odd} : f32 // blocked: attribute odd
    math.fpowi %x, %k : f32, i32 // hoisted: cannot trap
    math.fpowi %x, %k {odd} : f32, i32 // blocked: attribute odd
    math.clampf %x to [%x, %x] : f32 // hoisted: cannot trap
    math.clampf %x to [%x, %x] {odd} : f32 // blocked: attribute odd
    math.absi %k : i32 // hoisted: cannot trap
    math.absi %k {odd} : i32 // blocked: attribute odd
    math.ctlz %k : i32 // hoisted: cannot trap
    math.ctlz %k {odd} : i32 // blocked: attribute odd
    math.ctpop %k : i32 // hoisted: cannot trap
    math.ctpop %k {odd} : i32 // blocked: attribute odd
    math.cttz %k : i32 // hoisted: cannot trap
    math.cttz %k {odd} : i32 // blocked: attribute odd
  }
  return
}
func.func @complex_numbers(%n: index, %z: complex<f32>, %x: f32, %k: i32) {
  affine.for %i = 0 to %n {
    complex.abs %z : complex<f32> // hoisted: cannot trap
    complex.abs %z {odd} : complex<f32> // blocked: attribute odd
    complex.angle %z : complex<f32> // hoisted: cannot trap
    complex.angle %z {odd} : complex<f32> // blocked: attribute odd
    complex.conj %z : complex<f32> // hoisted: cannot trap
    complex.conj %z {odd} : complex<f32> // blocked: attribute odd
    complex.cos %z : complex<f32> // hoisted: cannot trap
    complex.cos %z {odd} : complex<f32> // blocked: attribute odd
    complex.exp %z : complex<f32> // hoisted: cannot trap
    complex.exp %z {odd} : complex<f32> // blocked: attribute odd
    complex.expm1 %z : complex<f32> // hoisted: cannot trap
    complex.expm1 %z {odd} : complex<f32> // blocked: attribute odd
    complex.im %z : complex<f32> // hoisted: cannot trap
    complex.im %z {odd} : complex<f32> // blocked: attribute odd
    complex.log %z : complex<f32> // hoisted: cannot trap
    complex.log %z {odd} : complex<f32> // blocked: attribute odd
    complex.log1p %z : complex<f32> // hoisted: cannot trap
    complex.log1p %z {odd} : complex<f32> // blocked: attribute odd
    complex.neg %z : complex<f32> // hoisted: cannot trap
    complex.neg %z {odd} : complex<f32> // blocked: attribute odd
    complex.re %z : complex<f32> // hoisted: cannot trap
    complex.re %z {odd} : complex<f32> // blocked: attribute odd
    complex.rsqrt %z : complex<f32> // hoisted: cannot trap
    complex.rsqrt %z {odd} : complex<f32> // blocked: attribute odd
    complex.sign %z : complex<f32> // hoisted: cannot trap
    complex.sign %z {odd} : complex<f32> // blocked: attribute odd
    complex.sin %z : complex<f32> // hoisted: cannot trap
    complex.sin %z {odd} : complex<f32> // blocked: attribute odd
    complex.sqrt %z : complex<f32> // hoisted: cannot trap
    complex.sqrt %z {odd} : complex<f32> // blocked: attribute odd
    complex.tan %z : complex<f32> // hoisted: cannot trap
    complex.tan %z {odd} : complex<f32> // blocked: attribute odd
    complex.tanh %z : complex<f32> // hoisted: cannot trap
    complex.tanh %z {odd} : complex<f32> // blocked: attribute odd
    complex.add %z, %z : complex<f32> // hoisted: cannot trap
    complex.add %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.atan2 %z, %z : complex<f32> // hoisted: cannot trap
    complex.atan2 %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.div %z, %z : complex<f32> // hoisted: cannot trap
    complex.div %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.eq %z, %z : complex<f32> // hoisted: cannot trap
    complex.eq %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.mul %z, %z : complex<f32> // hoisted: cannot trap
    complex.mul %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.neq %z, %z : complex<f32> // hoisted: cannot trap
    complex.neq %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.pow %z, %z : complex<f32> // hoisted: cannot trap
    complex.pow %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.sub %z, %z : complex<f32> // hoisted: cannot trap
    complex.sub %z, %z {odd} : complex<f32> // blocked: attribute odd
    complex.powi %z, %k : complex<f32>, i32 // hoisted: cannot trap
    complex.powi %z, %k {odd} : complex<f32>, i32 // blocked: attribute odd
    complex.bitcast %z : complex<f32> to i64 // hoisted: cannot trap
    complex.bitcast %z {odd} : complex<f32> to i64 // blocked: attribute odd
    complex.create %x, %x : complex<f32> // hoisted: cannot trap
    complex.create %x, %x {odd} : complex<f32> // blocked: attribute odd
    complex.constant [1.0 : f32, 0.0 : f32] : complex<f32> // hoisted: cannot trap
    complex.constant [1.0 : f32, 0.0 : f32] {odd} : complex<f32> // blocked: attribute odd
  }
  return
}
