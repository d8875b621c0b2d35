// With 64-bit pointers the field is at byte 8, and with 32-bit ones at byte 4.
module attributes {llvm.data_layout = "e-p:64:64"} {
  llvm.func @field(%p: !llvm.ptr, %c: i1, %start: i8) {
    %field = llvm.getelementptr inbounds %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
    %byte4 = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^loop(%start : i8)
  ^loop(%x: i8):
    llvm.store %x, %field : i8, !llvm.ptr
    %y = llvm.load %byte4 : !llvm.ptr -> i8 // hoisted: different parts
    llvm.cond_br %c, ^loop(%y : i8), ^done
  ^done:
    llvm.return
  }
}
// A layout as a string.
module attributes {llvm.data_layout = "e-p:32:32"} {
  llvm.func @field(%p: !llvm.ptr, %c: i1, %start: i8) {
    %field = llvm.getelementptr inbounds %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
    %byte4 = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^loop(%start : i8)
  ^loop(%x: i8):
    llvm.store %x, %field : i8, !llvm.ptr
    %y = llvm.load %byte4 : !llvm.ptr -> i8 // blocked: overwrites
    llvm.cond_br %c, ^loop(%y : i8), ^done
  ^done:
    llvm.return
  }
}
// A layout as a specification.
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>} {
  llvm.func @field(%p: !llvm.ptr, %c: i1, %start: i8) {
    %field = llvm.getelementptr inbounds %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
    %byte4 = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^loop(%start : i8)
  ^loop(%x: i8):
    llvm.store %x, %field : i8, !llvm.ptr
    %y = llvm.load %byte4 : !llvm.ptr -> i8 // blocked: overwrites
    llvm.cond_br %c, ^loop(%y : i8), ^done
  ^done:
    llvm.return
  }
}
// A layout that the triple implies.
module attributes {llvm.target_triple = "i686-linux-gnu"} {
  llvm.func @field(%p: !llvm.ptr, %c: i1, %start: i8) {
    %field = llvm.getelementptr inbounds %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
    %byte4 = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^loop(%start : i8)
  ^loop(%x: i8):
    llvm.store %x, %field : i8, !llvm.ptr
    %y = llvm.load %byte4 : !llvm.ptr -> i8 // blocked: overwrites
    llvm.cond_br %c, ^loop(%y : i8), ^done
  ^done:
    llvm.return
  }
}
// A device whose layout is not known.
gpu.module @device {
  llvm.func @field(%p: !llvm.ptr, %c: i1, %start: i8) {
    %field = llvm.getelementptr inbounds %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
    %byte4 = llvm.getelementptr inbounds %p[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^loop(%start : i8)
  ^loop(%x: i8):
    llvm.store %x, %field : i8, !llvm.ptr
    %y = llvm.load %byte4 : !llvm.ptr -> i8 // blocked: may overwrite
    llvm.cond_br %c, ^loop(%y : i8), ^done
  ^done:
    llvm.return
  }
}
