"""Buffers and integers that reach their uses as block arguments: round a loop, or out of a region's exits."""

from contextlib import nullcontext

from tests.programs.mlir import buffers, control
from tests.programs.mlir.buffers import ANY, LOCAL
from tests.programs.mlir.control import Steps
from tests.programs.mlir.kernel import N, typed

TAIL = "memref<?xi32, strided<[1], offset: ?>>"
FORMS = (*control.COUNTED, *control.BRANCHED, *control.FORMS)


def shuffled(kernel, values):
    """Rotated, swapped or left alone; now and then one takes the place of another."""
    if kernel.chance(0.2):
        return kernel.rng.choices(values, k=len(values))
    return kernel.rng.sample(values, len(values))


def rotating(kernel):
    """Buffers and indices change places from trip to trip."""
    rng = kernel.rng
    views = [buffers.window(kernel, buffers.any_flat(kernel)) for _ in range(rng.randint(2, 3))]
    indices = [kernel.constant(at) for at in rng.sample(range(4), 2)]
    with control.loop(kernel, Steps(0, rng.choice([3, 4, N])), FORMS, [*indices, *views]) as trip:
        carried_indices, carried_views = trip.carried[:2], trip.carried[2:]
        for _ in range(2):
            kernel.observe(kernel.load(rng.choice(views + carried_views), rng.choice(indices + carried_indices)))
        buffers.bump(kernel, rng.choice(carried_views), rng.choice(indices + carried_indices))
        trip.carried = shuffled(kernel, carried_indices) + shuffled(kernel, carried_views)
    kernel.observe(kernel.load(trip.carried[-1], trip.carried[0]))


def advancing_view(kernel):
    """Like a pointer that is incremented: the same index is another element on each trip."""
    rng, base = kernel.rng, buffers.any_flat(kernel)
    step = rng.choice([1, 1, 2])
    read, write = (kernel.constant(at) for at in rng.sample(range(3), 2))
    with control.loop(kernel, Steps(0, 4), FORMS, [kernel.convert("memref.cast", base, TAIL)]) as trip:
        (tail,) = trip.carried
        if kernel.chance(0.4):
            kernel.observe(kernel.load(base, kernel.constant(rng.randrange(6))))
        kernel.observe(kernel.load(tail, read))
        buffers.bump(kernel, tail, write)
        length = kernel.emit(f"memref.dim {tail}, {kernel.constant(0)} : {TAIL}", "index")
        rest = kernel.arith("subi", length, step)
        trip.carried = [kernel.emit(f"memref.subview {tail}[{step}] [{rest}] [1] : {TAIL} to {TAIL}", TAIL)]


def advancing_index(kernel):
    """An index that is not the loop's counter, and a second one that trails it."""
    rng, buffer = kernel.rng, buffers.any_flat(kernel)
    starts = [kernel.constant(rng.randrange(3)) for _ in range(2)]
    with control.loop(kernel, Steps(0, 4), FORMS, starts) as trip:
        ahead, behind = trip.carried
        following = kernel.arith("addi", ahead, rng.randint(1, 3))
        read, write = rng.sample([ahead, behind, following, kernel.constant(rng.randrange(6))], 2)
        kernel.observe(kernel.load(buffer, read))
        buffers.bump(kernel, buffer, write)
        trip.carried = [following, rng.choice([ahead, behind])]


def carried(kernel):
    with control.repeated(kernel) if kernel.chance(0.6) else nullcontext():
        kernel.rng.choice([rotating, advancing_view, advancing_index])(kernel)


def one_of(kernel, options):
    """A region with an exit for each option, a buffer and an index. `%n` picks; one more exit may be unreachable."""
    results = control.like(kernel, options[0])
    labels = [kernel.label() for _ in options]
    targets = [f"{label}({typed(option)})" for label, option in zip(labels, options, strict=True)]
    cases = [f"{trips}: {target}" for trips, target in zip(kernel.rng.sample([0, 2, 3], 2), targets[1:], strict=False)]
    dead = kernel.label() if kernel.chance(0.5) else None
    if dead:
        cases.append(f"9: {dead}")
    selector = kernel.resize(N)
    kernel.write(f"{results[0]}, {results[1]} = scf.execute_region -> ({ANY}, index) {{")
    kernel.write(f"cf.switch {selector} : i32, [default: {', '.join([targets[0], *cases])}]")
    for label in labels:
        buffer, at = control.like(kernel, results)
        kernel.write(f"{label}({buffer}: {ANY}, {at}: index):\nscf.yield {typed([buffer, at])}")
    if dead:
        kernel.write(f"{dead}:\nllvm.unreachable")
    kernel.write("}")
    return results


def chosen_buffer(kernel):
    """A store through the region's result meets a load from what one of its exits gives."""
    bases = [LOCAL, *(buffers.any_flat(kernel) for _ in range(kernel.rng.randint(1, 2)))]
    options = [(buffers.window(kernel, base), kernel.constant(kernel.rng.randrange(4))) for base in bases]
    kernel.rng.shuffle(options)
    chosen = one_of(kernel, options)
    read, write = kernel.rng.sample([chosen, kernel.rng.choice(options)], 2)
    with control.repeated(kernel):
        kernel.observe(kernel.load(*read))
        buffers.bump(kernel, *write)


def early_exits(kernel):
    """A loop with several ways out. What follows the first must not run when `%n` is zero."""
    result, total, counter = kernel.fresh("i32"), kernel.fresh("i32"), kernel.fresh("index")
    header = kernel.label()

    def leave_if(condition):
        leaves, stays = kernel.label(), kernel.label()
        kernel.write(f"cf.cond_br {condition}, {leaves}, {stays}")
        kernel.write(f"{leaves}:\nscf.yield {kernel.scope.total} : i32\n{stays}:")

    kernel.write(f"{result} = scf.execute_region -> i32 {{")
    kernel.write(f"cf.br {header}({typed([kernel.constant(0), kernel.scope.total])})")
    kernel.write(f"{header}({counter}: index, {total}: i32):")
    with kernel.nested(total=total, allows_blocks=True):
        kernel.observe(kernel.load(*buffers.address(kernel)))
        leave_if(kernel.compare("sge", counter, N))
        kernel.observe(kernel.load(buffers.any_flat(kernel), kernel.unknown("index", 5, buffers.FAR)))
        leave_if(kernel.any_condition())
        kernel.store(kernel.any_value(), *buffers.address(kernel))
        kernel.write(f"cf.br {header}({typed([kernel.arith('addi', counter, 1), kernel.scope.total])})\n}}")
    kernel.observe(result)


def exits(kernel):
    kernel.rng.choice([chosen_buffer, chosen_buffer, early_exits])(kernel)
