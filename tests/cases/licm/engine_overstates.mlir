// The engine would let these ops move, but their own definitions do not.
func.func @assembly(%p: !llvm.ptr, %q: !llvm.ptr, %f: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %v = llvm.load %p : !llvm.ptr -> i32  // blocked: llvm.inline_asm
    %w = llvm.inline_asm "incl ($1); movl ($1), $0", "=r,r,~{memory}" %q : (!llvm.ptr) -> i32  // blocked: is assembly
    %t = llvm.intr.experimental.constrained.fptrunc %f dynamic strict : f64 to f32  // blocked: floating-point environment
  }
  return
}

func.func @partial(%a: vector<4xi32>, %mask: vector<4xi1>, %k: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %sdiv = "llvm.intr.vp.sdiv"(%a, %a, %mask, %k) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>  // blocked: not known to be safe
    %udiv = "llvm.intr.vp.udiv"(%a, %a, %mask, %k) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>  // blocked: not known to be safe
    %srem = "llvm.intr.vp.srem"(%a, %a, %mask, %k) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>  // blocked: not known to be safe
    %urem = "llvm.intr.vp.urem"(%a, %a, %mask, %k) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>  // blocked: not known to be safe
    %SDiv = spirv.SDiv %k, %k : i32  // blocked: not known to be safe
    %UDiv = spirv.UDiv %k, %k : i32  // blocked: not known to be safe
    %SMod = spirv.SMod %k, %k : i32  // blocked: not known to be safe
    %UMod = spirv.UMod %k, %k : i32  // blocked: not known to be safe
    %SRem = spirv.SRem %k, %k : i32  // blocked: not known to be safe
    %lane = spirv.VectorExtractDynamic %a[%k] : vector<4xi32>, i32  // blocked: not known to be safe
    %set = spirv.VectorInsertDynamic %k, %a[%k] : vector<4xi32>, i32  // blocked: not known to be safe
    %sum = spirv.IAdd %k, %k : i32  // hoisted
  }
  return
}

!a = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
!b = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixB>
!c = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
func.func @together(%k: i32, %x: f32, %h4: vector<4x2xf16>, %h2: vector<2x2xf16>, %shared: memref<16x16xf16, 3>, %a: !a, %b: !b, %c: !c) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %lane = spirv.Constant 1 : i32
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = nvgpu.mma.sync(%h4, %h2, %h2) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>  // blocked: is convergent
    %1 = nvgpu.ldmatrix %shared[%c0, %c0] {transpose = false, numTiles = 4 : i32} : memref<16x16xf16, 3> -> vector<4x2xf16>  // blocked: is convergent
    %2 = spirv.GroupFAdd <Workgroup> <Reduce> %x : f32  // blocked: is convergent
    %3 = spirv.GroupFMax <Workgroup> <Reduce> %x : f32  // blocked: is convergent
    %4 = spirv.GroupFMin <Workgroup> <Reduce> %x : f32  // blocked: is convergent
    %5 = spirv.KHR.GroupFMul <Workgroup> <Reduce> %x : f32  // blocked: is convergent
    %6 = spirv.GroupIAdd <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %7 = spirv.GroupSMax <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %8 = spirv.GroupSMin <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %9 = spirv.GroupUMax <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %10 = spirv.GroupUMin <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %11 = spirv.KHR.GroupIMul <Workgroup> <Reduce> %k : i32  // blocked: is convergent
    %12 = spirv.GroupBroadcast <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %13 = spirv.GroupNonUniformBroadcast <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %14 = spirv.GroupNonUniformShuffle <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %15 = spirv.GroupNonUniformShuffleDown <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %16 = spirv.GroupNonUniformShuffleUp <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %17 = spirv.GroupNonUniformShuffleXor <Subgroup> %k, %lane : i32, i32  // blocked: is convergent
    %18 = spirv.GroupNonUniformRotateKHR <Subgroup> %k, %lane : i32, i32 -> i32  // blocked: is convergent
    %19 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c : !a, !b -> !c  // blocked: is convergent
  }
  return
}
