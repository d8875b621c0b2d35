"""Loops with promises about memory."""

from tests.programs.facts.control import branch, formula, loop, total_of

ALWAYS = "icmp ult i32 %i, 9"


def element(array, index):
    return f"ptr getelementptr (i32, ptr {array}, i32 {index})"


def scopes(rng, name):
    """Trip `i` writes `to[i]`. The read is of `to[k]`, or of other memory, and skips trip `k`."""
    k, is_renewed = rng.randrange(3), rng.random() < 0.5
    declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !20)"
    read, written, are_apart = rng.choice(
        [
            ("!alias.scope !20", "!noalias !20", True),
            ("!noalias !21", "!alias.scope !20", True),
            ("!alias.scope !21", "!noalias !20", False),
            ("!alias.scope !20", "!alias.scope !20", False),
        ]
    )
    source = element("@second" if are_apart and not is_renewed else "@first", k)
    body = loop(
        f"icmp ne i32 %i, {k}",
        f"%x = load i32, ptr %from, {read}",
        entry="" if is_renewed else declaration,
        before=declaration if is_renewed else "",
        after=f"%at = getelementptr i32, ptr %to, i32 %i\nstore i32 %total, ptr %at, {written}",
    )
    return f"""
declare void @llvm.experimental.noalias.scope.decl(metadata)
define i32 @{name}.loop(ptr align 4 dereferenceable(4) %from, ptr %to) {body}
define i32 @{name}() {total_of([f"@{name}.loop({source}, ptr @first)"])}
!10 = distinct !{{!10}}
!11 = distinct !{{!11, !10}}
!12 = distinct !{{!12, !10}}
!20 = !{{!11}}
!21 = !{{!11, !12}}"""


def constants(rng, name):
    """Unseen code changes the element that is read, unless something says that this is constant."""
    at, marked = rng.randrange(3), rng.randrange(1, 4)
    start = f"%token = call ptr @llvm.invariant.start.p0(i64 {4 * marked}, ptr %p)"
    end = f"call void @llvm.invariant.end.p0(ptr %token, i64 {4 * marked}, ptr %p)"
    attributes, entry, metadata, is_constant = rng.choice(
        [
            ("", start, "", at < marked),
            ("", start, "", at < marked),
            ("", f"{start}\n{end}", "", False),
            ("noalias readonly", "", "", True),
            ("readonly", "", "", False),
            ("", "", ", !invariant.load !0", True),
            ("", "", ", !tbaa !33", True),
            ("", "", ", !tbaa !32", False),
        ]
    )
    body = loop(
        ALWAYS,
        f"%x = load i32, ptr %at{metadata}",
        entry=f"{entry}\n%at = getelementptr inbounds i32, ptr %p, i32 {at}\n%bump = load ptr, ptr @unseen_bump",
        after=f"call void %bump({element(f'@{name}.data', 3 if is_constant else at)})",
    )
    return f"""
@{name}.data = global [4 x i32] [i32 5, i32 6, i32 7, i32 8]
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
define i32 @{name}.loop(ptr {attributes} %p) {body}
define i32 @{name}() {total_of([f"@{name}.loop(ptr @{name}.data)"])}
!30 = !{{!"root"}}
!31 = !{{!"int", !30, i64 0}}
!32 = !{{!31, !31, i64 0}}
!33 = !{{!31, !31, i64 0, i64 1}}"""


def nullable(rng, name):
    """A pointer that may be null is read only where it is not. Some test before the loop may or may not show that."""

    def comparison():
        return rng.choice(["icmp ne ptr %p, null", "icmp eq ptr null, %p", "icmp ne i1 %flag, false"])

    direct = "%x = load i32, ptr %p"
    reloaded = "%again = load ptr, ptr %cell, !dereferenceable !1\n%x = load i32, ptr %again, align 1"
    body = loop(
        "icmp ne ptr %p, null",
        rng.choice([direct, direct, reloaded]),
        entry=f"""%cell = alloca ptr
        store ptr %p, ptr %cell
        {formula(rng, "%enter", comparison)}
        {branch(rng, "%enter", "%start", rng.choice(["%stop", "%stop", "%detour"]))}
        stop:
        ret i32 1
        detour:
        br label %start
        start:""",
    ).replace("%entry ]", "%start ]")
    calls = [f"@{name}.loop(ptr {p}, i1 {flag})" for p in ("null", "@first") for flag in ("true", "false")]
    return f"""
define i32 @{name}.loop(ptr align 4 dereferenceable_or_null(4) %p, i1 %flag) {body}
define i32 @{name}() {total_of(calls)}"""


def unmapped(rng, name):
    """A page is given back at some point around an inner loop, which reads it only while it is there."""
    place = rng.choice(["before", "after", "end"])
    is_made_each_trip = rng.random() < 0.5
    make = "%page = call align 4 dereferenceable(4) ptr @mmap(ptr null, i64 4096, i32 3, i32 34, i32 -1, i64 0)"
    free = dict.fromkeys(["before", "after", "end"], "") | {place: "call i32 @munmap(ptr %page, i64 4096)"}
    trips_with_page = {"before": 0, "after": 2 if is_made_each_trip else 1, "end": 2}[place]
    return f"""
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @munmap(ptr, i64)
define i32 @{name}.loop(i32 %trips_with_page) {{
entry:
  {"" if is_made_each_trip else make}
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  {make if is_made_each_trip else ""}
  {free["before"]}
  %is_there = icmp ult i32 %i, %trips_with_page
  br label %inner
inner:
  %go = phi i1 [ %is_there, %outer ], [ false, %body ]
  %seen = phi i32 [ 1, %outer ], [ %x, %body ]
  br i1 %go, label %body, label %latch
body:
  %x = load i32, ptr %page
  br label %inner
latch:
  {free["after"]}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %outer, label %exit
exit:
  {free["end"]}
  ret i32 %seen
}}
define i32 @{name}() {total_of([f"@{name}.loop(i32 {trips_with_page})"])}"""


def names(rng, name):
    """A load and a store of any width reach globals of several sizes by other names, and often meet."""
    sizes = {"@byte": 8, "@half": 16, "@word": 32}
    read_global = rng.choice(list(sizes))
    written_global = rng.choice([read_global, *sizes])

    def reach(result, symbol, argument):
        ways = [symbol, f"{symbol}.alias", argument]
        through = rng.choice(
            ["getelementptr i8, ptr {}, i32 0", "call ptr @same(ptr {})", "call ptr @unmarked(ptr {})"]
        )
        return f"{result} = {through.format(rng.choice(ways))}"

    read, written = (rng.choice([w for w in sizes.values() if w <= sizes[g]]) for g in (read_global, written_global))
    body = loop(
        ALWAYS,
        f"%narrow = load i{read}, ptr %from\n%wide = zext i{read} %narrow to i64\n%x = trunc i64 %wide to i32",
        entry=f"{reach('%from', read_global, '%p')}\n{reach('%to', written_global, '%q')}",
        after=f"%long = zext i32 %i to i64\n%cut = trunc i64 %long to i{written}\nstore i{written} %cut, ptr %to",
    )
    definitions = [f"{g} = global i{bits} 9\n{g}.alias = alias i{bits}, ptr {g}" for g, bits in sizes.items()]
    return (
        "\n".join(definitions)
        + f"""
define weak ptr @same(ptr returned %p) {{
  ret ptr %p
}}
define weak ptr @unmarked(ptr %p) {{
  ret ptr %p
}}
define i32 @{name}.loop(ptr dereferenceable({read // 8}) %p, ptr %q) {body}
define i32 @{name}() {total_of([f"@{name}.loop(ptr {read_global}, ptr {written_global})"])}"""
    )


def fields(rng, name):
    """A store to a later field of what may be a global, which is read at some index."""
    base, field, read = rng.randrange(-1, 2), rng.randrange(1, 3), rng.randrange(3)
    flag = "inbounds" if base >= 0 else ""
    body = loop(
        ALWAYS,
        f"%x = load i32, {element('@second', read)}",
        entry=f"%field = getelementptr {flag} i32, ptr %p, i32 {field}",
        after="store i32 %i, ptr %field",
    )
    return f"""
define i32 @{name}.loop(ptr %p) {body}
define i32 @{name}() {total_of([f"@{name}.loop({element('@second', base)})"])}"""


def errno(rng, name):
    """The logarithm of a negative number sets `errno`, which the loop may be reading."""
    bits, tag = rng.choice([(32, ", !tbaa !42"), (32, ""), (8, ""), (64, ""), (16, ", !tbaa !44")])
    is_errno = bits in (8, 32)
    body = loop(
        ALWAYS,
        f"%read = load i{bits}, ptr %p, align 1{tag}\n%wide = zext i{bits} %read to i128\n%x = trunc i128 %wide to i32",
        after="%negative = sitofp i32 %i to double\n%below = fsub double -1.0, %negative\n"
        "call double @log(double %below), !tbaa !42",
    )
    prologue = "%errno = call ptr @__errno_location()\nstore i32 0, ptr %errno"
    return f"""
declare ptr @__errno_location()
declare double @log(double) nobuiltin nounwind willreturn nofree memory(errnomem: write)
define i32 @{name}.loop(ptr %p) {body}
define i32 @{name}() {total_of([f"@{name}.loop(ptr {'%errno' if is_errno else '@second'})"], prologue)}
!40 = !{{!"C"}}
!41 = !{{!"int", !40, i64 0}}
!42 = !{{!41, !41, i64 0}}
!43 = !{{!"short", !40, i64 0}}
!44 = !{{!43, !43, i64 0}}"""
