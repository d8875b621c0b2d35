"""What the user's own program calls the values, accesses and functions of the IR.

A name is given only where debug info or a declaration establishes it. Otherwise the answer is `None`.
"""

from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.function_names import source_name, symbol_in_source
from mlirnb.ir.llvm.debug.names import DebugNames, is_whole_pointer
from mlirnb.ir.llvm.debug.symbols import language_of
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.places import source_place
from mlirnb.ir.traverse import definer
from mlirnb.semantics.dialects.fir.designators import accessed_designator, designator
from mlirnb.semantics.registry import model_of

# MLIR has no word for the language, and LLVM IR that was lowered from it claims to be C.
_LANGUAGE_OF_SUFFIX = {"py": "python", "mlir": None, "fir": None} | dict.fromkeys(
    ("f", "for", "f77", "f90", "f95", "f03", "f08", "f18", "cuf"), "fortran"
)


class Parameter(NamedTuple):
    """A parameter as the source declares it."""

    name: str
    is_pointer: bool
    """Whether the argument is all of it, and it is a pointer or a reference, so that `restrict` could apply."""
    pointee_size: int = 0
    """For such a pointer: the bytes of what it points at, if those are known."""


class SourceNames:
    """The names in one module, which must not change while this is in use."""

    def __init__(self, module: Operation) -> None:
        self._debug_names = DebugNames(module)

    def value(self, value: SSAValue) -> str | None:
        """The variable that it is or points at, or the place that it was loaded from: `k`, `limit`, `p->data`."""
        return self._debug_names.value(value) if is_llvm(definer(value)) else designator(value)

    def parameter(self, argument: SSAValue) -> Parameter | None:
        """The source's parameter that a function's argument stands for."""
        if not isinstance(argument, BlockArgument):
            return None
        if not is_llvm(definer(argument)):
            name = designator(argument)
            return Parameter(name, is_pointer=False) if name else None
        binding = self._debug_names.parameter(argument)
        if not binding:
            return None
        is_pointer = is_whole_pointer(argument, binding)
        return Parameter(binding.name, is_pointer, binding.type.element.size if is_pointer else 0)

    def accessed(self, op: Operation) -> str | None:
        """What a load or store touches: `*k`, `p->data[j]`, `v(k)`. An index that has no name is `…`."""
        return self._debug_names.accessed(op) if is_llvm(op) else accessed_designator(op)

    def callee(self, op: Operation) -> str | None:
        """The function that the op calls directly. An intrinsic goes by its plain name, such as `memcpy`."""
        call = model_of(op).call(op)
        if not call or not call.callee:
            return None
        if function := self._debug_names.symbols.get(call.callee):
            return source_name(function)
        return symbol_in_source(call.callee)

    def function(self, function: Operation) -> str:
        return source_name(function)

    def language(self, op: Operation) -> str | None:
        """One of `c`, `c++`, `rust`, `fortran` and `python`."""
        place = source_place(op)
        if place and place.is_notebook_cell:
            return "python"
        suffix = place.file.rpartition(".")[2].lower() if place else ""
        if suffix in _LANGUAGE_OF_SUFFIX:
            return _LANGUAGE_OF_SUFFIX[suffix]
        function = function_of(op)
        return language_of(function) if is_llvm(function) else None
