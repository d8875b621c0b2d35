"""Loops whose first trip may or may not reach a load, and calls that may end the program."""

PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
EDGES = [-128, -1, 0, 1, 2, 127]


def loop(condition, read, after="", before="", entry=""):
    """The body of a function that sums `%x` on those of four trips `%i` on which `%go` is true."""
    return f"""{{
entry:
  {entry}
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  {before}
  %go = {condition}
  br i1 %go, label %body, label %latch
body:
  {read}
  br label %latch
latch:
  %seen = phi i32 [ 0, %loop ], [ %x, %body ]
  %scaled = mul i32 %sum, 31
  %total = add i32 %scaled, %seen
  {after}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}}"""


def total_of(calls, prologue=""):
    """The body of a function that makes the calls and folds their results."""
    lines = [prologue, "%h0 = add i32 0, 0"]
    for at, call in enumerate(calls):
        lines += [f"%r{at} = call i32 {call}", f"%m{at} = mul i32 %h{at}, 31", f"%h{at + 1} = add i32 %m{at}, %r{at}"]
    return "\n".join(["{", *lines, f"ret i32 %h{len(calls)}", "}"])


def formula(rng, name, make_comparison, depth=2):
    """Lines that compute the truth value `name`."""
    if depth == 0 or rng.random() < 0.6:
        return f"{name} = {make_comparison()}"
    left, right = f"{name}.l", f"{name}.r"
    joined = rng.choice(
        [
            f"and i1 {left}, {right}",
            f"or i1 {left}, {right}",
            f"xor i1 {left}, {right}",
            f"select i1 {left}, i1 {right}, i1 false",
            f"select i1 {left}, i1 true, i1 {right}",
            f"select i1 {left}, i1 false, i1 {right}",
        ]
    )
    parts = [formula(rng, part, make_comparison, depth - 1) for part in (left, right)]
    return "\n".join([*parts, f"{name} = {joined}"])


def branch(rng, condition, one, other):
    targets = rng.sample([one, other], 2)
    return f"br i1 {condition}, label {targets[0]}, label {targets[1]}"


def first_trip(rng, name):
    """It counts the runs of its load. Where there are none, it is called again with a null pointer."""
    start = rng.choice(["%a", "%a", "0", "0", str(rng.choice(EDGES))])
    limit = rng.choice(["%b", "%b", "%b", "%narrow", str(rng.choice(EDGES))])

    def comparison(*lefts):
        sides = rng.sample([rng.choice(lefts), limit], 2)
        return f"icmp {rng.choice(PREDICATES)} i8 {sides[0]}, {sides[1]}"

    # The test that ends the loop over `%w` sees a value which the rest of that loop never does.
    return f"""
define i32 @{name}.count(ptr %p, i8 %a, i8 %b) {{
entry:
  %narrow = and i8 %b, 127
  br label %warm
warm:
  %w = phi i8 [ 0, %entry ], [ %w.next, %warming ]
  %is_warm = icmp sge i8 %w, 2
  br i1 %is_warm, label %guard, label %warming
warming:
  %w.next = add i8 %w, 1
  br label %warm
guard:
  {formula(rng, "%enter", lambda: comparison(start))}
  {branch(rng, "%enter", "%loop", "%exit")}
loop:
  %i = phi i8 [ {start}, %guard ], [ %next, %latch ]
  %fuel = phi i8 [ 3, %guard ], [ %left, %latch ]
  %runs = phi i32 [ 0, %guard ], [ %all, %latch ]
  %next = add i8 %i, {rng.choice([1, -1, 2])}
  {formula(rng, "%go", lambda: comparison("%i", "%i", "%i", "%next"))}
  {branch(rng, "%go", "%body", rng.choice(["%skip", "%leave"]))}
body:
  %x = load i32, ptr %p
  br label %latch
skip:
  br label %latch
leave:
  br label %exit
latch:
  %seen = phi i32 [ %x, %body ], [ 0, %skip ]
  %all = add i32 %runs, %seen
  %left = add i8 %fuel, -1
  %more = icmp ne i8 %left, 0
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %guard ], [ %runs, %leave ], [ %all, %latch ]
  ret i32 %result
}}
define i32 @{name}(i8 %a, i8 %b) {{
  %runs = call i32 @{name}.count(ptr @one, i8 %a, i8 %b)
  %is_unused = icmp eq i32 %runs, 0
  %p = select i1 %is_unused, ptr null, ptr @one
  %again = call i32 @{name}.count(ptr %p, i8 %a, i8 %b)
  ret i32 %again
}}"""


def first_trips(rng, name):
    names = [f"{name}{number}" for number in range(6)]
    calls = [f"@{callee}(i8 {a}, i8 {b})" for callee in names for a in EDGES for b in EDGES]
    kernels = [first_trip(rng, callee) for callee in names]
    return "\n".join(["@one = constant i32 1", *kernels, f"define i32 @{name}() {total_of(calls)}"])


def early_exits(rng, name):
    """A check that only reads, and ends the program if it fails. What was printed before that must be the same."""
    show = "call i32 (ptr, ...) @printf(ptr @format, i32 %i) nounwind willreturn"
    condition = rng.choice(["icmp ult i32 %i, 9", "icmp eq i32 %i, 2", "icmp eq i32 %i, 9"])
    body = loop(condition, "%x = call i32 @checked(i32 %d)", before=rng.choice(["", show]), after=show)
    return f"""
declare void @exit(i32) nounwind memory(none)
define i32 @checked(i32 %d) {{
  %is_zero = icmp eq i32 %d, 0
  br i1 %is_zero, label %fail, label %fine
fail:
  call void @exit(i32 0)
  unreachable
fine:
  %q = udiv i32 100, %d
  ret i32 %q
}}
define i32 @{name}.loop(i32 %d) {body}
define i32 @{name}() {total_of([f"@{name}.loop(i32 7)", f"@{name}.loop(i32 0)"])}"""
