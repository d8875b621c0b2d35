; Nothing here may change.

@flag = global i32 0
declare void @may_exit() nounwind memory(none)
declare i32 @lane() convergent nounwind willreturn memory(none)

define void @volatile_and_atomic(ptr noalias %p, ptr noalias %q, i1 %more) {
entry:
  br label %head
head:
  store volatile i32 1, ptr %p ; blocked: is volatile
  store atomic i32 1, ptr %q unordered, align 4 ; blocked: is atomic
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @published(ptr noalias %p, i1 %more) {
entry:
  br label %head
head:
  store i32 1, ptr %p ; blocked: may synchronize with other threads
  store atomic i32 1, ptr @flag release, align 4 ; blocked: is atomic
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @volatile_reader(ptr %p, i1 %more) {
entry:
  br label %head
head:
  store i32 1, ptr %p ; blocked: may read that memory
  %seen = load volatile i32, ptr %p
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @other_width(ptr %p, i1 %more) {
entry:
  br label %head
head:
  store i32 1, ptr %p ; blocked: there too
  store i8 2, ptr %p ; blocked: there too
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @may_be_null(ptr %p, i1 %use, i1 %more) {
entry:
  br label %head
head:
  br i1 %use, label %update, label %latch
update:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p ; blocked: a load before the loop ... the first trip may not access it
  br label %latch
latch:
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @exit_comes_first(ptr %p, i1 %more) {
entry:
  br label %head
head:
  call void @may_exit()
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p ; blocked: a load before the loop ... comes first
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @never_ends(ptr %p) {
entry:
  br label %head
head:
  store i32 1, ptr %p ; blocked: no exit
  br label %head
}

define void @two_entries_inside(ptr %p, i1 %a, i1 %b, i1 %more) {
entry:
  br label %head
head:
  br i1 %a, label %left, label %right
left:
  store i32 1, ptr %p ; blocked: cannot be handed through
  br label %right
right:
  br i1 %b, label %left, label %latch
latch:
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @switched_off(ptr %p, i1 %more) {
entry:
  br label %head
head:
  store i32 1, ptr %p ; blocked: switches LICM off
  br i1 %more, label %head, label %done, !llvm.loop !0
done:
  ret void
}

; The scopes say nothing of %q on a run in which the store to %p is skipped.
define void @promise_of_a_skipped_store(ptr %p, ptr %q, i64 %n, i1 %use) {
entry:
  store i32 0, ptr %p
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %q, i64 %i
  store i32 7, ptr %at, !noalias !2
  br i1 %use, label %update, label %latch
update:
  store i32 1, ptr %p, !alias.scope !2 ; blocked: may end without having stored there
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

define i32 @overwritten_before_the_exit(ptr %p, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr i32, ptr %p, i64 %i
  %old = load i32, ptr %at ; blocked: only the code after the loop uses its result, but the store
  store i32 0, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %old
}

define i32 @used_after_two_exits(ptr %p, i1 %early, i1 %more) {
entry:
  br label %head
head:
  %seen = load i32, ptr %p ; blocked: no single exit
  br i1 %early, label %one, label %latch
latch:
  br i1 %more, label %head, label %other
one:
  ret i32 %seen
other:
  ret i32 %seen
}

define i32 @convergent(i1 %more) {
entry:
  br label %head
head:
  %id = call i32 @lane()
  br i1 %more, label %head, label %done
done:
  ret i32 %id
}

declare noalias ptr @malloc(i64)
declare i32 @setjmp(ptr) returns_twice

define i32 @read_after_longjmp(ptr %buffer, i1 %more) {
entry:
  %p = call ptr @malloc(i64 4)
  store i32 0, ptr %p
  %code = call i32 @setjmp(ptr %buffer)
  %is_first = icmp eq i32 %code, 0
  br i1 %is_first, label %head, label %done
head:
  store i32 1, ptr %p ; blocked: up to date ... may jump back to
  call void @may_exit()
  br i1 %more, label %head, label %done
done:
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @local_that_may_stay_unwritten(i1 %use, i1 %more) {
entry:
  %p = alloca i32
  br label %head
head:
  br i1 %use, label %update, label %latch
update:
  store i32 1, ptr %p ; blocked: no path is given a store that it did not have
  br label %latch
latch:
  br i1 %more, label %head, label %done
done:
  %seen = load i32, ptr %p
  ret i32 %seen
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.licm.disable"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
