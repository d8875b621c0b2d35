// The loops may run zero times. Each op leaves, unless it has an attribute that its model did not consider.
func.func @floats(%n: index, %x: f32, %h: f16, %scale: f8E8M0FNU, %small: f4E2M1FN, %k: i32) {
  affine.for %i = 0 to %n {
    arith.addf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.addf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.subf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.subf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.mulf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.mulf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.divf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.divf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.remf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.remf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.maximumf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.maximumf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.minimumf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.minimumf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.maxnumf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.maxnumf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.minnumf %x, %x fastmath<fast> : f32 // hoisted: cannot trap
    arith.minnumf %x, %x fastmath<fast> {odd} : f32 // blocked: attribute odd
    arith.negf %x : f32 // hoisted: cannot trap
    arith.negf %x {odd} : f32 // blocked: attribute odd
    arith.cmpf olt, %x, %x : f32 // hoisted: cannot trap
    arith.cmpf olt, %x, %x {odd} : f32 // blocked: attribute odd
    arith.extf %h : f16 to f32 // hoisted: cannot trap
    arith.extf %h {odd} : f16 to f32 // blocked: attribute odd
    arith.truncf %x downward : f32 to f16 // hoisted: cannot trap
    arith.truncf %x downward {odd} : f32 to f16 // blocked: attribute odd
    arith.scaling_extf %small, %scale : f4E2M1FN, f8E8M0FNU to f32 // hoisted: cannot trap
    arith.scaling_extf %small, %scale {odd} : f4E2M1FN, f8E8M0FNU to f32 // blocked: attribute odd
    arith.scaling_truncf %x, %scale : f32, f8E8M0FNU to f4E2M1FN // hoisted: cannot trap
    arith.scaling_truncf %x, %scale {odd} : f32, f8E8M0FNU to f4E2M1FN // blocked: attribute odd
    arith.fptosi %x : f32 to i32 // hoisted: cannot trap
    arith.fptosi %x {odd} : f32 to i32 // blocked: attribute odd
    arith.fptoui %x : f32 to i32 // hoisted: cannot trap
    arith.fptoui %x {odd} : f32 to i32 // blocked: attribute odd
    arith.bitcast %x : f32 to i32 // hoisted: cannot trap
    arith.bitcast %x {odd} : f32 to i32 // blocked: attribute odd
    arith.sitofp %k : i32 to f32 // hoisted: cannot trap
    arith.sitofp %k {odd} : i32 to f32 // blocked: attribute odd
    arith.uitofp %k : i32 to f32 // hoisted: cannot trap
    arith.uitofp %k {odd} : i32 to f32 // blocked: attribute odd
  }
  return
}
func.func @integers(%n: index, %k: i32, %c: i1) {
  affine.for %i = 0 to %n {
    arith.constant 1 : i32 // hoisted: cannot trap
    arith.constant {odd} 1 : i32 // blocked: attribute odd
    arith.addi %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    arith.addi %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    arith.subi %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    arith.subi %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    arith.muli %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    arith.muli %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    arith.shli %k, %k overflow<nsw> : i32 // hoisted: cannot trap
    arith.shli %k, %k overflow<nsw> {odd} : i32 // blocked: attribute odd
    arith.shrsi %k, %k exact : i32 // hoisted: cannot trap
    arith.shrsi %k, %k exact {odd} : i32 // blocked: attribute odd
    arith.shrui %k, %k exact : i32 // hoisted: cannot trap
    arith.shrui %k, %k exact {odd} : i32 // blocked: attribute odd
    arith.andi %k, %k : i32 // hoisted: cannot trap
    arith.andi %k, %k {odd} : i32 // blocked: attribute odd
    arith.ori %k, %k : i32 // hoisted: cannot trap
    arith.ori %k, %k {odd} : i32 // blocked: attribute odd
    arith.xori %k, %k : i32 // hoisted: cannot trap
    arith.xori %k, %k {odd} : i32 // blocked: attribute odd
    arith.minsi %k, %k : i32 // hoisted: cannot trap
    arith.minsi %k, %k {odd} : i32 // blocked: attribute odd
    arith.maxsi %k, %k : i32 // hoisted: cannot trap
    arith.maxsi %k, %k {odd} : i32 // blocked: attribute odd
    arith.minui %k, %k : i32 // hoisted: cannot trap
    arith.minui %k, %k {odd} : i32 // blocked: attribute odd
    arith.maxui %k, %k : i32 // hoisted: cannot trap
    arith.maxui %k, %k {odd} : i32 // blocked: attribute odd
    arith.mulsi_extended %k, %k : i32 // hoisted: cannot trap
    arith.mulsi_extended %k, %k {odd} : i32 // blocked: attribute odd
    arith.mului_extended %k, %k : i32 // hoisted: cannot trap
    arith.mului_extended %k, %k {odd} : i32 // blocked: attribute odd
    arith.addui_extended %k, %k : i32, i1 // hoisted: cannot trap
    arith.addui_extended %k, %k {odd} : i32, i1 // blocked: attribute odd
    arith.cmpi ult, %k, %k : i32 // hoisted: cannot trap
    arith.cmpi ult, %k, %k {odd} : i32 // blocked: attribute odd
    arith.select %c, %k, %k : i32 // hoisted: cannot trap
    arith.select %c, %k, %k {odd} : i32 // blocked: attribute odd
    arith.trunci %k overflow<nuw> : i32 to i8 // hoisted: cannot trap
    arith.trunci %k overflow<nuw> {odd} : i32 to i8 // blocked: attribute odd
    arith.extsi %k : i32 to i64 // hoisted: cannot trap
    arith.extsi %k {odd} : i32 to i64 // blocked: attribute odd
    arith.extui %k : i32 to i64 // hoisted: cannot trap
    arith.extui %k {odd} : i32 to i64 // blocked: attribute odd
    arith.index_cast %k : i32 to index // hoisted: cannot trap
    arith.index_cast %k {odd} : i32 to index // blocked: attribute odd
    arith.index_castui %k : i32 to index // hoisted: cannot trap
    arith.index_castui %k {odd} : i32 to index // blocked: attribute odd
  }
  return
}
func.func @indices(%n: index, %k: index) {
  affine.for %i = 0 to %n {
    index.add %k, %k // hoisted: cannot trap
    index.add %k, %k {odd} // blocked: attribute odd
    index.sub %k, %k // hoisted: cannot trap
    index.sub %k, %k {odd} // blocked: attribute odd
    index.mul %k, %k // hoisted: cannot trap
    index.mul %k, %k {odd} // blocked: attribute odd
    index.shl %k, %k // hoisted: cannot trap
    index.shl %k, %k {odd} // blocked: attribute odd
    index.shrs %k, %k // hoisted: cannot trap
    index.shrs %k, %k {odd} // blocked: attribute odd
    index.shru %k, %k // hoisted: cannot trap
    index.shru %k, %k {odd} // blocked: attribute odd
    index.and %k, %k // hoisted: cannot trap
    index.and %k, %k {odd} // blocked: attribute odd
    index.or %k, %k // hoisted: cannot trap
    index.or %k, %k {odd} // blocked: attribute odd
    index.xor %k, %k // hoisted: cannot trap
    index.xor %k, %k {odd} // blocked: attribute odd
    index.mins %k, %k // hoisted: cannot trap
    index.mins %k, %k {odd} // blocked: attribute odd
    index.maxs %k, %k // hoisted: cannot trap
    index.maxs %k, %k {odd} // blocked: attribute odd
    index.minu %k, %k // hoisted: cannot trap
    index.minu %k, %k {odd} // blocked: attribute odd
    index.maxu %k, %k // hoisted: cannot trap
    index.maxu %k, %k {odd} // blocked: attribute odd
    index.casts %k : index to i32 // hoisted: cannot trap
    index.casts %k {odd} : index to i32 // blocked: attribute odd
    index.castu %k : index to i32 // hoisted: cannot trap
    index.castu %k {odd} : index to i32 // blocked: attribute odd
    index.cmp slt(%k, %k) // hoisted: cannot trap
    index.cmp slt(%k, %k) {odd} // blocked: attribute odd
    index.constant 3 // hoisted: cannot trap
    index.constant {odd} 3 // blocked: attribute odd
    index.bool.constant true // hoisted: cannot trap
    index.bool.constant {odd} true // blocked: attribute odd
    index.sizeof // hoisted: cannot trap
    index.sizeof {odd} // blocked: attribute odd
  }
  return
}
