func.func @together(%p: i1, %k: i32, %h: vector<2xf16>, %shared: !llvm.ptr<3>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = nvvm.shfl.sync bfly %k, %k, %k, %k : i32 -> i32  // blocked: is convergent
    %1 = nvvm.vote.sync ballot %k, %p -> i32  // blocked: is convergent
    %2 = nvvm.match.sync any %k, %k : i32 -> i32  // blocked: is convergent
    %3 = nvvm.redux.sync add %k, %k : i32 -> i32  // blocked: is convergent
    %4 = nvvm.elect.sync -> i1  // blocked: is convergent
    %5 = nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>  // blocked: is convergent
    %6 = nvvm.ldmatrix %shared {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32  // blocked: is convergent
    nvvm.stmatrix %shared, %k {layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : !llvm.ptr<3>, i32  // blocked: is convergent
  }
  return
}

func.func @waits(%k: i32, %shared: !llvm.ptr<3>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %v = llvm.load %shared : !llvm.ptr<3> -> f32  // blocked: may synchronize
    nvvm.barrier0  // blocked: synchronizes with other threads
    nvvm.barrier  // blocked: synchronizes with other threads
    nvvm.barrier.arrive id = %k number_of_threads = %k  // blocked: synchronizes with other threads
    nvvm.bar.warp.sync %k : i32  // blocked: synchronizes with other threads
    nvvm.cluster.wait  // blocked: synchronizes with other threads
    nvvm.memory.barrier #nvvm.mem_scope<cta>  // blocked: synchronizes with other threads
    nvvm.fence.sc.cluster  // blocked: synchronizes with other threads
    nvvm.mbarrier.inval %shared : !llvm.ptr<3>  // blocked: synchronizes with other threads
    nvvm.cp.async.wait.group 0  // blocked: synchronizes with other threads
  }
  return
}
