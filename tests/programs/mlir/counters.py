"""Loops with narrow counters and odd steps: some wrap round as written, and some would never end if run early."""

from dataclasses import replace

from tests.programs.mlir import buffers, control
from tests.programs.mlir.control import Steps
from tests.programs.mlir.kernel import greatest, wrapped

TYPES = ("i8", "i8", "i16", "i32", "index")


def endless_if_hostile(kernel, kind):
    """Steps that are few on the usual calls. On the hostile one, no value of the counter fails the test."""
    rng, top = kernel.rng, greatest(kind)
    lower, even = rng.choice([0, 2, 4]), rng.choice([2, 4, 6, 10])
    usual = lower + even * rng.randint(1, 4)
    match rng.randrange(7):
        case 0:
            return Steps(lower, kernel.unknown(kind, usual, -1), even, kind, "ult")
        case 1:
            return Steps(lower, usual, kernel.unknown(kind, rng.randint(1, 3), 0), kind)
        case 2:
            return Steps(lower, kernel.unknown(kind, usual, top), 1, kind, "sle")
        case 3:
            return Steps(lower, kernel.unknown(kind, usual, usual + 1), even, kind, "ne")
        case 4:
            return Steps(usual, kernel.unknown(kind, lower, -top - 1), -rng.randint(1, 3), kind, "sge")
    return Steps(lower, kernel.unknown(kind, usual, top), even, kind)


def count(kernel, steps):
    """A loop with no effect but its result."""
    if steps.predicate in ("slt", "ult") and kernel.chance(0.6):
        forms = [control.scf_for]
    else:
        forms = control.TESTED
        steps = replace(steps, flag=kernel.rng.choice(["nsw", None]))
    with control.loop(kernel, steps, forms) as trip:
        kernel.observe(trip.counter)


def speculated_loop(kernel):
    steps = endless_if_hostile(kernel, kernel.rng.choice(TYPES))
    with control.guarded_loop(kernel):
        if kernel.chance(0.3):
            with kernel.outlined(*steps.values(kernel)) as (callee, (lower, upper, step)):
                count(callee, replace(steps, lower=lower, upper=upper, step=step))
        else:
            count(kernel, steps)
        buffers.disturb(kernel)


def wrapping_loop(kernel):
    """An i8 counter wraps round before it ends the loop. On one trip, a store that it indexes meets a load."""
    lower, step = kernel.rng.randrange(-128, 128), kernel.rng.choice([37, 51, 85, 101, -45, -77])
    *values, upper = (wrapped(lower + step * trip, "i8") for trip in range(kernel.rng.randint(4, 9)))
    predicate = "ne"
    if max(values) < upper:
        predicate = "slt"
    elif min(values) > upper:
        predicate = "sgt"
    buffer = buffers.any_flat(kernel)
    met = kernel.constant((kernel.rng.choice(values[:-1]) + 128) // 16)
    with control.loop(kernel, Steps(lower, upper, step, "i8", predicate), control.TESTED) as trip:
        kernel.observe(kernel.load(buffer, met))
        shifted = kernel.arith("addi", kernel.resize(trip.counter, "index"), 128)
        buffers.bump(kernel, buffer, kernel.arith("divui", shifted, 16))


def strided_loop(kernel):
    """A store with a stride may or may not meet a load."""
    buffer = buffers.any_flat(kernel)
    steps = Steps(kernel.rng.randrange(4), kernel.rng.randint(10, 16), kernel.rng.randint(2, 5))
    with control.loop(kernel, steps) as trip:
        for at in kernel.rng.sample(range(16), 3):
            kernel.observe(kernel.load(buffer, kernel.constant(at)))
        buffers.bump(kernel, buffer, trip.counter)


def counters(kernel):
    speculated_loop(kernel)
    kernel.rng.choice([wrapping_loop, strided_loop])(kernel)
