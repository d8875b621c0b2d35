; Where a thread synchronizes, others may have changed any memory.
define void @orderings(ptr noalias %flag, ptr noalias %data, i1 %c) {
entry:
  br label %relaxed
relaxed:
  atomicrmw add ptr %flag, i32 1 monotonic ; blocked: is atomic
  cmpxchg ptr %flag, i32 0, i32 1 monotonic monotonic ; blocked: is atomic
  store atomic i32 1, ptr %flag unordered, align 4 ; blocked: is atomic
  load i32, ptr %flag ; blocked: overwrites what it reads
  load i32, ptr %data ; hoisted
  br i1 %c, label %relaxed, label %acquire
acquire:
  load atomic i32, ptr %flag acquire, align 4 ; blocked: is atomic
  load i32, ptr %data ; blocked: the load ... may synchronize
  br i1 %c, label %acquire, label %release
release:
  store i32 1, ptr %data ; blocked: the atomicrmw ... may synchronize
  atomicrmw xchg ptr %flag, i32 1 release ; blocked: is atomic
  br i1 %c, label %release, label %exchange
exchange:
  cmpxchg ptr %flag, i32 0, i32 1 monotonic acquire ; blocked: is atomic
  load i32, ptr %data ; blocked: the cmpxchg ... may synchronize
  br i1 %c, label %exchange, label %device
device:
  store volatile i32 1, ptr %flag ; blocked: is volatile
  store i32 1, ptr %data ; blocked: is a volatile write, which may not return
  br i1 %c, label %device, label %exit
exit:
  ret void
}

define void @waits(ptr %flag) nounwind willreturn memory(argmem: readwrite) {
  load atomic i32, ptr %flag acquire, align 4
  ret void
}
declare void @may_wait(ptr captures(none)) nofree nounwind willreturn memory(argmem: readwrite)
declare void @never_waits(ptr captures(none)) nosync nofree nounwind willreturn memory(argmem: readwrite)
declare void @barrier() convergent nounwind willreturn
define void @acquires_behind_attributes(ptr noalias %flag, ptr %data, ptr noalias %own, i1 %c) {
entry:
  br label %body
body:
  call void @waits(ptr %flag) ; blocked: it runs the load ... is atomic
  load i32, ptr %data ; blocked: may synchronize with other threads, through the load
  br i1 %c, label %body, label %unseen
unseen:
  call void @may_wait(ptr %flag) ; blocked: may synchronize
  load i32, ptr %data ; blocked: may synchronize
  br i1 %c, label %unseen, label %nosync
nosync:
  call void @never_waits(ptr %flag) ; blocked: may write what it reads
  load i32, ptr %data ; hoisted
  br i1 %c, label %nosync, label %together
together:
  call void @barrier() ; blocked: convergent
  load i32, ptr %own ; blocked: may synchronize
  br i1 %c, label %together, label %exit
exit:
  ret void
}

@mine = thread_local global [2 x i32] zeroinitializer
@ours = global [2 x i32] zeroinitializer
declare i64 @thread_number() nounwind willreturn memory(none)
define ptr @address_of_mine() nounwind willreturn memory(none) {
  ret ptr @mine
}
define ptr @address_of_ours() nounwind willreturn memory(none) {
  ret ptr @ours
}
define void @a_coroutine_may_resume_on_another_thread(i64 %k, ptr noalias %shared, i1 %c) presplitcoroutine {
entry:
  %local = alloca i32
  br label %loop
loop:
  call ptr @llvm.threadlocal.address.p0(ptr @mine) ; blocked: may depend on the thread
  getelementptr i32, ptr @mine, i64 %k ; blocked: may depend on the thread
  getelementptr i32, ptr getelementptr (i8, ptr @mine, i64 4), i64 %k ; blocked: may depend on the thread
  getelementptr i32, ptr @ours, i64 %k ; hoisted
  call i64 @thread_number() ; blocked: may depend on the thread
  call ptr @address_of_mine() ; blocked: may depend on the thread
  call ptr @address_of_ours() ; hoisted
  call i64 @llvm.ctpop.i64(i64 %k) ; hoisted
  load i32, ptr %shared ; blocked: may overwrite
  load i32, ptr %local ; hoisted
  call i8 @llvm.coro.suspend(token none, i1 false) ; blocked: tied to its place
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @a_plain_function_stays_on_its_thread(i1 %c) {
entry:
  br label %loop
loop:
  call ptr @llvm.threadlocal.address.p0(ptr @mine) ; hoisted
  call i64 @thread_number() ; hoisted
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
