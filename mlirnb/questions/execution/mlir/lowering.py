"""Lowers a module to LLVM IR with the embedded MLIR, whichever engine ran the passes."""

import re

from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error
from mlirnb.passes.lowering import LINALG_TO_LOOPS, TENSORS, TO_LINALG, Steps, lower, pipeline_for, to_buffers
from mlirnb.questions.execution.mlir.byte_floats import BYTE_FLOAT_REPLACEMENTS
from mlirnb.questions.execution.mlir.checks import CHECKS, EARLY_CHECKS, NEEDS_EARLY_CHECKS
from mlirnb.questions.execution.mlir.replacements import REPLACEMENTS
from mlirnb.questions.execution.mlir.statements import rewrite
from mlirnb.questions.execution.mlir.tensors import TENSOR_REPLACEMENTS

_ALWAYS = ""
_SMALL_FLOAT = r"f[468]E\dM\d"
_BEFORE_REWRITING: Steps = (
    (r"memref<[\w?]+, affine_map<[^>]*> \([^>]*(?:,|mod|div)", "normalize-memrefs"),
    (r'"bufferization\.dealloc"', "bufferization-lower-deallocations"),
    (r'"memref\.realloc"', "expand-realloc"),
    (r'"scf\.forall"', "func.func(iree-codegen-forall-to-for)"),
    (r'"complex\.|complex<', "convert-complex-to-standard"),
    (r'"linalg\.', "linalg-generalize-named-ops"),
    (r'"vector\.mask"', "func.func(iree-llvmcpu-virtual-vector-lowering{split-transfers=none})"),
    (r'"affine\.', "lower-affine"),
    (r'"affine\.(?:de)?linearize_index"', "affine-expand-index-ops"),
)
_AFTER_REWRITING: Steps = (
    *LINALG_TO_LOOPS,
    (r"complex<", "convert-complex-to-standard"),
    (
        r'"vector\.',
        "func.func(iree-llvmcpu-virtual-vector-lowering{split-transfers=none},iree-codegen-vector-transfer-lowering)",
    ),
    (_SMALL_FLOAT, "func.func(iree-convert-unsupported-float-arith)"),
    (r"memref\.(?:subview|\w+_shape|extract_strided_metadata)|vector\.", "expand-strided-metadata"),
    (_ALWAYS, "lower-affine,convert-scf-to-cf"),
)
# These ops are replaced, or lowered to ops that are.
_NEEDS_REWRITING = re.compile(
    "|".join([*map(re.escape, REPLACEMENTS), r"affine\.(?:dma|(?:de)?linearize)|realloc|bufferization\.|scf\.forall"])
)
_NAMED_SPACE = re.compile(
    r"(memref<(?:->|[^<>]|<(?:->|[^<>])*+>)*?)"
    r', (?:#\w+\.(?:address_space|storage_class|descriptor_type)<\w+>|"[^"]*")>'
)
_ELIDED = re.compile(r'"([\w.]+)"\(.*dense_resource<__elided__>.* loc\((?:.*"-":(\d+))?')
_NO_FILE = "<mlir>"
_ILLEGAL = re.compile(r"failed to legalize operation '([\w.]+)'")


def to_llvm(text: str, entry: str | None = None, is_checked: bool = False, file: str = _NO_FILE) -> str:
    """`text` is in generic form. With an `entry`, only that function and what it uses are lowered."""
    try:
        return _to_llvm(_NAMED_SPACE.sub(r"\1, 1>", text), entry, is_checked, file)
    except Error as error:
        error.cause = _naming_the_op(error, text)
        raise


def _to_llvm(text: str, entry: str | None, is_checked: bool, file: str) -> str:
    if "__elided__" in text and (elided := _ELIDED.search(_reduce_to(text, entry, ()))):
        raise Error(f"mlirnb cannot lower '{elided[1]}', whose data is elided", int(elided[2] or 0))
    if is_checked and NEEDS_EARLY_CHECKS.search(text):
        text = rewrite(_reduce_to(text, entry, ()), EARLY_CHECKS, {})
    if re.search(TENSORS, text):
        text = _reduce_to(text, entry, TO_LINALG)
        text = rewrite(text, {}, TENSOR_REPLACEMENTS)
        text = lower(text, to_buffers(text))
    if re.search(_SMALL_FLOAT, text):
        text = rewrite(_reduce_to(text, entry, _BEFORE_REWRITING), {}, BYTE_FLOAT_REPLACEMENTS)
    if is_checked or _NEEDS_REWRITING.search(text):
        text = rewrite(_reduce_to(text, entry, _BEFORE_REWRITING), CHECKS if is_checked else {}, REPLACEMENTS)
        pipeline = pipeline_for(text, _AFTER_REWRITING)
    else:
        pipeline = pipeline_for(text, (*_BEFORE_REWRITING, *_AFTER_REWRITING))
    return WORKER.call("lowering.translate", text, entry, pipeline, file, doing="lowering to LLVM IR").text


def used_by(text: str, entry: str) -> str:
    """The module with only that function and what it uses."""
    return _reduce_to(text, entry, ())


def _reduce_to(text: str, entry: str | None, steps: Steps) -> str:
    return WORKER.call("lowering.reduce_to", text, entry, pipeline_for(text, steps), doing="lowering").text


def _naming_the_op(error: Error, text: str) -> str:
    """A pass's complaint, led by the op that it is about."""
    if error.cause.startswith("mlirnb cannot"):
        return error.cause.partition("\n")[0]
    if illegal := _ILLEGAL.search(error.cause):
        return f"mlirnb cannot lower '{illegal[1]}'"
    at_place = re.search(rf'"([\w.]+)"\(.*"-":{error.line}:{error.column}\)', text)
    subject = f"'{at_place[1]}'" if at_place else "it"
    return f"mlirnb cannot lower {subject}: {error.cause.partition(chr(10))[0]}"
