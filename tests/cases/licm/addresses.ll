target datalayout = "e-i64:64"
%pair = type { i8, i64 }

define void @fields(ptr %p, i64 %n) {
entry:
  %tag = getelementptr inbounds %pair, ptr %p, i64 3, i32 0
  %inside = getelementptr inbounds i8, ptr %p, i64 31
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr inbounds %pair, ptr %p, i64 %i, i32 1
  store i64 %i, ptr %field
  %a = load i8, ptr %tag ; hoisted: always differ
  %b = load i8, ptr %inside ; blocked: may overwrite
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @a_counter_that_wraps(ptr %p) {
entry:
  %before = getelementptr inbounds i8, ptr %p, i64 -100
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 %i, ptr %cell
  %a = load i8, ptr %before ; blocked: may overwrite
  %next = add i8 %i, 2
  %more = icmp slt i8 %next, 127
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @unnamed_values_and_two_entries(i32 %0, i1 %1) {
  switch i32 %0, label %4 [ i32 0, label %3
                            i32 1, label %4 ]
3:
  br label %4
4:
  %5 = phi i32 [ 1, %2 ], [ 1, %2 ], [ %0, %3 ], [ %7, %4 ]
  %6 = mul i32 %0, %0 ; hoisted
  %7 = add i32 %5, %6
  br i1 %1, label %4, label %8
8:
  ret i32 %7
}
