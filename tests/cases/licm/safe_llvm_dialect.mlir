// The loops may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
llvm.mlir.global internal @counter(0 : i32) : i32
func.func @values(%n: index, %k: i32, %x: f32, %c: i1, %p: !llvm.ptr, %v: vector<2xi32>, %s: !llvm.struct<(i32)>) {
  affine.for %i = 0 to %n {
    llvm.add %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    llvm.add %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    llvm.sub %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    llvm.sub %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    llvm.mul %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    llvm.mul %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    llvm.shl %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    llvm.shl %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    llvm.and %k, %k : i32 // hoisted: cannot trap
    llvm.and %k, %k {odd} : i32 // blocked: attribute odd
    llvm.xor %k, %k : i32 // hoisted: cannot trap
    llvm.xor %k, %k {odd} : i32 // blocked: attribute odd
    llvm.or disjoint %k, %k : i32 // hoisted: cannot trap
    llvm.or disjoint %k, %k {odd} : i32 // blocked: attribute odd
    llvm.lshr exact %k, %k : i32 // hoisted: cannot trap
    llvm.lshr exact %k, %k {odd} : i32 // blocked: attribute odd
    llvm.ashr exact %k, %k : i32 // hoisted: cannot trap
    llvm.ashr exact %k, %k {odd} : i32 // blocked: attribute odd
    llvm.fadd %x, %x : f32 // hoisted: cannot trap
    llvm.fadd %x, %x {odd} : f32 // blocked: attribute odd
    llvm.fsub %x, %x : f32 // hoisted: cannot trap
    llvm.fsub %x, %x {odd} : f32 // blocked: attribute odd
    llvm.fmul %x, %x : f32 // hoisted: cannot trap
    llvm.fmul %x, %x {odd} : f32 // blocked: attribute odd
    llvm.fdiv %x, %x : f32 // hoisted: cannot trap
    llvm.fdiv %x, %x {odd} : f32 // blocked: attribute odd
    llvm.frem %x, %x : f32 // hoisted: cannot trap
    llvm.frem %x, %x {odd} : f32 // blocked: attribute odd
    llvm.fneg %x : f32 // hoisted: cannot trap
    llvm.fneg %x {odd} : f32 // blocked: attribute odd
    llvm.fcmp "olt" %x, %x : f32 // hoisted: cannot trap
    llvm.fcmp "olt" %x, %x {odd} : f32 // blocked: attribute odd
    llvm.icmp "slt" %k, %k : i32 // hoisted: cannot trap
    llvm.icmp "slt" %k, %k {odd} : i32 // blocked: attribute odd
    llvm.select %c, %k, %k : i1, i32 // hoisted: cannot trap
    llvm.select %c, %k, %k {odd} : i1, i32 // blocked: attribute odd
    llvm.trunc %k : i32 to i8 // hoisted: cannot trap
    llvm.trunc %k {odd} : i32 to i8 // blocked: attribute odd
    llvm.zext nneg %k : i32 to i64 // hoisted: cannot trap
    llvm.zext nneg %k {odd} : i32 to i64 // blocked: attribute odd
    llvm.sext %k : i32 to i64 // hoisted: cannot trap
    llvm.sext %k {odd} : i32 to i64 // blocked: attribute odd
    llvm.fptrunc %x : f32 to f16 // hoisted: cannot trap
    llvm.fptrunc %x {odd} : f32 to f16 // blocked: attribute odd
    llvm.fpext %x : f32 to f64 // hoisted: cannot trap
    llvm.fpext %x {odd} : f32 to f64 // blocked: attribute odd
    llvm.fptosi %x : f32 to i32 // hoisted: cannot trap
    llvm.fptosi %x {odd} : f32 to i32 // blocked: attribute odd
    llvm.fptoui %x : f32 to i32 // hoisted: cannot trap
    llvm.fptoui %x {odd} : f32 to i32 // blocked: attribute odd
    llvm.bitcast %x : f32 to i32 // hoisted: cannot trap
    llvm.bitcast %x {odd} : f32 to i32 // blocked: attribute odd
    llvm.sitofp %k : i32 to f32 // hoisted: cannot trap
    llvm.sitofp %k {odd} : i32 to f32 // blocked: attribute odd
    llvm.uitofp %k : i32 to f32 // hoisted: cannot trap
    llvm.uitofp %k {odd} : i32 to f32 // blocked: attribute odd
    llvm.ptrtoint %p : !llvm.ptr to i64 // hoisted: cannot trap
    llvm.ptrtoint %p {odd} : !llvm.ptr to i64 // blocked: attribute odd
    llvm.inttoptr %k : i32 to !llvm.ptr // hoisted: cannot trap
    llvm.inttoptr %k {odd} : i32 to !llvm.ptr // blocked: attribute odd
    llvm.getelementptr inbounds %p[%k] : (!llvm.ptr, i32) -> !llvm.ptr, f32 // hoisted: cannot trap
    llvm.getelementptr inbounds %p[%k] {odd} : (!llvm.ptr, i32) -> !llvm.ptr, f32 // blocked: attribute odd
    llvm.insertvalue %k, %s[0] : !llvm.struct<(i32)> // hoisted: cannot trap
    llvm.insertvalue %k, %s[0] {odd} : !llvm.struct<(i32)> // blocked: attribute odd
    llvm.extractvalue %s[0] : !llvm.struct<(i32)> // hoisted: cannot trap
    llvm.extractvalue %s[0] {odd} : !llvm.struct<(i32)> // blocked: attribute odd
    llvm.insertelement %k, %v[%k : i32] : vector<2xi32> // hoisted: cannot trap
    llvm.insertelement %k, %v[%k : i32] {odd} : vector<2xi32> // blocked: attribute odd
    llvm.extractelement %v[%k : i32] : vector<2xi32> // hoisted: cannot trap
    llvm.extractelement %v[%k : i32] {odd} : vector<2xi32> // blocked: attribute odd
    llvm.shufflevector %v, %v [0, 3] : vector<2xi32> // hoisted: cannot trap
    llvm.shufflevector %v, %v [0, 3] {odd} : vector<2xi32> // blocked: attribute odd
    llvm.mlir.constant(1 : i32) : i32 // hoisted: cannot trap
    llvm.mlir.constant(1 : i32) {odd} : i32 // blocked: attribute odd
    llvm.mlir.addressof @counter : !llvm.ptr // hoisted: cannot trap
    llvm.mlir.addressof @counter {odd} : !llvm.ptr // blocked: attribute odd
    llvm.mlir.undef : i32 // hoisted: cannot trap
    llvm.mlir.undef {odd} : i32 // blocked: attribute odd
    llvm.mlir.poison : i32 // hoisted: cannot trap
    llvm.mlir.poison {odd} : i32 // blocked: attribute odd
    llvm.mlir.zero : i32 // hoisted: cannot trap
    llvm.mlir.zero {odd} : i32 // blocked: attribute odd
    llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32 // hoisted: cannot trap
    llvm.intr.fmuladd(%x, %x, %x) {odd} : (f32, f32, f32) -> f32 // blocked: attribute odd
    llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32 // hoisted: cannot trap
    llvm.intr.fma(%x, %x, %x) {odd} : (f32, f32, f32) -> f32 // blocked: attribute odd
    llvm.intr.fabs(%x) : (f32) -> f32 // hoisted: cannot trap
    llvm.intr.fabs(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    llvm.intr.sqrt(%x) : (f32) -> f32 // hoisted: cannot trap
    llvm.intr.sqrt(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.bitreverse"(%k) : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.bitreverse"(%k) {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.bswap"(%k) : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.bswap"(%k) {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.ctpop"(%k) : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.ctpop"(%k) {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.abs"(%k) <{is_int_min_poison = true}> : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.abs"(%k) <{is_int_min_poison = true}> {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.ctlz"(%k) <{is_zero_poison = true}> : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.ctlz"(%k) <{is_zero_poison = true}> {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.cttz"(%k) <{is_zero_poison = true}> : (i32) -> i32 // hoisted: cannot trap
    "llvm.intr.cttz"(%k) <{is_zero_poison = true}> {odd} : (i32) -> i32 // blocked: attribute odd
    "llvm.intr.smax"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.smax"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.smin"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.smin"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.umax"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.umax"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.umin"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.umin"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.sadd.sat"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.sadd.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.ssub.sat"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.ssub.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.uadd.sat"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.uadd.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.usub.sat"(%k, %k) : (i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.usub.sat"(%k, %k) {odd} : (i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.sadd.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.sadd.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.ssub.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.ssub.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.smul.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.smul.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.uadd.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.uadd.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.usub.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.usub.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.umul.with.overflow"(%k, %k) : (i32, i32) -> !llvm.struct<(i32, i1)> // hoisted: cannot trap
    "llvm.intr.umul.with.overflow"(%k, %k) {odd} : (i32, i32) -> !llvm.struct<(i32, i1)> // blocked: attribute odd
    "llvm.intr.fshl"(%k, %k, %k) : (i32, i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.fshl"(%k, %k, %k) {odd} : (i32, i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.fshr"(%k, %k, %k) : (i32, i32, i32) -> i32 // hoisted: cannot trap
    "llvm.intr.fshr"(%k, %k, %k) {odd} : (i32, i32, i32) -> i32 // blocked: attribute odd
    "llvm.intr.ceil"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.ceil"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.cos"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.cos"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.exp"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.exp"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.exp2"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.exp2"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.floor"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.floor"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.log"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.log"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.log10"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.log10"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.log2"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.log2"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.round"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.round"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.roundeven"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.roundeven"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.sin"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.sin"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.trunc"(%x) : (f32) -> f32 // hoisted: cannot trap
    "llvm.intr.trunc"(%x) {odd} : (f32) -> f32 // blocked: attribute odd
    "llvm.intr.copysign"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.copysign"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.maximum"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.maximum"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.maxnum"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.maxnum"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.minimum"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.minimum"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.minnum"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.minnum"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.pow"(%x, %x) : (f32, f32) -> f32 // hoisted: cannot trap
    "llvm.intr.pow"(%x, %x) {odd} : (f32, f32) -> f32 // blocked: attribute odd
    "llvm.intr.threadlocal.address"(%p) : (!llvm.ptr) -> !llvm.ptr // hoisted: cannot trap
    "llvm.intr.threadlocal.address"(%p) {odd} : (!llvm.ptr) -> !llvm.ptr // blocked: attribute odd
    llvm.freeze %k : i32 // hoisted: cannot trap
    llvm.freeze %k {odd} : i32 // blocked: attribute odd
    llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1> // hoisted: cannot trap
    llvm.addrspacecast %p {odd} : !llvm.ptr to !llvm.ptr<1> // blocked: attribute odd
    %three = llvm.mlir.constant(3 : i32) : i32 // hoisted
    llvm.sdiv %k, %three : i32 // hoisted: cannot trap
    llvm.sdiv %k, %k : i32 // blocked: is zero
    llvm.udiv %k, %three : i32 // hoisted: cannot trap
    llvm.udiv %k, %k : i32 // blocked: is zero
    llvm.srem %k, %three : i32 // hoisted: cannot trap
    llvm.srem %k, %k : i32 // blocked: is zero
    llvm.urem %k, %three : i32 // hoisted: cannot trap
    llvm.urem %k, %k : i32 // blocked: is zero
  }
  return
}
