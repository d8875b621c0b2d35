; A call that may not return leaves only if it only reads, and nothing that could be seen comes before it.
declare i32 @search(ptr) nounwind memory(argmem: read)
declare i32 @parse(ptr) willreturn memory(argmem: read)
declare void @update(ptr) nounwind nosync nofree memory(argmem: write)
declare void @llvm.experimental.guard(i1, ...)

define void @first_in_the_trip(ptr noalias %table, ptr noalias %out, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  %found = call i32 @search(ptr %table) ; hoisted: nothing with an effect comes before it
  load i32, ptr %table ; hoisted: surely runs
  store i32 %i, ptr %out
  call i32 @search(ptr %table) ; blocked: may not return ... the store ... has to run first
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @refused(ptr %table, ptr %out, i1 %c, i1 %more) {
entry:
  br label %overwritten
overwritten:
  %i = phi i32 [ 0, %entry ], [ 1, %overwritten ]
  call i32 @search(ptr %table) ; blocked: may overwrite what it reads
  store i32 %i, ptr %out
  br i1 %more, label %overwritten, label %writing
writing:
  call void @update(ptr %out) ; blocked: may not return
  br i1 %more, label %writing, label %throwing
throwing:
  call i32 @parse(ptr %table) ; blocked: may unwind
  br i1 %more, label %throwing, label %test
test:
  br i1 %c, label %body, label %exit
body:
  call i32 @search(ptr %table) ; blocked: may not return ... may leave the loop first
  br label %test
exit:
  ret void
}

define void @guards(ptr %p, ptr %q, i1 %fixed, i1 %more) {
entry:
  br label %loop
loop:
  %changing = phi i1 [ true, %entry ], [ %more, %loop ]
  call void (i1, ...) @llvm.experimental.guard(i1 %fixed) [ "deopt"() ] ; hoisted: nothing with an effect
  load i32, ptr %p ; hoisted: surely runs
  call void (i1, ...) @llvm.experimental.guard(i1 %changing) [ "deopt"() ]
  load i32, ptr %q ; blocked: comes first, which may not return
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
