// Nothing describes these ops, so the engine is asked about each.
func.func @pure(%t: tensor<4xf32>, %m: tensor<4x4xf32>, %zero: tensor<f32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %id = nvvm.read.ptx.sreg.tid.x : i32  // hoisted
    %e = tosa.exp %t : (tensor<4xf32>) -> tensor<4xf32>  // hoisted
    %shape = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>  // hoisted
    %square = tosa.reshape %e, %shape : (tensor<4xf32>, !tosa.shape<2>) -> tensor<2x2xf32>  // hoisted
    %rows = stablehlo.reduce(%m init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>  // hoisted
  }
  return
}

func.func @not_speculatable(%a: tensor<?xf32>, %b: tensor<?xf32>, %k: tensor<4xi32>, %v: tensor<1x4x1xf32>, %at: tensor<1x2xi32>, %new: tensor<1x2x1xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %n step %c1 {
    %sum = stablehlo.add %a, %b : tensor<?xf32>  // blocked: not known to be safe to run early ... may run zero times
    %both = tosa.add %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>  // blocked: dynamic sizes
    %q = tosa.intdiv %k, %k : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>  // blocked: not known to be safe
    %g = tosa.gather %v, %at : (tensor<1x4x1xf32>, tensor<1x2xi32>) -> tensor<1x2x1xf32>  // blocked: not known to be safe
    %s = tosa.scatter %v, %at, %new : (tensor<1x4x1xf32>, tensor<1x2xi32>, tensor<1x2x1xf32>) -> tensor<1x4x1xf32>  // blocked: not known to be safe
  }
  scf.for %i = %c0 to %c8 step %c1 {
    %sum = stablehlo.add %a, %b : tensor<?xf32>  // hoisted: surely runs
  }
  return
}

func.func @reads(%x: memref<4xf32>, %y: memref<4xf32>, %v: f32, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %t = iree_codegen.load_from_buffer %x : memref<4xf32> -> tensor<4xf32>  // hoisted: writes no memory
  }
  scf.for %i = %c0 to %c8 step %c1 {
    %t = iree_codegen.load_from_buffer %x : memref<4xf32> -> tensor<4xf32>  // blocked: memref.store
    memref.store %v, %y[%i] : memref<4xf32>
  }
  return
}

func.func @unknown_to_the_engine_too() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %clock = nvvm.read.ptx.sreg.clock : i32  // blocked: has no description
    %own = "own.op"() : () -> i32  // blocked: has no description
    %lane = gpu.cluster_id x  // blocked: may depend on the thread
  }
  return
}
