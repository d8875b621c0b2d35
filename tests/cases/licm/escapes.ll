; A store through a pointer of unknown origin can reach a local variable only if that escapes.
declare void @looks(ptr captures(none))
declare void @keeps(ptr)
define void @spills(ptr captures(none) %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  ret void
}
define void @ways_out(ptr %slot, i64 %address, i1 %c) !dbg !2 {
entry:
  %stored = alloca i32
  %exchanged = alloca i32
  %numbered = alloca i32
  %packed = alloca i32
  %spread = alloca i32
  %kept = alloca i32
  %spilled = alloca i32
  %seen = alloca i32
  %compared = alloca i32
  %described = alloca i32
  store ptr %stored, ptr %slot
  atomicrmw xchg ptr %slot, ptr %exchanged monotonic
  ptrtoint ptr %numbered to i64
  insertvalue { ptr } poison, ptr %packed, 0
  getelementptr i8, ptr %spread, <2 x i64> zeroinitializer
  call void @keeps(ptr %kept)
  call void @spills(ptr %spilled)
  call void @looks(ptr %seen)
  icmp eq ptr %compared, %slot
  %unknown = inttoptr i64 %address to ptr
  br label %loop
loop:
  %x = load i32, ptr %stored ; blocked: escapes through the store
  load i32, ptr %exchanged ; blocked: escapes through the atomicrmw
  load i32, ptr %numbered ; blocked: escapes through the ptrtoint
  load i32, ptr %packed ; blocked: escapes through the insertvalue
  load i32, ptr %spread ; blocked: escapes through the getelementptr
  load i32, ptr %kept ; blocked: escapes through the call
  load i32, ptr %spilled ; blocked: escapes through the call
  load i32, ptr %seen ; hoisted: never escapes
  load i32, ptr %compared ; hoisted: never escapes
    #dbg_value(ptr %described, !3, !DIExpression(), !4)
  load i32, ptr %described ; hoisted: never escapes
  store i32 %x, ptr %unknown
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @choices_are_followed(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  %d = alloca i32
  %e = alloca i32
  %either = select i1 %c, ptr %a, ptr %b
  %same = bitcast ptr %d to ptr
  br label %loop
loop:
  %p = phi ptr [ %either, %entry ], [ %same, %loop ]
  store i32 0, ptr %p
  load i32, ptr %b ; blocked: Both may be in %b
  load i32, ptr %d ; blocked: Both may be in %d
  load i32, ptr %e ; hoisted
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

@first = global i32 0
@second = global i32 0
@other_name = alias i32, ptr @first
define void @globals(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %x = load i32, ptr @other_name ; blocked: overwrites what it reads
  load i32, ptr %p ; blocked: A caller may pass @first as %p
  load i32, ptr @second ; hoisted: separate globals
  store i32 %x, ptr @first
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !5)
!2 = distinct !DISubprogram(name: "ways_out", unit: !1, spFlags: DISPFlagDefinition)
!3 = !DILocalVariable(name: "described", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
!5 = !DIFile(filename: "a.c", directory: "")
