; Each loop calls code that may write anything.
declare void @anything(ptr, i32)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)

define void @promised(ptr %p, ptr noalias readonly %both, ptr readonly %unwritten, ptr noalias %alone, i1 %more) {
entry:
  call void @anything(ptr %alone, i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %p, !invariant.load !0 ; hoisted: invariant load says that this memory never changes
  load i32, ptr %p, !tbaa !3 ; hoisted: immutable TBAA tag
  load i32, ptr %both ; hoisted: %both is noalias and readonly
  load i32, ptr %p, !tbaa !4 ; blocked: the call
  load i32, ptr %unwritten ; blocked: the call
  load i32, ptr %alone ; blocked: escapes
  load volatile i32, ptr %p, !invariant.load !0 ; blocked: is volatile
  call void @anything(ptr %both, i32 %i)
  load i32, ptr %p, !invariant.load !0 ; blocked: whose size is not known, and the call
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @contradicted(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %p, !invariant.load !0 ; blocked: never changes. But this write can reach it
  store i32 %i, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @marked(ptr %p, ptr %ended, ptr %sometimes, ptr %later, ptr %unsized, i1 %c, i1 %more) {
entry:
  %inside = getelementptr inbounds i8, ptr %p, i64 4
  %beyond = getelementptr inbounds i8, ptr %p, i64 6
  call ptr @llvm.invariant.start.p0(i64 8, ptr %p)
  call ptr @llvm.invariant.start.p0(i64 -1, ptr %unsized)
  %token = call ptr @llvm.invariant.start.p0(i64 4, ptr %ended)
  call void @llvm.invariant.end.p0(ptr %token, i64 4, ptr %ended)
  br i1 %c, label %mark, label %loop
mark:
  call ptr @llvm.invariant.start.p0(i64 4, ptr %sometimes)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %mark ], [ 1, %loop ]
  load i32, ptr %inside ; hoisted: is constant from
  load i32, ptr %beyond, align 2 ; blocked: may overwrite
  load i32, ptr %unsized ; blocked: may overwrite
  load i32, ptr %ended ; blocked: may overwrite
  load i32, ptr %sometimes ; blocked: may overwrite
  load i32, ptr %later ; blocked: may overwrite
  call void @anything(ptr %p, i32 %i)
  br i1 %more, label %loop, label %exit
exit:
  call ptr @llvm.invariant.start.p0(i64 4, ptr %later)
  ret void
}

define void @marked_in_the_loop(ptr %p, ptr %q, ptr %other, i1 %more) {
entry:
  br label %writing
writing:
  %i = phi i32 [ 0, %entry ], [ 1, %writing ]
  store i32 %i, ptr %other
  call ptr @llvm.invariant.start.p0(i64 4, ptr %p) ; blocked: marks the point
  load i32, ptr %p ; blocked: the store
  br i1 %more, label %writing, label %reading
reading:
  call ptr @llvm.invariant.start.p0(i64 4, ptr %q) ; blocked: marks the point
  load i32, ptr %q ; hoisted: writes no memory
  br i1 %more, label %reading, label %exit
exit:
  ret void
}

!0 = !{}
!1 = !{!"C"}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0, i64 1}
!4 = !{!2, !2, i64 0, i64 0}
