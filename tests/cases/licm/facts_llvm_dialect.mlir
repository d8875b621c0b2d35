// The cases in LLVM IR are tried in this dialect too. These are the ops and the spellings that only it has.
llvm.mlir.global @cell(0 : i32) : i32
llvm.mlir.alias @other_name : i32 {
  %address = llvm.mlir.addressof @cell : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.func @marks(%p: !llvm.ptr, %more: i1) {
  %outside = llvm.intr.invariant.start 4, %p : !llvm.ptr
  llvm.br ^loop
^loop:
  llvm.load %p : !llvm.ptr -> i32 // blocked: the llvm.intr.invariant.end
  llvm.intr.invariant.end %outside, 4, %p : !llvm.ptr // blocked: may
  llvm.intr.invariant.start 4, %p : !llvm.ptr // blocked: marks the point
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}
llvm.func @checked_edit(%p: !llvm.ptr {llvm.align = 2 : i64}, %c: i1) {
  llvm.br ^test
^test:
  llvm.cond_br %c, ^body, ^done
^body:
  llvm.load %p : !llvm.ptr -> i32 // blocked: mark it {llvm.dereferenceable = 4 : i64, llvm.align = 4 : i64}
  llvm.br ^test
^done:
  llvm.return
}
llvm.func @spaces_mean_nothing_on_the_host(%one: !llvm.ptr<1>, %three: !llvm.ptr<3>, %more: i1) {
  llvm.br ^loop
^loop:
  %x = llvm.load %one : !llvm.ptr<1> -> i32 // blocked: may be one buffer
  llvm.store %x, %three : i32, !llvm.ptr<3>
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}
gpu.module @device {
  llvm.func @spaces(%one: !llvm.ptr<1>, %three: !llvm.ptr<3>, %five: !llvm.ptr<5>, %more: i1) {
    llvm.br ^loop
  ^loop:
    llvm.load %one : !llvm.ptr<1> -> i32 // hoisted: global memory
    %x = llvm.load %five : !llvm.ptr<5> -> i32 // blocked: may be one buffer
    llvm.store %x, %three : i32, !llvm.ptr<3>
    llvm.cond_br %more, ^loop, ^done
  ^done:
    llvm.return
  }
}
