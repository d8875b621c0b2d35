// Loops of branches, in cf and in the llvm dialect.

func.func @two_exits(%s: memref<i32>, %n: i32, %skip: i1) {
  %one = arith.constant 1 : i32
  cf.cond_br %skip, ^done, ^head
^head:
  %old = memref.load %s[] : memref<i32> // promoted: stores it once
  %new = arith.addi %old, %one : i32
  memref.store %new, %s[] : memref<i32>
  %found = arith.cmpi eq, %new, %n : i32
  cf.cond_br %found, ^done, ^latch
^latch:
  %double = arith.addi %new, %new : i32
  memref.store %double, %s[] : memref<i32>
  %more = arith.cmpi ult, %double, %one : i32
  cf.cond_br %more, ^head, ^done
^done:
  return
}

llvm.func @dialect(%p: !llvm.ptr, %n: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^head
^head:
  %old = llvm.load %p : !llvm.ptr -> i32 // promoted: what is at %p
  %new = llvm.lshr %old, %one : i32
  llvm.store %new, %p : i32, !llvm.ptr
  %scaled = llvm.mul %new, %n : i32 // sunk: Only the code after the loop uses
  %more = llvm.icmp "ugt" %new, %one : i32
  llvm.cond_br %more, ^head, ^done
^done:
  llvm.return %scaled : i32
}
