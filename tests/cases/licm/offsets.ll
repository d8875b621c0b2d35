target datalayout = "e-i64:64-p1:32:32"

; The lanes of a vector are packed, but the elements of an array are padded.
define void @lanes(ptr %p, i1 %c) {
entry:
  %lane = getelementptr inbounds <4 x i24>, ptr %p, i64 0, i64 2
  %element = getelementptr inbounds [4 x i24], ptr %p, i64 0, i64 2
  %bit = getelementptr inbounds <64 x i1>, ptr %p, i64 0, i64 50
  %scaled = getelementptr inbounds <vscale x 1 x i8>, ptr %p, i64 1
  %byte6 = getelementptr inbounds i8, ptr %p, i64 6
  br label %loop
loop:
  %x = load i8, ptr %lane ; blocked: overwrites what it reads
  load i8, ptr %element ; hoisted: different parts
  load i8, ptr %bit ; blocked: may overwrite
  load i8, ptr %scaled ; blocked: may overwrite
  load <vscale x 1 x i8>, ptr %p ; blocked: may overwrite
  load i48, ptr %p ; hoisted: [0..5] and [6]
  load i49, ptr %p ; blocked: may overwrite
  store i8 %x, ptr %byte6
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @offsets_wrap_at_the_width_of_an_index(ptr addrspace(1) %p, i1 %c) {
entry:
  %around = getelementptr i32, ptr addrspace(1) %p, i64 1073741824
  %near = getelementptr i32, ptr addrspace(1) %p, i64 1
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %around ; blocked: may overwrite
  load i32, ptr addrspace(1) %near ; hoisted
  store i32 %x, ptr addrspace(1) %p
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @promises_not_to_wrap(ptr %p, i32 %k, i1 %c) {
entry:
  %promised = add nsw i32 %k, 1
  %wrapping = add i32 %k, 1
  %disjoint = or disjoint i32 %k, 1
  %overlapping = or i32 %k, 1
  %at = getelementptr inbounds i32, ptr %p, i32 %k
  %0 = getelementptr inbounds i32, ptr %p, i32 %promised
  %1 = getelementptr inbounds i32, ptr %p, i32 %wrapping
  %2 = getelementptr inbounds i32, ptr %p, i32 %disjoint
  %3 = getelementptr inbounds i32, ptr %p, i32 %overlapping
  br label %loop
loop:
  load i32, ptr %0 ; hoisted: always differ
  %x = load i32, ptr %1 ; blocked: may overwrite
  load i32, ptr %2 ; hoisted: always differ
  load i32, ptr %3 ; blocked: may overwrite
  store i32 %x, ptr %at
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
