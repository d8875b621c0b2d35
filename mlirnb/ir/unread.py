"""Ways around a module that leave unread the functions which need not be read. Only LLVM's are read on demand."""

from xdsl.ir import Operation

from mlirnb.ir.llvm.deferred import Define
from mlirnb.ir.traverse import children, walk


def walk_for_loops(root: Operation) -> list[Operation]:
    """As `walk`, but it may leave out functions that have no loop."""
    unread = (op for op in children(root) if isinstance(op, Define) and not op.is_read)
    return walk(root, omitted={function for function in unread if not function.has_printed_loop})


def unread_callees(function: Operation) -> list[str]:
    """The symbols that a function which was left out calls directly."""
    return function.printed_callees if isinstance(function, Define) else []
