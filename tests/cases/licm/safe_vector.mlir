// The loops may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
#same = affine_map<(d0) -> (d0)>
#none = affine_map<(d0) -> ()>
func.func @lanes(%n: index, %x: f32, %v: vector<4xf32>, %w: vector<4x4xf32>, %s: vector<[4]xf32>, %mask: vector<4xi1>, %k: index) {
  affine.for %i = 0 to %n {
    vector.bitcast %v : vector<4xf32> to vector<4xi32> // hoisted: cannot trap
    vector.bitcast %v {odd} : vector<4xf32> to vector<4xi32> // blocked: attribute odd
    vector.broadcast %x : f32 to vector<4xf32> // hoisted: cannot trap
    vector.broadcast %x {odd} : f32 to vector<4xf32> // blocked: attribute odd
    vector.constant_mask [2] : vector<4xi1> // hoisted: cannot trap
    vector.constant_mask [2] {odd} : vector<4xi1> // blocked: attribute odd
    vector.create_mask %k : vector<4xi1> // hoisted: cannot trap
    vector.create_mask %k {odd} : vector<4xi1> // blocked: attribute odd
    vector.deinterleave %v : vector<4xf32> -> vector<2xf32> // hoisted: cannot trap
    vector.deinterleave %v {odd} : vector<4xf32> -> vector<2xf32> // blocked: attribute odd
    vector.interleave %v, %v : vector<4xf32> -> vector<8xf32> // hoisted: cannot trap
    vector.interleave %v, %v {odd} : vector<4xf32> -> vector<8xf32> // blocked: attribute odd
    vector.extract %v[%k] : f32 from vector<4xf32> // hoisted: cannot trap
    vector.extract %v[%k] {odd} : f32 from vector<4xf32> // blocked: attribute odd
    vector.insert %x, %v[%k] : f32 into vector<4xf32> // hoisted: cannot trap
    vector.insert %x, %v[%k] {odd} : f32 into vector<4xf32> // blocked: attribute odd
    vector.fma %v, %v, %v : vector<4xf32> // hoisted: cannot trap
    vector.fma %v, %v, %v {odd} : vector<4xf32> // blocked: attribute odd
    vector.from_elements %x, %x : vector<2xf32> // hoisted: cannot trap
    vector.from_elements %x, %x {odd} : vector<2xf32> // blocked: attribute odd
    vector.to_elements %v : vector<4xf32> // hoisted: cannot trap
    vector.to_elements %v {odd} : vector<4xf32> // blocked: attribute odd
    vector.multi_reduction <add>, %w, %v [0] : vector<4x4xf32> to vector<4xf32> // hoisted: cannot trap
    vector.multi_reduction <add>, %w, %v {odd} [0] : vector<4x4xf32> to vector<4xf32> // blocked: attribute odd
    vector.reduction <add>, %v : vector<4xf32> into f32 // hoisted: cannot trap
    vector.reduction <add>, %v {odd} : vector<4xf32> into f32 // blocked: attribute odd
    vector.scalable.extract %s[0] : vector<4xf32> from vector<[4]xf32> // hoisted: cannot trap
    vector.scalable.extract %s[0] {odd} : vector<4xf32> from vector<[4]xf32> // blocked: attribute odd
    vector.scalable.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32> // hoisted: cannot trap
    vector.scalable.insert %v, %s[0] {odd} : vector<4xf32> into vector<[4]xf32> // blocked: attribute odd
    vector.shape_cast %w : vector<4x4xf32> to vector<16xf32> // hoisted: cannot trap
    vector.shape_cast %w {odd} : vector<4x4xf32> to vector<16xf32> // blocked: attribute odd
    vector.shuffle %v, %v [0, 7] : vector<4xf32>, vector<4xf32> // hoisted: cannot trap
    vector.shuffle %v, %v [0, 7] {odd} : vector<4xf32>, vector<4xf32> // blocked: attribute odd
    vector.step : vector<4xindex> // hoisted: cannot trap
    vector.step {odd} : vector<4xindex> // blocked: attribute odd
    vector.transpose %w, [1, 0] : vector<4x4xf32> to vector<4x4xf32> // hoisted: cannot trap
    vector.transpose %w, [1, 0] {odd} : vector<4x4xf32> to vector<4x4xf32> // blocked: attribute odd
    vector.vscale // hoisted: cannot trap
    vector.vscale {odd} // blocked: attribute odd
    vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32> // hoisted: cannot trap
    vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1], odd} : vector<4xf32> to vector<2xf32> // blocked: attribute odd
    vector.insert_strided_slice %v, %w {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<4x4xf32> // hoisted: cannot trap
    vector.insert_strided_slice %v, %w {offsets = [1, 0], strides = [1], odd} : vector<4xf32> into vector<4x4xf32> // blocked: attribute odd
    vector.outerproduct %v, %v, %w {kind = #vector.kind<add>} : vector<4xf32>, vector<4xf32> // hoisted: cannot trap
    vector.outerproduct %v, %v, %w {kind = #vector.kind<add>, odd} : vector<4xf32>, vector<4xf32> // blocked: attribute odd
    vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0} : vector<4x4xf32>, vector<4xf32> // hoisted: cannot trap
    vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0, odd} : vector<4x4xf32>, vector<4xf32> // blocked: attribute odd
    vector.contract {indexing_maps = [#same, #same, #none], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32 // hoisted: cannot trap
    vector.contract {indexing_maps = [#same, #same, #none], iterator_types = ["reduction"], odd} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32 // blocked: attribute odd
  }
  return
}
