// MLIR's llvm dialect. Accesses are told apart only by their buffers, whose sizes are not known.
llvm.func @memory(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %v: i32, %byte: i8, %c: i1) {
  llvm.br ^store
^store:
  %next = llvm.getelementptr %a[1] : (!llvm.ptr) -> !llvm.ptr, i32 // hoisted
  llvm.load %a : !llvm.ptr -> i32 // blocked: may overwrite
  llvm.load %b : !llvm.ptr -> i32 // hoisted: surely runs
  llvm.store %v, %next : i32, !llvm.ptr // blocked: may read that memory first
  llvm.cond_br %c, ^store, ^copy
^copy:
  llvm.load %a : !llvm.ptr -> i32 // blocked: the llvm.intr.memcpy
  llvm.load %b : !llvm.ptr -> i32 // hoisted
  "llvm.intr.memcpy"(%a, %b, %v) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> () // blocked: may read that memory first
  llvm.cond_br %c, ^copy, ^move
^move:
  "llvm.intr.memmove"(%a, %next, %v) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> () // blocked: may write what it reads
  "llvm.intr.memset"(%b, %byte, %v) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> () // hoisted
  llvm.alloca %v x i32 : (i32) -> !llvm.ptr // blocked: it allocates
  llvm.cond_br %c, ^move, ^volatile
^volatile:
  "llvm.intr.memset"(%b, %byte, %v) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> () // blocked: volatile or atomic
  llvm.load volatile %a : !llvm.ptr -> i32 // blocked: volatile or atomic
  llvm.cond_br %c, ^volatile, ^atomic
^atomic:
  llvm.load %a atomic acquire {alignment = 4} : !llvm.ptr -> i32 // blocked: volatile or atomic
  llvm.load %b : !llvm.ptr -> i32 // blocked: may synchronize
  llvm.cond_br %c, ^atomic, ^test
^test:
  llvm.cond_br %c, ^body, ^done
^body:
  llvm.load %b : !llvm.ptr -> i32 // blocked: whose size is not known
  llvm.br ^test
^done:
  llvm.return
}
llvm.func @a_stored_address_escapes(%slot: !llvm.ptr {llvm.noalias}, %v: i32, %c: i1) {
  %stored = llvm.alloca %v x i32 : (i32) -> !llvm.ptr
  %private = llvm.alloca %v x i32 : (i32) -> !llvm.ptr
  llvm.store %stored, %slot : !llvm.ptr, !llvm.ptr
  %unknown = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.br ^loop
^loop:
  %x = llvm.load %stored : !llvm.ptr -> i32 // blocked: escapes through the llvm.store
  llvm.load %private : !llvm.ptr -> i32 // hoisted: never escapes
  llvm.store %x, %unknown : i32, !llvm.ptr
  llvm.cond_br %c, ^loop, ^done
^done:
  llvm.return
}
llvm.func @same(%x: i32) -> i32 {
  llvm.return %x : i32
}
llvm.func linkonce @replaceable(%x: i32) -> i32 {
  llvm.return %x : i32
}
llvm.func @calls(%x: i32, %c: i1) {
  llvm.br ^first
^first:
  llvm.call @same(%x) : (i32) -> i32 // hoisted: surely runs
  llvm.call @same(%x) {convergent} : (i32) -> i32 // blocked: convergent
  llvm.call @replaceable(%x) : (i32) -> i32 // blocked: cannot be seen from here
  llvm.cond_br %c, ^first, ^test
^test:
  llvm.cond_br %c, ^body, ^done
^body:
  llvm.call @same(%x) : (i32) -> i32 // blocked: llvm.func ... is not known to be safe to run early
  llvm.br ^test
^done:
  llvm.return
}
