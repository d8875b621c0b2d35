"""Sweeps over a buffer that are the same on each trip of a time loop, yet most often read what they write."""

from dataclasses import dataclass

from tests.programs.mlir import buffers, control
from tests.programs.mlir.control import Steps
from tests.programs.mlir.kernel import X, declared, typed


@dataclass(frozen=True)
class Stencil:
    """Each of `length` points, `stride` apart, reads at the offsets `reads` and writes at the offset `write`."""

    reads: list
    write: int
    length: int
    stride: int


def any_stencil(rng):
    """It stays within 16 elements."""
    write, *reads = rng.sample(range(4), rng.randint(2, 4))
    if rng.random() < 0.15:
        reads.append(write)
    stride = rng.choice([1, 1, 1, 1, 1, 2, 3])
    return Stencil(reads, write, rng.randint(3, 12 // stride), stride)


def combine(kernel, values):
    result = kernel.arith("muli", values[0], kernel.rng.choice([3, 5, 9]))
    for value in [*values[1:], X]:
        result = kernel.arith(kernel.rng.choice(["addi", "subi", "xori"]), result, value)
    return result


def points(stencil):
    return Steps(0, stencil.length * stencil.stride, stencil.stride)


def update(kernel, stencil, source, target, at):
    values = [kernel.load(source, kernel.arith("addi", at, offset)) for offset in stencil.reads]
    kernel.store(combine(kernel, values), target, kernel.arith("addi", at, stencil.write))


def indexed_sweep(kernel, stencil, source, target):
    with control.loop(kernel, points(stencil), (*control.COUNTED, *control.FORMS)) as trip:
        at = trip.counter
        if kernel.chance(0.3):
            at = kernel.arith("subi", kernel.constant(12), at)
        update(kernel, stencil, source, target, at)


def affine_sweep(kernel, stencil, source, target):
    with control.loop(kernel, points(stencil), [control.affine_for]) as trip:
        at = kernel.rng.choice([f"{trip.counter}", f"12 - {trip.counter}", f"{trip.counter} mod 5"])
        values = [kernel.emit(f"affine.load {source}[{at} + {offset}] : {source.type}") for offset in stencil.reads]
        kernel.write(f"affine.store {combine(kernel, values)}, {target}[{at} + {stencil.write}] : {target.type}")


def vector_sweep(kernel, stencil, source, target):
    pair = "vector<2xi32>"
    with control.loop(kernel, points(stencil), control.COUNTED) as trip:
        read, write = (kernel.arith("addi", trip.counter, offset) for offset in (stencil.reads[0], stencil.write))
        lanes = kernel.emit(f"vector.load {source}[{read}] : {source.type}, {pair}", pair)
        kernel.write(f"vector.store {kernel.arith('addi', lanes, lanes)}, {target}[{write}] : {target.type}, {pair}")


def shifted_views(kernel, stencil, source, target):
    inputs = [buffers.subview(kernel, source, offset, stencil.length, stencil.stride) for offset in stencil.reads]
    return inputs, buffers.subview(kernel, target, stencil.write, stencil.length, stencil.stride)


def view_sweep(kernel, stencil, source, target):
    """The offsets are in the views, and all indices are equal."""
    inputs, output = shifted_views(kernel, stencil, source, target)
    with control.loop(kernel, Steps(0, stencil.length)) as trip:
        kernel.store(combine(kernel, [kernel.load(view, trip.counter) for view in inputs]), output, trip.counter)


def open_generic(kernel, inputs, output):
    """Gives the elements of the inputs. The op is lowered to a plain loop, so its result is repeatable."""
    elements = [kernel.fresh("i32") for _ in [*inputs, output]]
    maps = ", ".join("affine_map<(i) -> (i)>" for _ in elements)
    ins = f"ins({typed(inputs)}) " if inputs else ""
    kernel.write(
        f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}} '
        f"{ins}outs({typed([output])}) {{\n{kernel.label()}({declared(elements)}):"
    )
    return elements[:-1]


def generic_sweep(kernel, stencil, source, target):
    elements = open_generic(kernel, *shifted_views(kernel, stencil, source, target))
    kernel.write(f"linalg.yield {combine(kernel, elements)} : i32\n}}")


def indexing_generic_sweep(kernel, stencil, source, target):
    """The body does the accesses itself. The output only sets the length."""
    kind = f"memref<{stencil.length}xi32>"
    open_generic(kernel, [], kernel.once(f"memref.alloca() : {kind}", kind))
    at = kernel.arith("muli", kernel.emit("linalg.index 0 : index", "index"), stencil.stride)
    update(kernel, stencil, source, target, at)
    kernel.write(f"linalg.yield {X} : i32\n}}")


def called_sweep(kernel, stencil, source, target):
    with kernel.outlined(*dict.fromkeys([source, target])) as (callee, parameters):
        callee.rng.choice(SWEEPS)(callee, stencil, parameters[0], parameters[-1])


def sweep_of_calls(kernel, stencil, source, target):
    """Each point is a call, on a view that starts at that point."""
    kind = "memref<4xi32, strided<[1], offset: ?>>"
    with control.loop(kernel, points(stencil), control.COUNTED) as trip:
        views = [
            kernel.emit(f"memref.subview {buffer}[{trip.counter}] [4] [1] : {buffer.type} to {kind}", kind)
            for buffer in dict.fromkeys([source, target])
        ]
        with kernel.outlined(*views) as (callee, parameters):
            values = [callee.load(parameters[0], callee.constant(offset)) for offset in stencil.reads]
            callee.store(combine(callee, values), parameters[-1], callee.constant(stencil.write))


SWEEPS = (
    indexed_sweep,
    affine_sweep,
    vector_sweep,
    view_sweep,
    generic_sweep,
    indexing_generic_sweep,
    called_sweep,
    sweep_of_calls,
)


def grid_sweep(kernel):
    """In two dimensions: each point reads some of its neighbours, perhaps through the transpose."""
    target = buffers.any_square(kernel)
    source = buffers.any_square(kernel) if kernel.chance(0.3) else target
    write, *reads = kernel.rng.sample([(0, 0), (0, 1), (1, 0), (1, 1)], kernel.rng.randint(2, 4))
    with (
        control.loop(kernel, Steps(0, 3), control.COUNTED) as row,
        control.loop(kernel, Steps(0, 3), control.COUNTED) as column,
    ):

        def neighbour(down, right):
            return kernel.arith("addi", row.counter, down), kernel.arith("addi", column.counter, right)

        values = [kernel.load(source, *neighbour(*offsets)) for offsets in reads]
        kernel.store(combine(kernel, values), target, *neighbour(*write))


def line_sweep(kernel):
    source = buffers.any_flat(kernel)
    target = buffers.any_flat(kernel) if kernel.chance(0.25) else source
    kernel.rng.choice(SWEEPS)(kernel, any_stencil(kernel.rng), source, target)
    if target != source and kernel.chance(0.5):
        kernel.rng.choice(SWEEPS)(kernel, any_stencil(kernel.rng), target, source)


def stencils(kernel):
    for _ in range(2):
        with control.repeated(kernel):
            buffers.disturb(kernel)
            if kernel.chance(0.15):
                grid_sweep(kernel)
            else:
                line_sweep(kernel)
