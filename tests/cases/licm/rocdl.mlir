func.func @together(%p: i1, %k: i32, %v: f32, %h4: vector<4xf16>, %h8: vector<8xf16>, %h16: vector<16xf16>, %f4: vector<4xf32>, %f8: vector<8xf32>, %lds: !llvm.ptr<3>, %global: !llvm.ptr<1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = rocdl.mfma.f32.16x16x16f16 %h4, %h4, %f4, 0, 0, 0 : (vector<4xf16>, vector<4xf16>, vector<4xf32>) -> vector<4xf32>  // blocked: is convergent
    %1 = rocdl.smfmac.f32.16x16x32.f16 %h4, %h8, %f4, %k, 0, 0 : (vector<4xf16>, vector<8xf16>, vector<4xf32>, i32) -> vector<4xf32>  // blocked: is convergent
    %2 = rocdl.wmma.f32.16x16x16.f16 %h16, %h16, %f8 : (vector<16xf16>, vector<16xf16>, vector<8xf32>) -> vector<8xf32>  // blocked: is convergent
    %3 = rocdl.cvt.scale.pk8.f16.fp4 %k, %k[0] : vector<8xf16>  // blocked: is convergent
    %4 = rocdl.ballot %p : i64  // blocked: is convergent
    %5 = rocdl.ds_bpermute %k, %k : (i32, i32) -> i32  // blocked: is convergent
    %6 = rocdl.ds_swizzle %k, %k : (i32, i32) -> i32  // blocked: is convergent
    %7 = rocdl.readlane %v, %k : (f32, i32) -> f32  // blocked: is convergent
    %8 = rocdl.readfirstlane %v : f32  // blocked: is convergent
    %9 = rocdl.update.dpp %v, %v with 1, 15, 15, false : f32  // blocked: is convergent
    %10 = rocdl.permlanex16 %v, %v, %k, %k, 0, -1 : f32, i32  // blocked: is convergent
    %11 = rocdl.permlane16.swap %k, %k, 0, -1 : (i32, i32) -> !llvm.struct<(i32, i32)>  // blocked: is convergent
    %12 = rocdl.permlane32.swap %k, %k, 0, -1 : (i32, i32) -> !llvm.struct<(i32, i32)>  // blocked: is convergent
    %13 = rocdl.ds.read.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>  // blocked: is convergent
    %14 = rocdl.ds.load.tr4.b64 %lds : !llvm.ptr<3> -> vector<2xi32>  // blocked: is convergent
    %15 = rocdl.global.load.tr.b64 %global : !llvm.ptr<1> -> vector<2xi32>  // blocked: is convergent
    %16 = rocdl.global.load.tr4.b64 %global : !llvm.ptr<1> -> vector<2xi32>  // blocked: is convergent
    %17 = rocdl.global.load.tr6.b96 %global : !llvm.ptr<1> -> vector<3xi32>  // blocked: is convergent
    rocdl.sched.barrier 0  // blocked: steers the scheduling
    rocdl.iglp.opt 0  // blocked: steers the scheduling
    rocdl.s.setprio 1  // blocked: steers the scheduling
    rocdl.s.nop 0  // blocked: steers the scheduling
    rocdl.s.sleep 1  // blocked: steers the scheduling
  }
  return
}

func.func @waits(%v: f32, %k: i32, %buffer: !llvm.ptr<8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    rocdl.barrier  // blocked: synchronizes with other threads
    rocdl.s.barrier  // blocked: synchronizes with other threads
    rocdl.s.barrier.wait id = -1  // blocked: synchronizes with other threads
    rocdl.s.waitcnt 0  // blocked: synchronizes with other threads
    rocdl.s.wait.loadcnt 0  // blocked: synchronizes with other threads
    rocdl.raw.ptr.buffer.atomic.fadd %v, %buffer, %k, %k, %k : f32  // blocked: synchronizes with other threads
  }
  return
}

func.func @buffers(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr, %stride: i16, %size: i64, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %from = rocdl.make.buffer.rsrc %a, %stride, %size, %k : !llvm.ptr to !llvm.ptr<8>  // hoisted
    %to = rocdl.make.buffer.rsrc %b, %stride, %size, %k : !llvm.ptr to !llvm.ptr<8>  // hoisted
    %x = rocdl.raw.ptr.buffer.load %from, %k, %k, %k : f32  // hoisted: not to alias
    %y = rocdl.raw.ptr.buffer.load %to, %k, %k, %k : f32  // blocked: Both are in %b
    rocdl.raw.ptr.buffer.store %x, %to, %k, %k, %k : f32  // blocked: Both are in %b
  }
  return
}

func.func @may_not_run(%a: !llvm.ptr, %stride: i16, %size: i64, %k: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c1 {
    %r = rocdl.make.buffer.rsrc %a, %stride, %size, %k {odd} : !llvm.ptr to !llvm.ptr<8>  // blocked: attribute odd
  }
  return
}
