module attributes {gpu.container_module} {
func.func private @unseen()

func.func @together(%v: f32, %k: i32, %h: f16, %m: memref<16x16xf16>, %a: !gpu.mma_matrix<16x16xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %0, %valid = gpu.shuffle xor %v, %k, %k : f32  // blocked: is convergent
    %1, %inside = gpu.rotate %v, 1, 16 : f32  // blocked: is convergent
    %2 = gpu.subgroup_reduce add %v : (f32) -> f32  // blocked: is convergent
    %3 = gpu.subgroup_broadcast %v, first_active_lane : f32  // blocked: is convergent
    %4 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">  // blocked: is convergent
    %5 = gpu.subgroup_mma_elementwise addf %c, %c : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">  // blocked: is convergent
    %6 = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">  // blocked: is convergent
    %7 = gpu.subgroup_mma_load_matrix %m[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">  // blocked: is convergent
    gpu.subgroup_mma_store_matrix %c, %m[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>  // blocked: is convergent
  }
  return
}

func.func @a_shuffle_is_no_barrier(%m: memref<4xf32>, %k: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %v = memref.load %m[%c0] : memref<4xf32>  // hoisted: writes no memory
    %s, %valid = gpu.shuffle xor %v, %k, %k : f32  // blocked: is convergent
  }
  return
}

func.func @spaces(%shared: memref<8xf32, #gpu.address_space<workgroup>>, %global: memref<8xf32, #gpu.address_space<global>>, %generic: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %g = memref.load %global[%c0] : memref<8xf32, #gpu.address_space<global>>  // hoisted: global memory ... workgroup memory
    %any = memref.load %generic[%c0] : memref<8xf32>  // blocked: may be one buffer
    memref.store %g, %shared[%i] : memref<8xf32, #gpu.address_space<workgroup>>
  }
  return
}

gpu.module @device {
  func.func private @helper()

  gpu.func @own_memory(%in: memref<8xf32>) workgroup(%tile: memref<8xf32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c8 step %c1 {
      %v = memref.load %in[%c0] : memref<8xf32>  // hoisted: is allocated here
      memref.store %v, %tile[%i] : memref<8xf32, #gpu.address_space<workgroup>>
    }
    gpu.return
  }

  gpu.func @a_callee_may_wait() workgroup(%tile: memref<8xf32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c8 step %c1 {
      %v = memref.load %tile[%c0] : memref<8xf32, #gpu.address_space<workgroup>>  // blocked: func.call
      func.call @helper() : () -> ()  // blocked: may
    }
    gpu.return
  }

  gpu.func @reduces(%in: memref<8xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c8 step %c1 {
      %v = memref.load %in[%c0] : memref<8xf32>  // blocked: may synchronize
      %sum = gpu.all_reduce %x { ^bb0(%l: f32, %r: f32): "gpu.yield"(%l) : (f32) -> () } : (f32) -> f32  // blocked: synchronizes with other threads
    }
    gpu.return
  }
}

func.func @host(%in: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    gpu.launch_func @device::@reduces blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1) args(%in : memref<8xf32>, %x : f32)  // blocked: starts other threads
    gpu.wait  // blocked: synchronizes with other threads
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) workgroup(%tile: memref<8xf32, #gpu.address_space<workgroup>>) {  // blocked: starts other threads
      scf.for %j = %c0 to %c8 step %c1 {
        %v = memref.load %in[%c0] : memref<8xf32>  // hoisted: is allocated here
        memref.store %v, %tile[%j] : memref<8xf32, #gpu.address_space<workgroup>>
      }
      gpu.terminator
    }
  }
  return
}
}
