// MLIR's llvm dialect. It has the models of LLVM IR, whose cases are imported too: these are about its own notation.
llvm.func @memory(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %v: i32, %byte: i8, %c: i1) {
  llvm.br ^store
^store:
  %next = llvm.getelementptr %a[1] : (!llvm.ptr) -> !llvm.ptr, i32 // hoisted
  llvm.load %a : !llvm.ptr -> i32 // hoisted: different parts
  llvm.load %a : !llvm.ptr -> i64 // blocked: may overwrite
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
  "llvm.intr.memset"(%b, %byte, %v) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> () // blocked: is volatile
  llvm.load volatile %a : !llvm.ptr -> i32 // blocked: is volatile
  llvm.cond_br %c, ^volatile, ^atomic
^atomic:
  llvm.load %a atomic acquire {alignment = 4} : !llvm.ptr -> i32 // blocked: is atomic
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
  llvm.call @same(%x) : (i32) -> i32 // hoisted: cannot trap
  llvm.call @same(%x) {convergent} : (i32) -> i32 // blocked: convergent
  llvm.call @replaceable(%x) : (i32) -> i32 // blocked: cannot be seen from here
  llvm.cond_br %c, ^first, ^test
^test:
  llvm.cond_br %c, ^body, ^done
^body:
  llvm.call @same(%x) : (i32) -> i32 // hoisted: cannot trap
  llvm.br ^test
^done:
  llvm.return
}
llvm.func @stranger(%x: i32) -> i32 attributes {odd} {
  llvm.return %x : i32
}
llvm.func @passes_through(%x: i32) -> i32 attributes {passthrough = ["noreturn"]} {
  llvm.return %x : i32
}
llvm.func @unknown_attributes(%p: !llvm.ptr {llvm.dereferenceable = 8, llvm.align = 4}, %x: i32, %c: i1) {
  llvm.br ^test
^test:
  llvm.cond_br %c, ^body, ^done
^body:
  llvm.call @stranger(%x) : (i32) -> i32 // blocked: attribute odd
  llvm.call @passes_through(%x) : (i32) -> i32 // blocked: attribute noreturn
  llvm.call @same(%x) {odd} : (i32) -> i32 // blocked: attribute odd
  llvm.call @same(%x) : (i32 {llvm.noundef}) -> i32 // hoisted
  llvm.load %p {odd} : !llvm.ptr -> i32 // blocked: attribute odd
  llvm.load %p invariant : !llvm.ptr -> i32 // hoisted
  llvm.load %p : !llvm.ptr -> i64 // blocked: needs an alignment
  llvm.load %p {alignment = 4} : !llvm.ptr -> i64 // hoisted
  llvm.load %p {alignment = 4} : !llvm.ptr -> vector<[1]xi8> // blocked: may be outside the bounds
  llvm.br ^test
^done:
  llvm.return
}
llvm.func @personality(...) -> i32
llvm.func @effects(%p: !llvm.ptr, %x: i32, %byte: i8, %c: i1, %token: !llvm.token) attributes {personality = @personality} {
  llvm.br ^loop
^loop:
  llvm.atomicrmw add %p, %x monotonic : !llvm.ptr, i32 // blocked: is atomic
  llvm.cmpxchg %p, %x, %x monotonic monotonic : !llvm.ptr, i32 // blocked: is atomic
  llvm.fence release // blocked: synchronizes
  "llvm.intr.memcpy.inline"(%p, %p) <{isVolatile = true, len = 4}> : (!llvm.ptr, !llvm.ptr) -> () // blocked: is volatile
  "llvm.intr.memset.inline"(%p, %byte) <{isVolatile = true, len = 4}> : (!llvm.ptr, i8) -> () // blocked: is volatile
  llvm.intr.lifetime.start %p : !llvm.ptr // blocked: may
  llvm.intr.lifetime.end %p : !llvm.ptr // blocked: may
  llvm.intr.assume %c : i1 // blocked: cannot be seen from here
  llvm.intr.experimental.noalias.scope.decl <id = "a", domain = <id = "f">> // blocked: declares an alias scope
  llvm.intr.coro.suspend %token, %c : i8 // blocked: tied to its place
  llvm.call_intrinsic "llvm.trap"() : () -> () // blocked: cannot be seen from here
  llvm.switch %x : i32, ^loop [0: ^call, 1: ^jump]
^call:
  llvm.invoke @same(%x) to ^never unwind ^pad : (i32) -> i32
^pad:
  %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
^jump:
  llvm.indirectbr %p : !llvm.ptr, [^never]
^never:
  llvm.unreachable
}
#file = #llvm.di_file<"a.c" in "">
#scope = #llvm.di_subprogram<name = "debug_records", file = #file>
llvm.func @debug_records(%p: !llvm.ptr) {
  llvm.intr.dbg.value #llvm.di_local_variable<scope = #scope> = %p : !llvm.ptr
  llvm.intr.dbg.declare #llvm.di_local_variable<scope = #scope> = %p : !llvm.ptr
  llvm.intr.dbg.label #llvm.di_label<scope = #scope>
  llvm.return
}
