; struct pair { int first, second; }; the store is to `first`.
define void @f(ptr %p, ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  %x = load i32, ptr %q, !tbaa !10 ; blocked: may be one buffer
  load i32, ptr %q, !tbaa !13 ; blocked: may be one buffer
  load i8, ptr %q, !tbaa !12 ; blocked: may be one buffer
  load i32, ptr %q ; blocked: may be one buffer
  load float, ptr %q, !tbaa !15 ; blocked: may be one buffer
  load float, ptr %q, !tbaa !11 ; hoisted: TBAA tags, "float" and "int" at byte 0 of "pair"
  load i32, ptr %q, !tbaa !14 ; hoisted: "int" at byte 4 of "pair"
  store i32 %x, ptr %p, !tbaa !13
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"another language"}
!6 = !{!"real", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
