; The bodies of the loops may run zero times. A load leaves only if its pointer is promised to be valid before the loop.
declare ptr @get()
declare dereferenceable(8) ptr @reference()
declare noalias noundef ptr @allocate(i64, i64) allocsize(0, 1) nounwind willreturn memory(inaccessiblemem: readwrite)
declare ptr @same(ptr returned) nounwind willreturn memory(none)
declare void @release(ptr)
declare void @llvm.assume(i1)
declare ptr @llvm.threadlocal.address.p0(ptr)
@mine = thread_local global i16 0, align 2

define void @results(i1 %c) {
entry:
  %called = call align 4 dereferenceable(4) ptr @get()
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i32, ptr %called ; hoisted: cannot trap
  load i64, ptr %called, align 4 ; blocked: outside the bounds
  load i32, ptr %called, align 8 ; blocked: needs an alignment
  br label %test
exit:
  ret void
}

define void @kinds(ptr %cell, i64 %address, i64 %n, i1 %c) {
entry:
  %declared = call ptr @reference()
  %loaded = load ptr, ptr %cell, !dereferenceable !1
  %plain = load ptr, ptr %cell
  %cast = inttoptr i64 %address to ptr, !dereferenceable !1
  %sure = call nonnull ptr @allocate(i64 2, i64 3)
  %unsure = call ptr @allocate(i64 2, i64 3)
  %unsized = call nonnull ptr @allocate(i64 %n, i64 3)
  %local = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  %handed_back = call ptr @same(ptr %loaded)
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i8, ptr %declared ; hoisted: cannot trap
  load i32, ptr %loaded, align 1 ; hoisted: cannot trap
  load i32, ptr %handed_back, align 1 ; hoisted: cannot trap
  load i32, ptr %cast, align 1 ; hoisted: cannot trap
  load i32, ptr %sure, align 1 ; hoisted: cannot trap
  load i16, ptr %local ; hoisted: cannot trap
  load i32, ptr %local, align 2 ; blocked: outside the bounds
  load i64, ptr %sure, align 1 ; blocked: outside the bounds
  load i8, ptr %plain ; blocked: whose size is not known
  load i8, ptr %unsure ; blocked: which may be null
  load i8, ptr %unsized ; blocked: whose size is not known
  br label %test
exit:
  ret void
}

define void @frees(ptr %cell, i1 %c) {
entry:
  %stale = load ptr, ptr %cell, !dereferenceable !1
  call void @release(ptr %stale)
  %fresh = load ptr, ptr %cell, !dereferenceable !1
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i8, ptr %stale ; blocked: may free
  load i8, ptr %fresh ; hoisted: cannot trap
  br label %test
exit:
  call void @release(ptr %fresh)
  ret void
}

define void @freed_on_an_earlier_trip(ptr %cell, i1 %c, i1 %d) {
entry:
  %once = load ptr, ptr %cell, !dereferenceable !1
  br label %outer
outer:
  %anew = load ptr, ptr %cell, !dereferenceable !1 ; blocked: the call
  br label %test
test:
  br i1 %c, label %body, label %latch
body:
  load i8, ptr %once ; blocked: may free
  load i8, ptr %anew ; hoisted: cannot trap
  br label %test
latch:
  call void @release(ptr %once) ; blocked: may free %once
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; The pointer's load may run early, but then it promises nothing.
define void @promise_under_a_condition(ptr align 8 dereferenceable(8) %cell, i64 %address, i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %test
test:
  %sure = load ptr, ptr %cell, !dereferenceable !1 ; hoisted: surely runs
  br i1 %c, label %body, label %latch
body:
  %guarded = load ptr, ptr %cell, !dereferenceable !1 ; hoisted
  %cast = inttoptr i64 %address to ptr, !dereferenceable !1 ; hoisted
  load i8, ptr %guarded ; blocked: promised to be valid only under the conditions of
  load i8, ptr %cast ; blocked: promised to be valid only under the conditions of
  load i8, ptr %sure ; hoisted
  br label %test
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; Here the promise is still good for the inner loop, and lost in the outer one.
define void @promise_between_the_loops(ptr align 8 dereferenceable(8) %cell, i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br i1 %d, label %before, label %exit
before:
  %p = load ptr, ptr %cell, !dereferenceable !1 ; hoisted
  br label %test
test:
  br i1 %c, label %body, label %outer
body:
  load i8, ptr %p ; hoisted blocked: promised to be valid only under the conditions of
  br label %test
exit:
  ret void
}

define void @null_tests(ptr nonnull dereferenceable_or_null(1) %marked, ptr dereferenceable_or_null(1) %tested,
                        ptr dereferenceable_or_null(1) %assumed, ptr dereferenceable_or_null(1) %null,
                        ptr dereferenceable_or_null(1) %either, ptr dereferenceable_or_null(1) %inside, i1 %c, i1 %d) {
entry:
  %is_assumed = icmp ne ptr %assumed, null
  call void @llvm.assume(i1 %is_assumed)
  %is_missing = icmp eq ptr %tested, null
  %is_there = icmp ne ptr %null, null
  %give_up = or i1 %is_missing, %is_there
  br i1 %give_up, label %exit, label %second
second:
  %is_either = icmp ne ptr %either, null
  %is_inside = icmp ne ptr %inside, null
  %go = or i1 %is_either, %d
  br i1 %go, label %test, label %exit
test:
  br i1 %is_inside, label %body, label %exit
body:
  load i8, ptr %marked ; hoisted: cannot trap
  load i8, ptr %tested ; hoisted: cannot trap
  load i8, ptr %assumed ; hoisted: cannot trap
  load i8, ptr %null ; blocked: which may be null
  load i8, ptr %either ; blocked: which may be null
  load i8, ptr %inside ; blocked: which may be null
  br label %test
exit:
  ret void
}

define void @a_way_round_the_test(ptr dereferenceable_or_null(1) %p, i1 %c) {
entry:
  %is_there = icmp ne ptr %p, null
  br i1 %is_there, label %test, label %anyway
anyway:
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i8, ptr %p ; blocked: which may be null
  br label %test
exit:
  ret void
}

!1 = !{i64 4}
