// The loops may run zero times. Tensors become buffers, so an op leaves only if all that it uses is sure to be there.
func.func @elements(%n: index, %k: index, %t: tensor<4xi32>, %some: tensor<?xi32>, %pair: tensor<2xi32>, %x: i32, %at: tensor<1x1xindex>, %one: tensor<1x1xi32>) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to %n {
    tensor.extract %t[%c3] : tensor<4xi32> // hoisted
    tensor.extract %some[%c3] : tensor<?xi32> // blocked: outside the bounds of %some
    tensor.insert %x into %t[%c3] : tensor<4xi32> // hoisted
    tensor.insert %x into %t[%k] : tensor<4xi32> // blocked: outside the bounds of %t
    tensor.insert_slice %pair into %t[2] [2] [1] : tensor<2xi32> into tensor<4xi32> // hoisted
    tensor.insert_slice %pair into %t[%c3] [2] [1] : tensor<2xi32> into tensor<4xi32> // blocked: outside the bounds of %t
    tensor.gather %t[%at] gather_dims([0]) : (tensor<4xi32>, tensor<1x1xindex>) -> tensor<1x1xi32> // blocked: outside the bounds of %t
    tensor.scatter %one into %t[%at] scatter_dims([0]) unique : (tensor<1x1xi32>, tensor<4xi32>, tensor<1x1xindex>) -> tensor<4xi32> // blocked: outside the bounds of %t
    tensor.dim %t, %c3 : tensor<4xi32> // blocked: has no dimension %c3
  }
  affine.for %i = 0 to 4 {
    tensor.gather %t[%at] gather_dims([0]) : (tensor<4xi32>, tensor<1x1xindex>) -> tensor<1x1xi32> // hoisted: surely runs
    tensor.scatter %one into %t[%at] scatter_dims([0]) unique : (tensor<1x1xi32>, tensor<4xi32>, tensor<1x1xindex>) -> tensor<4xi32> // hoisted: surely runs
  }
  return
}
func.func @names_for_elements_that_may_not_exist(%n: index, %k: index, %t: tensor<4xi32>, %some: tensor<?xi32>, %any: tensor<*xi32>, %shape: tensor<1xindex>) {
  %c0 = arith.constant 0 : index
  %claimed = tensor.cast %some : tensor<?xi32> to tensor<4xi32>
  %ranked = tensor.cast %any : tensor<*xi32> to tensor<4xi32>
  %unranked = tensor.cast %t : tensor<4xi32> to tensor<*xi32>
  %floats = tensor.bitcast %t : tensor<4xi32> to tensor<4xf32>
  %inside = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %outside = tensor.extract_slice %t[%k] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %uneven = tensor.expand_shape %some [[0, 1]] output_shape [%k, 2] : tensor<?xi32> into tensor<?x2xi32>
  affine.for %i = 0 to %n {
    tensor.extract %claimed[%c0] : tensor<4xi32> // blocked: relies on %claimed being valid
    tensor.extract %ranked[%c0] : tensor<4xi32> // blocked: relies on %ranked being valid
    math.absi %unranked : tensor<*xi32> // hoisted
    tensor.extract %floats[%c0] : tensor<4xf32> // hoisted
    tensor.extract %inside[%c0] : tensor<2xi32> // hoisted
    tensor.extract %outside[%c0] : tensor<2xi32> // blocked: relies on %outside being valid
    tensor.extract %flat[%c0] : tensor<4xi32> // hoisted
    math.absi %uneven : tensor<?x2xi32> // blocked: relies on %uneven being valid
    tensor.reshape %some(%shape) : (tensor<?xi32>, tensor<1xindex>) -> tensor<4xi32> // blocked: not known to be safe
  }
  return
}
func.func @sizes(%n: index, %k: index, %t: tensor<4xi32>, %some: tensor<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %some, %c0 : tensor<?xi32>
  %as_large = tensor.empty(%size) : tensor<?xi32>
  %any_size = tensor.empty(%k) : tensor<?xi32>
  affine.for %i = 0 to %n {
    tensor.splat %x[%size] : tensor<?xi32> // hoisted
    tensor.splat %x[%k] : tensor<?xi32> // blocked: undefined if %k is no valid size
    linalg.fill ins(%x : i32) outs(%as_large : tensor<?xi32>) -> tensor<?xi32> // hoisted
    linalg.fill ins(%x : i32) outs(%any_size : tensor<?xi32>) -> tensor<?xi32> // blocked: relies on %any_size being valid
    tensor.generate %size { // hoisted
    ^bb0(%j: index):
      tensor.yield %x : i32
    } : tensor<?xi32>
    tensor.generate %k { // blocked: undefined if %k is no valid size
    ^bb0(%j: index):
      tensor.yield %x : i32
    } : tensor<?xi32>
    tensor.pad %t low[1] high[1] { // hoisted
    ^bb0(%j: index):
      tensor.yield %x : i32
    } : tensor<4xi32> to tensor<6xi32>
    tensor.pad %t low[%k] high[1] { // blocked: if a padding is negative
    ^bb0(%j: index):
      tensor.yield %x : i32
    } : tensor<4xi32> to tensor<?xi32>
    tensor.pad %some low[1] high[1] { // blocked: dynamic sizes of %some
    ^bb0(%j: index):
      tensor.yield %x : i32
    } : tensor<?xi32> to tensor<6xi32>
    tensor.concat dim(0) %t, %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<8xi32> // hoisted
    tensor.concat dim(0) %t, %some : (tensor<4xi32>, tensor<?xi32>) -> tensor<8xi32> // blocked: dynamic sizes of %some
  }
  return
}
func.func @elementwise(%n: index, %c: i1, %f: f32, %t: tensor<4xi32>, %u: tensor<4xi32>, %a: tensor<?xi32>, %b: tensor<?xi32>, %flags: tensor<?xi1>) {
  %c0 = arith.constant 0 : index
  %doubtful = arith.cmpf olt, %f, %f fastmath<nnan> : f32
  %chosen = arith.select %doubtful, %t, %u : tensor<4xi32>
  %threes = arith.constant dense<3> : tensor<4xi32>
  affine.for %i = 0 to %n {
    arith.addi %t, %u : tensor<4xi32> // hoisted
    arith.addi %a, %a : tensor<?xi32> // hoisted
    arith.addi %a, %b : tensor<?xi32> // blocked: dynamic sizes of %a agree with its other operands
    arith.divsi %t, %threes : tensor<4xi32> // hoisted
    arith.divsi %t, %u : tensor<4xi32> // blocked: traps if an element of %u is zero
    arith.select %flags, %a, %a : tensor<?xi1>, tensor<?xi32> // blocked: dynamic sizes of %flags
    // One condition picks a whole tensor, so no sizes need agree.
    arith.select %c, %a, %b : tensor<?xi32> // hoisted
    tensor.extract %chosen[%c0] : tensor<4xi32> // blocked: through %doubtful
  }
  return
}
#each = affine_map<(d0) -> (d0)>
#twice = affine_map<(d0) -> (d0, d0)>
#round = affine_map<(d0) -> (d0 mod 5)>
func.func @linalg_ops(%n: index, %t: tensor<4xi32>, %a: tensor<?xi32>, %b: tensor<?xi32>, %grid: tensor<?x?xi32>, %six: tensor<6xi32>, %none: tensor<0xi32>, %sum: tensor<i32>) {
  affine.for %i = 0 to %n {
    linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32> // hoisted
    linalg.add ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32> // blocked: dynamic sizes of %a
    linalg.copy ins(%a : tensor<?xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32> // blocked: dynamic sizes of %a
    linalg.div ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32> // blocked: arith.divsi ... is zero
    linalg.reduce { arith.addi } ins(%a : tensor<?xi32>) outs(%sum : tensor<i32>) dimensions = [0] // hoisted
    linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%a : tensor<?xi32>) { // hoisted
    ^bb0(%x: i32):
      linalg.yield %x : i32
    } -> tensor<?xi32>
    linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"], library_call = "f"} outs(%t : tensor<4xi32>) { // blocked: attribute library_call
    ^bb0(%x: i32):
      linalg.yield %x : i32
    } -> tensor<4xi32>
    linalg.generic {indexing_maps = [#twice], iterator_types = ["parallel"]} outs(%grid : tensor<?x?xi32>) { // blocked: dynamic sizes of %grid
    ^bb0(%x: i32):
      linalg.yield %x : i32
    } -> tensor<?x?xi32>
    // The verifier looks only at the first and the last index, and not at all at a size of zero.
    linalg.generic {indexing_maps = [#round, #each], iterator_types = ["parallel"]} ins(%t : tensor<4xi32>) outs(%six : tensor<6xi32>) { // blocked: indexing map
    ^bb0(%x: i32, %y: i32):
      linalg.yield %x : i32
    } -> tensor<6xi32>
    linalg.add ins(%t, %none : tensor<4xi32>, tensor<0xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32> // blocked: outside the bounds of %none
  }
  return
}
func.func @packing(%n: index, %k: index, %t: tensor<8xi32>, %tiles: tensor<2x4xi32>, %some: tensor<?x?xi32>) {
  affine.for %i = 0 to %n {
    linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xi32> -> tensor<2x4xi32> // hoisted
    linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xi32> -> tensor<8xi32> // hoisted
    linalg.pack %t inner_dims_pos = [0] inner_tiles = [%k] into %some : tensor<8xi32> -> tensor<?x?xi32> // blocked: dynamic sizes of %some
  }
  return
}
func.func @a_parallel_insert(%n: index, %t: tensor<4xi32>, %one: tensor<1xi32>) {
  affine.for %i = 0 to %n {
    scf.forall (%j) in (8) shared_outs(%out = %t) -> tensor<4xi32> { // blocked: tensor.parallel_insert_slice ... not known to be safe
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %one into %out[%j] [1] [1] : tensor<1xi32> into tensor<4xi32>
      }
    }
  }
  return
}
func.func @linalg_on_buffers(%x: f32, %a: memref<4xf32> {llvm.noalias}, %b: memref<4xf32> {llvm.noalias}, %sum: memref<f32> {llvm.noalias}) {
  affine.for %i = 0 to 4 {
    linalg.dot ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%sum : memref<f32>) // blocked: may write what it reads
  }
  affine.for %i = 0 to 4 {
    linalg.reduce { arith.addf } ins(%a : memref<4xf32>) outs(%sum : memref<f32>) dimensions = [0] // blocked: may write what it reads
  }
  affine.for %i = 0 to 4 {
    linalg.fill ins(%x : f32) outs(%sum : memref<f32>) // blocked: the linalg.dot ... there too
    linalg.dot ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%sum : memref<f32>) // blocked: the linalg.fill
  }
  affine.for %i = 0 to 4 {
    linalg.fill ins(%x : f32) outs(%a : memref<4xf32>) // hoisted
    linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) // hoisted
  }
  affine.for %i = 0 to 4 {
    linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) // blocked: may overwrite what it reads
    affine.store %x, %a[%i] : memref<4xf32>
  }
  return
}
func.func @collapsing_may_copy(%t: tensor<8x8xi32>, %at: index, %n: index) {
  %anywhere = tensor.extract_slice %t[%at, 0] [2, 2] [1, 1] : tensor<8x8xi32> to tensor<2x2xi32>
  affine.for %i = 0 to %n {
    %flat = tensor.collapse_shape %anywhere [[0, 1]] : tensor<2x2xi32> into tensor<4xi32> // blocked: relies on %anywhere
  }
  return
}
