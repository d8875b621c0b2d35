; Locations that are kept in a phi, and ops that sink.

@count = global i32 0
declare void @may_throw() memory(none)
declare void @other()
declare i32 @personality(...)

define void @counter(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %old = load i32, ptr @count ; promoted: what is at @count ... stores it once
  %new = add i32 %old, %i
  store i32 %new, ptr @count
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @back_to_back(ptr %p, i32 %n, i1 %skip) {
entry:
  br i1 %skip, label %second, label %first
first:
  %a = load i32, ptr %p ; promoted: stores it once
  %a1 = lshr i32 %a, 1
  store i32 %a1, ptr %p
  %more = icmp ugt i32 %a1, 100
  br i1 %more, label %first, label %second
second:
  %b = load i32, ptr %p ; promoted: stores it once
  %b1 = lshr i32 %b, 2
  store i32 %b1, ptr %p
  %again = icmp ugt i32 %b1, 3
  br i1 %again, label %second, label %done
done:
  ret void
}

define void @two_latches(ptr %p) {
entry:
  br label %head
head:
  %old = load i8, ptr %p ; promoted: stores it once
  %new = lshr i8 %old, 1
  store i8 %new, ptr %p
  switch i8 %new, label %head [ i8 0, label %done
                                i8 1, label %done
                                i8 9, label %reset ]
reset:
  store i8 4, ptr %p
  br label %head
done:
  ret void
}

define void @tested_at_top(ptr dereferenceable(4) align 4 %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %old = load i32, ptr %p ; promoted: in place of loading it
  %new = add i32 %old, %i
  store i32 %new, ptr %p ; blocked: may end without having stored there
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

define void @caller_may_catch(ptr noalias %p, i1 %more) {
entry:
  br label %head
head:
  %old = load i32, ptr %p ; promoted: in place of loading it
  %new = add i32 %old, 1
  store i32 %new, ptr %p ; blocked: must be up to date at the call ... may unwind
  call void @may_throw()
  br i1 %more, label %head, label %done
done:
  ret void
}

define i32 @local_and_landing_pad(i1 %more) personality ptr @personality {
entry:
  %cell = alloca i32
  store i32 0, ptr %cell
  br label %head
head:
  %old = load i32, ptr %cell ; promoted: stores it once
  %new = add i32 %old, 1
  store i32 %new, ptr %cell
  invoke void @other() to label %middle unwind label %pad
middle:
  store i32 %old, ptr %cell
  invoke void @other() to label %head unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %last = load i32, ptr %cell
  ret i32 %last
}

define i32 @only_the_exit_uses(ptr %table, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr i32, ptr %table, i32 %i ; sunk
  %entry.i = load i32, ptr %at ; sunk: No write in the loop reaches what it reads
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  %last = phi i32 [ %entry.i, %head ]
  ret i32 %last
}

define void @only_the_store_used(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %square = mul i32 %i, %i ; sunk
  store i32 %square, ptr %p ; promoted: stores it once
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
