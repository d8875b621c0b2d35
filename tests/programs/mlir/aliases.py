"""A load and a store that meet, though each reaches the buffer by its own roundabout way."""

from tests.programs.mlir import buffers, control
from tests.programs.mlir.buffers import ANY
from tests.programs.mlir.kernel import N


def as_it_is(kernel, buffer):
    return buffer


def selected(kernel, buffer):
    other = buffers.window(kernel, buffers.any_flat(kernel))
    return kernel.emit(f"arith.select {kernel.compare('ne', N, 0)}, {buffer}, {other} : {ANY}", ANY)


def returned(kernel, buffer):
    name = f"{kernel.name}_{next(kernel.numbers)}"
    kernel.callees.append(f"func.func private @{name}(%m: {ANY}) -> {ANY} {{ return %m : {ANY} }}")
    return kernel.emit(f"func.call @{name}({buffer}) : ({ANY}) -> {ANY}", ANY)


def disguised(kernel, buffer):
    return kernel.rng.choice([as_it_is, as_it_is, selected, returned, buffers.through_memory])(kernel, buffer)


def aliases(kernel):
    rng = kernel.rng
    base = rng.choice([buffers.flat, buffers.rows, buffers.local])
    offset, stride = rng.randrange(6), rng.randint(1, 3)

    def make_window(writer, trips=None):
        return writer.convert("memref.cast", buffers.subview(writer, base(writer), offset, 4, stride), ANY)

    def reach():
        is_passed = base is not buffers.local and kernel.chance(0.5)
        return disguised(kernel, kernel.parameter(ANY, make_window) if is_passed else make_window(kernel))

    read, written, at = reach(), reach(), kernel.constant(rng.randrange(4))
    with control.repeated(kernel):
        kernel.observe(kernel.load(read, at))
        buffers.bump(kernel, written, at)
