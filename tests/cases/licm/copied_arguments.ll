define void @scribble(ptr byval(i64) %copy) nounwind willreturn {
  store i32 1, ptr %copy
  %x = load i32, ptr %copy
  ret void
}

define void @a_callee_writes_only_its_copy(ptr %p, i1 %again) {
entry:
  br label %reading
reading:
  %x = load i32, ptr %p ; hoisted
  call void @scribble(ptr byval(i64) %p) ; hoisted
  br i1 %again, label %reading, label %writing
writing:
  %i = phi i32 [ 0, %reading ], [ %next, %writing ]
  call void @scribble(ptr byval(i64) %p) ; blocked: the store on line 17
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  br i1 %again, label %writing, label %done
done:
  ret void
}
