; Scopes a and b share a domain, and c has its own.
declare void @opaque(ptr) nounwind willreturn nofree nosync
declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @one_domain_is_enough(ptr %p, ptr %q, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %p, !alias.scope !10 ; hoisted: alias scopes say that they never overlap
  load i32, ptr %p, !alias.scope !14 ; hoisted: alias scopes
  load i32, ptr %p, !noalias !12 ; hoisted: alias scopes
  load i32, ptr %p, !alias.scope !13 ; blocked: may be one buffer
  load i32, ptr %p, !alias.scope !11 ; blocked: may be one buffer
  load i32, ptr %p, !alias.scope !12 ; blocked: may be one buffer
  load i32, ptr %p, !noalias !10 ; blocked: may be one buffer
  load i32, ptr %p ; blocked: may be one buffer
  store i32 %i, ptr %q, !noalias !10, !alias.scope !12
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @calls(ptr %p, ptr %q, i1 %more) {
entry:
  br label %loop
loop:
  load i32, ptr %p, !alias.scope !10 ; hoisted: alias scopes
  load i32, ptr %p, !alias.scope !11 ; blocked: the call
  call void @opaque(ptr %q), !noalias !10 ; blocked: cannot be seen from here
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; This is what inlining a function with a `noalias` argument into the outer loop leaves.
define void @declared_in_the_outer_loop(ptr %p, ptr %q, i1 %more) {
entry:
  br label %outer
outer:
  call void @llvm.experimental.noalias.scope.decl(metadata !10) ; blocked: declares an alias scope
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ 1, %inner ]
  load i32, ptr %p, !alias.scope !10 ; hoisted blocked: say that they never overlap ... hold only within one trip
  store i32 %i, ptr %q, !noalias !10
  br i1 %more, label %inner, label %latch
latch:
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

define void @declared_after_the_load(ptr %p, ptr %q, i1 %more) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %p, !alias.scope !10 ; blocked: hold only within one trip
  load i32, ptr %p, !alias.scope !14 ; hoisted: alias scopes
  store i32 %i, ptr %q, !noalias !14
  call void @llvm.experimental.noalias.scope.decl(metadata !10) ; blocked: declares an alias scope
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @contradicted(ptr %row, i64 %k) {
entry:
  %fifth = getelementptr inbounds i16, ptr %row, i64 4
  %chosen = getelementptr inbounds i16, ptr %row, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  load i16, ptr %fifth, !alias.scope !10 ; blocked: alias scopes say ... by their addresses they can
  load i16, ptr %chosen, !alias.scope !10 ; hoisted: alias scopes
  %at = getelementptr inbounds i16, ptr %row, i64 %i
  store i16 1, ptr %at, !noalias !10
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 6
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @punned(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load float, ptr %p, !tbaa !23 ; blocked: TBAA tags ... by their addresses they can
  store i32 %i, ptr %p, !tbaa !24
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0, !"a"}
!2 = distinct !{!2, !0, !"b"}
!3 = distinct !{!3, !"another domain"}
!4 = distinct !{!4, !3, !"c"}
!10 = !{!1}
!11 = !{!2}
!12 = !{!4}
!13 = !{!1, !2}
!14 = !{!1, !4}
!20 = !{!"C"}
!21 = !{!"float", !20, i64 0}
!22 = !{!"int", !20, i64 0}
!23 = !{!21, !21, i64 0}
!24 = !{!22, !22, i64 0}
