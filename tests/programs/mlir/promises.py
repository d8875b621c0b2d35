"""Reads that rest on a promise, such as a cast or an alignment, which holds only behind their guard."""

from contextlib import contextmanager

from tests.programs.mlir import buffers, control
from tests.programs.mlir.buffers import FAR, FLAT
from tests.programs.mlir.kernel import X, names, types

LINE = "memref<?xi32, strided<[?], offset: ?>>"
TENSOR, PART = "tensor<?xi32>", "tensor<3xi32>"
QUAD = "vector<4xi32>"
ALIGNABLE = "memref<8xi32, strided<[1], offset: ?>>"


def sum_of_lanes(kernel, vector):
    """It depends on the checksum, so only the read is invariant."""
    return kernel.emit(f"vector.reduction <add>, {vector}, {kernel.scope.total} : {vector.type} into i32")


def read_line(kernel, buffer, size):
    """Some element but the first."""
    at = kernel.rng.randrange(1, size)
    if kernel.chance(0.3):
        return kernel.emit(f"affine.load {buffer}[{at}] : {buffer.type}")
    return kernel.load(buffer, kernel.constant(at))


@contextmanager
def without_rank(kernel, buffer):
    """A loop carries it, or the lowering would fold this cast and the next away, and so hide a wrong one."""
    unranked = kernel.convert("memref.cast", buffer, "memref<*xi32>")
    with control.loop(kernel, control.Steps(0, 2), carried=[unranked]) as trip:
        yield trip.carried[0]


def has_layout(kernel, unranked, offset, stride):
    line = kernel.convert("memref.cast", unranked, LINE)
    metadata = [kernel.fresh(kind) for kind in ("memref<i32>", "index", "index", "index")]
    kernel.write(f"{names(metadata)} = memref.extract_strided_metadata {line} : {LINE} -> {types(metadata)}")
    return kernel.arith("andi", kernel.compare("eq", metadata[1], offset), kernel.compare("eq", metadata[3], stride))


def cast_layout(kernel):
    """A view loses its layout and is cast to a static one. The branch for another layout never runs."""
    offset, stride = kernel.rng.randrange(4), kernel.rng.randint(1, 3)
    view = buffers.subview(kernel, buffers.any_flat(kernel), offset, 4, stride)
    offset, stride = kernel.rng.choice([(offset, stride), (FAR, stride), (offset, FAR)])
    claimed = f"memref<4xi32, strided<[{stride}], offset: {offset}>>"
    with (
        without_rank(kernel, view) as unranked,
        control.repeated(kernel),
        control.branch(kernel, has_layout(kernel, unranked, offset, stride)),
    ):
        kernel.observe(read_line(kernel, kernel.convert("memref.cast", unranked, claimed), 4))
        buffers.disturb(kernel)


def line_argument(size):
    """The hostile argument has one element, and no memory where a second would be."""

    def make(caller, trips):
        length, stride = (size, 1) if trips else (1, FAR)
        layout = f"offset: [0], sizes: [{caller.constant(length)}], strides: [{caller.constant(stride)}]"
        return caller.emit(f"memref.reinterpret_cast {buffers.flat(caller)} to {layout} : {FLAT} to {LINE}", LINE)

    return make


def has_size(kernel, shaped, size):
    dialect = shaped.type.partition("<")[0]
    length = kernel.emit(f"{dialect}.dim {shaped}, {kernel.constant(0)} : {shaped.type}", "index")
    return kernel.compare("eq", length, size)


def cast_size(kernel):
    size = kernel.rng.randint(2, 8)
    line = kernel.parameter(LINE, line_argument(size))
    with control.guarded_loop(kernel, has_size(kernel, line, size)):
        sized = kernel.convert("memref.cast", line, LINE.replace("?x", f"{size}x"))
        kernel.observe(read_line(kernel, sized, size))
        buffers.disturb(kernel)


def cast_rank(kernel):
    """Dispatches on the rank of an unranked buffer."""
    if kernel.chance(0.5):
        ranked = buffers.any_square(kernel)
    else:
        ranked = buffers.subview(kernel, buffers.any_flat(kernel), kernel.rng.randrange(4), 4, 2)
    with without_rank(kernel, ranked) as unranked, control.repeated(kernel):
        rank = kernel.emit(f"memref.rank {unranked} : {unranked.type}", "index")
        for claimed in kernel.rng.sample([1, 2, 3], 2):
            with control.branch(kernel, kernel.compare("eq", rank, claimed)):
                kind = f"memref<{'4x' * claimed}i32, strided<[{', '.join('?' * claimed)}], offset: ?>>"
                indices = [kernel.constant(kernel.rng.randrange(4)) for _ in range(claimed)]
                kernel.observe(kernel.load(kernel.convert("memref.cast", unranked, kind), *indices))


def tensor_parameter(kernel, size):
    """Nothing writes its memory while the kernel runs."""
    line = kernel.parameter(LINE, line_argument(size))
    return kernel.emit(f"bufferization.to_tensor {line} restrict : {LINE} to {TENSOR}", TENSOR)


def extract(kernel, tensor, at):
    return kernel.emit(f"tensor.extract {tensor}[{kernel.constant(at)}] : {tensor.type}")


def sum_of_products(kernel, left, right):
    start = kernel.emit(f"tensor.from_elements {X} : tensor<i32>", "tensor<i32>")
    operands = f"ins({left}, {right} : {left.type}, {right.type}) outs({start} : tensor<i32>)"
    product = kernel.emit(f"linalg.dot {operands} -> tensor<i32>", "tensor<i32>")
    return kernel.emit(f"tensor.extract {product}[] : tensor<i32>")


def cast_tensor(kernel):
    size = kernel.rng.choice([4, 6, 8])
    tensor = tensor_parameter(kernel, size)
    with control.guarded_loop(kernel, has_size(kernel, tensor, size)):
        sized = kernel.convert("tensor.cast", tensor, f"tensor<{size}xi32>")
        match kernel.rng.randrange(3):
            case 0:
                kernel.observe(extract(kernel, sized, kernel.rng.randrange(1, size)))
            case 1:
                part = kernel.emit(f"tensor.extract_slice {sized}[1] [3] [1] : {sized.type} to {PART}", PART)
                kernel.observe(extract(kernel, part, kernel.rng.randrange(3)))
            case 2:
                kernel.observe(sum_of_products(kernel, sized, sized))


def agreeing_shapes(kernel):
    """The operands of a linalg op have one size only behind the guard."""
    size = kernel.rng.randint(2, 8)
    short = tensor_parameter(kernel, size)
    if kernel.chance(0.5):
        long = kernel.emit(f"tensor.splat {X}[{kernel.unknown('index', size, size)}] : {TENSOR}", TENSOR)
    else:
        long = kernel.emit(f"tensor.splat {X} : tensor<{size}xi32>", f"tensor<{size}xi32>")
    with control.guarded_loop(kernel, has_size(kernel, short, size)):
        kernel.observe(sum_of_products(kernel, long, short))


def aligned_load(kernel):
    """The index is in bounds on every call, but aligned only behind the guard."""
    unknown = kernel.unknown("index", kernel.rng.choice([0, 4]), kernel.rng.choice([1, 2, 3, 6]))
    at = kernel.arith(*kernel.rng.choice([("remui", unknown, 8), ("andi", unknown, 7)]))
    buffer = kernel.rng.choice([buffers.flat, buffers.local, buffers.rows])(kernel)
    with control.guarded_loop(kernel, kernel.compare("eq", kernel.arith("remui", at, 4), 0)):
        lanes = kernel.emit(f"vector.load {buffer}[{at}] {{alignment = 16}} : {FLAT}, {QUAD}", QUAD)
        kernel.observe(sum_of_lanes(kernel, lanes))
        buffers.disturb(kernel)


def alignable_argument(caller, trips):
    """A `memref.view` moves the pointer itself, so there is no doubt about what is aligned."""
    shift = caller.constant(32 if trips else caller.rng.choice([4, 8, 12]))
    raw = caller.once("memref.get_global @bytes : memref<64xi8>", "memref<64xi8>")
    view = caller.emit(f"memref.view {raw}[{shift}][] : {raw.type} to memref<8xi32>", "memref<8xi32>")
    return caller.convert("memref.cast", view, ALIGNABLE)


def assumed_alignment(kernel):
    buffer = kernel.parameter(ALIGNABLE, alignable_argument)
    with control.guarded_loop(kernel):
        aligned = kernel.emit(
            f"memref.assume_alignment {buffer}, {kernel.rng.choice([16, 32])} : {ALIGNABLE}", ALIGNABLE
        )
        if kernel.chance(0.5):
            kernel.observe(read_line(kernel, aligned, 8))
        else:
            at = kernel.constant(kernel.rng.choice([0, 4]))
            kernel.observe(
                sum_of_lanes(kernel, kernel.emit(f"vector.load {aligned}[{at}] : {ALIGNABLE}, {QUAD}", QUAD))
            )
        buffers.disturb(kernel)


def far_vector(kernel):
    """A vector read whose index is in bounds only behind the guard."""
    at = kernel.unknown("index", kernel.rng.randrange(4), FAR)
    quads = kernel.once(f"memref.get_global @quads : memref<4x{QUAD}>", f"memref<4x{QUAD}>")
    zeros, line = kernel.constant("dense<0>", QUAD), buffers.any_flat(kernel)
    reads = [
        f"vector.transfer_read {quads}[{at}], {zeros} : {quads.type}, {QUAD}",
        f"vector.transfer_read {line}[{at}], {X} {{in_bounds = [true]}} : {FLAT}, {QUAD}",
        f"vector.load {line}[{at}] : {FLAT}, {QUAD}",
    ]
    with control.guarded_loop(kernel, kernel.compare("ult", at, 4)):
        kernel.observe(sum_of_lanes(kernel, kernel.emit(kernel.rng.choice(reads), QUAD)))
        buffers.disturb(kernel)


def casts(kernel):
    kernel.rng.choice([cast_layout, cast_layout, cast_size, cast_rank])(kernel)


def tensors(kernel):
    kernel.rng.choice([cast_tensor, cast_tensor, agreeing_shapes])(kernel)


def alignments(kernel):
    kernel.rng.choice([aligned_load, assumed_alignment, far_vector])(kernel)
