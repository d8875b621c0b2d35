; What running programs call: the checks, the allocator and MLIR's prints. Numbers given to @stop are `runner.Cause`s.
;
; Each byte of memory has a 16-bit tag. Bits 0-13 number its object, and 0 is no object. Bit 14 says that the object is
; on the stack. Bit 15 says that the byte is undefined, as long as it still holds @mlirnb.fill: the C library writes to
; memory without telling us.

@mlirnb.checked = global i64 0
@mlirnb.variant = global i64 0
@mlirnb.fill = global i64 0
@mlirnb.steps = global i64 0
@mlirnb.step_limit = global i64 -1
@mlirnb.counters = global ptr null
@mlirnb.on_fault = global ptr null
; One pointer for each 16 MB of addresses, to their tags.
@mlirnb.directory = global ptr null
@objects = internal global i16 0
@noise = internal global i64 0

declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)

define internal void @stop(i64 %cause, i64 %line) noinline cold {
  %handler = load ptr, ptr @mlirnb.on_fault
  call void %handler(i64 %cause, i64 %line)
  unreachable
}

define void @mlirnb.forbid(i1 %happened, i64 %cause, i64 %line) {
  br i1 %happened, label %fault, label %fine
fault:
  call void @stop(i64 %cause, i64 %line)
  unreachable
fine:
  ret void
}

define internal void @work(i64 %amount) {
  %before = load i64, ptr @mlirnb.steps
  %after = add i64 %before, %amount
  store i64 %after, ptr @mlirnb.steps
  %limit = load i64, ptr @mlirnb.step_limit
  %over = icmp ugt i64 %after, %limit
  call void @mlirnb.forbid(i1 %over, i64 4, i64 0)
  ret void
}

define void @mlirnb.step() {
  call void @work(i64 1)
  ret void
}

define void @mlirnb.count(i64 %number) {
  %counters = load ptr, ptr @mlirnb.counters
  %counter = getelementptr i64, ptr %counters, i64 %number
  %before = load i64, ptr %counter
  %after = add i64 %before, 1
  store i64 %after, ptr %counter
  ret void
}

; In [-1, 1]. Variants 1 and 2 always round one way, as a long sum of equal terms does.
define double @mlirnb.noise() {
  %variant = load i64, ptr @mlirnb.variant
  %before = load i64, ptr @noise
  %seeded = add i64 %before, %variant
  %after = mul i64 %seeded, 6364136223846793005
  store i64 %after, ptr @noise
  %wide = sitofp i64 %after to double
  %random = fdiv double %wide, 0x43E0000000000000
  %is_up = icmp eq i64 %variant, 1
  %is_down = icmp eq i64 %variant, 2
  %up = select i1 %is_up, double 1.0, double %random
  %result = select i1 %is_down, double -1.0, double %up
  ret double %result
}

; Tags

define internal ptr @directory_entry(ptr %byte) {
  %address = ptrtoint ptr %byte to i64
  %high = lshr i64 %address, 24
  %index = and i64 %high, u0x7FFFFF
  %directory = load ptr, ptr @mlirnb.directory
  %entry = getelementptr ptr, ptr %directory, i64 %index
  ret ptr %entry
}

define internal ptr @tag_in(ptr %tags, ptr %byte) {
  %address = ptrtoint ptr %byte to i64
  %index = and i64 %address, u0xFFFFFF
  %tag = getelementptr i16, ptr %tags, i64 %index
  ret ptr %tag
}

define internal i16 @tag(ptr %byte) alwaysinline {
  %entry = call ptr @directory_entry(ptr %byte)
  %tags = load ptr, ptr %entry
  %absent = icmp eq ptr %tags, null
  br i1 %absent, label %none, label %some
none:
  ret i16 0
some:
  %place = call ptr @tag_in(ptr %tags, ptr %byte)
  %tag = load i16, ptr %place
  ret i16 %tag
}

define internal i16 @object_at(ptr %byte) alwaysinline {
  %tag = call i16 @tag(ptr %byte)
  %object = and i16 %tag, u0x7FFF
  ret i16 %object
}

define internal i1 @is_undefined(ptr %byte) alwaysinline {
  %tag = call i16 @tag(ptr %byte)
  %marked = icmp slt i16 %tag, 0
  br i1 %marked, label %look, label %defined
look:
  %value = load i8, ptr %byte
  %fill = load i8, ptr @mlirnb.fill
  %untouched = icmp eq i8 %value, %fill
  ret i1 %untouched
defined:
  ret i1 false
}

define internal void @set_tags(ptr %start, i64 %size, i16 %tag) {
begin:
  br label %test
test:
  %at = phi i64 [ 0, %begin ], [ %next, %write ]
  %more = icmp ult i64 %at, %size
  br i1 %more, label %find, label %done
find:
  %byte = getelementptr i8, ptr %start, i64 %at
  %entry = call ptr @directory_entry(ptr %byte)
  %known = load ptr, ptr %entry
  %absent = icmp eq ptr %known, null
  br i1 %absent, label %allocate, label %write
allocate:
  %new = call ptr @calloc(i64 u0x1000000, i64 2)
  %failed = icmp eq ptr %new, null
  call void @mlirnb.forbid(i1 %failed, i64 5, i64 0)
  store ptr %new, ptr %entry
  br label %write
write:
  %tags = phi ptr [ %known, %find ], [ %new, %allocate ]
  %place = call ptr @tag_in(ptr %tags, ptr %byte)
  store i16 %tag, ptr %place
  %next = add i64 %at, 1
  br label %test
done:
  ret void
}

; Objects

define void @mlirnb.undefine(i1 %wanted, ptr %start, i64 %size) {
  br i1 %wanted, label %mark, label %done
mark:
  %object = call i16 @object_at(ptr %start)
  %tag = or i16 %object, u0x8000
  call void @set_tags(ptr %start, i64 %size, i16 %tag)
  %fill = load i8, ptr @mlirnb.fill
  call void @llvm.memset(ptr %start, i8 %fill, i64 %size, i1 false)
  br label %done
done:
  ret void
}

; Makes the object undefined from this byte to its end.
define void @mlirnb.forget(ptr %start) {
begin:
  %object = call i16 @object_at(ptr %start)
  %exists = icmp ne i16 %object, 0
  br i1 %exists, label %seek, label %done
seek:
  %at = phi i64 [ 0, %begin ], [ %size, %seek ]
  %size = add i64 %at, 1
  %byte = getelementptr i8, ptr %start, i64 %size
  %found = call i16 @object_at(ptr %byte)
  %inside = icmp eq i16 %found, %object
  br i1 %inside, label %seek, label %mark
mark:
  call void @mlirnb.undefine(i1 true, ptr %start, i64 %size)
  br label %done
done:
  ret void
}

define internal void @new_object(ptr %start, i64 %size, i16 %flags) {
  %amount = lshr i64 %size, 3
  call void @work(i64 %amount)
  %last = load i16, ptr @objects
  %wrapped = urem i16 %last, u0x3FFF
  %number = add i16 %wrapped, 1
  store i16 %number, ptr @objects
  %tag = or i16 %number, %flags
  call void @set_tags(ptr %start, i64 %size, i16 %tag)
  ret void
}

define void @mlirnb.object(ptr %start, i64 %size) {
  call void @new_object(ptr %start, i64 %size, i16 0)
  ret void
}

; The 16 bytes after the object are padding, which an earlier frame may have tagged.
define void @mlirnb.stack_object(ptr %start, i64 %size) {
  call void @new_object(ptr %start, i64 %size, i16 u0x4000)
  call void @mlirnb.undefine(i1 true, ptr %start, i64 %size)
  %padding = getelementptr i8, ptr %start, i64 %size
  call void @set_tags(ptr %padding, i64 16, i16 0)
  ret void
}

; Accesses. %base is the pointer that the address was computed from: if it is in an object, the access must be too.

define i1 @mlirnb.read(ptr %base, ptr %start, i64 %size, i64 %alignment, i64 %line) {
begin:
  %empty = icmp eq i64 %size, 0
  br i1 %empty, label %done, label %check
check:
  %object = call i16 @object_at(ptr %start)
  %own = call i16 @object_at(ptr %base)
  %nowhere = icmp eq i16 %object, 0
  %has_own = icmp ne i16 %own, 0
  %another = icmp ne i16 %own, %object
  %strayed = and i1 %has_own, %another
  %outside = or i1 %nowhere, %strayed
  call void @mlirnb.forbid(i1 %outside, i64 1, i64 %line)
  %address = ptrtoint ptr %start to i64
  %mask = sub i64 %alignment, 1
  %low = and i64 %address, %mask
  %misaligned = icmp ne i64 %low, 0
  call void @mlirnb.forbid(i1 %misaligned, i64 2, i64 %line)
  br label %each
each:
  %at = phi i64 [ 0, %check ], [ %next, %each ]
  %so_far = phi i1 [ false, %check ], [ %any, %each ]
  %byte = getelementptr i8, ptr %start, i64 %at
  %found = call i16 @object_at(ptr %byte)
  %left = icmp ne i16 %found, %object
  call void @mlirnb.forbid(i1 %left, i64 1, i64 %line)
  %undefined = call i1 @is_undefined(ptr %byte)
  %any = or i1 %so_far, %undefined
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %size
  br i1 %more, label %each, label %done
done:
  %result = phi i1 [ false, %begin ], [ %any, %each ]
  ret i1 %result
}

; Called before the write itself.
define void @mlirnb.write(ptr %base, ptr %start, i64 %size, i64 %alignment, i64 %line) {
  %was_undefined = call i1 @mlirnb.read(ptr %base, ptr %start, i64 %size, i64 %alignment, i64 %line)
  %object = call i16 @object_at(ptr %start)
  call void @set_tags(ptr %start, i64 %size, i16 %object)
  ret void
}

; Called before the copy itself. Each byte stays as defined as it was.
define void @mlirnb.copy(ptr %to, ptr %from, i64 %size, i1 %must_be_apart, i64 %line) {
begin:
  %amount = lshr i64 %size, 3
  %partly_undefined = call i1 @mlirnb.read(ptr %from, ptr %from, i64 %size, i64 1, i64 %line)
  %ignored = call i1 @mlirnb.read(ptr %to, ptr %to, i64 %size, i64 1, i64 %line)
  call void @work(i64 %amount)
  %target = ptrtoint ptr %to to i64
  %source = ptrtoint ptr %from to i64
  %ahead = sub i64 %target, %source
  %distance = call i64 @llvm.abs(i64 %ahead, i1 false)
  %near = icmp ult i64 %distance, %size
  %moves = icmp ne i64 %distance, 0
  %overlaps = and i1 %near, %moves
  %forbidden = and i1 %overlaps, %must_be_apart
  call void @mlirnb.forbid(i1 %forbidden, i64 3, i64 %line)
  %object = call i16 @object_at(ptr %to)
  %backwards = icmp sgt i64 %ahead, 0
  br i1 %partly_undefined, label %each, label %whole
whole:
  call void @set_tags(ptr %to, i64 %size, i16 %object)
  ret void
each:
  %copied = phi i64 [ 0, %begin ], [ %next, %each ]
  %next = add i64 %copied, 1
  %from_end = sub i64 %size, %next
  %at = select i1 %backwards, i64 %from_end, i64 %copied
  %old = getelementptr i8, ptr %from, i64 %at
  %new = getelementptr i8, ptr %to, i64 %at
  %old_tag = call i16 @tag(ptr %old)
  %mark = and i16 %old_tag, u0x8000
  %new_tag = or i16 %object, %mark
  call void @set_tags(ptr %new, i64 1, i16 %new_tag)
  %more = icmp ult i64 %next, %size
  br i1 %more, label %each, label %done
done:
  ret void
}

; For after the call: marks the undefined bytes in %marks. It gives 0 if a byte is in no object or on the stack.
define i64 @mlirnb.survey(ptr %start, i64 %size, ptr %marks) {
begin:
  br label %test
test:
  %at = phi i64 [ 0, %begin ], [ %next, %mark ]
  %more = icmp ult i64 %at, %size
  br i1 %more, label %look, label %done
look:
  %byte = getelementptr i8, ptr %start, i64 %at
  %object = call i16 @object_at(ptr %byte)
  %less_one = sub i16 %object, 1
  %lasts = icmp ult i16 %less_one, u0x3FFF
  br i1 %lasts, label %mark, label %done
mark:
  %undefined = call i1 @is_undefined(ptr %byte)
  %value = zext i1 %undefined to i8
  %place = getelementptr i8, ptr %marks, i64 %at
  store i8 %value, ptr %place
  %next = add i64 %at, 1
  br label %test
done:
  %result = phi i64 [ 1, %test ], [ 0, %look ]
  ret i64 %result
}

; For after the call: how many bytes its object has from %start on, going by %step. None if it is on the stack.
define i64 @mlirnb.reach(ptr %start, i64 %step) {
begin:
  %object = call i16 @object_at(ptr %start)
  %less_one = sub i16 %object, 1
  %lasts = icmp ult i16 %less_one, u0x3FFF
  br i1 %lasts, label %seek, label %done
seek:
  %passed = phi i64 [ 0, %begin ], [ %size, %seek ]
  %size = add i64 %passed, 1
  %at = mul i64 %size, %step
  %byte = getelementptr i8, ptr %start, i64 %at
  %found = call i16 @object_at(ptr %byte)
  %inside = icmp eq i16 %found, %object
  br i1 %inside, label %seek, label %done
done:
  %result = phi i64 [ 0, %begin ], [ %size, %seek ]
  ret i64 %result
}

; The heap. Before each object is a header: the allocation, the object's size, and the object's own address as a seal.

define ptr @mlirnb.aligned_alloc(i64 %wanted, i64 %size) {
  %huge = icmp ugt i64 %size, u0xFFFFFFFFFF
  call void @mlirnb.forbid(i1 %huge, i64 5, i64 0)
  %alignment = call i64 @llvm.umax(i64 %wanted, i64 64)
  %variant = load i64, ptr @mlirnb.variant
  %units = add i64 %variant, 1
  %lead = mul i64 %alignment, %units
  %mask = sub i64 %alignment, 1
  %last = or i64 %size, %mask
  %rounded = add i64 %last, 1
  %total = add i64 %lead, %rounded
  %allocation = call ptr @aligned_alloc(i64 %alignment, i64 %total)
  %failed = icmp eq ptr %allocation, null
  call void @mlirnb.forbid(i1 %failed, i64 5, i64 0)
  %object = getelementptr i8, ptr %allocation, i64 %lead
  %header = getelementptr i8, ptr %object, i64 -24
  %one = insertvalue { ptr, i64, ptr } poison, ptr %allocation, 0
  %two = insertvalue { ptr, i64, ptr } %one, i64 %size, 1
  %all = insertvalue { ptr, i64, ptr } %two, ptr %object, 2
  store { ptr, i64, ptr } %all, ptr %header
  %checked = load i64, ptr @mlirnb.checked
  %is_checked = icmp ne i64 %checked, 0
  br i1 %is_checked, label %track, label %done
track:
  call void @mlirnb.object(ptr %object, i64 %size)
  call void @mlirnb.undefine(i1 true, ptr %object, i64 %size)
  br label %done
done:
  ret ptr %object
}

define ptr @mlirnb.malloc(i64 %size) {
  %object = call ptr @mlirnb.aligned_alloc(i64 1, i64 %size)
  ret ptr %object
}

define ptr @mlirnb.calloc(i64 %count, i64 %each) {
  %product = call { i64, i1 } @llvm.umul.with.overflow(i64 %count, i64 %each)
  %size = extractvalue { i64, i1 } %product, 0
  %huge = extractvalue { i64, i1 } %product, 1
  call void @mlirnb.forbid(i1 %huge, i64 5, i64 0)
  %object = call ptr @mlirnb.malloc(i64 %size)
  call void @llvm.memset(ptr %object, i8 0, i64 %size, i1 false)
  %number = call i16 @object_at(ptr %object)
  %is_tracked = icmp ne i16 %number, 0
  %tracked = select i1 %is_tracked, i64 %size, i64 0
  call void @set_tags(ptr %object, i64 %tracked, i16 %number)
  ret ptr %object
}

; A program may free an argument. That memory is not ours to release.
define void @mlirnb.free(ptr %object) {
  %is_null = icmp eq ptr %object, null
  br i1 %is_null, label %done, label %look
look:
  %header = getelementptr i8, ptr %object, i64 -24
  %fields = load { ptr, i64, ptr }, ptr %header
  %seal = extractvalue { ptr, i64, ptr } %fields, 2
  %is_ours = icmp eq ptr %seal, %object
  %number = call i16 @object_at(ptr %object)
  %is_tracked = icmp ne i16 %number, 0
  br i1 %is_ours, label %release, label %foreign
release:
  %allocation = extractvalue { ptr, i64, ptr } %fields, 0
  %size = extractvalue { ptr, i64, ptr } %fields, 1
  %tracked = select i1 %is_tracked, i64 %size, i64 0
  call void @set_tags(ptr %object, i64 %tracked, i16 0)
  store volatile { ptr, i64, ptr } zeroinitializer, ptr %header
  call void @free(ptr %allocation)
  br label %done
foreign:
  %checked = load i64, ptr @mlirnb.checked
  %ignored = call i1 @mlirnb.read(ptr %object, ptr %object, i64 %checked, i64 1, i64 0)
  call void @mlirnb.forget(ptr %object)
  br label %done
done:
  ret void
}

define ptr @mlirnb.realloc(ptr %old, i64 %size) {
  %new = call ptr @mlirnb.malloc(i64 %size)
  %is_null = icmp eq ptr %old, null
  br i1 %is_null, label %done, label %measure
measure:
  %size_field = getelementptr i8, ptr %old, i64 -16
  %old_size = load i64, ptr %size_field
  %kept = call i64 @llvm.umin(i64 %old_size, i64 %size)
  %checked = load i64, ptr @mlirnb.checked
  %tracked = mul i64 %kept, %checked
  call void @mlirnb.copy(ptr %new, ptr %old, i64 %tracked, i1 false, i64 0)
  call void @llvm.memcpy(ptr %new, ptr %old, i64 %kept, i1 false)
  call void @mlirnb.free(ptr %old)
  br label %done
done:
  ret ptr %new
}

; Calls the program with a stack whose place depends on the variant.
define void @mlirnb.start(ptr %entry, ptr %slots) noinline optnone {
  %variant = load i64, ptr @mlirnb.variant
  %shift = mul i64 %variant, 4176
  %gap = alloca i8, i64 %shift
  store volatile ptr %gap, ptr @gap
  call void %entry(ptr %slots)
  ret void
}
@gap = internal global ptr null

; The prints of MLIR's C runner library

@signed = private constant [5 x i8] c"%lld\00"
@unsigned = private constant [5 x i8] c"%llu\00"
@real = private constant [3 x i8] c"%g\00"
@string = private constant [3 x i8] c"%s\00"
@open = private constant [3 x i8] c"( \00"
@close = private constant [3 x i8] c" )\00"
@comma = private constant [3 x i8] c", \00"
@newline = private constant [2 x i8] c"\0A\00"

define void @mlirnb.printI64(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @signed, i64 %value)
  ret void
}

define void @mlirnb.printU64(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @unsigned, i64 %value)
  ret void
}

; The sign of a NaN is not defined, so it is not printed.
define void @mlirnb.printF64(double %value) {
  %is_nan = fcmp uno double %value, 0.0
  %shown = select i1 %is_nan, double 0x7FF8000000000000, double %value
  call i32 (ptr, ...) @printf(ptr @real, double %shown)
  ret void
}

define void @mlirnb.printF32(float %value) {
  %wide = fpext float %value to double
  call void @mlirnb.printF64(double %wide)
  ret void
}

define void @mlirnb.printString(ptr %text) {
  call i32 (ptr, ...) @printf(ptr @string, ptr %text)
  ret void
}

define void @mlirnb.printOpen() {
  call void @mlirnb.printString(ptr @open)
  ret void
}

define void @mlirnb.printClose() {
  call void @mlirnb.printString(ptr @close)
  ret void
}

define void @mlirnb.printComma() {
  call void @mlirnb.printString(ptr @comma)
  ret void
}

define void @mlirnb.printNewline() {
  call void @mlirnb.printString(ptr @newline)
  ret void
}

; Rounding to bfloat, which older C runtimes lack. The result goes in a float's register.

define float @mlirnb.__truncsfbf2(float %value) {
  %bits = bitcast float %value to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %half = add i32 %odd, u0x7FFF
  %sum = add i32 %bits, %half
  %rounded = lshr i32 %sum, 16
  %is_nan = fcmp uno float %value, 0.0
  %result = select i1 %is_nan, i32 u0x7FC0, i32 %rounded
  %register = bitcast i32 %result to float
  ret float %register
}

define float @mlirnb.__truncdfbf2(double %value) {
  %narrow = fptrunc double %value to float
  %result = call float @mlirnb.__truncsfbf2(float %narrow)
  ret float %result
}
