define void @what_the_first_trip_reaches(i32 %x, i32 %d, i32 %way, i1 %c) {
entry:
  br label %loop
loop:
  switch i32 %way, label %join [ i32 0, label %side ]
side:
  udiv i32 %x, %d ; blocked: the switch on line 5 may skip it
  br label %join
join:
  udiv i32 %x, %d ; hoisted: surely runs
  br i1 %c, label %loop, label %rest
rest:
  udiv i32 %x, %d ; blocked: the br on line 11 may skip it
  br label %loop
}

define void @after_an_inner_loop(i32 %x, i32 %d, i1 %c) {
entry:
  br label %outer
outer:
  br label %counted
counted:
  %i = phi i32 [ 0, %outer ], [ %next, %counted ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %counted, label %between
between:
  udiv i32 %x, %d ; hoisted: surely runs
  br label %endless
endless:
  br i1 %c, label %endless, label %latch
latch:
  udiv i32 %x, %d ; blocked: may never end
  br i1 %c, label %outer, label %exit
exit:
  ret void
}

define void @a_new_preheader_is_in_the_loops_around_it(i32 %x, i1 %c) {
entry:
  br i1 %c, label %outer, label %exit
outer:
  br i1 %c, label %middle, label %exit
middle:
  br i1 %c, label %inner, label %outer
inner:
  add i32 %x, 1 ; hoisted: the loop on line 46, the loop on line 44 and the loop on line 42
  br i1 %c, label %inner, label %middle
exit:
  ret void
}

define void @entered_by_a_computed_jump(ptr %to, i32 %x, i1 %c) {
entry:
  indirectbr ptr %to, [ label %loop, label %exit ]
loop:
  add i32 %x, 1 ; blocked: no place before the loop
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

declare i32 @may_throw()
declare i32 @personality(...)
define void @entered_by_an_invoke(i32 %x, i1 %c) personality ptr @personality {
entry:
  %result = invoke i32 @may_throw() to label %takes_the_result unwind label %retries
takes_the_result:
  phi i32 [ %result, %entry ], [ 0, %takes_the_result ]
  add i32 %x, 1 ; blocked: no place before the loop
  br i1 %c, label %takes_the_result, label %exit
retries:
  landingpad { ptr, i32 } cleanup
  add i32 %x, 1 ; blocked: no place before the loop
  invoke i32 @may_throw() to label %exit unwind label %retries
exit:
  ret void
}

define void @code_that_is_never_reached(ptr %p, i32 %x, i1 %c) {
entry:
  br label %loop
dead:
  %itself = getelementptr i8, ptr %itself, i64 1
  store i8 0, ptr %itself
  br i1 %c, label %dead, label %loop
loop:
  add i32 %x, 1 ; hoisted
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @metadata_that_switches_licm_off(i32 %x, i1 %c) {
entry:
  br label %off
off:
  add i32 %x, 1 ; blocked: switches LICM off
  br i1 %c, label %off, label %also_off, !llvm.loop !0
also_off:
  add i32 %x, 1 ; blocked: switches LICM off
  br i1 %c, label %also_off, label %on, !llvm.loop !1
on:
  add i32 %x, 1 ; hoisted
  br i1 %c, label %on, label %exit, !llvm.loop !2
exit:
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}, !{!"llvm.licm.disable"}}
!1 = distinct !{!1, !{!"llvm.licm.disable", i1 true}}
!2 = distinct !{!2, !{!"llvm.licm.disable", i1 false}, !{!"llvm.loop.unroll.disable"}}
