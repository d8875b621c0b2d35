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
  }
  return
}
