"""Ops on memrefs that the embedded MLIR cannot lower, written with ops that it can."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, element_of, shape_of, space_of
from mlirnb.questions.execution.types import strided_layout

_HIGHEST_RANK = 8


def _copy(op: Statement, new: Replacement) -> None:
    """Only a copy between row-major buffers becomes a `memcpy`."""
    if None in map(shape_of, op.operand_types):
        _copy_unranked(op, new)
    elif any(map(strided_layout, op.operand_types)):
        _copy_elements(op.operands, op.operand_types, new)
    else:
        new.add(op.text)


def _copy_unranked(op: Statement, new: Replacement) -> None:
    """Has a copy for each rank. Past the last it calls MLIR's `memrefCopy`, which is reported as missing."""
    stated = [len(shape) for shape in map(shape_of, op.operand_types) if shape is not None]
    ranks = stated or range(_HIGHEST_RANK + 1)
    actual = new.value(f"memref.rank {op.operands[0]} : {op.operand_types[0]}")
    for rank in ranks:
        new.add(f"scf.if {new.value(f'arith.cmpi eq, {actual}, {new.constant(rank)} : index')} {{")
        kinds = [_with_any_layout(kind, rank) for kind in op.operand_types]
        sides = zip(op.operands, op.operand_types, kinds, strict=True)
        _copy_elements([new.value(f"memref.cast {side} : {old} to {kind}") for side, old, kind in sides], kinds, new)
        new.add("} else {")
    new.call("memrefCopy", {})
    new.lines += ["}"] * len(ranks)


def _with_any_layout(memref: str, rank: int) -> str:
    layout = f"strided<[{', '.join('?' * rank)}], offset: ?>"
    return f"memref<{'?x' * rank}{element_of(memref)}, {layout}{space_of(memref)}>"


def _copy_elements(memrefs: list[str], kinds: list[str], new: Replacement) -> None:
    (source, target), (source_type, target_type) = memrefs, kinds
    with _each_position(new.sizes(source, source_type), new) as indices:
        element = new.value(f"memref.load {source}[{', '.join(indices)}] : {source_type}")
        new.add(f"memref.store {element}, {target}[{', '.join(indices)}] : {target_type}")


@contextmanager
def _each_position(sizes: list[str], new: Replacement) -> Iterator[list[str]]:
    """Puts a nest of loops round the ops that are added meanwhile, and gives their indices."""
    zero, one = new.constant(0), new.constant(1)
    indices = [new.name() for _ in sizes]
    for index, size in zip(indices, sizes, strict=True):
        new.add(f"scf.for {index} = {zero} to {size} step {one} {{")
    yield indices
    new.lines += ["}"] * len(sizes)


def _packing(op: Statement, new: Replacement) -> None:
    """A packed buffer has an axis for each of the plain one's, which counts tiles, and then the axes of one tile."""
    is_pack = op.name == "linalg.pack"
    buffers = list(zip(op.operands[:2], op.operand_types[:2], strict=True))
    (plain, plain_type), (packed, packed_type) = buffers if is_pack else reversed(buffers)
    padding = op.groups()[2] if is_pack else []
    limits, sizes = new.sizes(plain, plain_type), new.sizes(packed, packed_type)
    permutation = op.integers("outer_dims_perm") if "outer_dims_perm" in op.properties else []
    with _each_position(sizes, new) as indices:
        place = dict(zip(permutation or range(len(limits)), indices, strict=False))
        is_inside = new.value("arith.constant true")
        for inner, axis in enumerate(op.integers("inner_dims_pos"), len(limits)):
            start = new.value(f"arith.muli {place[axis]}, {sizes[inner]} : index")
            place[axis] = new.value(f"arith.addi {start}, {indices[inner]} : index")
            fits = new.value(f"arith.cmpi ult, {place[axis]}, {limits[axis]} : index")
            is_inside = new.value(f"arith.andi {is_inside}, {fits} : i1")
        in_plain = f"{plain}[{', '.join(place[axis] for axis in sorted(place))}] : {plain_type}"
        in_packed = f"{packed}[{', '.join(indices)}] : {packed_type}"
        source, target = (in_plain, in_packed) if is_pack else (in_packed, in_plain)
        new.add(f"scf.if {is_inside} {{")
        new.add(f"memref.store {new.value(f'memref.load {source}')}, {target}")
        if padding:
            new.add("} else {")
            new.add(f"memref.store {padding[0]}, {target}")
        new.add("}")


def _clone(op: Statement, new: Replacement) -> None:
    source, kind = op.operands[0], op.operand_types[0]
    shape = shape_of(kind) or ()
    sizes = [new.size(source, kind, axis) for axis, size in enumerate(shape) if size is None]
    plain = f"memref<{''.join(f'{size}x'.replace('None', '?') for size in shape)}{element_of(kind)}{space_of(kind)}>"
    clone = new.value(f"memref.alloc({', '.join(sizes)}) : {plain}")
    copy = f"memref.copy {source}, {clone} : {kind} to {plain}"
    _copy(Statement(copy, "", "memref.copy", [source, clone], {}, [kind, plain], "", op.location), new)
    new.add(f"{op.result} = memref.cast {clone} : {plain} to {op.result_type}")


def _expand_shape(op: Statement, new: Replacement) -> None:
    """MLIR's own lowering crashes on a group with several dynamic sizes, so this gives the strides."""
    source, kind = op.operands[0], op.operand_types[0]
    if len(op.operands) < 3:
        new.add(op.text)
        return
    sizes = new.mixed(op.integers("static_output_shape"), op.operands[1:])
    buffer, offset, outer_strides = new.layout(source, kind)
    strides = dict.fromkeys(range(len(sizes)), "")
    for group, stride in zip(op.reassociation(), outer_strides, strict=True):
        for axis in reversed(group):
            strides[axis] = stride
            stride = new.value(f"arith.muli {stride}, {sizes[axis]} : index")
    flat = f"memref<{element_of(kind)}{space_of(kind)}>"
    _define_as_view(op, new, buffer, flat, offset, sizes, list(strides.values()))


def _define_as_view(
    op: Statement, new: Replacement, buffer: str, kind: str, offset: str, sizes: list[str], strides: list[str]
) -> None:
    general = _with_any_layout(kind, len(sizes))
    layout = f"offset: [{offset}], sizes: [{', '.join(sizes)}], strides: [{', '.join(strides)}]"
    view = new.value(f"memref.reinterpret_cast {buffer} to {layout} : {kind} to {general}")
    new.add(f"{op.result} = memref.cast {view} : {general} to {op.result_type}")


def _allocation(op: Statement, new: Replacement) -> None:
    """One with strides becomes a view of a flat buffer. Its symbols give the offset and strides that are dynamic."""
    kind, (dynamic_sizes, symbols) = op.result_type, op.groups()
    layout = strided_layout(kind)
    if not layout or (symbols and "strided<" not in kind):
        new.add(op.text)
        return
    sizes = new.mixed(shape_of(kind) or (), dynamic_sizes)
    offset, *strides = new.mixed([layout[1], *layout[0]], symbols)
    zero, one = new.constant(0), new.constant(1)
    length = new.value(f"arith.addi {offset}, {one} : index")
    for size, stride in zip(sizes, strides, strict=True):
        last = new.value(f"arith.maxsi {new.value(f'arith.subi {size}, {one} : index')}, {zero} : index")
        length = new.value(f"arith.addi {length}, {new.value(f'arith.muli {last}, {stride} : index')} : index")
    flat = f"memref<?x{element_of(kind)}{space_of(kind)}>"
    alignment = f"{{alignment = {op.properties['alignment']}}}" if "alignment" in op.properties else ""
    _define_as_view(op, new, new.value(f"{op.name}({length}) {alignment} : {flat}"), flat, offset, sizes, strides)


def _open_scope(op: Statement, new: Replacement) -> None:
    """An `alloca_scope` may hold only one block, so loops in it could not become branches."""
    new.stack_marks.append(new.value("llvm.intr.stacksave : !llvm.ptr"))
    new.add(f'{op.result} = "scf.execute_region"() ({{' if op.result else '"scf.execute_region"() ({')


def _close_scope(op: Statement, new: Replacement) -> None:
    new.add(f"llvm.intr.stackrestore {new.stack_marks.pop()} : !llvm.ptr")
    new.add(op.text.replace(op.name, "scf.yield", 1))


def _vector_access(op: Statement, new: Replacement) -> None:
    """A load or store of several dimensions becomes a transfer."""
    is_load = op.name == "vector.load"
    memref, *indices = op.operands if is_load else op.operands[1:]
    vector, kind = (op.result_type, op.operand_types[0]) if is_load else op.operand_types[:2]
    rank = len(shape_of(vector) or ())
    place, promise = f"{memref}[{', '.join(indices)}]", f"{{in_bounds = [{', '.join(['true'] * rank)}]}}"
    if rank < 2 or element_of(kind) == vector:
        new.add(op.text)
    elif is_load:
        padding = new.value(f"ub.poison : {element_of(kind)}")
        new.add(f"{op.result} = vector.transfer_read {place}, {padding} {promise} : {kind}, {vector}")
    else:
        new.add(f"vector.transfer_write {op.operands[0]}, {place} {promise} : {vector}, {kind}")


def _dealloc(op: Statement, new: Replacement) -> None:
    """`free` takes a pointer into the default memory space."""
    memref, kind = op.operands[0], op.operand_types[0]
    if space := space_of(kind):
        plain = kind.removesuffix(f"{space}>") + ">"
        memref, kind = new.value(f"memref.memory_space_cast {memref} : {kind} to {plain}"), plain
    new.add(f"memref.dealloc {memref} : {kind}")


def _dma_start(op: Statement, new: Replacement) -> None:
    """Copies at once. A stride applies on the side whose memory space has the lower number."""
    first, second, tag = (n for n, kind in enumerate(op.operand_types) if kind.startswith("memref"))
    count = op.operands[tag - 1]
    striding = op.operands[tag + 1 + len(shape_of(op.operand_types[tag]) or ()) :]
    slower = min(first, second, key=lambda n: int("".join(re.findall(r"^, (\d+)", space_of(op.operand_types[n]))) or 0))
    zero, one, step = new.constant(0), new.constant(1), new.name()
    new.add(f"scf.for {step} = {zero} to {count} step {one} {{")
    strided = step
    if striding:
        stride, chunk = striding
        start = new.value(f"arith.muli {new.value(f'arith.divsi {step}, {chunk} : index')}, {stride} : index")
        strided = new.value(f"arith.addi {start}, {new.value(f'arith.remsi {step}, {chunk} : index')} : index")
    source, target = (_element_after(op, at, strided if at == slower else step, new) for at in (first, second))
    new.add(f"memref.store {new.value(f'memref.load {source}')}, {target}")
    new.add("}")


def _element_after(op: Statement, at: int, distance: str, new: Replacement) -> str:
    """The element that lies `distance` after the one that operand `at` and its indices name, as a load writes it."""
    kind = op.operand_types[at]
    buffer, offset, strides = new.layout(op.operands[at], kind)
    offset = new.value(f"arith.addi {offset}, {distance} : index")
    for index, stride in zip(op.operands[at + 1 :], strides, strict=False):
        offset = new.value(f"arith.addi {offset}, {new.value(f'arith.muli {index}, {stride} : index')} : index")
    element, space = element_of(kind), space_of(kind)
    cell = f"memref<{element}, strided<[], offset: ?>{space}>"
    cast = f"memref.reinterpret_cast {buffer} to offset: [{offset}], sizes: [], strides: []"
    return f"{new.value(f'{cast} : memref<{element}{space}> to {cell}')}[] : {cell}"


def _nothing(op: Statement, new: Replacement) -> None:
    """A DMA is done by the time that it is waited for."""


def _atomic(op: Statement, new: Replacement) -> None:
    """LLVM has no atomic product. The program has one thread, so a load and a store will do."""
    operation = {"12": "mulf", "13": "muli"}.get(op.properties["kind"].partition(" ")[0])
    if not operation:
        new.add(op.text)
        return
    value, memref, *indices = op.operands
    place = f"{memref}[{', '.join(indices)}] : {op.operand_types[1]}"
    new.add(f"{op.result} = memref.load {place}")
    new.add(f"memref.store {new.value(f'arith.{operation} {op.result}, {value} : {op.result_type}')}, {place}")


MEMORY_REPLACEMENTS: dict[str, Rule] = {
    "memref.copy": _copy,
    "bufferization.clone": _clone,
    "memref.expand_shape": _expand_shape,
    "memref.dealloc": _dealloc,
    "memref.dma_start": _dma_start,
    "memref.dma_wait": _nothing,
    "memref.atomic_rmw": _atomic,
    **dict.fromkeys(("memref.alloc", "memref.alloca"), _allocation),
    **dict.fromkeys(("linalg.pack", "linalg.unpack"), _packing),
    "memref.alloca_scope": _open_scope,
    "memref.alloca_scope.return": _close_scope,
    **dict.fromkeys(("vector.load", "vector.store"), _vector_access),
}
