"""The two readers of LLVM's instructions."""

from xdsl.ir import Operation

from mlirnb.semantics.llvm.instruction import Reader
from mlirnb.semantics.llvm.readers.dialect import DialectReader
from mlirnb.semantics.llvm.readers.forms import FormReader

_FORMS, _DIALECT = FormReader(), DialectReader()


def reader_of(op: Operation) -> Reader:
    """LLVM IR's ops are named by their opcodes, with no dialect."""
    return _DIALECT if "." in op.name else _FORMS
