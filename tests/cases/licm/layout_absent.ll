; With no triple and no data layout, the field is at byte 4 for `opt` and at byte 8 for `lli`.
define void @f(ptr %p, i1 %c) {
entry:
  %field = getelementptr inbounds { i32, i64 }, ptr %p, i64 0, i32 1
  %byte4 = getelementptr inbounds i8, ptr %p, i64 4
  %byte8 = getelementptr inbounds i8, ptr %p, i64 8
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ 1, %loop ]
  store i8 %x, ptr %field
  load i8, ptr %byte4 ; blocked: may overwrite
  load i8, ptr %byte8 ; blocked: may overwrite
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
