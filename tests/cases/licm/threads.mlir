// Where a thread synchronizes, others may have changed any memory.
func.func private @take(%lock: memref<i32>, %one: i32) {
  memref.atomic_rmw assign %one, %lock[] : (i32, memref<i32>) -> i32
  return
}
func.func @atomics(%lock: memref<i32> {llvm.noalias}, %data: memref<i32> {llvm.noalias}, %one: i32) {
  affine.for %i = 0 to 4 {
    memref.atomic_rmw addi %one, %lock[] : (i32, memref<i32>) -> i32 // blocked: is atomic
    affine.load %data[] : memref<i32> // blocked: may synchronize with other threads
    arith.addi %one, %one : i32 // hoisted
  }
  affine.for %i = 0 to 4 {
    affine.store %one, %data[] : memref<i32> // blocked: may synchronize with other threads
    memref.generic_atomic_rmw %lock[] : memref<i32> { // blocked: is atomic
    ^bb0(%old: i32):
      memref.atomic_yield %one : i32
    }
  }
  affine.for %i = 0 to 4 {
    func.call @take(%lock, %one) : (memref<i32>, i32) -> () // blocked: is atomic
    affine.load %data[] : memref<i32> // blocked: may synchronize with other threads, through the memref.atomic_rmw
  }
  return
}
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @tile(%v: i32) workgroup(%shared: memref<64xi32, #gpu.address_space<workgroup>>) kernel {
      affine.for %i = 0 to 4 {
        %lane = gpu.thread_id x // hoisted
        gpu.barrier // blocked: synchronizes with other threads
        memref.load %shared[%lane] : memref<64xi32, #gpu.address_space<workgroup>> // blocked: the gpu.barrier
      }
      affine.for %i = 0 to 4 {
        %x = affine.load %shared[0] : memref<64xi32, #gpu.address_space<workgroup>> // hoisted
        gpu.printf "%d", %x : i32 // blocked: an effect outside the program's memory
      }
      gpu.return
    }
  }
}
func.func @a_launch(%n: index, %v: i32) {
  affine.for %i = 0 to 4 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) { // blocked: starts other threads
      affine.for %j = 0 to 4 {
        gpu.thread_id x // hoisted: Leaves the %j loop.
      }
      gpu.terminator
    }
  }
  return
}
llvm.mlir.global internal thread_local @mine(0 : i32) : i32
llvm.mlir.global internal @ours(0 : i32) : i32
func.func @an_op_without_a_description_may_suspend() {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      llvm.mlir.addressof @mine : !llvm.ptr // hoisted blocked: Leaves the %j loop. ... may depend on the thread
      llvm.mlir.addressof @ours : !llvm.ptr // hoisted: the %j loop and the %i loop
    }
    "other.suspend"() : () -> () // blocked: has no description
  }
  return
}
func.func @after_a_signal_another_thread_may_free_what_it_can_reach(%shared: memref<4xi32>, %done: memref<i32>, %n: index) {
  %one = arith.constant 1 : i32
  %own = memref.alloc() : memref<4xi32>
  %old = memref.atomic_rmw addi %one, %done[] : (i32, memref<i32>) -> i32
  affine.for %i = 0 to %n {
    %a = affine.load %shared[0] : memref<4xi32> // blocked: another thread may free after the memref.atomic_rmw
    %b = affine.load %own[0] : memref<4xi32> // hoisted: cannot trap
  }
  return
}
