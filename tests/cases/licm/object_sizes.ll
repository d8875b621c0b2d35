; What a pointer cannot point into, because the object is too small or is known to be another.
target datalayout = "e-i64:64"
@flag = global i16 0, align 2
@padded = global i16 0, align 8
@elsewhere = external global i16, align 2
@overridden = weak global i16 0, align 2
@cell = global i32 0
@mine = thread_local global i32 0
@second_name = alias i32, ptr @cell
@third_name = alias i32, ptr @second_name
@weak_name = weak alias i32, ptr @cell
@name_of_weak = alias i16, ptr @overridden
@middle = alias i16, getelementptr (i8, ptr @cell, i64 2)
declare ptr @same(ptr returned)
declare ptr @some(ptr)
declare ptr @llvm.threadlocal.address.p0(ptr)
declare float @logf(float) nounwind willreturn nofree memory(errnomem: write)
declare float @parse(ptr) nounwind willreturn memory(argmem: read, errnomem: write)
declare void @keep(ptr)

define void @wide_store(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i16, ptr @flag ; hoisted: An access of 4 bytes does not fit in @flag
  load i16, ptr @padded ; blocked: A caller may pass
  load i16, ptr @elsewhere ; blocked: A caller may pass
  load i16, ptr @overridden ; blocked: A caller may pass
  load i16, ptr @cell ; blocked: A caller may pass
  store i32 %i, ptr %p, align 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @narrow_store(ptr %p, ptr dereferenceable(3) %large, ptr dereferenceable(2) %small, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr %p, align 2 ; hoisted: does not fit in @flag
  load i8, ptr %large ; hoisted: %large points at 3 bytes or more
  load i16, ptr %p ; blocked: A caller may pass
  load i8, ptr %small ; blocked: A caller may pass
  store i16 %i, ptr @flag
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @later_fields(ptr %p, i1 %more) {
entry:
  %field = getelementptr inbounds i8, ptr %p, i64 2
  %overlapping = getelementptr inbounds i8, ptr %p, i64 1
  %unchecked = getelementptr i8, ptr %p, i64 2
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ 1, %loop ]
  load i8, ptr %field ; hoisted: %field is at least 2 bytes into its object
  load i8, ptr %overlapping ; blocked: A caller may pass
  load i8, ptr %unchecked ; blocked: A caller may pass
  store i16 %i, ptr @cell
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @other_names(i1 %more) {
entry:
  %returned = call ptr @same(ptr @cell)
  %written = call ptr @same(ptr @flag)
  %unknown = call ptr @some(ptr @cell)
  %local = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ 1, %loop ]
  load i8, ptr %returned ; hoisted: separate globals
  load i8, ptr %local ; hoisted: separate globals
  load i8, ptr @third_name ; hoisted: separate globals
  load i8, ptr %written ; blocked: overwrites what it reads
  load i8, ptr %unknown ; blocked: may point anywhere
  load i8, ptr @weak_name ; blocked: may point anywhere
  load i8, ptr @name_of_weak ; blocked: may point anywhere
  load i8, ptr @middle ; blocked: may point anywhere
  store i16 %i, ptr @flag
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @errno(ptr %p, i1 %more) {
entry:
  %local = alloca i32
  call void @keep(ptr %local)
  br label %loop
loop:
  %x = phi float [ 2.0, %entry ], [ %y, %loop ]
  load double, ptr %p ; hoisted: An access of 8 bytes does not fit in errno
  load float, ptr %p, !tbaa !4 ; hoisted: TBAA tags
  load i32, ptr %local ; hoisted: %local is not errno
  load i32, ptr %p, !tbaa !3 ; blocked: the call
  load float, ptr %p ; blocked: the call
  load i32, ptr @cell ; blocked: the call
  %y = call float @logf(float %x), !tbaa !3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tag_of_other_memory(ptr %p, ptr noalias %text, i1 %more) {
entry:
  br label %loop
loop:
  load i32, ptr %p, !tbaa !3 ; blocked: It can reach errno
  call float @parse(ptr %text), !tbaa !4 ; blocked: cannot be seen from here
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"C"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
