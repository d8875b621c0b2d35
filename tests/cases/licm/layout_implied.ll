; The triple implies a data layout, in which the field is at byte 8. In LLVM's default it is at byte 4.
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, i1 %c) {
entry:
  %field = getelementptr inbounds { i32, i64 }, ptr %p, i64 0, i32 1
  %byte4 = getelementptr inbounds i8, ptr %p, i64 4
  %byte8 = getelementptr inbounds i8, ptr %p, i64 8
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ 1, %loop ]
  store i8 %x, ptr %field
  load i8, ptr %byte4 ; hoisted: different parts
  load i8, ptr %byte8 ; blocked: overwrites
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
