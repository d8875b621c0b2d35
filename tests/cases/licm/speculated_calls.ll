; The bodies of the loops may run zero times. A call leaves only if nothing in it or on it can go wrong.
define i32 @twice(i32 %x) #0 {
  %y = add i32 %x, %x
  ret i32 %y
}
define i32 @inverse(i32 %x) #0 {
  %y = udiv i32 1, %x
  ret i32 %y
}
define i32 @branches(i1 %c) #0 {
  br i1 %c, label %one, label %other
one:
  ret i32 1
other:
  ret i32 2
}
define i32 @never() #0 {
  unreachable
}
define i32 @jumps(ptr %to) #0 {
  indirectbr ptr %to, [ label %there ]
there:
  ret i32 0
}
; It is undefined to call this with an even number, since it then breaks its promise to return.
define i32 @spins(i32 %x) #0 {
  %frozen = freeze i32 %x
  %low = and i32 %frozen, 1
  %even = icmp eq i32 %low, 0
  br label %again
again:
  br i1 %even, label %again, label %done
done:
  ret i32 %x
}
define i32 @counts() #0 {
entry:
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 10
  br i1 %more, label %again, label %done
done:
  ret i32 %i
}
define i32 @spills(i32 %x) #0 {
  %slot = alloca i32
  store i32 %x, ptr %slot
  ret i32 %x
}
define i32 @promises_inside(i32 %x) #0 {
  %y = call noundef i32 @twice(i32 %x)
  ret i32 %y
}
define void @what_the_body_does(i32 %x, i1 %c, ptr %p) {
entry:
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  call i32 @twice(i32 %x) ; hoisted: cannot trap
  call i32 @counts() ; hoisted: cannot trap
  call i32 @inverse(i32 %x) ; blocked: it runs the udiv ... is zero
  call i32 @branches(i1 %c) ; blocked: it runs the br ... undefined if %c is poison
  call i32 @never() ; blocked: must never be reached
  call i32 @jumps(ptr %p) ; blocked: may be no block
  call i32 @spins(i32 %x) ; blocked: may go round for ever
  call i32 @spills(i32 %x) ; blocked: it runs the alloca ... uses memory
  call i32 @promises_inside(i32 %x) ; blocked: has attributes or metadata
  br label %test
exit:
  ret void
}

define i32 @needs_a_value(i32 noundef %x) #0 {
  ret i32 %x
}
define noundef i32 @gives_a_value(i32 %x) #0 {
  ret i32 %x
}
define fastcc i32 @fast(i32 %x) #0 {
  ret i32 %x
}
declare i32 @safe(i32) speculatable #0
declare i32 @safe_with_more(i32, ...) speculatable #0
declare i32 @safe_for_values(i32 noundef) speculatable #0
declare i32 @safe_for_objects(ptr dereferenceable(4)) speculatable #0
define void @attributes(i32 noundef %x, ptr noundef %p, i1 %c) {
entry:
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  call i32 @needs_a_value(i32 %x) ; blocked: attribute noundef
  call i32 @gives_a_value(i32 %x) ; blocked: attribute noundef
  call fastcc i32 @fast(i32 %x) ; hoisted
  call i32 @fast(i32 %x) ; blocked: another type or calling convention
  call i32 @twice(ptr %p) ; blocked: another type or calling convention
  call i32 @twice(i32 %x) noreturn ; blocked: attribute noreturn
  call i32 @safe(i32 noundef %x) ; hoisted
  call i32 (i32, ...) @safe_with_more(i32 %x, i32 %x) ; hoisted
  call i32 @safe_for_values(i32 range(i32 0, 4) %x) ; blocked: attribute noundef
  call i32 @safe_for_objects(ptr %p) ; blocked: attribute dereferenceable
  br label %test
exit:
  ret void
}

define i32 @wide(i32 %x) #0 "target-features"="+sse2,+avx2" {
  ret i32 %x
}
define i32 @narrow(i32 %x) #0 "target-features"="+sse2,-avx2" "tune-cpu"="znver3" {
  ret i32 %x
}
define i32 @for_one_processor(i32 %x) #0 "target-cpu"="skylake" {
  ret i32 %x
}
define void @a_test_for_a_feature(i32 %x, i1 %has_avx2) "target-features"="+sse2,+x87" {
entry:
  br label %test
test:
  br i1 %has_avx2, label %body, label %exit
body:
  call i32 @wide(i32 %x) ; blocked: needs other target-features
  call i32 @for_one_processor(i32 %x) ; blocked: needs other target-cpu
  call i32 @narrow(i32 %x) ; hoisted
  br label %test
exit:
  ret void
}
attributes #0 = { nounwind willreturn memory(none) }
