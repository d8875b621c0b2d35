; A load of unknown size leaves only if the first trip is sure to run it.

define void @positive_bound(ptr %p, i32 %n) {
entry:
  %ok = icmp sgt i32 %n, 0
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @bound_may_be_zero(ptr %p, i32 %n) {
entry:
  %ok = icmp sge i32 %n, 0
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @unsigned_bound_is_not_zero(ptr %p, i32 %n) {
entry:
  %ok = icmp ne i32 %n, 0
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @signed_bound_may_be_negative(ptr %p, i32 %n) {
entry:
  %ok = icmp ne i32 %n, 0
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @large_unsigned_is_negative(ptr %p, i32 %n) {
entry:
  %ok = icmp ugt i32 %n, 5
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @same_unsigned_test(ptr %p, i32 %n, i32 %from) {
entry:
  %ok = icmp ult i32 %from, %n
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ %from, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @signed_order_is_not_unsigned(ptr %p, i32 %n, i32 %from) {
entry:
  %ok = icmp slt i32 %from, %n
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ %from, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @nothing_is_below_zero(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ule i32 %i, %n
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @sum_wraps(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %sum = add i32 %i, 1
  %go = icmp sgt i32 %sum, %i
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @sum_does_not_wrap(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %sum = add nsw i32 %i, 1
  %go = icmp sgt i32 %sum, %i
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @both_parts(ptr %p, i32 %n) {
entry:
  %ok = icmp sgt i32 %n, 0
  br i1 %ok, label %test, label %exit
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %small = icmp ult i32 %i, 9
  %below = icmp slt i32 %i, %n
  %go = select i1 %small, i1 %below, i1 false
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @one_part_of_two(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %small = icmp ult i32 %i, 9
  %below = icmp slt i32 %i, %n
  %go = and i1 %small, %below
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @either_part(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %small = icmp ult i32 %i, 9
  %below = icmp slt i32 %i, %n
  %go = or i1 %small, %below
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @float_counter(ptr %p) {
entry:
  br label %test
test:
  %i = phi float [ 0.5, %entry ], [ %next, %body ]
  %go = fcmp olt float %i, 2.5
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; hoisted: surely runs
  %next = fadd float %i, 1.0
  br label %test
exit:
  ret void
}

define void @float_counter_starts_too_high(ptr %p) {
entry:
  br label %test
test:
  %i = phi float [ 2.5, %entry ], [ %next, %body ]
  %go = fcmp olt float %i, 2.5
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = fadd float %i, 1.0
  br label %test
exit:
  ret void
}

define void @float_counter_is_nan(ptr %p) {
entry:
  br label %test
test:
  %i = phi float [ 0x7FF8000000000000, %entry ], [ %next, %body ]
  %go = fcmp one float %i, 2.5
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = fadd float %i, 1.0
  br label %test
exit:
  ret void
}

define void @two_starts(ptr %p, i1 %c) {
entry:
  br i1 %c, label %test, label %late
late:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ 9, %late ], [ %next, %body ]
  %go = icmp slt i32 %i, 9
  br i1 %go, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may leave the loop first
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @arms(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_early = icmp slt i32 %i, 4
  br i1 %is_early, label %early, label %late
early:
  load i32, ptr %p ; hoisted: surely runs
  br label %latch
late:
  load i16, ptr %p ; blocked: may skip it
  br i1 %more, label %later, label %exit
later:
  load i8, ptr %p ; blocked: may skip it
  br label %latch
latch:
  load i64, ptr %p ; hoisted: surely runs
  %next = add i32 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The inner loop passes its test on its first trip, and may fail it on a later one.
define void @test_in_an_inner_loop(ptr %p, i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %fine = icmp slt i32 %j, 3
  br i1 %fine, label %body, label %exit
body:
  %j.next = add i32 %j, 1
  br i1 %c, label %inner, label %latch
latch:
  load i32, ptr %p ; blocked: may leave the loop first
  br label %outer
exit:
  ret void
}

define void @list_may_be_a_ring(ptr %p, ptr %list, i1 %more) {
entry:
  br label %outer
outer:
  br label %walk
walk:
  %node = phi ptr [ %list, %outer ], [ %link, %walk ]
  %link = load ptr, ptr %node
  %is_last = icmp eq ptr %link, null
  br i1 %is_last, label %latch, label %walk
latch:
  load i32, ptr %p ; blocked: may never end
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @loop_must_progress(ptr %p, ptr %list, i1 %more) {
entry:
  br label %outer
outer:
  br label %walk
walk:
  %node = phi ptr [ %list, %outer ], [ %link, %walk ]
  %link = load ptr, ptr %node
  %is_last = icmp eq ptr %link, null
  br i1 %is_last, label %latch, label %walk, !llvm.loop !0
latch:
  load i32, ptr %p ; hoisted: surely runs
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @function_must_progress(ptr %p, ptr %list, i1 %more) mustprogress {
entry:
  br label %outer
outer:
  br label %walk
walk:
  %node = phi ptr [ %list, %outer ], [ %link, %walk ]
  %link = load ptr, ptr %node
  %is_last = icmp eq ptr %link, null
  br i1 %is_last, label %latch, label %walk
latch:
  load i32, ptr %p ; hoisted: surely runs
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @volatile_is_progress(ptr %p, ptr %list, i1 %more) mustprogress {
entry:
  br label %outer
outer:
  br label %walk
walk:
  %node = phi ptr [ %list, %outer ], [ %link, %walk ]
  %link = load volatile ptr, ptr %node
  %is_last = icmp eq ptr %link, null
  br i1 %is_last, label %latch, label %walk
latch:
  load i32, ptr %p ; blocked: may never end
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @inner_limit_changes(ptr %p, ptr %limits, i1 %more) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next, %inner ]
  %at = getelementptr i32, ptr %limits, i32 %j
  %limit = load i32, ptr %at
  %next = add nsw i32 %j, 1
  %go = icmp ne i32 %next, %limit
  br i1 %go, label %inner, label %wrapping
wrapping:
  %k = phi i32 [ 0, %inner ], [ %k.next, %wrapping ]
  load i16, ptr %p ; hoisted: surely runs
  %k.at = getelementptr i32, ptr %limits, i32 %k
  %k.limit = load i32, ptr %k.at
  %k.next = add i32 %k, 1
  %k.go = icmp ne i32 %k.next, %k.limit
  br i1 %k.go, label %wrapping, label %latch
latch:
  load i32, ptr %p ; blocked: may never end
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @ranges(ptr %p, ptr %cell, i32 %x) {
entry:
  %positive = load i32, ptr %cell, !range !2
  %wrapping = load i32, ptr %cell, !range !3
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %last ]
  %go = icmp slt i32 %i, %positive
  br i1 %go, label %body, label %exit
body:
  load i16, ptr %p ; hoisted: surely runs
  %go_on = icmp slt i32 %i, %wrapping
  br i1 %go_on, label %last, label %exit
last:
  load i32, ptr %p ; blocked: may leave the loop first
  udiv i32 %x, %positive ; blocked: traps if %positive is zero
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

!2 = !{i32 1, i32 100}
!3 = !{i32 1, i32 0}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
