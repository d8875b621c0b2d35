"""The MLIR of the iree-base-compiler wheel."""

import re
import subprocess
import sys

from iree.compiler import ir, passmanager
from iree.compiler.tools.binaries import find_tool

from mlirnb.engines.native.capture import STDOUT, captured, printed_by
from mlirnb.errors import Error

# A context never frees what it has interned, and a new one costs more than a small cell: renew it now and then.
_CONTEXT_BUDGET = 2_000_000
# These are bound to their name for the life of a context, so they would leak from one cell into the next.
_NAMED = ("dense_resource<", 'struct<"', "spirv.struct<")
PLACE = re.compile(r'"-":(\d+):(\d+)')


class _Contexts:
    """Hands out the shared context, and counts how much text it has read."""

    def __init__(self) -> None:
        self.shared, self.used = self.fresh(), 0

    @staticmethod
    def fresh() -> ir.Context:
        context = ir.Context()
        context.allow_unregistered_dialects = True
        context.enable_multithreading(False)
        context.attach_diagnostic_handler(_log_diagnostic)
        return context

    def for_text(self, text: str) -> ir.Context:
        if any(named in text for named in _NAMED):
            return self.fresh()
        self.used += len(text)
        return self.shared


def _log_diagnostic(diagnostic: ir.Diagnostic) -> bool:
    """Prints it as mlir-opt does, but each part on one line."""
    notes = [note for note in diagnostic.notes if not note.message.startswith("see current operation")]
    for part in (diagnostic, *notes):
        place = PLACE.search(str(part.location))
        prefix = f"-:{place[1]}:{place[2]}" if place else "<unknown>:0"
        message = " ".join(part.message.split())
        print(f"{prefix}: {part.severity.name.lower()}: {message}", file=sys.stderr, flush=True)
    return True


_contexts = _Contexts()


def between_calls() -> None:
    """Renews the shared context if that is due, while no caller waits."""
    if _contexts.used > _CONTEXT_BUDGET:
        _contexts.shared, _contexts.used = _contexts.fresh(), 0


def read(source: str) -> str:
    return generic(parse(source))


def custom(text: str, inline: bool) -> str:
    return _printed(parse(text), use_name_loc_as_prefix=True, use_local_scope=inline)


def run(text: str, pipeline: str) -> str:
    module = parse(text)
    apply(module, pipeline)
    return generic(module)


def dump_after_all(text: str, pipeline: str) -> str:
    module = parse(text)
    manager = passmanager.PassManager.parse(pipeline, module.context)
    manager.enable_ir_printing(print_module_scope=True, enable_debug_info=True, print_generic_op_form=True)
    return printed_by(lambda: manager.run(module))


def expanded(pipeline: str) -> str:
    """The pipeline with the passes of each registered pipeline in place of its name."""
    return str(passmanager.PassManager.parse(pipeline, _contexts.shared))


def apply(module: ir.Operation, pipeline: str) -> None:
    try:
        passmanager.PassManager.parse(pipeline, module.context).run(module)
    except ir.MLIRError as error:
        raise _diagnosis(error) from None
    except ValueError as error:
        raise Error(str(error).strip().split("\n")[0].removeprefix("<Pass-Options-Parser>: ")) from None


def help_text() -> str:
    """The bindings cannot list passes, but the wheel's own `opt` program has the same ones."""
    return subprocess.run([find_tool("iree-opt"), "--help"], capture_output=True, text=True, check=True).stdout


def parse(text: str) -> ir.Operation:
    try:
        return ir.Module.parse(text.encode(errors="replace"), _contexts.for_text(text)).operation
    except ir.MLIRError as error:
        raise _diagnosis(error) from None


def generic(module: ir.Operation) -> str:
    text = _printed(module, print_generic_op_form=True, enable_debug_info=True, use_local_scope=True)
    if "dense_resource<" in text:  # only a print of the whole file has the blobs
        text += "".join(_printed(module, print_generic_op_form=True).partition("\n{-#")[1:])
    return text


def _printed(module: ir.Operation, **flags: bool) -> str:
    """To a Python object the bindings print token by token, which takes three times as long as to `-`, stdout."""
    _, text = captured(STDOUT, lambda: module.print(file="-", assume_verified=True, **flags))
    return text


def _diagnosis(error: ir.MLIRError) -> Error:
    if not error.error_diagnostics:
        return Error(str(error.message))
    first = error.error_diagnostics[0]
    lines = [first.message]
    for note in first.notes:
        if not note.message.startswith(("see current operation", "Available dialects")):
            place = PLACE.search(str(note.location))
            lines.append(f"note: {note.message}" + (f" (line {place[1]})" if place else ""))
    place = PLACE.search(str(first.location))
    return Error("\n".join(lines), int(place[1]), int(place[2])) if place else Error("\n".join(lines))
