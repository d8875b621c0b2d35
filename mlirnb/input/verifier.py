"""Gives a complaint of LLVM's verifier a place in the user's text. It names no line, but it quotes what is at fault."""

import re
from collections.abc import Iterator

from mlirnb.errors import Error
from mlirnb.input.source import position

# In a module with debug info it is the parser that verifies, and it ends the process once it has complained.
_BEFORE_ABORT = re.compile(
    r"(?s)[^\n]* crashed \(Aborted\)[^\n]*\n(.+?)\n(?:LLVM ERROR: Broken module|[^\n]*: Assertion `)"
)
_FAILED_CAST = re.compile(r"llvm::(?:Metadata|MDOperand|MDNode)\b.*: Assertion `")
_INSTRUCTION = re.compile(r"(?m)^  (\S[^\n]*?)(?:, (?:align |!).*)?$")
_RESULT_AND_OPCODE = re.compile(r"%\D\S* = \w+ ")
_NODE = re.compile(r"(?m)^(!\d+) = (.*)")
_SYMBOL = re.compile(r"(?m)^ptr (@\S+)$")


def explain_verifier(error: Error, source: str) -> None:
    if found := _BEFORE_ABORT.match(error.cause):
        error.cause = found[1]
    elif _FAILED_CAST.search(error.cause):
        error.cause = f"a metadata node refers to one of the wrong kind, and LLVM does not say which: {error.cause}"
    start = next(_places(error.cause.split("\n\n")[0], source), None)
    if start is not None:
        error.line, error.column = position(source, start)


def _places(complaint: str, source: str) -> Iterator[int]:
    """Offsets of what is quoted, best first. Of two instructions, the last is the one that was being checked."""
    for instruction in reversed(_INSTRUCTION.findall(complaint)[:2]):
        yield from _lines_that_start_with(r"\s*".join(map(re.escape, instruction.split())), source)[:1]
        # LLVM prints old syntax in its new form.
        if start := _RESULT_AND_OPCODE.match(instruction):
            yield from _only(_lines_that_start_with(re.escape(start[0]), source))
    for number, body in _NODE.findall(complaint)[:2]:
        yield from _lines_that_start_with(f"{re.escape(f'{number} = {body}')}$", source)
        # LLVM may have numbered the nodes anew, so any numbers will do if they leave no choice.
        pattern = r"!\d+".join(map(re.escape, re.split(r"!\d+", f"{number} = {body}")))
        yield from _only(_lines_that_start_with(f"{pattern}$", source))
    for symbol in _SYMBOL.findall(complaint)[:1]:
        name = re.escape(symbol)
        yield from _lines_that_start_with(rf"(?:de(?:fine|clare) [^@\n]*{name}\(|{name} =)", source)


def _only(places: list[int]) -> list[int]:
    return places if len(places) == 1 else []


def _lines_that_start_with(pattern: str, source: str) -> list[int]:
    return [found.start(1) for found in re.finditer(rf"(?m)^[ \t]*(){pattern}", source)]
