"""Slips in copying IR, which a parser reports as something else. They are looked for only once it has refused."""

import os.path
import re

from mlirnb.errors import Error
from mlirnb.input.source import (
    FENCE,
    MAGIC,
    PROMPT,
    looks_like_file_name,
    looks_like_llvm,
    position,
    without_false_brackets,
)

_STRAY_LINES = {
    FENCE: "is a Markdown fence. Keep only the IR between the fences.",
    PROMPT: "is a shell prompt. Remove it, or put `// -----` there to start a section.",
    MAGIC: "is a magic, which must be the first line of its cell.",
}

# Lines that no IR has, with the compiler to name. The first that matches decides.
_SOURCE_CODE = [
    ("Rust", "rustc", r"(?:pub(?:\(\w+\))? +)?(?:unsafe +)?(?:extern \S+ +)?fn +\w+ *[(<]"),
    ("Fortran", "flang", r"(?i:end +(?:subroutine|function|program|module|do)\b|implicit +none|subroutine +\w+ *\()"),
    ("C++", "clang++", r"template *<|(?:using +)?namespace +\w|# *include *<\w+>|class +\w+ *[{:]"),
    (
        "C or C++",
        "clang",
        r"# *(?:include *[<\"]|define +\w|pragma +\w)|for *\([^%\n]*;"
        r"|(?!define |declare )(?:\w[\w:]*+[ *&]++){1,8}\w+ *\([^%@)]*\)\s*\{",
    ),
]


def explain_slip(error: Error, source: str) -> None:
    """Rewords a parser's error where the input shows its true cause."""
    text = source.strip()
    if looks_like_file_name(text) or ("\n" not in text and os.path.isfile(text)):  # noqa: PTH113  # Path's may raise
        error.cause = _file_advice(text, "IR")
        return
    for language, compiler, pattern in _SOURCE_CODE:
        if re.search(rf"(?m)^[ \t]*+(?:{pattern})", source):
            magic = "mlir" if compiler == "flang" else "llvm"
            error.cause = (
                f"this looks like {language}, not like IR. Name its compiler: %%{magic} --compile {compiler} "
                f'in a cell, --compile {compiler} in a terminal, or mlirnb.{magic}(..., compile="{compiler}").'
                f"\nRead as IR: {error.cause}"
            )
            return
    for pattern, advice in _STRAY_LINES.items():
        if stray := re.search(rf"(?m)^[ \t]*{pattern}", source):
            error.cause += f"\nLine {position(source, stray.start())[0]} {advice}"
            return
    code = without_false_brackets(source).rstrip()
    is_at_end = error.line is not None and error.line > code.count("\n")
    if is_at_end and (unclosed := _unclosed_braces(code)):
        missing = "a '}' is" if len(unclosed) == 1 else f"{len(unclosed)} '}}' are"
        error.cause = f"{missing} missing: the input ends while this '{{' is still open"
        error.line, error.column = position(source, unclosed[-1])


def explain_compiler_slip(error: Error, source: str) -> None:
    """Rewords a compiler's error where the input is no source code."""
    text = source.strip()
    if looks_like_file_name(text):
        error.cause = _file_advice(text, "source code")
    elif looks_like_llvm(source) or re.search(r"(?m)^[ \t]*func\.func\b", source):
        error.cause = "this looks like IR, which needs no compiler: leave out --compile"
    elif "unknown type name '__global__'" in error.cause:
        error.cause = f"this looks like HIP: add `-x hip` to the compiler's flags\n{error.cause}"
    elif re.search(r"undeclared identifier '(?:threadIdx|blockIdx|blockDim|gridDim|__syncthreads)'", error.cause):
        error.cause += (
            "\nHIP declares it in <hip/hip_runtime.h>, which needs ROCm. Without that, use __builtin_amdgcn_*."
        )


def _file_advice(name: str, expected: str) -> str:
    return (
        f"this looks like the name of a file, not like {expected}. To read the file, give pathlib.Path({name!r}), "
        "or use --file in a magic."
    )


def _unclosed_braces(code: str) -> list[int]:
    """The offsets of the opening braces that nothing closes."""
    offsets = []
    for brace in re.finditer(r"[{}]", code):
        if brace[0] == "{":
            offsets.append(brace.start())
        elif offsets:
            offsets.pop()
    return offsets
