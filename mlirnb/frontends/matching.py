"""Matches CHECK lines with the `filecheck` package, and adds what it lacks of LLVM's FileCheck.

The package has no `--implicit-check-not` and ignores `--enable-var-scope`. It also lets a CHECK-NOT see the next match,
and holds it to `--match-full-lines`. So this file looks for excluded patterns itself, and anchors the others.
"""

import contextlib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from filecheck.compiler import compile_uops
from filecheck.error import ParseError
from filecheck.finput import FInput, InputRange
from filecheck.matcher import Matcher
from filecheck.ops import RE, CheckOp
from filecheck.options import Options
from filecheck.parser import Parser, pattern_for_opts

from mlirnb.errors import Error
from mlirnb.frontends.run_lines import FileCheckCall


def match_checks(text: str, output: str, prefixes: Sequence[str], call: FileCheckCall) -> None:
    """Raises an error unless `output` matches the lines of `text` that have these prefixes."""
    options = Options(
        "cell",
        check_prefixes=list(prefixes),
        # Without their colons, the comment prefixes would hide a line such as `COMMON: CHECK`.
        comment_prefixes=[f"{prefix}:" for prefix in call.comment_prefixes or ("COM", "RUN")],
        strict_whitespace="strict-whitespace" in call.switches,
        enable_var_scope="enable-var-scope" in call.switches,
        allow_empty="allow-empty" in call.switches,
        variables=dict(call.variables),
    )
    matcher = _Matcher(options, _Input("output", output), _directives(text, options, call))
    said = io.StringIO()
    matcher.stderr = said
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
        try:
            failed = matcher.run()
        except re.error as error:
            raise Error(f"--check: a CHECK line has a bad pattern: {error}") from None
        except NotImplementedError:
            raise Error("--check cannot work out a numeric expression such as [[#N+1]]") from None
    if not failed:
        return
    message = re.sub(r"\x1b\[[\d;]*m", "", said.getvalue()).strip()
    if place := re.match(r"cell:(\d+):(?:\d+:?)? (?:error: )?", message):
        raise Error(f"--check failed: {message[place.end() :]}", int(place[1]))
    raise Error(f"--check failed: {message}")


def _directives(text: str, options: Options, call: FileCheckCall) -> Iterator[CheckOp]:
    """The CHECK lines, with the implicit CHECK-NOTs where FileCheck puts them, and a mark for the output's end."""
    full_lines = "match-full-lines" in call.switches
    parser = Parser(replace(options, match_full_lines=full_lines), io.StringIO(text), *pattern_for_opts(options))
    written = list(parser)
    implicit = [_implicit_not(pattern, parser, call.line) for pattern in call.excluded]
    if not written and not implicit:
        return
    yield from implicit
    for directive in written:
        if full_lines and directive.name != "NOT":
            margin = "" if options.strict_whitespace else r"[ \t]*"
            yield replace(directive, uops=[RE(f"^{margin}"), *directive.uops, RE(f"{margin}$")])
        else:
            yield directive
        if directive.name not in ("NOT", "DAG"):
            yield from implicit
    yield CheckOp("", "EOF", "", 0, [])


def _implicit_not(pattern: str, parser: Parser, line: int | None) -> CheckOp:
    try:
        parts = parser.parse_args(pattern.rstrip(), pattern)
    except ParseError as error:
        raise Error(f"--check: --implicit-check-not has a bad pattern: {error.message}", line) from None
    return CheckOp("IMPLICIT-CHECK", "NOT", pattern, line or 0, parts)


class _Input(FInput):  # type: ignore[misc]  # the package declares no types
    """The text that is checked, with a place in it."""

    def skip_to_end_of_line(self) -> None:
        """Stops at the next CHECK-LABEL's match. The package's own method raises if that is on the same line."""
        line_end = self.content.find("\n", self.range.start, self.range.end)
        if line_end < 0:
            self.move_to(min(self.range.end, len(self.content)))
        else:
            super().skip_to_end_of_line()

    def print_line(self, pos_override: int | None = None, end_pos: int | None = None) -> str:
        """The package's own method miscounts the line of any position but the current one."""
        excerpt: str = super().print_line(pos_override, end_pos)
        if not pos_override:
            return excerpt
        line = self.content.count("\n", 0, pos_override + 1) + 1
        return re.sub(r":[-\d.]+:", f":{line}:", excerpt, count=1)


class _Matcher(Matcher):  # type: ignore[misc]  # the package declares no types
    """Looks for a CHECK-NOT's pattern from the end of the match before it to the start of the match after it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.excluded: list[CheckOp] = []
        self.gap_start = 0
        self.dag_starts: list[int] = []

    def enqueue_not(self, op: CheckOp) -> None:
        if self.dag_starts or not self.excluded:
            self._close_gap(self.file.range.start)
            self.gap_start = self.file.range.start
        self.excluded.append(op)

    def check_dag(self, op: CheckOp) -> None:
        super().check_dag(op)
        self.dag_starts.append(self.file.range.start_of_first_hole())

    def match_eventually(self, op: CheckOp) -> None:
        self._close_gap_before(op)
        super().match_eventually(op)

    def match_immediately(self, op: CheckOp) -> None:
        self._close_gap_before(op)
        super().match_immediately(op)

    def check_empty(self, op: CheckOp) -> None:
        super().check_empty(op)
        self._close_gap(self.file.range.start)

    def check_label(self, op: CheckOp) -> None:
        self._close_gap(self.file.range.end)
        if self.opts.enable_var_scope:
            self.purge_variables()
        super().check_label(op)

    def fail_op(self, op: CheckOp) -> None:
        """The package calls this for a directive that it does not know, which is our mark for the end."""
        self._close_gap(len(self.file.content))

    def _close_gap_before(self, op: CheckOp) -> None:
        pattern, _ = compile_uops(replace(op, name="CHECK"), self.ctx.live_variables, self.opts)
        if found := self.file.find(pattern):
            self._close_gap(found.start())

    def _close_gap(self, end: int) -> None:
        """Looks for the excluded patterns up to `end`, or up to the earliest CHECK-DAG match if there is one."""
        gap = InputRange(self.gap_start, min([end, *self.dag_starts]))
        for op in self.excluded:
            self.check_not(op, gap)
        self.excluded.clear()
        self.dag_starts.clear()
