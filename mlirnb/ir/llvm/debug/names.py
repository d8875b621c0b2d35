"""The source's names for the values and accesses of an LLVM module."""

from functools import cached_property

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import symbol_name, text_of
from mlirnb.ir.llvm.debug.addresses import AddressReader
from mlirnb.ir.llvm.debug.expressions import Notation
from mlirnb.ir.llvm.debug.symbols import global_variable, language_of, symbol_used
from mlirnb.ir.llvm.debug.variables import Binding, Variables
from mlirnb.ir.traverse import children, definer


class DebugNames:
    """Reads a function's debug records when the first question about it comes."""

    def __init__(self, module: Operation) -> None:
        self._module = module
        self._functions: dict[Operation, tuple[Variables, Notation]] = {}
        self._accessed: dict[Operation, str | None] = {}

    @cached_property
    def symbols(self) -> dict[str, Operation]:
        return {name: op for op in children(self._module) if (name := symbol_name(op))}

    def accessed(self, op: Operation) -> str | None:
        if op not in self._accessed:
            self._accessed[op] = self._find_accessed(op)
        return self._accessed[op]

    def _find_accessed(self, op: Operation) -> str | None:
        function = op.parent_op()
        if not function or function.name != "define":
            return None
        variables, notation = self._read(function)
        expression = AddressReader(op, variables, notation, self.symbols).accessed(op)
        return notation.written(expression) if expression else None

    def value(self, value: SSAValue) -> str | None:
        if declaration := self.symbols.get(symbol_used(value) or ""):
            variable = global_variable(declaration)
            return variable.text if variable else None
        if isinstance(value, BlockArgument):
            parameter = self.parameter(value)
            return parameter.name if parameter else None
        op = definer(value)
        function = op.parent_op()
        if not function or function.name != "define":
            return None
        if op.name == "load" and (loaded := self.accessed(op)):
            return loaded
        variables, _ = self._read(function)
        users = (use.operation for use in value.uses if use.operation.name not in ("dbg", "phi"))
        binding = variables.binding_at(value, next(users, op))
        return binding.name if binding and not binding.variable.fragment else None

    def parameter(self, argument: BlockArgument) -> Binding | None:
        """The function's parameter that the argument is, or is a piece of, or is the address of."""
        variables, _ = self._read(definer(argument))
        own = [binding for binding in variables.bindings(argument) if binding.is_own_parameter]
        if own:
            return own[0]
        # Before sroa, the entry block stores each argument in the memory of its parameter.
        for use in argument.uses:
            store = use.operation
            if store.name == "store" and use.index == 0 and store.parent is argument.block:
                for binding in variables.bindings(store.operands[1]):
                    if binding.is_address and binding.is_own_parameter and _is_first_store(store):
                        return binding._replace(is_address=False)
        return None

    def _read(self, function: Operation) -> tuple[Variables, Notation]:
        if function not in self._functions:
            variables = Variables(function)
            self._functions[function] = variables, Notation(language_of(function), frozenset(variables.names))
        return self._functions[function]


def is_whole_pointer(argument: SSAValue, parameter: Binding) -> bool:
    """Whether the argument is all of a parameter that the source declares as a pointer or a reference."""
    is_whole = not parameter.variable.fragment and not parameter.is_address
    return is_whole and parameter.type.is_pointer and text_of(argument.type).startswith("ptr")


def _is_first_store(store: Operation) -> bool:
    earlier = store.prev_op
    while earlier and not (earlier.name == "store" and earlier.operands[1] is store.operands[1]):
        earlier = earlier.prev_op
    return earlier is None
