"""xDSL objects to generic form."""

from collections.abc import Set

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.ir.attributes import dictionary_text, text_of
from mlirnb.ir.build import blocks_in, operands_of, ops_in
from mlirnb.ir.dialects import op_name
from mlirnb.ir.mlir import RESOURCES, UNNAMED_PROPERTY
from mlirnb.ir.mlir.locations import location_text
from mlirnb.ir.origin import Origin, line_of, name_of, origin_of
from mlirnb.ir.traverse import blocks_of, walk


class GenericText:
    """A module in generic form, without the `omitted` functions.

    Every value is written as `%v<number>`; `values` says which is which.

    With `numbered`, locations give these numbers rather than the origins, so a custom-form print keeps them.
    """

    def __init__(self, module: Operation, numbered: bool = False, omitted: Set[Operation] = frozenset()) -> None:
        self.module, self.numbered, self.omitted = module, numbered, omitted
        self.ops = walk(module, omitted)
        self.values: dict[SSAValue, str] = {}
        for op in self.ops:
            name = f"%v{len(self.values)}"
            for result in op.results:
                self.values[result] = f"{name}#{result.index}" if len(op.results) > 1 else name
            if op.regions:
                self._number_arguments(op)
        self._pieces: list[str] = []
        self._op(module, {})
        if resources := module.attributes.get(RESOURCES):
            self._pieces.append(bytes.fromhex(text_of(resources)[1:-1]).decode())
        self.text = "".join(self._pieces)

    def _number_arguments(self, op: Operation) -> None:
        for block in blocks_of(op):
            for argument in block.args:
                self.values[argument] = f"%v{len(self.values)}"

    def _op(self, op: Operation, labels: dict[Block, str]) -> None:
        operands, results, values = operands_of(op), op.results, self.values
        try:
            text = f'"{op_name(op)}"({", ".join([values[operand] for operand in operands])})'
            if op.successor_uses:
                text += f"[{', '.join(labels[block] for block in op.successors)}]"
        except KeyError:
            raise Error(f"'{op.name}' uses a value or block that is not in the module", line_of(op)) from None
        name = ""
        if results:
            name = values[next(iter(results))].partition("#")[0]
            text = f"{name}:{len(results)} = {text}"
        if properties := dictionary_text(op.properties):
            if properties.startswith(UNNAMED_PROPERTY):
                text += f" <{properties.removeprefix(UNNAMED_PROPERTY)}>"
            else:
                text += f" <{{{properties}}}>"
        if op.regions:
            self._pieces.append(text)
            self._regions(op)
            text = ""
        attributes = op.attributes
        if op is self.module:
            attributes = {key: attributes[key] for key in attributes if key != RESOURCES}
        if written := dictionary_text(attributes):
            text += f" {{{written}}}"
        inputs = ", ".join([text_of(operand.type) for operand in operands])
        outputs = ", ".join([text_of(result.type) for result in results])
        if self.numbered:
            location = f'loc("{name[1:]}")' if name else "loc(unknown)"
        else:
            location = location_text(_named(origin_of(op), results), is_op=True)
        self._pieces.append(f"{text} : ({inputs}) -> ({outputs}) {location}\n")

    def _regions(self, op: Operation) -> None:
        for number, region in enumerate(op.regions):
            self._pieces.append("}, {\n" if number else " ({\n")
            labels = {block: f"^bb{n}" for n, block in enumerate(blocks_in(region))}
            for block, label in labels.items():
                self._pieces.append(f"{label}({', '.join(self._arguments(block))}):\n")
                for child in ops_in(block):
                    if not child.regions or child not in self.omitted:
                        self._op(child, labels)
        self._pieces.append("})")

    def _arguments(self, block: Block) -> list[str]:
        written = []
        for argument in block.args:
            name = self.values[argument]
            origin = _named(origin_of(argument), (argument,))
            location = f'loc("{name[1:]}")' if self.numbered else location_text(origin, is_op=False)
            written.append(f"{name}: {text_of(argument.type)} {location}")
        return written


def _named(origin: Origin, values: tuple[SSAValue, ...]) -> Origin:
    """The origin, with the name hints of values that a pass has made."""
    if len(origin.names) == len(values):
        return origin
    names = tuple(filter(None, map(name_of, values)))
    return origin.named(names if len(names) == len(values) else ())
