func.func @values(%n: index, %k: i32, %wide: i64, %x: f32, %p: !llvm.ptr, %ks: vector<2xi32>, %xs: vector<2xf32>) {
  affine.for %i = 0 to %n {
    "llvm.intr.acos"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.acos"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.asin"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.asin"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.atan"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.atan"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.cosh"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.cosh"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.exp10"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.exp10"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.nearbyint"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.nearbyint"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.rint"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.rint"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.sinh"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.sinh"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.tan"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.tan"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.tanh"(%x) : (f32) -> f32 // hoisted
    "llvm.intr.tanh"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.atan2"(%x, %x) : (f32, f32) -> f32 // hoisted
    "llvm.intr.atan2"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1 // hoisted
    "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> {odd} : (f32) -> i1 // blocked: attribute odd
    "llvm.intr.ldexp"(%x, %k) : (f32, i32) -> f32 // hoisted
    "llvm.intr.ldexp"(%x, %k) {odd} : (f32, i32) -> f32 // blocked: attribute odd
    "llvm.intr.powi"(%x, %k) : (f32, i32) -> f32 // hoisted
    "llvm.intr.powi"(%x, %k) {odd} : (f32, i32) -> f32 // blocked: attribute odd
    "llvm.intr.llrint"(%x) : (f32) -> i64 // hoisted
    "llvm.intr.llrint"(%x) {odd} : (f32) -> i64 // blocked: attribute odd
    "llvm.intr.llround"(%x) : (f32) -> i64 // hoisted
    "llvm.intr.llround"(%x) {odd} : (f32) -> i64 // blocked: attribute odd
    "llvm.intr.lrint"(%x) : (f32) -> i64 // hoisted
    "llvm.intr.lrint"(%x) {odd} : (f32) -> i64 // blocked: attribute odd
    "llvm.intr.lround"(%x) : (f32) -> i64 // hoisted
    "llvm.intr.lround"(%x) {odd} : (f32) -> i64 // blocked: attribute odd
    "llvm.intr.scmp"(%k, %k) : (i32, i32) -> i32 // hoisted
    "llvm.intr.scmp"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.ucmp"(%k, %k) : (i32, i32) -> i32 // hoisted
    "llvm.intr.ucmp"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.sshl.sat"(%k, %k) : (i32, i32) -> i32 // hoisted
    "llvm.intr.sshl.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.ushl.sat"(%k, %k) : (i32, i32) -> i32 // hoisted
    "llvm.intr.ushl.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.ptrmask"(%p, %wide) : (!llvm.ptr, i64) -> !llvm.ptr // hoisted
    "llvm.intr.ptrmask"(%p, %wide) {odd} : (!llvm.ptr, i64) -> !llvm.ptr // blocked: attribute odd
    "llvm.intr.vector.reduce.add"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.add"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.and"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.and"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.mul"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.mul"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.or"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.or"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.smax"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.smax"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.smin"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.smin"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.umax"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.umax"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.umin"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.umin"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.xor"(%ks) : (vector<2xi32>) -> i32 // hoisted
    "llvm.intr.vector.reduce.xor"(%ks) {odd} : (vector<2xi32>) -> i32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fmax"(%xs) : (vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fmax"(%xs) {odd} : (vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fmaximum"(%xs) : (vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fmaximum"(%xs) {odd} : (vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fmin"(%xs) : (vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fmin"(%xs) {odd} : (vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fminimum"(%xs) : (vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fminimum"(%xs) {odd} : (vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fadd"(%x, %xs) : (f32, vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fadd"(%x, %xs) {odd} : (f32, vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.vector.reduce.fmul"(%x, %xs) : (f32, vector<2xf32>) -> f32 // hoisted
    "llvm.intr.vector.reduce.fmul"(%x, %xs) {odd} : (f32, vector<2xf32>) -> f32 // blocked: attribute odd
    "llvm.intr.expect"(%k, %k) : (i32, i32) -> i32 // blocked: not speculatable
    "llvm.intr.expect.with.probability"(%k, %k) <{prob = 0.5 : f64}> : (i32, i32) -> i32 // blocked: not speculatable
  }
  return
}
llvm.func @memory(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %mask: vector<2xi1>, %c: i1) {
  llvm.br ^loop
^loop:
  %other = llvm.load %b : !llvm.ptr -> i32 // hoisted
  "llvm.intr.prefetch"(%b) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> () // blocked: cannot be seen from here
  %lanes = "llvm.intr.masked.load"(%a, %mask) <{alignment = 4 : i32}> : (!llvm.ptr, vector<2xi1>) -> vector<2xi32> // blocked: the llvm.intr.masked.store
  "llvm.intr.masked.store"(%lanes, %a, %mask) <{alignment = 4 : i32}> : (vector<2xi32>, !llvm.ptr, vector<2xi1>) -> ()
  llvm.cond_br %c, ^loop, ^writing
^writing:
  %none = llvm.mlir.zero : vector<2xi32> // hoisted
  %first = llvm.load %a : !llvm.ptr -> i32 // blocked: the llvm.intr.masked.store
  "llvm.intr.masked.store"(%none, %a, %mask) <{alignment = 4 : i32}> : (vector<2xi32>, !llvm.ptr, vector<2xi1>) -> () // blocked: may read that memory first
  llvm.intr.trap // blocked: cannot be seen from here
  llvm.cond_br %c, ^writing, ^done
^done:
  llvm.return
}
