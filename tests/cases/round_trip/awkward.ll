%0 = type { i32, i32 }
%"a type" = type { %0, <2 x ptr> }
@"odd name" = private constant [4 x i8] c"a%0\00"
@target = global ptr blockaddress(@jumps, %3)

declare i32 @personality(...)
declare void @may_throw(ptr byval(%0), ...)

define i32 @exceptions(ptr %0, i32 %"the count") personality ptr @personality {
  %2 = alloca %0
  %3 = getelementptr %0, ptr %0, i32 %"the count", i32 1
  %4 = load %0, ptr %2
  invoke void (ptr, ...) @may_throw(ptr byval(%0) %3, %0 %4, ptr getelementptr (i8, ptr @"odd name", i64 1))
      to label %"fine day" unwind label %5
"fine day":
  %asm = call i32 asm "mov %0, $0; #, !x", "=r"()
  ret i32 %asm
5:
  %6 = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %6
}

define void @jumps(ptr %0) !dbg !2 {
  #dbg_value(ptr %0, !4, !DIExpression(), !5)
  %2 = cmpxchg ptr %0, i32 0, i32 1 syncscope("agent") acq_rel monotonic, !dbg !5
  indirectbr ptr %0, [label %3]
3:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3)
!2 = distinct !DISubprogram(name: "jumps", unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !DILocalVariable(name: "p", scope: !2)
!5 = !DILocation(line: 1, scope: !2)
