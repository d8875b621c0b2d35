func.func @together(%v: f32, %h4: vector<4xf16>, %h8: vector<8xf16>, %h16: vector<16xf16>, %f4: vector<4xf32>, %f8: vector<8xf32>, %small: vector<32xf8E4M3FN>, %wide: vector<64xf8E4M3FN>, %few: vector<8xf8E4M3FN>, %scale: f8E8M0FNU, %scales: vector<4xf8E8M0FNU>, %idx: vector<4xi8>, %lds: memref<16x16xf16, 3>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = amdgpu.mfma 16x16x16 %h4 * %h4 + %f4 blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>  // blocked: is convergent
    %1 = amdgpu.scaled_mfma 16x16x128 (%scale[0] * %small) * (%scale[0] * %small) + %f4 : f8E8M0FNU, vector<32xf8E4M3FN>, f8E8M0FNU, vector<32xf8E4M3FN>, vector<4xf32>  // blocked: is convergent
    %2 = amdgpu.sparse_mfma 16x16x32 %h4 * %h8 + %f4 sparse(%idx : vector<4xi8>) : vector<4xf16>, vector<8xf16>, vector<4xf32>  // blocked: is convergent
    %3 = amdgpu.wmma 16x16x16 %h16 * %h16 + %f8 : vector<16xf16>, vector<16xf16>, vector<8xf32>  // blocked: is convergent
    %4 = amdgpu.scaled_wmma 16x16x128 (%scales * %wide) * (%scales * %wide) + %f8 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<64xf8E4M3FN>, vector<8xf32>  // blocked: is convergent
    %5 = amdgpu.dpp %v %v row_mirror : f32  // blocked: is convergent
    %6 = amdgpu.permlane_swap %v 16 : f32  // blocked: is convergent
    %7 = amdgpu.swizzle_bitmode %v 1 2 4 : f32  // blocked: is convergent
    %8 = amdgpu.scaled_ext_packed_matrix %few scale(%scales) blockSize(32) firstScaleLane(0) firstScaleByte(0) : vector<8xf8E4M3FN>, vector<4xf8E8M0FNU> -> vector<8xf16>  // blocked: is convergent
    %9 = amdgpu.transpose_load %lds[%c0, %c0] : memref<16x16xf16, 3> -> vector<4xf16>  // blocked: is convergent
    amdgpu.sched_barrier allow = <none>  // blocked: steers the scheduling
  }
  return
}

func.func @waits(%f: memref<8xf32>, %n: memref<8xi32>, %v: f32, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    amdgpu.lds_barrier  // blocked: synchronizes with other threads
    amdgpu.memory_counter_wait load(0)  // blocked: synchronizes with other threads
    amdgpu.raw_buffer_atomic_fadd %v -> %f[%k] : f32 -> memref<8xf32>, i32  // blocked: synchronizes with other threads
    amdgpu.raw_buffer_atomic_fmax %v -> %f[%k] : f32 -> memref<8xf32>, i32  // blocked: synchronizes with other threads
    amdgpu.raw_buffer_atomic_smax %k -> %n[%k] : i32 -> memref<8xi32>, i32  // blocked: synchronizes with other threads
    amdgpu.raw_buffer_atomic_umin %k -> %n[%k] : i32 -> memref<8xi32>, i32  // blocked: synchronizes with other threads
    %old = amdgpu.raw_buffer_atomic_cmpswap %k, %k -> %n[%k] : i32 -> memref<8xi32>, i32  // blocked: synchronizes with other threads
  }
  return
}

func.func @buffers(%a: memref<8xf32> {llvm.noalias}, %b: memref<8xf32>, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %fat = amdgpu.fat_raw_buffer_cast %b : memref<8xf32> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>  // hoisted
    %x = amdgpu.raw_buffer_load %a[%k] : memref<8xf32>, i32 -> f32  // hoisted: not to alias
    %y = amdgpu.raw_buffer_load %b[%k] : memref<8xf32>, i32 -> f32  // blocked: Both are in %b
    amdgpu.raw_buffer_store %x -> %b[%k] : f32 -> memref<8xf32>, i32  // blocked: Both are in %b
    memref.store %y, %fat[%i] : memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  }
  return
}

func.func @may_not_run(%a: memref<8xf32>, %k: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c1 {
    %fat = amdgpu.fat_raw_buffer_cast %a {odd} : memref<8xf32> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>  // blocked: attribute odd
    %x = amdgpu.raw_buffer_load %a[%k] : memref<8xf32>, i32 -> f32  // blocked: outside the bounds
  }
  return
}
