"""The models of LLVM IR and of the llvm dialect build loads, stores and carried values that LLVM accepts."""

import mlirnb
from mlirnb.ir.build import ops_in
from mlirnb.ir.llvm.writer import print_llvm
from mlirnb.ir.mlir.writer import GenericText
from mlirnb.ir.traverse import walk
from mlirnb.semantics.registry import model_of
from tests.programs.running import llvm_outcome
from tests.support import run

# Each adds 1 to a global until it is 10, by two latches, and succeeds if it then finds that in memory.
LLVM_IR = """
@total = global i32 0
define i32 @main() {
entry:
  br label %loop
loop:
  %old = load i32, ptr @total, !noundef !{}
  %new = add i32 %old, 1
  store i32 %new, ptr @total
  switch i32 %new, label %loop [ i32 3, label %loop
                                 i32 5, label %latch
                                 i32 10, label %exit ]
latch:
  br label %loop
exit:
  %final = load volatile i32, ptr @total
  %status = sub i32 %final, 10
  ret i32 %status
}
"""


def keep_in_a_value(module):
    """Scalar promotion by hand. The volatile load is no plain access."""
    load, store = (op for op in walk(module) if model_of(op).plain_access(op))
    header = load.parent
    entering, branch = header.prev_block.last_op, header.last_op
    latches = {use.operation for use in header.uses} - {entering}
    stored = model_of(store).plain_access(store).value
    final_load = ops_in(branch.successors[-1])[-3]
    assert model_of(branch).can_carry(branch, header)

    initial = model_of(store).build_load(store, before=entering)
    (start,) = model_of(branch).add_carried_value(branch, header, initial).starts
    for latch in latches:
        model_of(latch).set_next_value(latch, start, stored)
    model_of(load).build_store(load, stored, before=final_load)
    load.results[0].replace_all_uses_with(start)
    header.erase_op(load)
    header.erase_op(store)


def test_in_llvm_ir():
    module = mlirnb.llvm(LLVM_IR).stages[0].module
    keep_in_a_value(module)
    promoted = mlirnb.llvm(print_llvm(module, with_origins=False)).ir
    assert "%total.loaded = load i32, ptr @total, align 4\n" in promoted
    assert "%new = add i32 %carried, 1" in promoted
    assert llvm_outcome(promoted).succeeds


def test_in_the_llvm_dialect():
    result = mlirnb.mlir(run("mlir-translate", "--import-llvm", text=LLVM_IR))
    module = result.stages[0].module
    keep_in_a_value(module)
    promoted = mlirnb.mlir(GenericText(module).text).ir
    assert promoted.index("llvm.load") < promoted.index("llvm.br")
    assert llvm_outcome(run("mlir-translate", "--mlir-to-llvmir", text=promoted)).succeeds
