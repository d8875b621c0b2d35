declare void @writes_first(ptr writeonly captures(none), ptr readonly captures(none)) nofree nounwind willreturn memory(argmem: readwrite)
declare void @may_free(ptr captures(none)) nounwind willreturn memory(argmem: write)
declare i32 @reads() nounwind willreturn memory(read)
declare void @hidden() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @by_value(ptr byval(i32)) nounwind willreturn memory(argmem: readwrite)
declare void @scatters(<2 x ptr>) nofree nounwind willreturn memory(argmem: write)
declare noalias ptr @allocate(i64) nounwind willreturn memory(inaccessiblemem: readwrite)
declare noalias ptr @new_object() nounwind willreturn memory(none)

define void @through_arguments(ptr noalias %p, ptr noalias %q, ptr %r, <2 x ptr> %several, i1 %c) {
entry:
  br label %one
one:
  load i32, ptr %p ; blocked: may overwrite
  load i32, ptr %q ; hoisted
  call void @writes_first(ptr %p, ptr %q) ; blocked: may read that memory first
  br i1 %c, label %one, label %two
two:
  call void @may_free(ptr %p) ; blocked: it may free %p
  call void @by_value(ptr byval(i32) %p) ; blocked: may overwrite what it reads
  call void @by_value(ptr byval(i32) %q) ; hoisted
  br i1 %c, label %two, label %three
three:
  call void @scatters(<2 x ptr> %several) ; blocked: cannot be seen from here
  load i32, ptr %r ; blocked: It can reach any non-local memory
  br i1 %c, label %three, label %exit
exit:
  ret void
}

define void @other_memory(ptr %p, i1 %c) {
entry:
  %local = alloca i32
  %heap = call ptr @allocate(i64 4)
  br label %one
one:
  call i32 @reads() ; blocked: may overwrite what it reads
  store i32 0, ptr %p ; blocked: may read that memory first
  br i1 %c, label %one, label %two
two:
  call i32 @reads() ; hoisted
  %z = load i32, ptr %local ; blocked: overwrites
  store i32 %z, ptr %local
  br i1 %c, label %two, label %three
three:
  call void @hidden() ; blocked: cannot be seen from here
  load i32, ptr %p ; hoisted
  call ptr @new_object() ; blocked: it allocates
  br i1 %c, label %three, label %four
four:
  %x = load i32, ptr %heap ; blocked: overwrites what it reads
  load i32, ptr %p ; hoisted: is allocated here
  store i32 %x, ptr %heap
  alloca i32 ; blocked: it allocates
  br i1 %c, label %four, label %exit
exit:
  ret void
}

define void @blocks_of_bytes(ptr noalias %p, ptr noalias %q, i64 %n, i1 %c) {
entry:
  %last = getelementptr i8, ptr %p, i64 15
  %after = getelementptr i8, ptr %p, i64 16
  br label %one
one:
  %x = load i8, ptr %last ; blocked: may overwrite
  load i8, ptr %after ; hoisted
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 16, i1 false)
  br i1 %c, label %one, label %two
two:
  load i8, ptr %after ; blocked: may overwrite
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false) ; blocked: may read that memory first
  br i1 %c, label %two, label %three
three:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %last, i64 16, i1 false) ; blocked: may write what it reads
  br i1 %c, label %three, label %four
four:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %after, i64 16, i1 false) ; hoisted
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 16, i1 true) ; blocked: is volatile
  br i1 %c, label %four, label %exit
exit:
  ret void
}

declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @single(i32) noduplicate nounwind willreturn memory(none)
declare i32 @setjmp(ptr) returns_twice
define void @calls_that_are_tied_to_their_place(i32 %x, ptr noalias %p, i1 %c) {
entry:
  %local = alloca i32
  br label %one
one:
  call i32 @single(i32 %x) ; blocked: tied to its place
  call i32 asm sideeffect "rdtsc", "=r"() nounwind willreturn memory(none) ; blocked: assembly with side effects
  call i32 asm "bswap $0", "=r,0"(i32 %x) nounwind willreturn memory(none) ; hoisted
  call i32 @pure(i32 %x) [ "deopt"(ptr %p) ] ; blocked: tied to its place
  load i32, ptr %p ; blocked: %p escapes through the call
  br i1 %c, label %one, label %two
two:
  load i32, ptr %local ; blocked: It can reach any memory
  call i32 @setjmp(ptr null) ; blocked: cannot be seen from here
  br i1 %c, label %two, label %exit
exit:
  ret void
}

declare i32 @may_throw(i32) willreturn memory(none)
declare i32 @may_do_either(i32) memory(none)
declare i32 @personality(...)
define internal void @rethrows(i32 %x) willreturn memory(none) personality ptr @personality {
  invoke i32 @may_throw(i32 %x) to label %fine unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
fine:
  ret void
}
define internal void @catches(i32 %x) willreturn memory(none) personality ptr @personality {
  invoke i32 @may_throw(i32 %x) to label %fine unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %fine
fine:
  ret void
}
define void @unwinding(i32 %x, ptr %p, i1 %c) personality ptr @personality {
entry:
  br label %one
one:
  call i32 @may_throw(i32 %x) ; blocked: it may unwind, since it is not nounwind.
  store i32 %x, ptr %p ; blocked: comes first, which may unwind
  call i32 @may_do_either(i32 %x) ; blocked: may not return or may unwind
  br i1 %c, label %one, label %two
two:
  call void @catches(i32 %x) ; hoisted
  call void @rethrows(i32 %x) ; blocked: it runs the resume ... passes an exception on
  br i1 %c, label %two, label %three
three:
  invoke i32 @may_throw(i32 %x) to label %next unwind label %pad
next:
  store i32 %x, ptr %p ; blocked: the invoke ... may leave the loop first
  br i1 %c, label %three, label %exit
pad:
  landingpad { ptr, i32 } cleanup
  br label %exit
exit:
  ret void
}

define linkonce_odr dso_local i32 @inline(i32 %x) {
  ret i32 %x
}
define dso_local i32 @bare(i32 %x) naked {
  unreachable
}
define dso_local i32 @bound_here(i32 %x) {
  ret i32 %x
}
define i32 @interposable(i32 %x) {
  ret i32 %x
}
define void @bodies_that_are_not_final(i32 %x, ptr %f, i1 %c) {
entry:
  br label %loop
loop:
  call i32 @bound_here(i32 %x) ; hoisted
  call i32 @interposable(i32 %x) ; blocked: cannot be seen from here
  call i32 @inline(i32 %x) ; blocked: cannot be seen from here
  call i32 @bare(i32 %x) ; blocked: cannot be seen from here
  call i32 %f(i32 %x) ; blocked: cannot be seen from here
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
