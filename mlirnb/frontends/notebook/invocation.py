"""One run of a magic: it checks the options, runs each section and shows its views."""

import argparse
import re
import shlex
import sys
from dataclasses import dataclass
from typing import Any

from IPython.display import display

from mlirnb.engines.compilers.base import Compiler
from mlirnb.engines.compilers.diagnostics import CompilerError
from mlirnb.errors import Error
from mlirnb.frontends.notebook.inputs import Input, evaluate_arguments, read_input
from mlirnb.frontends.notebook.magic_line import MagicLine, Word
from mlirnb.frontends.notebook.session import Session
from mlirnb.frontends.options import PASS_FLAGS, Picks, option_parser, picks_of
from mlirnb.frontends.progress import Draw, progress_line
from mlirnb.frontends.running import Arguments, run_stages
from mlirnb.input.spec import PassSpec, parse_pipeline
from mlirnb.ir.language import Language
from mlirnb.passes.catalog import list_passes
from mlirnb.pipeline.job import Job, PassError
from mlirnb.questions.advice.explained import LoopNotBufferized, run_explained
from mlirnb.result import Result
from mlirnb.views.render.folding import FIRST_ROWS
from mlirnb.views.table import check_view

_PASS_OR_OPTION = re.compile(r"(?:^pass '|there is no option '|with options `)([^'`]+)")
_ABOUT_ARGUMENTS = re.compile(r"--args |@.* takes \d+ argument|%\S+ of @")


@dataclass(frozen=True)
class Invocation:
    """A magic whose line has been parsed. Its errors point at the word of that line that is at fault."""

    shell: Any
    line: MagicLine
    options: argparse.Namespace
    language: Language
    compiler: Compiler | None
    wants_widgets: bool

    def run(self, body: str) -> None:
        line, options = self.line, self.options
        if options.help:
            print(option_parser(True).format_help(), end="")
            return
        if options.list_passes is not None:
            with line.blaming(line.values("--tool")):
                print(list_passes(options.list_passes, self.language), end="")
            return
        self._check_options()
        passes = self._passes()
        given = self._read("\n" * line.number + body)
        results = self._run_sections(given, passes)
        if options.output:
            self.shell.user_ns[options.output] = results if len(results) > 1 else results[0]
        if options.check:
            from mlirnb.frontends.checking import check_results

            with line.blaming(line.flags("--check-prefix", "--check")):
                check_results(given.source, results, options.check_prefix, options.stage)

    def _check_options(self) -> None:
        """Refuses a wrong `-o` or `--show` before any work is done."""
        line, options = self.line, self.options
        if options.output and not options.output.isidentifier():
            raise line.blame(
                Error(f"-o needs the name of a Python variable, not '{options.output}'"), line.values("-o")
            )
        if not options.show:
            return
        for view in map(str.strip, options.show.split(",")):
            with line.blaming(line.names_in(line.values("--show"), view)):
                check_view(view, self.language.name)

    def _read(self, body: str) -> Input:
        line, options = self.line, self.options
        try:
            given = read_input(options, body, line.cell, self.compiler or self.language, self.shell.user_ns)
        except CompilerError as error:
            raise line.blame(error, line.values("--compile")) from None
        except Error as error:
            raise line.blame(error, line.values("--file", "--from") or line.flags(options.file)) from None
        file = given.source.compiled_from
        if file and file.warnings and not options.quiet:
            print(file.warnings, file=sys.stderr, flush=True)
        return given

    def _passes(self) -> tuple[PassSpec, ...]:
        passes: list[PassSpec] = []
        for pipeline in self.options.passes:
            with self.line.blaming([word for word in self.line.values(*PASS_FLAGS) if word.text == pipeline]):
                passes += parse_pipeline(pipeline)
        return tuple(passes)

    def _arguments(self) -> Arguments:
        if self.options.args is None:
            return ()
        with self.line.blaming(self.line.values("--args")):
            return evaluate_arguments(self.line.expression("--args"), self.shell.user_ns)

    def _run_sections(self, given: Input, passes: tuple[PassSpec, ...]) -> list[Result]:
        """Runs every section, even after one has failed. Then it raises one error that lists each distinct fault."""
        results, failures = [], {}
        links = given.link_metadata(self.shell.starting_dir)
        arguments = self._arguments()
        for section in given.source.sections():
            job = Job(self.language, section, passes, self.options.assume_noalias)
            try:
                results.append(self._run_job(job, arguments, links))
            except Error as error:
                if suspects := self._suspects(error):
                    self.line.blame(error, suspects)
                failures[str(error)] = error
        if failures:
            first, *others = failures.values()
            first.cause += "".join(f"\n\n{error}" for error in others)
            raise first
        return results

    def _suspects(self, error: Error) -> list[Word]:
        """The words of the magic's line that may have caused an error of the run."""
        line = self.line
        if isinstance(error, PassError):
            return self._suspects_among_passes(error)
        if error.cause.startswith("there is no function"):
            return line.values("--function") or line.flags("--run")
        if error.cause.startswith("timeout must be"):
            return line.values("--timeout")
        if _ABOUT_ARGUMENTS.match(error.cause):
            return line.values("--args")
        return line.values("--tool") if self.language.engine.name in error.cause else []

    def _suspects_among_passes(self, error: PassError) -> list[Word]:
        """The option that the error names, or else the pass. Of a pass named twice, those that ran are skipped."""
        line, pipelines = self.line, self.line.values(*PASS_FLAGS)
        name, *named_options = _PASS_OR_OPTION.findall(error.cause.partition("\n")[0])
        runs = sum(stage.name == name for stage in error.stages[1:])
        mentions = line.names_in(pipelines, name)[runs:]
        if mentions and named_options:
            options = [word for word in line.names_in(pipelines, named_options[-1]) if word.start > mentions[0].start]
            return options or mentions
        return mentions

    def _run_job(self, job: Job, arguments: Arguments, links: dict[str, object]) -> Result:
        """Runs one section and shows its views. If a pass fails, it shows the stages before that pass."""
        options, picks = self.options, picks_of(self.options)
        try:
            with progress_line(self._progress_output()) as progress:
                result = Result(job, run_explained(job, progress))
                if options.stage is not None:
                    progress("finding the stage")
                    with self.line.blaming(self.line.values("--stage")):
                        result.stage(options.stage)
                if options.run:
                    progress("running the stages")
                    run_stages(result, arguments, options.function, options.timeout)
                progress("drawing")
                views = [] if options.quiet else result.views(options.show, options.stage)
                bundles = [_bundle(result, view, options.function, picks) for view in views]
        except PassError as error:
            is_explained = isinstance(error, LoopNotBufferized)
            if (is_explained or len(error.stages) > 1) and not options.quiet:
                partial = Result(job, error.stages)
                view = "buffers" if is_explained else partial.views()[0]
                picks = Picks(stage=None, metadata=options.metadata, line=None)
                self._show(partial, view, _bundle(partial, view, None, picks), links, picks)
            raise
        for view, bundle in zip(views, bundles, strict=True):
            self._show(result, view, bundle, links, picks)
        return result

    def _progress_output(self) -> Draw | None:
        """A quick run has it too: an output cannot be removed, and a saved notebook must not depend on a run's time."""
        if self.options.quiet or not hasattr(self.shell, "kernel"):
            return None
        output = display({"text/plain": ""}, raw=True, display_id=True)
        return lambda text: output.update({"text/plain": text}, raw=True)

    def _show(self, result: Result, view: str, bundle: dict[str, str], links: dict[str, object], picks: Picks) -> None:
        display(bundle, raw=True, metadata=links)
        if self.wants_widgets and hasattr(self.shell, "kernel"):
            from mlirnb.frontends.notebook.widget import go_live

            session = Session(result, view, self.options.function, self._other_options(), self.options.run, **picks)
            go_live(session, self.shell.get_parent().get("metadata", {}).get("cellId"), self.shell.execution_count)

    def _other_options(self) -> str:
        """The magic with the options that no control of a view changes, for Copy magic line."""
        options = self.options
        values = {
            "--compile": options.compile,
            "--tool": options.tool,
            "--file": options.file,
            "--from": options.variable,
            "-o": options.output,
            "--check-prefix": options.check_prefix,
        }
        words = [word for flag, value in values.items() if value for word in (flag, value)]
        if options.run:
            words += ["--run", "--function", options.function] if options.function else ["--run"]
        if self.line.flags("--timeout"):
            words += ["--timeout", f"{options.timeout:g}"]
        if options.check and not options.check_prefix:
            words.append("--check")
        text = f"{self.line.magic.text} {shlex.join(words)}"
        if options.args is not None:
            written = self.line.values("--args")[-1]
            text += f" --args {self.line.cell[written.start : written.end]}"
        return text


def _bundle(result: Result, view: str, function: str | None, picks: Picks) -> dict[str, str]:
    return {
        "text/plain": result.to_text(view, function, FIRST_ROWS, **picks),
        "text/html": result.to_html(view, function, FIRST_ROWS, **picks),
    }
