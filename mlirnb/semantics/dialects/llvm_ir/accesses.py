"""Loads and stores, and how to build more of them in LLVM IR."""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.llvm.edit import copy_metadata, insert_instruction, spelling_of
from mlirnb.ir.origin import name_of
from mlirnb.semantics.llvm.memory import LoadOrStore
from mlirnb.semantics.llvm.readers import reader_of


class Transfer(LoadOrStore):
    """What it builds has the type, alignment and debug location of its pattern, and no other metadata."""

    def build_load(self, op: Operation, before: Operation) -> SSAValue:
        pointer = op.operands[self.position]
        stem = (name_of(pointer) or "").strip('@"')
        name = f"{stem}.loaded" if stem.isidentifier() else "loaded"
        text = f"load {reader_of(op).element_type(op)}, {self._address(op)}"
        load = insert_instruction(text, [pointer], op, before, name)
        copy_metadata("dbg", op, load)
        return load.results[0]

    def build_store(self, op: Operation, value: SSAValue, before: Operation) -> Operation:
        text = f"store {reader_of(op).element_type(op)} {spelling_of(value)}, {self._address(op)}"
        store = insert_instruction(text, [value, op.operands[self.position]], op, before)
        copy_metadata("dbg", op, store)
        return store

    def copy_type_tag(self, op: Operation, built: Operation) -> None:
        copy_metadata("tbaa", op, built)

    def _address(self, op: Operation) -> str:
        """As in `ptr %p, align 4`."""
        reader = reader_of(op)
        pointer = spelling_of(op.operands[self.position])
        return f"{reader.operand_type(op, self.position)} {pointer}, align {reader.alignment(op)}"
