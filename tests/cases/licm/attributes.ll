declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @endless(i32) nounwind memory(none)
declare i32 @lanes(i32) convergent nounwind willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32)
declare void @writes(ptr captures(none)) nounwind willreturn memory(argmem: write)
declare void @anything()

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define void @calls(i32 %x, ptr %p, ptr noalias %q, i1 %c) {
entry:
  br label %loop
loop:
  %a = call i32 @pure(i32 %x) ; hoisted
  %b = call i32 @lanes(i32 %x) ; blocked: convergent
  %v = load i32, ptr %q ; hoisted
  %w = load i32, ptr %p ; blocked: the call on line 20
  call void @writes(ptr %p) ; blocked: may free %p
  %e = call i32 @endless(i32 %x) ; blocked: may not return
  %f = call i32 @pure(i32 %a) ; blocked: not speculatable
  %g = call noundef i32 @llvm.smax.i32(i32 noundef %x, i32 1) ; hoisted
  %h = call i32 @replaceable(i32 %x) ; blocked: cannot be seen from here
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @ordering(ptr noalias %p, ptr noalias %q, i1 %c) {
entry:
  br label %fenced
fenced:
  %a = load i32, ptr %p ; blocked: the fence
  fence acquire ; blocked: synchronizes
  br i1 %c, label %fenced, label %polled
polled:
  %b = load volatile i32, ptr %p ; blocked: volatile
  %d = load atomic i32, ptr %p monotonic, align 4 ; blocked: atomic
  %e = load atomic i32, ptr %q unordered, align 4 ; hoisted
  br i1 %c, label %polled, label %exit
exit:
  ret void
}

define void @speculation(ptr align 4 dereferenceable(8) %p, i32 %x, i32 %y, i1 %c) {
entry:
  %second = getelementptr i32, ptr %p, i64 1
  %third = getelementptr i32, ptr %p, i64 2
  %nonzero = or i32 %y, 1
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  %a = load i32, ptr %second, align 4, !noundef !0 ; hoisted
  %b = load i32, ptr %third, align 4 ; blocked: outside the bounds
  %d = load i64, ptr %p, align 8 ; blocked: alignment
  %e = udiv i32 %x, %nonzero ; blocked: is zero
  %f = sdiv i32 %x, -1 ; blocked: overflows
  br label %test
exit:
  ret void
}
!0 = !{}
