"""Buffers that are allocated in loops. Some end with their trip, and others are read on the next."""

from tests.programs.mlir import control
from tests.programs.mlir.kernel import N

PAIR = "memref<2xi32>"


def filled(kernel, allocator):
    buffer = kernel.emit(f"memref.{allocator}() : {PAIR}", PAIR)
    for at in range(2):
        kernel.store(kernel.arith("addi", kernel.scope.total, at + 1), buffer, kernel.constant(at))
    return buffer


def read(kernel, buffer):
    kernel.observe(kernel.load(buffer, kernel.constant(kernel.rng.randrange(2))))


def temporary(kernel):
    allocator = kernel.rng.choice(["alloc", "alloc", "alloca"])
    buffer = filled(kernel, allocator)
    read(kernel, buffer)
    if allocator == "alloca" or kernel.chance(0.2):
        return
    if kernel.chance(0.3):
        with control.branch(kernel, kernel.any_condition()):
            kernel.write(f"memref.dealloc {buffer} : {PAIR}")
    else:
        kernel.write(f"memref.dealloc {buffer} : {PAIR}")


def sized(kernel):
    kind = "memref<?xi32>"
    buffer = kernel.emit(f"memref.alloc({N}) : {kind}", kind)
    last = kernel.arith("subi", N, 1)
    kernel.store(kernel.scope.total, buffer, last)
    kernel.observe(kernel.load(buffer, last))
    kernel.write(f"memref.dealloc {buffer} : {kind}")


def carried_on(kernel):
    with control.loop(kernel, control.Steps(0, 3), carried=[filled(kernel, "alloc")]) as trip:
        newer = filled(kernel, "alloc")
        read(kernel, trip.carried[0])
        trip.carried = [newer]


def kept_in_memory(kernel):
    cell = kernel.emit(f"memref.alloca() : memref<{PAIR}>", f"memref<{PAIR}>")
    kernel.store(filled(kernel, "alloc"), cell)
    with control.repeated(kernel):
        newer = filled(kernel, "alloc")
        read(kernel, kernel.emit(f"memref.load {cell}[] : {cell.type}", PAIR))
        kernel.store(newer, cell)


def scratch(kernel):
    with control.repeated(kernel):
        temporary(kernel)
        with control.guarded_loop(kernel):
            kernel.rng.choice([temporary, temporary, sized])(kernel)
        kernel.rng.choice([carried_on, kept_in_memory])(kernel)
