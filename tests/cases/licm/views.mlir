// A store through each kind of view meets one element of its base and misses another.
func.func @subviews_and_transposes(%m: memref<4x8xi32>, %v: i32) {
  %column = memref.subview %m[0, 5] [2, 1] [2, 1] : memref<4x8xi32> to memref<2xi32, strided<[16], offset: 5>>
  %turned = memref.transpose %m (a, b) -> (b, a) : memref<4x8xi32> to memref<8x4xi32, strided<[1, 8]>>
  affine.for %i = 0 to 2 {
    affine.store %v, %column[%i] : memref<2xi32, strided<[16], offset: 5>>
    affine.load %m[2, 5] : memref<4x8xi32> // blocked: may overwrite
    affine.load %m[1, 5] : memref<4x8xi32> // hoisted: always differ
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %turned[1, %i] : memref<8x4xi32, strided<[1, 8]>>
    affine.load %m[2, 1] : memref<4x8xi32> // blocked: may overwrite
    affine.load %m[1, 2] : memref<4x8xi32> // hoisted: different parts
  }
  return
}
func.func @other_shapes(%m: memref<4x8xi32>, %line: memref<32xi32>, %shape: memref<1xindex> {llvm.noalias}, %v: i32) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x8xi32> into memref<32xi32>
  %rows = memref.expand_shape %line [[0, 1]] output_shape [4, 8] : memref<32xi32> into memref<4x8xi32>
  %tail = memref.reinterpret_cast %m to offset: [24], sizes: [8], strides: [1] : memref<4x8xi32> to memref<8xi32, strided<[1], offset: 24>>
  %any = memref.reshape %m(%shape) : (memref<4x8xi32>, memref<1xindex>) -> memref<32xi32>
  %whole = vector.type_cast %line : memref<32xi32> to memref<vector<32xi32>>
  affine.for %i = 8 to 16 {
    affine.store %v, %flat[%i] : memref<32xi32>
    affine.load %m[1, 7] : memref<4x8xi32> // blocked: may overwrite
    affine.load %m[2, 0] : memref<4x8xi32> // hoisted
  }
  affine.for %i = 0 to 8 {
    affine.store %v, %rows[1, %i] : memref<4x8xi32>
    affine.load %line[15] : memref<32xi32> // blocked: may overwrite
    affine.load %line[16] : memref<32xi32> // hoisted
    affine.load %whole[] : memref<vector<32xi32>> // blocked: may overwrite
  }
  affine.for %i = 0 to 8 {
    affine.store %v, %tail[%i] : memref<8xi32, strided<[1], offset: 24>>
    affine.load %m[3, 0] : memref<4x8xi32> // blocked: may overwrite
    affine.load %m[2, 7] : memref<4x8xi32> // hoisted
  }
  affine.for %i = 24 to 32 {
    affine.store %v, %any[%i] : memref<32xi32>
    affine.load %m[3, 0] : memref<4x8xi32> // blocked: may overwrite
  }
  return
}
func.func @sizes_that_are_not_known(%m: memref<?x?xi32>, %line: memref<?xi32>, %k: index, %v: i32) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %rows = memref.expand_shape %line [[0, 1]] output_shape [2, %k] : memref<?xi32> into memref<2x?xi32>
  %one = memref.subview %m[3, 0] [1, %k] [1, 1] : memref<?x?xi32> to memref<?xi32, strided<[1], offset: ?>>
  affine.for %i = 8 to 16 {
    affine.store %v, %flat[%i] : memref<?xi32>
    affine.load %m[1, 0] : memref<?x?xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 8 {
    affine.store %v, %rows[1, %i] : memref<2x?xi32>
    affine.load %line[99] : memref<?xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 8 {
    affine.store %v, %one[%i] : memref<?xi32, strided<[1], offset: ?>>
    affine.load %m[3, 7] : memref<?x?xi32> // blocked: may overwrite
    affine.load %m[2, 7] : memref<?x?xi32> // hoisted
  }
  return
}
// These count from the start of the allocation, whatever their operand's offset and size.
func.func @views_that_leave_their_operand(%v: i32) {
  %m = memref.alloca() : memref<16xi32>
  %high = memref.subview %m[8] [8] [1] : memref<16xi32> to memref<8xi32, strided<[1], offset: 8>>
  %start = memref.reinterpret_cast %high to offset: [0], sizes: [4], strides: [1] : memref<8xi32, strided<[1], offset: 8>> to memref<4xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %high : memref<8xi32, strided<[1], offset: 8>> -> memref<i32>, index, index, index
  affine.for %i = 0 to 4 {
    affine.store %v, %start[%i] : memref<4xi32>
    affine.load %m[0] : memref<16xi32> // blocked: may overwrite
    affine.load %base[] : memref<i32> // blocked: may overwrite
  }
  return
}
func.func @typed_views_of_bytes(%bytes: memref<64xi8>, %v: i32, %odd: i24) {
  %c16 = arith.constant 16 : index
  %words = memref.view %bytes[%c16][] : memref<64xi8> to memref<2xi32>
  %padded = memref.view %bytes[%c16][] : memref<64xi8> to memref<2xi24>
  affine.for %i = 0 to 2 {
    affine.store %v, %words[%i] : memref<2xi32>
    affine.load %bytes[23] : memref<64xi8> // blocked: may overwrite
    affine.load %bytes[24] : memref<64xi8> // hoisted
  }
  affine.for %i = 0 to 2 {
    affine.store %odd, %padded[%i] : memref<2xi24>
    affine.load %bytes[22] : memref<64xi8> // blocked: may overwrite
  }
  return
}
func.func @other_names(%m: memref<4xi32>, %other: memref<4xi32> {llvm.noalias}, %v: i32) {
  %loose = memref.cast %m : memref<4xi32> to memref<?xi32>
  %aligned = memref.assume_alignment %loose, 16 : memref<?xi32>
  %first, %second = memref.distinct_objects %other, %aligned : memref<4xi32>, memref<?xi32>
  %far = memref.memory_space_cast %second : memref<?xi32> to memref<?xi32, 1>
  affine.for %i = 0 to 3 {
    affine.store %v, %far[%i] : memref<?xi32, 1>
    affine.load %m[2] : memref<4xi32> // blocked: may overwrite
    affine.load %m[3] : memref<4xi32> // hoisted
    affine.load %first[0] : memref<4xi32> // hoisted: declared not to alias
  }
  return
}
// A dispatch on the rank casts to every rank, and only one of the casts runs.
func.func @ranks_differ_across_an_unranked_cast(%m: memref<4x4xi32>, %v: i32) {
  %unranked = memref.cast %m : memref<4x4xi32> to memref<*xi32>
  %line = memref.cast %unranked : memref<*xi32> to memref<16xi32>
  %turned = memref.transpose %m (a, b) -> (b, a) : memref<4x4xi32> to memref<4x4xi32, strided<[1, 4]>>
  %hidden = memref.cast %turned : memref<4x4xi32, strided<[1, 4]>> to memref<*xi32>
  %cube = memref.cast %hidden : memref<*xi32> to memref<2x2x4xi32>
  affine.for %i = 0 to 4 {
    affine.store %v, %line[%i] : memref<16xi32>
    affine.load %m[3, 3] : memref<4x4xi32> // blocked: may overwrite
    affine.load %cube[1, 1, 3] : memref<2x2x4xi32> // blocked: may overwrite
  }
  return
}
func.func @layouts_in_which_indices_may_coincide(%a: memref<4xi32, strided<[?]>>, %b: memref<4xi32, affine_map<(d0) -> (d0 floordiv 2)>>, %c: memref<4x4xi32, strided<[2, 1]>>, %v: i32) {
  affine.for %i = 1 to 4 {
    affine.store %v, %a[%i] : memref<4xi32, strided<[?]>>
    affine.load %a[0] : memref<4xi32, strided<[?]>> // blocked: where in it is not known
  }
  affine.for %i = 1 to 4 {
    affine.store %v, %b[%i] : memref<4xi32, affine_map<(d0) -> (d0 floordiv 2)>>
    affine.load %b[0] : memref<4xi32, affine_map<(d0) -> (d0 floordiv 2)>> // blocked: where in it is not known
  }
  affine.for %i = 0 to 4 {
    affine.store %v, %c[0, %i] : memref<4x4xi32, strided<[2, 1]>>
    affine.load %c[1, 0] : memref<4x4xi32, strided<[2, 1]>> // blocked: where in it is not known
  }
  return
}
func.func @a_shape_that_is_read(%m: memref<4x8xi32>, %n: index) {
  %shape = memref.alloca() : memref<1xindex>
  affine.for %i = 0 to 4 {
    affine.store %i, %shape[0] : memref<1xindex>
    memref.reshape %m(%shape) : (memref<4x8xi32>, memref<1xindex>) -> memref<?xi32> // blocked: overwrites what it reads
  }
  affine.for %i = 0 to %n {
    memref.reshape %m(%shape) : (memref<4x8xi32>, memref<1xindex>) -> memref<?xi32> // hoisted: cannot trap
  }
  return
}
func.func @a_dynamic_size_that_is_cast_to_one(%m: memref<4x8xi32>, %one: index, %v: i32) {
  %row = memref.subview %m[2, 0] [1, %one] [1, 1] : memref<4x8xi32> to memref<?xi32, strided<[1], offset: 16>>
  %single = memref.cast %row : memref<?xi32, strided<[1], offset: 16>> to memref<1xi32, strided<[1], offset: 16>>
  affine.for %i = 0 to 4 {
    affine.load %m[2, 0] : memref<4x8xi32> // blocked: overwrite
    affine.store %v, %single[0] : memref<1xi32, strided<[1], offset: 16>> // blocked: that memory first
  }
  return
}
