"""Measures how often each op of a stage runs."""

from collections.abc import Sequence

from xdsl.ir import Operation, Region

from mlirnb.ir.attributes import verbatim
from mlirnb.ir.build import append, insert_before, make_op, ops_in
from mlirnb.ir.copy import copy_op
from mlirnb.ir.llvm.form import Form, form_of
from mlirnb.ir.llvm.reader import statement_op
from mlirnb.ir.origin import NOWHERE
from mlirnb.ir.traverse import blocks_of, children
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.entry import entry_name
from mlirnb.questions.execution.program import Checks, Executable
from mlirnb.questions.execution.running import check_timeout, completed, values_for

# The bodies of other ops, such as those of linalg and StableHLO, do not all allow a call.
_CONTROL_FLOW = frozenset(
    (
        *("define", "func.func", "llvm.func", "affine.for", "affine.if", "affine.parallel", "memref.alloca_scope"),
        *("scf.for", "scf.while", "scf.if", "scf.index_switch", "scf.execute_region", "scf.parallel", "scf.forall"),
    )
)
_CALLS = ("call", "func.call", "func.call_indirect", "llvm.call")
_LEADING = ("label", "phi", "landingpad")
_COUNTER = "mlirnb.count"


def count_runs(
    stage: Stage, arguments: Sequence[object] = (), function: str | None = None, timeout: float = 10
) -> dict[Operation, int]:
    """How often each op of `stage.module` runs in one call. Ops inside a linalg op or the like are left out."""
    check_timeout(timeout)
    stretches = [stretch for op in children(stage.module) for stretch in _stretches(op)]
    copies = copy_op(stage.module)
    counted: Operation = copies[stage.module]
    for number, stretch in enumerate(stretches):
        anchor = copies[next(op for op in stretch if op.name not in _LEADING)]
        for op in _llvm_counter(anchor, number) if stage.language.name == "llvm" else _mlir_counter(number):
            insert_before(op, anchor)
    text = _with_declaration(stage, counted)
    program = Executable.of(stage, entry_name(stage, function), Checks.NONE, text)
    attempt = program.call(values_for(program.signature, arguments), timeout, counters=len(stretches))
    completed(program, attempt)
    return {op: runs for stretch, runs in zip(stretches, attempt.counts, strict=True) for op in stretch}


def _stretches(holder: Operation) -> list[list[Operation]]:
    """Runs of ops that start equally often. One ends after an op that may call `exit`."""
    stretches: list[list[Operation]] = []
    inner: list[list[Operation]] = []
    for block in blocks_of(holder) if holder.name in _CONTROL_FLOW else ():
        stretches.append([])
        for op in ops_in(block):
            stretches[-1].append(op)
            inner += _stretches(op)
            if (op.name in _CALLS or op.regions) and op is not block.last_op:
                stretches.append([])
    return stretches + inner


def _llvm_counter(anchor: Operation, number: int) -> list[Operation]:
    form = Form(f"call void @{_COUNTER}(i64 {number})", form_of(anchor).context, is_instruction=False)
    return [statement_op("call", form, (), None, NOWHERE)]


def _mlir_counter(number: int) -> list[Operation]:
    constant = make_op("arith.constant", (), [verbatim("i64")], f"value = {number} : i64")
    return [constant, make_op("func.call", constant.results, (), f"callee = @{_COUNTER}")]


def _with_declaration(stage: Stage, module: Operation) -> str:
    if stage.language.name == "llvm":
        return f"{stage.language.write(module)}declare void @{_COUNTER}(i64)\n"
    properties = f'function_type = (i64) -> (), sym_name = "{_COUNTER}", sym_visibility = "private"'
    append(module.regions[0].blocks[0], make_op("func.func", properties=properties, regions=[Region()]))
    return stage.language.write(module)
