; The arguments of an internal function are apart if they are at every call. The calls are at the end.
@first = global [4 x i32] zeroinitializer
@second = global [4 x i32] zeroinitializer
@table = constant [1 x ptr] [ptr @in_a_table]
declare void @keep(ptr)

define internal void @always_apart(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; hoisted: at no call can
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @handed_on(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; hoisted: at no call can
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @from_a_global(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr @first ; hoisted: at no call can
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @swapping(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; hoisted: at no call can
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  br i1 %more, label %again, label %done
again:
  call void @swapping(ptr %to, ptr %from, i1 false)
  br label %done
done:
  ret void
}

define internal void @merging(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  br i1 %more, label %again, label %done
again:
  call void @merging(ptr %to, ptr %to, i1 false)
  br label %done
done:
  ret void
}

define internal void @only_calls_itself(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  br i1 %more, label %again, label %done
again:
  call void @only_calls_itself(ptr %to, ptr %from, i1 false)
  br label %done
done:
  ret void
}

define internal void @once_together(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @one_array(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @handed_on_from_outside(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @given_that_global(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr @first ; blocked: A caller may pass
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @public(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @never_called(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @in_a_table(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @passed_along(ptr %from, ptr %to, i1 %more) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %from ; blocked: may be one buffer
  store i32 %x, ptr %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define internal void @middle(ptr %a, ptr %b) {
  call void @handed_on(ptr %a, ptr %b, i1 true)
  ret void
}

define void @top(ptr %a, ptr %b, i1 %c) {
  %local = alloca i32
  %either = select i1 %c, ptr %a, ptr @first
  %further = getelementptr i32, ptr @first, i64 2
  call void @always_apart(ptr @first, ptr @second, i1 %c)
  call void @always_apart(ptr %either, ptr %local, i1 %c)
  call void @middle(ptr @first, ptr @second)
  call void @from_a_global(ptr %a, ptr @second, i1 %c)
  call void @swapping(ptr @first, ptr @second, i1 %c)
  call void @merging(ptr @first, ptr @second, i1 %c)
  call void @once_together(ptr @first, ptr @second, i1 %c)
  call void @once_together(ptr @first, ptr %either, i1 %c)
  call void @one_array(ptr @first, ptr %further, i1 %c)
  call void @handed_on_from_outside(ptr %a, ptr %b, i1 %c)
  call void @given_that_global(ptr %a, ptr %further, i1 %c)
  call void @public(ptr @first, ptr @second, i1 %c)
  call void @in_a_table(ptr @first, ptr @second, i1 %c)
  call void @passed_along(ptr @first, ptr @second, i1 %c)
  call void @keep(ptr @passed_along)
  ret void
}
