; The bodies of the loops may run zero times. A load leaves only if its memory is sure to be there.
target datalayout = "e-i64:64"
@array = global [4 x i32] zeroinitializer, align 4
@table = external constant i32
@optional = extern_weak global i32
@other_name = alias i32, ptr @array

define void @kinds_of_memory(ptr align 4 dereferenceable_or_null(4) %nullable, ptr byval(i32) align 4 %copy, i32 %n, i1 %c) {
entry:
  %fixed = alloca i32, i32 2
  %sized = alloca i32, i32 %n
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i32, ptr @array ; hoisted: cannot trap
  load i32, ptr @table ; hoisted: is constant
  load i32, ptr %copy ; hoisted: cannot trap
  load i64, ptr %fixed, align 4 ; hoisted: cannot trap
  load i64, ptr %copy, align 4 ; blocked: outside the bounds
  load <vscale x 1 x i32>, ptr @array, align 4 ; blocked: outside the bounds
  load i32, ptr @optional ; blocked: whose size is not known
  load i32, ptr @other_name ; hoisted: cannot trap
  load i32, ptr %nullable ; blocked: which may be null
  load i32, ptr %sized ; blocked: whose size is not known
  br label %test
exit:
  ret void
}

define void @addresses(i64 noundef %k, i64 %maybe_poison, i1 %c) {
entry:
  %low = and i64 %k, 3
  %doubtful = and i64 %maybe_poison, 3
  %frozen = freeze i64 %maybe_poison
  %settled = and i64 %frozen, 3
  %undefined = and i64 undef, 3
  %0 = getelementptr inbounds i32, ptr @array, i64 %low
  %1 = getelementptr inbounds i32, ptr @array, i64 %doubtful
  %2 = getelementptr inbounds i32, ptr @array, i64 %settled
  %3 = getelementptr inbounds i32, ptr @array, i64 %undefined
  %4 = getelementptr inbounds i8, ptr @array, i64 %low
  %far = getelementptr inbounds i8, ptr @array, i64 100
  %back = getelementptr inbounds i8, ptr %far, i64 -100
  %also_back = getelementptr i8, ptr %far, i64 -100
  %before = getelementptr i8, ptr @array, i64 -4
  %forward = getelementptr inbounds i8, ptr %before, i64 4
  %shared = addrspacecast ptr @array to ptr addrspace(3)
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i32, ptr %0 ; hoisted
  load i32, ptr %1 ; blocked: through %maybe_poison
  load i32, ptr %2 ; hoisted
  load i32, ptr %3 ; blocked: through undef
  load i32, ptr %4 ; blocked: needs an alignment
  load i32, ptr %4, align 1 ; hoisted
  load i32, ptr %back ; blocked: is poison
  load i32, ptr %also_back ; blocked: is poison
  load i32, ptr %forward ; blocked: is poison
  load i32, ptr addrspace(3) %shared ; blocked: is poison
  br label %test
exit:
  ret void
}

define void @divisions(i32 noundef %x, i8 noundef %byte, ptr noundef %p, <2 x i32> %v, i1 %c) {
entry:
  %small = zext i8 %byte to i32
  %natural = zext nneg i8 %byte to i32
  %fits = add nsw i32 %small, 1
  %claimed = add i32 %natural, 1
  %sum = add nsw i32 %x, %x
  %low = and i32 %sum, 7
  %from_sum = add i32 %low, 1
  %joined = or disjoint i32 %small, 1
  %end = getelementptr inbounds i8, ptr %p, i64 8
  %at_end = icmp eq ptr %end, null
  %by_address = select i1 %at_end, i32 1, i32 2
  %is_zero = icmp eq i32 %x, 0
  %by_number = select i1 %is_zero, i32 1, i32 2
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  udiv i32 %x, %fits ; hoisted
  udiv i32 %x, %by_number ; hoisted
  udiv i32 %x, %claimed ; blocked: through %natural
  udiv i32 %x, %from_sum ; blocked: through %sum
  udiv i32 %x, %by_address ; blocked: through %at_end
  urem i32 %x, %joined ; blocked: traps if %joined is zero
  srem i32 %x, -1 ; blocked: overflows if %x is the least integer, and
  sdiv <2 x i32> %v, splat (i32 3) ; hoisted
  sdiv <2 x i32> %v, <i32 3, i32 -1> ; blocked: overflows
  udiv <2 x i32> %v, <i32 3, i32 0> ; blocked: divides by zero
  udiv <2 x i32> %v, <i32 3, i32 poison> ; blocked: is zero
  br label %test
exit:
  ret void
}

declare void @may_free(ptr)
declare void @keeps(ptr) nofree
define void @freed(ptr noalias align 4 dereferenceable(4) %p, ptr noalias align 4 dereferenceable(4) %q, ptr noalias align 4 dereferenceable(4) %frame, i1 %c) {
entry:
  call void @may_free(ptr captures(none) %p)
  call void @keeps(ptr captures(none) %q)
  call void @llvm.coro.destroy(ptr captures(none) %frame)
  br label %test
test:
  br i1 %c, label %body, label %exit
body:
  load i32, ptr %p ; blocked: may free
  load i32, ptr %q ; hoisted
  load i32, ptr %frame ; blocked: may free
  br label %test
exit:
  ret void
}

; A sanitizer would report a race, or a read out of scope, that the program does not have.
define void @sanitized(i1 %c) sanitize_thread {
entry:
  br label %test
test:
  load i32, ptr @array ; hoisted: surely runs
  br i1 %c, label %body, label %exit
body:
  load i32, ptr @array ; blocked: sanitize_thread
  br label %test
exit:
  ret void
}
