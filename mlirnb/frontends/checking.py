"""Holds a result to the CHECK lines of its source."""

import contextlib
import io
import re

from mlirnb.errors import Error
from mlirnb.input.source import Source, position

Prefixes = tuple[str, ...]

_DEFAULT = "CHECK"
_RUN_LINE = re.compile(r"(?<![\w-])RUN:((?:.*\\[ \t]*\n.*?RUN:)*.*)")
_CONTINUATION = re.compile(r"\\[ \t]*\n.*?RUN:")
_FILECHECK = re.compile(r"(?i)\bFileCheck\b([^|&;]*)")
_PREFIX_OPTION = re.compile(r"""-check-prefix(?:es)?[=\s]+["']?([\w,-]+)""")


def check_output(source: Source, output: str, prefixes: str | None = None) -> None:
    """`prefixes` is a list with commas. By default they are those that the source's RUN lines name."""
    try:
        chosen = _prefixes_of_runs(source.text) if prefixes is None else _given_prefixes(prefixes, source.text)
        _match(source.text, output, chosen)
    except Error as error:
        error.quote(source.text, source.file)
        raise


def _given_prefixes(listed: str, text: str) -> Prefixes:
    prefixes = tuple(prefix.strip() for prefix in listed.split(","))
    for prefix in prefixes:
        if not prefix or not _first_directive(prefix, text):
            raise Error(f"--check-prefix: no line has the prefix '{prefix}'")
    return prefixes


def _prefixes_of_runs(text: str) -> Prefixes:
    """RUN lines with different prefixes expect different outputs, and only the user knows which this one is."""
    choices: dict[Prefixes, int] = {}
    for run in _RUN_LINE.finditer(text):
        for arguments in _FILECHECK.findall(_CONTINUATION.sub(" ", run[1])):
            named = ",".join(_PREFIX_OPTION.findall(arguments)) or _DEFAULT
            used = {prefix for prefix in named.split(",") if prefix and _first_directive(prefix, text)}
            if used:
                choices.setdefault(tuple(sorted(used)), run.start())
    plain = _first_directive(_DEFAULT, text)
    if plain and not any(_DEFAULT in choice for choice in choices):
        choices[(_DEFAULT,)] = plain.start()
    if len(choices) > 1:
        places = {",".join(choice): position(text, offset) for choice, offset in choices.items()}
        offers = "".join(f"\n  --check-prefix {choice}  (line {line})" for choice, (line, _) in places.items())
        cause = f"--check: the input has lines for several runs. Say which this one is:{offers}"
        raise Error(cause, *list(places.values())[1])
    return next(iter(choices), (_DEFAULT,))


def _first_directive(prefix: str, text: str) -> re.Match[str] | None:
    kinds = r"-(?:DAG|COUNT-\d+|NOT|EMPTY|NEXT|SAME|LABEL)"
    return re.search(rf"(?<![\w-]){re.escape(prefix)}(?:{kinds})?(?:\{{LITERAL\}})?:", text)


def _match(text: str, output: str, prefixes: Prefixes) -> None:
    from filecheck.finput import FInput
    from filecheck.matcher import Matcher
    from filecheck.options import parse_argv_options
    from filecheck.parser import Parser, pattern_for_opts

    # Without their colons, the comment prefixes would hide a line such as `COMMON: CHECK`.
    flags = [f"--check-prefixes={','.join(prefixes)}", "--comment-prefixes=COM:,RUN:"]
    options = parse_argv_options(["filecheck", "cell", *flags])
    parser = Parser(options, io.StringIO(text), *pattern_for_opts(options))
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            failed = Matcher(options, FInput("output", output), parser).run()
        except re.error as error:
            raise Error(f"--check: a CHECK line has a bad pattern: {error}") from None
    if not failed:
        return
    message = re.sub(r"\x1b\[[\d;]*m", "", said.getvalue()).strip()
    if place := re.match(r"cell:(\d+):(?:\d+:?)? (?:error: )?", message):
        raise Error(f"--check failed: {message[place.end() :]}", int(place[1]))
    raise Error(f"--check failed: {message}")
