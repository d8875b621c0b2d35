// The loops may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
memref.global "private" @table : memref<4xf32> = dense<1.0>
func.func @views(%n: index, %m: memref<4x4xf32>, %flat: memref<16xf32>, %bytes: memref<64xi8>, %k: index) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    memref.cast %m : memref<4x4xf32> to memref<?x?xf32> // hoisted: cannot trap
    memref.cast %m {odd} : memref<4x4xf32> to memref<?x?xf32> // blocked: attribute odd
    memref.memory_space_cast %m : memref<4x4xf32> to memref<4x4xf32, 1> // hoisted: cannot trap
    memref.memory_space_cast %m {odd} : memref<4x4xf32> to memref<4x4xf32, 1> // blocked: attribute odd
    memref.assume_alignment %m, 16 : memref<4x4xf32> // hoisted: cannot trap
    memref.assume_alignment %m, 16 {odd} : memref<4x4xf32> // blocked: attribute odd
    memref.subview %m[%k, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>> // hoisted: cannot trap
    memref.subview %m[%k, 0] [1, 4] [1, 1] {odd} : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>> // blocked: attribute odd
    memref.transpose %m (a, b) -> (b, a) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>> // hoisted: cannot trap
    memref.transpose %m (a, b) -> (b, a) {odd} : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>> // blocked: attribute odd
    memref.expand_shape %flat [[0, 1]] output_shape [4, 4] : memref<16xf32> into memref<4x4xf32> // hoisted: cannot trap
    memref.expand_shape %flat [[0, 1]] output_shape [4, 4] {odd} : memref<16xf32> into memref<4x4xf32> // blocked: attribute odd
    memref.collapse_shape %m [[0, 1]] : memref<4x4xf32> into memref<16xf32> // hoisted: cannot trap
    memref.collapse_shape %m [[0, 1]] {odd} : memref<4x4xf32> into memref<16xf32> // blocked: attribute odd
    memref.view %bytes[%k][] : memref<64xi8> to memref<4xf32> // hoisted: cannot trap
    memref.view %bytes[%k][] {odd} : memref<64xi8> to memref<4xf32> // blocked: attribute odd
    memref.reinterpret_cast %m to offset: [0], sizes: [16], strides: [1] : memref<4x4xf32> to memref<16xf32> // hoisted: cannot trap
    memref.reinterpret_cast %m to offset: [0], sizes: [16], strides: [1] {odd} : memref<4x4xf32> to memref<16xf32> // blocked: attribute odd
    memref.extract_strided_metadata %flat : memref<16xf32> -> memref<f32>, index, index, index // hoisted: cannot trap
    memref.extract_strided_metadata %flat : memref<16xf32> -> memref<f32>, index, index, index {odd} // blocked: attribute odd
    memref.extract_aligned_pointer_as_index %m : memref<4x4xf32> -> index // hoisted: cannot trap
    memref.extract_aligned_pointer_as_index %m : memref<4x4xf32> -> index {odd} // blocked: attribute odd
    memref.dim %m, %c1 : memref<4x4xf32> // hoisted: cannot trap
    memref.dim {odd} %m, %c1 : memref<4x4xf32> // blocked: attribute odd
    memref.rank %m : memref<4x4xf32> // hoisted: cannot trap
    memref.rank %m {odd} : memref<4x4xf32> // blocked: attribute odd
    memref.get_global @table : memref<4xf32> // hoisted: cannot trap
    memref.get_global @table : memref<4xf32> {odd} // blocked: attribute odd
    vector.type_cast %m : memref<4x4xf32> to memref<vector<4x4xf32>> // hoisted: cannot trap
    vector.type_cast %m {odd} : memref<4x4xf32> to memref<vector<4x4xf32>> // blocked: attribute odd
  }
  return
}
func.func @tensors(%n: index, %t: tensor<4x4xf32>, %flat: tensor<16xf32>, %x: f32, %k: index) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    tensor.cast %t : tensor<4x4xf32> to tensor<?x?xf32> // hoisted: cannot trap
    tensor.cast %t {odd} : tensor<4x4xf32> to tensor<?x?xf32> // blocked: attribute odd
    tensor.bitcast %t : tensor<4x4xf32> to tensor<4x4xi32> // hoisted: cannot trap
    tensor.bitcast %t {odd} : tensor<4x4xf32> to tensor<4x4xi32> // blocked: attribute odd
    tensor.expand_shape %flat [[0, 1]] output_shape [4, 4] : tensor<16xf32> into tensor<4x4xf32> // hoisted: cannot trap
    tensor.expand_shape %flat [[0, 1]] output_shape [4, 4] {odd} : tensor<16xf32> into tensor<4x4xf32> // blocked: attribute odd
    tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<16xf32> // hoisted: cannot trap
    tensor.collapse_shape %t [[0, 1]] {odd} : tensor<4x4xf32> into tensor<16xf32> // blocked: attribute odd
    tensor.extract_slice %t[%k, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32> // hoisted: cannot trap
    tensor.extract_slice %t[%k, 0] [1, 4] [1, 1] {odd} : tensor<4x4xf32> to tensor<4xf32> // blocked: attribute odd
    tensor.empty(%k) : tensor<?xf32> // hoisted: cannot trap
    tensor.empty(%k) {odd} : tensor<?xf32> // blocked: attribute odd
    tensor.from_elements %x, %x : tensor<2xf32> // hoisted: cannot trap
    tensor.from_elements %x, %x {odd} : tensor<2xf32> // blocked: attribute odd
    tensor.dim %t, %c1 : tensor<4x4xf32> // hoisted: cannot trap
    tensor.dim {odd} %t, %c1 : tensor<4x4xf32> // blocked: attribute odd
    tensor.rank %t : tensor<4x4xf32> // hoisted: cannot trap
    tensor.rank %t {odd} : tensor<4x4xf32> // blocked: attribute odd
  }
  return
}
func.func @others(%n: index, %k: index) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to %n {
    affine.apply affine_map<(d0) -> (d0 floordiv 4 + d0 mod 3)>(%k) // hoisted: cannot trap
    affine.apply affine_map<(d0) -> (d0 floordiv 4 + d0 mod 3)>(%k) {odd} // blocked: attribute odd
    affine.min affine_map<(d0) -> (d0, 8)>(%k) // hoisted: cannot trap
    affine.min affine_map<(d0) -> (d0, 8)>(%k) {odd} // blocked: attribute odd
    affine.max affine_map<(d0) -> (d0, 8)>(%k) // hoisted: cannot trap
    affine.max affine_map<(d0) -> (d0, 8)>(%k) {odd} // blocked: attribute odd
    affine.linearize_index disjoint [%c3, %c3] by (4, 4) : index // hoisted: cannot trap
    affine.linearize_index disjoint [%c3, %c3] by (4, 4) {odd} : index // blocked: attribute odd
    builtin.unrealized_conversion_cast %k : index to i64 // hoisted: cannot trap
    builtin.unrealized_conversion_cast %k : index to i64 {odd} // blocked: attribute odd
    ub.poison : i32 // hoisted: cannot trap
    ub.poison {odd} : i32 // blocked: attribute odd
    func.constant @others : (index, index) -> () // hoisted: cannot trap
    func.constant {odd} @others : (index, index) -> () // blocked: attribute odd
    gpu.thread_id x // hoisted: cannot trap
    gpu.thread_id x {odd} // blocked: attribute odd
    gpu.block_id x // hoisted: cannot trap
    gpu.block_id x {odd} // blocked: attribute odd
    gpu.block_dim x // hoisted: cannot trap
    gpu.block_dim x {odd} // blocked: attribute odd
    gpu.grid_dim x // hoisted: cannot trap
    gpu.grid_dim x {odd} // blocked: attribute odd
    gpu.global_id x // hoisted: cannot trap
    gpu.global_id x {odd} // blocked: attribute odd
    gpu.lane_id // hoisted: cannot trap
    gpu.lane_id {odd} // blocked: attribute odd
    gpu.subgroup_id : index // hoisted: cannot trap
    gpu.subgroup_id {odd} : index // blocked: attribute odd
    gpu.subgroup_size : index // hoisted: cannot trap
    gpu.subgroup_size {odd} : index // blocked: attribute odd
    gpu.num_subgroups : index // hoisted: cannot trap
    gpu.num_subgroups {odd} : index // blocked: attribute odd
    gpu.thread_id x upper_bound 64 // blocked: attribute upper_bound
    arith.addi %k, %k {tool.note} : index // hoisted
  }
  return
}
