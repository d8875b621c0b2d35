"""Holds a result to the CHECK lines of its source."""

import contextlib
import io
import re

from mlirnb.errors import Error
from mlirnb.source import Source


def check_output(source: Source, output: str, prefixes: str | None = None) -> None:
    from filecheck.finput import FInput
    from filecheck.matcher import Matcher
    from filecheck.options import parse_argv_options
    from filecheck.parser import Parser, pattern_for_opts

    options = parse_argv_options(["filecheck", "cell", f"--check-prefixes={prefixes or 'CHECK'}"])
    parser = Parser(options, io.StringIO(source.text), *pattern_for_opts(options))
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            failed = Matcher(options, FInput("output", output), parser).run()
        except re.error as error:
            raise Error(f"--check: a CHECK line has a bad pattern: {error}") from None
    if failed:
        message = re.sub(r"\x1b\[[\d;]*m", "", said.getvalue()).strip()
        place = re.match(r"cell:(\d+):(?:\d+:)? (?:error: )?", message)
        failure = Error(f"--check failed: {message[place.end() if place else 0 :]}", int(place[1]) if place else None)
        failure.quote(source.text, source.file)
        raise failure
