"""Slips in copying IR, which a parser reports as something else. They are looked for only once it has refused."""

import os.path
import re

from mlirnb.errors import Error
from mlirnb.input.source import FENCE, MAGIC, PROMPT, looks_like_file_name, position, without_false_brackets

_STRAY_LINES = {
    FENCE: "is a Markdown fence. Keep only the IR between the fences.",
    PROMPT: "is a shell prompt. Remove it, or put `// -----` there to start a section.",
    MAGIC: "is a magic, which must be the first line of its cell.",
}


def explain_slip(error: Error, source: str) -> None:
    """Rewords a parser's error where the input shows its true cause."""
    text = source.strip()
    if looks_like_file_name(text) or ("\n" not in text and os.path.isfile(text)):  # noqa: PTH113  # Path's may raise
        error.cause = (
            f"this looks like the name of a file, not like IR. To read the file, give pathlib.Path({text!r}), "
            "or use --file in a magic."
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


def _unclosed_braces(code: str) -> list[int]:
    """The offsets of the opening braces that nothing closes."""
    offsets = []
    for brace in re.finditer(r"[{}]", code):
        if brace[0] == "{":
            offsets.append(brace.start())
        elif offsets:
            offsets.pop()
    return offsets
