"""Code that looks invariant in its loop, yet changes the result, traps or never ends if it is hoisted."""

LIMITS = {"signed char": 2**7 - 1, "short": 2**15 - 1, "int": 2**31 - 1, "long": 2**63 - 1}


def repeat(kernel, body):
    forms = [
        f"for (int t = 0; t < 3; t++) {{ {body} }}",
        f"for (unsigned char t = 250; t != 3; t += 3) {{ {body} }}",
        f"{{ long t = 3; do {{ {body} }} while (--t); }}",
    ]
    kernel.write(kernel.rng.choice(forms))


def observe_guarded(kernel, value):
    """In a loop, but never when `n` is zero."""
    statement = f"h = h * 7 + {value};"
    match kernel.rng.randrange(4):
        case 0:
            kernel.write(f"for (int t = 0; t < n; t++) {{ {statement} }}")
        case 1:
            repeat(kernel, f"if (!n) {kernel.rng.choice(['break', 'continue'])}; {statement}")
        case _:
            repeat(kernel, f"if (n) {statement}")


def stencils(kernel):
    """An in-place sweep, written out or called, inside a time loop."""
    rng = kernel.rng
    write, *reads = rng.sample(range(4), rng.randint(2, 3))
    header = rng.choice(["int j = 0; j < 5; j++", "long j = 4; j >= 0; j--", "unsigned j = 0; j != 6; j += 2"])
    sweep = f"for ({header}) to[j + {write}] = 3 * ({' + '.join(f'from[j + {offset}]' for offset in reads)});"
    source = rng.choice(["flat", "local"])
    target = rng.choice([source, source, "flat + 1", "flat + 8"])
    if rng.random() < 0.5:
        repeat(kernel, f"unsigned *from = {source}, *to = {target}; {sweep} h += {source}[{rng.randrange(8)}];")
    else:
        callee = kernel.callee("const unsigned *from, unsigned *to", f"{sweep} return 0;")
        repeat(kernel, f"{callee}({source}, {target});")


def divisions(kernel):
    """The divisor is positive unless a signed operation overflows, which makes it zero."""
    rng = kernel.rng
    kind = rng.choice(["int", "long"])
    top, factor = LIMITS[kind], 2 ** rng.randint(2, 12)
    wraps_to_zero = 2 * (top + 1) // factor
    hostile, divisor = rng.choice(
        [
            (wraps_to_zero - 1, f"((P & {top}) + 1) * {factor}"),
            (wraps_to_zero, f"(P > 0 ? P : 1) * {factor}"),
            (wraps_to_zero, f"__builtin_elementwise_max(P, ({kind})1) * {factor}"),
            (top, f"(P & {top}) + (P & {top}) + 2"),
            (-1, "(unsigned char)(P + 1)"),
        ]
    )
    divisor = divisor.replace("P", kernel.parameter(kind, rng.randint(1, 9), hostile))
    observe_guarded(kernel, f"{rng.choice(['x', '1000003'])} {rng.choice('/%')} ({divisor})")


def casts(kernel):
    """A read through a pointer cast, of a type whose size or alignment fits only behind the guard."""
    rng = kernel.rng
    if rng.random() < 0.6:
        at = kernel.parameter("unsigned", rng.choice([0, 4]), rng.randint(1, 3))
        observe_guarded(kernel, f"__builtin_reduce_add(*(quad *)(flat + ({at} & 7)) + h)")
    else:
        # The read is never reached: the object is far smaller than the type.
        is_large = kernel.parameter("int", 0, 0)
        large = f"struct {{ char skipped[1L << {rng.randint(40, 44)}]; unsigned last; }}"
        observe_guarded(kernel, f"({is_large} ? (({large} *){rng.choice(['flat', 'local', '&pair'])})->last : 1)")


def counters(kernel):
    """A function that only counts, and whose counter wraps round for ever on the hostile call."""
    rng = kernel.rng
    kind = rng.choice(list(LIMITS))
    step = rng.choice([2, 4, 6])
    test, hostile = rng.choice([("<", LIMITS[kind]), ("<=", LIMITS[kind]), ("!=", 7)])
    body = f"unsigned sum = 0; for ({kind} j = 0; j {test} limit; j += {step}) sum = sum * 3 + j; return sum;"
    limit = kernel.parameter(kind, step * rng.randint(1, 5), hostile)
    observe_guarded(kernel, f"{kernel.callee(f'{kind} limit', body)}({limit})")


def carried(kernel):
    """Pointers that swap, rotate or advance from trip to trip."""
    rng = kernel.rng
    starts = rng.choices(["flat", "flat + 1", "local", "local + 1"], k=3)
    kernel.write(f"unsigned *p = {starts[0]}, *q = {starts[1]}, *r = {starts[2]}, *old;")
    moves = ["old = p; p = q; q = old;", "old = p; p = q; q = r; r = old;", "p++;", "q = p++;", "p = h & 1 ? q : r;"]
    read = f"({rng.choice([*starts, 'p', 'q', 'r'])})[{rng.randrange(3)}]"
    repeat(kernel, f"h = h * 7 + {read}; {rng.choice('ppq')}[{rng.randrange(3)}] = h; {rng.choice(moves)}")
