"""The ops on buffers that One-Shot Bufferize emits."""

from xdsl.ir import Operation


def is_copy(op: Operation) -> bool:
    """Its operands are the source and the target."""
    return op.name == "memref.copy"


def is_allocation(op: Operation) -> bool:
    return op.name in ("memref.alloc", "memref.alloca")


def is_cast(op: Operation) -> bool:
    return op.name == "memref.cast"


def is_bridge(op: Operation) -> bool:
    """It joins code on buffers to code that is still on tensors."""
    return op.name in ("bufferization.to_tensor", "bufferization.to_buffer")
