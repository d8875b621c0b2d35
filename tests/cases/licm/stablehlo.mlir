func.func @scan(%x: tensor<4xf32>, %w: tensor<4xf32>, %d: tensor<?xf32>, %n: tensor<i32>, %which: tensor<i32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %limit = stablehlo.add %n, %n : tensor<i32>  // hoisted
    %first = stablehlo.multiply %d, %d : tensor<?xf32>  // hoisted: surely runs
    %more = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>  // hoisted
    %t = stablehlo.tanh %w : tensor<4xf32>  // hoisted
    %later = stablehlo.multiply %d, %d : tensor<?xf32>  // blocked: may run zero times
    %odd = stablehlo.compare EQ, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %b = "stablehlo.if"(%odd) ({
      %neg = stablehlo.negate %t : tensor<4xf32>  // hoisted
      stablehlo.return %neg : tensor<4xf32>
    }, {
      stablehlo.return %a : tensor<4xf32>
    }) : (tensor<i1>) -> tensor<4xf32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %b : tensor<i32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}

func.func @stay(%p: tensor<i1>, %k: tensor<i32>, %d: tensor<?xf32>, %x: tensor<4xf32>, %s: tensor<f32>, %shape: tensor<1xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %w = stablehlo.while(%go = %p) : tensor<i1> cond { stablehlo.return %go : tensor<i1> } do { stablehlo.return %go : tensor<i1> }  // blocked: for ever
    %f = "stablehlo.if"(%p) ({  // blocked: runs the stablehlo.add
      stablehlo.return %d : tensor<?xf32>
    }, {
      %m = stablehlo.add %d, %d : tensor<?xf32>  // blocked: may skip it
      stablehlo.return %m : tensor<?xf32>
    }) : (tensor<i1>) -> tensor<?xf32>
    %c = "stablehlo.case"(%k) ({  // blocked: runs the stablehlo.add
      %m = stablehlo.add %d, %d : tensor<?xf32>  // blocked: may skip it
      stablehlo.return %m : tensor<?xf32>
    }) : (tensor<i32>) -> tensor<?xf32>
    %r = stablehlo.rng %s, %s, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>  // blocked: other numbers
    %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<8xf32>  // blocked: other processes
    %1 = "stablehlo.all_reduce"(%x) ({ ^bb0(%u: tensor<f32>, %v: tensor<f32>): stablehlo.return %u : tensor<f32> }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>  // blocked: other processes
    %2 = "stablehlo.all_to_all"(%x) {split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 2 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>  // blocked: other processes
    %3 = "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>  // blocked: other processes
    %4 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>  // blocked: other processes
    %5 = "stablehlo.reduce_scatter"(%x) ({ ^bb0(%u: tensor<f32>, %v: tensor<f32>): stablehlo.return %u : tensor<f32> }) {scatter_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4xf32>) -> tensor<2xf32>  // blocked: other processes
  }
  return
}

// As JAX writes loops: each input is a carried value.
func.func @inputs_are_carried(%x: tensor<4xf32>, %w: tensor<4xf32>, %go: tensor<i1>) -> tensor<4xf32> {
  %r:5 = stablehlo.while(%a = %x, %k = %w, %p = %go, %left = %x, %right = %w) : tensor<4xf32>, tensor<4xf32>, tensor<i1>, tensor<4xf32>, tensor<4xf32>
  cond {
    %more = stablehlo.not %p : tensor<i1>  // hoisted
    stablehlo.return %more : tensor<i1>
  } do {
    %swapped = stablehlo.tanh %left : tensor<4xf32>
    %s:3 = stablehlo.while(%b = %swapped, %same = %k, %each = %a) : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
    cond {
      stablehlo.return %p : tensor<i1>
    } do {
      %both = "stablehlo.if"(%p) ({  // hoisted: and the loop
        stablehlo.return %same : tensor<4xf32>
      }, {
        stablehlo.return %w : tensor<4xf32>
      }) : (tensor<i1>) -> tensor<4xf32>
      %inner_only = stablehlo.add %each, %both : tensor<4xf32>  // hoisted
      %c = stablehlo.add %b, %inner_only : tensor<4xf32>
      stablehlo.return %c, %same, %each : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
    }
    stablehlo.return %s#0, %k, %p, %right, %left : tensor<4xf32>, tensor<4xf32>, tensor<i1>, tensor<4xf32>, tensor<4xf32>
  }
  return %r#0 : tensor<4xf32>
}
