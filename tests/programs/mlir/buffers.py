"""Buffers that overlap in every way that the alias analysis must see through, and addresses in them."""

from tests.programs.mlir.kernel import Value

ANY = "memref<4xi32, strided<[?], offset: ?>>"
FLAT, SQUARE = "memref<16xi32>", "memref<4x4xi32>"
FAR = 2**44
"""No memory is mapped at this index."""
LOCAL = Value("%local", FLAT)


def flat(kernel):
    return kernel.once(f"memref.get_global @flat : {FLAT}", FLAT)


def square(kernel):
    return kernel.once(f"memref.get_global @square : {SQUARE}", SQUARE)


def rows(kernel):
    return kernel.once(f"memref.collapse_shape {square(kernel)} [[0, 1]] : {SQUARE} into {FLAT}", FLAT)


def turned(kernel):
    kind = "memref<4x4xi32, strided<[1, 4]>>"
    return kernel.once(f"memref.transpose {square(kernel)} (i, j) -> (j, i) : {SQUARE} to {kind}", kind)


def local(kernel):
    return LOCAL


def local_again(kernel):
    layout = "offset: [0], sizes: [16], strides: [1]"
    return kernel.once(f"memref.reinterpret_cast {LOCAL} to {layout} : {FLAT} to {FLAT}", FLAT)


def any_flat(kernel):
    return kernel.rng.choice([flat, local, rows, local_again])(kernel)


def any_square(kernel):
    return kernel.rng.choice([square, turned])(kernel)


def subview(kernel, base, offset, size, stride=1):
    """Of a `FLAT` buffer."""
    kind = f"memref<{size}xi32, strided<[{stride}], offset: {offset}>>"
    return kernel.emit(f"memref.subview {base}[{offset}] [{size}] [{stride}] : {FLAT} to {kind}", kind)


def window(kernel, base):
    view = subview(kernel, base, kernel.rng.choice([0, 0, 1, 2, 4, 6]), 4, kernel.rng.choice([1, 1, 2, 3]))
    return kernel.convert("memref.cast", view, ANY)


def column(kernel):
    at = kernel.rng.randrange(4)
    kind = f"memref<4xi32, strided<[4], offset: {at}>>"
    view = kernel.emit(f"memref.subview {square(kernel)}[0, {at}] [4, 1] [1, 1] : {SQUARE} to {kind}", kind)
    return kernel.convert("memref.cast", view, ANY)


def through_memory(kernel, buffer):
    cell = kernel.emit(f"memref.alloca() : memref<{buffer.type}>", f"memref<{buffer.type}>")
    kernel.store(buffer, cell)
    return kernel.emit(f"memref.load {cell}[] : {cell.type}", buffer.type)


def new_buffer(kernel):
    """Of type `ANY`, made from those in scope or from a whole one."""
    first, second = kernel.rng.choices(kernel.scope.buffers, k=2)
    match kernel.rng.randrange(8):
        case 0:
            return kernel.emit(f"arith.select {kernel.any_condition()}, {first}, {second} : {ANY}", ANY)
        case 1:
            branches = f"{{ scf.yield {first} : {ANY} }} else {{ scf.yield {second} : {ANY} }}"
            return kernel.emit(f"scf.if {kernel.any_condition()} -> {ANY} {branches}", ANY)
        case 2:
            return through_memory(kernel, first)
        case 3:
            return column(kernel)
    return window(kernel, any_flat(kernel))


def index(kernel):
    """From 0 to 3 wherever it is used."""
    pick = kernel.rng.random()
    if pick < 0.3 and kernel.scope.counters:
        return kernel.rng.choice(kernel.scope.counters)
    if pick < 0.4:
        return kernel.arith("remui", kernel.resize(kernel.any_value(), "index"), 4)
    if pick < 0.5 and kernel.scope.guarded:
        return kernel.unknown("index", kernel.rng.randrange(4), FAR)
    return kernel.constant(kernel.rng.randrange(4))


def address(kernel):
    """A buffer and its indices."""
    pick = kernel.rng.random()
    if pick < 0.15:
        return any_square(kernel), index(kernel), index(kernel)
    if pick < 0.4 or not kernel.scope.buffers:
        scaled = kernel.arith("muli", index(kernel), kernel.rng.randrange(1, 4))
        return any_flat(kernel), kernel.arith("addi", scaled, index(kernel))
    return kernel.rng.choice(kernel.scope.buffers), index(kernel)


def disturb(kernel):
    """Now and then, an access that may have nothing to do with the code around it."""
    if kernel.chance(0.15):
        kernel.observe(kernel.load(*address(kernel)))
    if kernel.chance(0.1):
        kernel.store(kernel.any_value(), *address(kernel))


def bump(kernel, buffer, *indices):
    """Changes an element, so that a stale read of it shows."""
    kernel.store(kernel.arith("addi", kernel.scope.total, kernel.rng.randrange(1, 9)), buffer, *indices)
