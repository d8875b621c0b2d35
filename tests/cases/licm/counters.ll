; The store reaches %met on some trip, and %missed on none.
define void @up_to_and_with(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 9
  %missed = getelementptr inbounds i8, ptr %p, i64 10
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  load i8, ptr %missed ; hoisted
  %next = add i8 %i, 1
  %more = icmp sle i8 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @down(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 3
  %missed = getelementptr inbounds i8, ptr %p, i64 2
  br label %loop
loop:
  %i = phi i8 [ 9, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  load i8, ptr %missed ; hoisted
  %next = sub i8 %i, 1
  %more = icmp sgt i8 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @the_limit_comes_first(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 9
  %missed = getelementptr inbounds i8, ptr %p, i64 10
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  load i8, ptr %missed ; hoisted
  %next = add i8 %i, 1
  %more = icmp ugt i8 9, %i
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @lands_on_its_limit(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 6
  %missed = getelementptr inbounds i8, ptr %p, i64 9
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  load i8, ptr %missed ; hoisted
  %next = add i8 %i, 3
  %more = icmp ne i8 %next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @steps_over_its_limit(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 -1
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = add i8 %i, 3
  %more = icmp ne i8 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @runs_away_from_its_limit(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 127
  br label %loop
loop:
  %i = phi i8 [ 5, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = add i8 %i, 1
  %more = icmp sgt i8 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @unsigned_past_the_sign_bit(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 -100
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @up_to_the_greatest(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 -1
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = add i8 %i, 1
  %more = icmp sle i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @promises_not_to_wrap(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 127
  %missed = getelementptr inbounds i8, ptr %p, i64 -1
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  load i8, ptr %missed ; hoisted
  %next = add nsw i8 %i, 1
  %more = icmp sle i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @doubles(ptr %p, i8 %n) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 -128
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = mul i8 %i, 2
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @the_test_steps_further_than_the_counter(ptr %p) {
entry:
  %met = getelementptr inbounds i8, ptr %p, i64 12
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i8, ptr %p, i8 %i
  store i8 0, ptr %cell
  load i8, ptr %met ; blocked: may overwrite
  %next = add i8 %i, 1
  %behind = add i8 %i, -5
  %more = icmp slt i8 %behind, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The header sees the value that fails the test, and the body does not.
define void @tested_at_the_top(ptr noalias %p, ptr noalias %q, i32 %x, i32 %d) {
entry:
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %q4 = getelementptr inbounds i8, ptr %q, i64 4
  br label %one
one:
  %i = phi i64 [ 0, %entry ], [ %i.next, %one.body ]
  %in_header = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %in_header
  load i8, ptr %p4 ; blocked: may overwrite
  %i.more = icmp slt i64 %i, 4
  br i1 %i.more, label %one.body, label %two
one.body:
  %i.next = add i64 %i, 1
  br label %one
two:
  %j = phi i64 [ 0, %one ], [ %j.next, %two.body ]
  %j.done = icmp sge i64 %j, 4
  br i1 %j.done, label %three, label %two.body
two.body:
  %in_body = getelementptr inbounds i8, ptr %q, i64 %j
  store i8 0, ptr %in_body
  load i8, ptr %q4 ; hoisted: [4] and [0..3] ... surely runs
  %j.next = add i64 %j, 1
  br label %two
three:
  %k = phi i64 [ 4, %two ], [ %k.next, %three.body ]
  %k.more = icmp slt i64 %k, 4
  br i1 %k.more, label %three.body, label %exit
three.body:
  udiv i32 %x, %d ; blocked: may leave the loop first
  %k.next = add i64 %k, 1
  br label %three
exit:
  ret void
}
