memref.global "private" @count : memref<i32> = dense<0>
func.func private @ping(%m: memref<4xi32>) {
  func.call @pong(%m) : (memref<4xi32>) -> ()
  return
}
func.func private @pong(%m: memref<4xi32>) {
  %v = affine.load %m[0] : memref<4xi32>
  %g = memref.get_global @count : memref<i32>
  affine.store %v, %g[] : memref<i32>
  func.call @ping(%m) : (memref<4xi32>) -> ()
  return
}
func.func private @second(%m: memref<4xi32>) -> i32 {
  %v = affine.load %m[1] : memref<4xi32>
  return %v : i32
}
func.func @summaries(%v: i32) {
  %m = memref.alloca() : memref<4xi32>
  %g = memref.get_global @count : memref<i32>
  affine.for %i = 2 to 4 {
    %read = func.call @second(%m) : (memref<4xi32>) -> i32 // hoisted
    affine.store %v, %m[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %a = affine.load %m[0] : memref<4xi32> // hoisted
    %b = affine.load %g[] : memref<i32> // blocked: through the affine.store on line 9
    func.call @ping(%m) : (memref<4xi32>) -> () // blocked: recursive
  }
  return
}
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @inverse(%x: i32) -> i32 {
  %y = arith.divui %x, %x : i32
  return %y : i32
}
func.func private @promising(%x: i32 {llvm.noundef}) -> i32 {
  return %x : i32
}
func.func private @tuned(%x: i32) -> i32 attributes {llvm.target_cpu = "skylake"} {
  return %x : i32
}
func.func @calls_that_may_not_have_run(%n: index, %x: i32, %m: memref<4xi32>) {
  %far = arith.shli %x, %x : i32
  affine.for %i = 0 to %n {
    func.call @twice(%x) : (i32) -> i32 // hoisted: cannot trap
    func.call @twice(%far) : (i32) -> i32 // blocked: undefined if %far is poison
    func.call @twice(%x) {arg_attrs = [{llvm.noundef}]} : (i32) -> i32 // blocked: attribute llvm.noundef
    func.call @inverse(%x) : (i32) -> i32 // blocked: it runs the arith.divui ... is zero
    func.call @promising(%x) : (i32) -> i32 // blocked: attribute llvm.noundef
    func.call @tuned(%x) : (i32) -> i32 // blocked: attribute llvm.target_cpu
    func.call @second(%m) : (memref<4xi32>) -> i32 // blocked: uses memory, so the call is not known to be safe
  }
  return
}
func.func @weak(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  return %x : i32
}
func.func @internal(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<internal>} {
  return %x : i32
}
func.func @bodies_that_are_not_at_hand(%x: i32, %f: (i32) -> i32, %m: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    func.call @internal(%x) : (i32) -> i32 // hoisted
    func.call @weak(%x) : (i32) -> i32 // blocked: cannot be seen from here
    affine.load %m[0] : memref<4xi32> // blocked: may overwrite
  }
  affine.for %i = 0 to 4 {
    func.call_indirect %f(%x) : (i32) -> i32 // blocked: cannot be seen from here
    arith.divui %x, %x : i32 // blocked: comes first, which may not return
  }
  return
}
func.func private @check(%ok: i1) {
  cf.assert %ok, "not ok"
  return
}
func.func @a_callee_that_may_stop(%ok: i1, %x: i32, %m: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    func.call @check(%ok) : (i1) -> () // blocked: may stop the program
    affine.store %x, %m[0] : memref<4xi32> // blocked: it writes %m ... comes first and runs the cf.assert
  }
  return
}
func.func private @set_ends(%m: memref<8xi32>, %x: i32) {
  affine.store %x, %m[1] : memref<8xi32>
  affine.store %x, %m[3] : memref<8xi32>
  return
}
func.func @a_callee_touches_the_range_of_its_accesses(%m: memref<8xi32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %m[3] : memref<8xi32> // blocked: may overwrite what it reads, through the affine.store
    affine.load %m[4] : memref<8xi32> // hoisted: [4] and [1..3]
    func.call @set_ends(%m, %x) : (memref<8xi32>, i32) -> ()
  }
  return
}
