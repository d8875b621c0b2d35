"""Holds a result to the CHECK lines of its source, with the prefixes and flags that its RUN lines give FileCheck."""

import re
from collections.abc import Sequence

from mlirnb.errors import Error
from mlirnb.frontends.run_lines import DEFAULT_PREFIX, FileCheckCall, filecheck_calls
from mlirnb.frontends.running import check_verdicts
from mlirnb.input.source import Source, position, written_source
from mlirnb.result import Result

Prefixes = tuple[str, ...]


def check_results(source: Source, results: Sequence[Result], prefixes: str | None, stage: str | None = None) -> None:
    """Fails unless stages that were run agree, or on a CHECK line. Results that were run need no such lines."""
    source = written_source(source)
    check_verdicts(results)
    were_run = any(result.verdict for result in results)
    if not were_run or prefixes is not None or _has_directives(source.text):
        check_output(source, "".join(printed_ir(result, stage) for result in results), prefixes)


def printed_ir(result: Result, stage: str | None) -> str:
    """The IR of the stage that `--stage` names, or else the final IR."""
    return result.ir if stage is None else result.stage(stage).ir


def _has_directives(text: str) -> bool:
    return bool(_first_directive(DEFAULT_PREFIX, text) or any(filecheck_calls(text)))


def check_output(source: Source, output: str, prefixes: str | None = None) -> None:
    """`prefixes` is a list with commas. By default they are those that the source's RUN lines name."""
    text = source.text
    try:
        calls = list(filecheck_calls(text))
        chosen = _prefixes_of_runs(calls, text) if prefixes is None else _given_prefixes(prefixes, text)
        for call in _calls_with(chosen, calls, text):
            _check_as(call, text, output, chosen)
    except Error as error:
        error.quote(text, source.file)
        raise


def _check_as(call: FileCheckCall, text: str, output: str, prefixes: Prefixes) -> None:
    from mlirnb.frontends.matching import match_checks

    if call.unsupported:
        raise Error(
            f"--check cannot apply `{call.unsupported[0]}`, which this RUN line has. "
            "Remove it, or pipe the output of the `mlirnb` command into FileCheck.",
            call.line,
        )
    try:
        match_checks(text, output, prefixes, call)
    except Error as error:
        if call.changes_matching:
            error.cause += f"\nFileCheck's flags come from line {call.line}."
        raise


def _given_prefixes(listed: str, text: str) -> Prefixes:
    prefixes = tuple(prefix.strip() for prefix in listed.split(","))
    for prefix in prefixes:
        if not prefix or not _first_directive(prefix, text):
            raise Error(f"--check-prefix: no line has the prefix '{prefix}'")
    return prefixes


def _prefixes_of_runs(calls: Sequence[FileCheckCall], text: str) -> Prefixes:
    """RUN lines with different prefixes expect different outputs, and only the user knows which this one is."""
    lines: dict[Prefixes, int | None] = {}
    for call in calls:
        if used := _used_prefixes(call, text):
            lines.setdefault(tuple(sorted(used)), call.line)
    plain = _first_directive(DEFAULT_PREFIX, text)
    if plain and not any(DEFAULT_PREFIX in choice for choice in lines):
        lines[(DEFAULT_PREFIX,)], _ = position(text, plain.start())
    if len(lines) > 1:
        offers = "".join(f"\n  --check-prefix {','.join(choice)}  (line {line})" for choice, line in lines.items())
        cause = f"--check: the input has lines for several runs. Say which this one is:{offers}"
        raise Error(cause, list(lines.values())[1])
    return next(iter(lines), (DEFAULT_PREFIX,))


def _calls_with(prefixes: Prefixes, calls: Sequence[FileCheckCall], text: str) -> list[FileCheckCall]:
    """The calls whose flags apply: those with just these prefixes, or else those with any of them."""
    wanted = set(prefixes)
    exact = [call for call in calls if _used_prefixes(call, text) == wanted]
    related = [call for call in calls if wanted.intersection(call.prefixes)]
    return exact or related or [FileCheckCall()]


def _used_prefixes(call: FileCheckCall, text: str) -> set[str]:
    return {prefix for prefix in call.prefixes if _first_directive(prefix, text)}


def _first_directive(prefix: str, text: str) -> re.Match[str] | None:
    kinds = r"-(?:DAG|COUNT-\d+|NOT|EMPTY|NEXT|SAME|LABEL)"
    return re.search(rf"(?<![\w-]){re.escape(prefix)}(?:{kinds})?(?:\{{LITERAL\}})?:", text)
