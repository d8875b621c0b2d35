"""Lets an op's history step over the dumps and steps that left its function alone, without parsing them."""

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.llvm.form import is_debug_record
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.pipeline.logs import DumpStage
from mlirnb.pipeline.lookup import function_name, functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.views.timeline.census import Census
from mlirnb.views.timeline.line import symbol_around


def may_touch(stage: Stage, op: Operation) -> bool:
    """Whether the stage may have changed the op's function. The few passes that a user names are not worth the test."""
    if not (stage.parent or isinstance(stage, DumpStage)) or not _is_in_function(op):
        return True
    return bool(Census().effect_of(stage).within(symbol_around(op)).changes)


def same_op_in(stage: Stage, op: Operation) -> Operation:
    """The op as this stage has it. No stage between the op's own and this one may have touched its function."""
    function, module = function_of(op), [op, *ancestors(op)][-1]
    if module is stage.module or not function:
        return op
    name = function_name(module, function)
    assert name
    twins = zip(_without_records(function), _without_records(functions_in(stage.module)[name]), strict=False)
    return dict(twins)[op]


def _is_in_function(op: Operation) -> bool:
    function = function_of(op)
    return bool(function and function is not op and not is_debug_record(op) and symbol_around(op))


def _without_records(function: Operation) -> list[Operation]:
    """A log may have a function's debug records in one dump and not in the next."""
    return [op for op in walk(function) if not is_debug_record(op)]
