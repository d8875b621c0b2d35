"""`%%mlir` and `%%llvm`, as cell and line magics."""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import cell_magic
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.display import display
from traitlets import Bool, Unicode

from mlirnb.api import make_job
from mlirnb.catalog import list_passes
from mlirnb.checking import check_output
from mlirnb.errors import Error, suggestion
from mlirnb.languages.base import Language
from mlirnb.languages.choice import choose_language
from mlirnb.notebook.completion import make_matcher
from mlirnb.notebook.progress import progress_line
from mlirnb.notebook.session import Session
from mlirnb.options import option_parser, parse_options, split_line
from mlirnb.pipeline import Job, PassError, run_job
from mlirnb.result import Result
from mlirnb.views.folding import FIRST_ROWS


@magics_class
class IRMagics(Magics):
    mlir_tool = Unicode("", help="The *-opt program that %%mlir uses when a cell names none.").tag(config=True)
    llvm_tool = Unicode("", help="The opt program that %%llvm uses when a cell names none.").tag(config=True)
    widgets = Bool(True, help="Whether views are live. Without widgets they are static HTML.").tag(config=True)
    shell: Any

    @no_var_expand
    @line_cell_magic
    def mlir(self, line: str, cell: str | None = None) -> None:
        """Run passes on MLIR and show why they did what they did. `%mlir --help` lists the options."""
        self._run("mlir", line, cell)

    @no_var_expand
    @line_cell_magic
    def llvm(self, line: str, cell: str | None = None) -> None:
        """Run passes on LLVM IR and show why they did what they did. `%llvm --help` lists the options."""
        self._run("llvm", line, cell)

    def language(self, name: str, tool: str | None = None) -> Language:
        return choose_language(name, tool or getattr(self, f"{name}_tool"))

    def _run(self, name: str, line: str, cell: str | None) -> None:
        options = parse_options(split_line(line), for_magic=True)
        if options.help or options.list_passes is not None:
            help_text = option_parser(True).format_help()
            print(
                help_text if options.help else list_passes(options.list_passes, self.language(name, options.tool)),
                end="",
            )
            return
        if options.output and not options.output.isidentifier():
            raise Error(f"-o needs the name of a Python variable, not '{options.output}'")
        tool = options.tool or getattr(self, f"{name}_tool")
        job = make_job(name, self._input(options, cell), options.passes, options.assume_noalias, tool)
        results, failures = [], []
        for section in job.source.sections():
            try:
                results.append(self._section(replace(job, source=section), options, cell is not None))
            except Error as error:
                failures.append(error)
        if failures:
            failures[0].cause += "".join(f"\n\n{error}" for error in failures[1:])
            raise failures[0]
        if options.output:
            self.shell.user_ns[options.output] = results if len(results) > 1 else results[0]
        if options.check:
            check_output(job.source, "".join(result.ir for result in results))

    def _input(self, options: argparse.Namespace, cell: str | None) -> object:
        if sum(map(bool, (options.file, options.variable, cell and cell.strip()))) != 1:
            raise Error("give one input: IR in the cell, --file PATH or --from NAME")
        if options.variable and options.variable not in self.shell.user_ns:
            raise Error(f"there is no variable '{options.variable}'.{suggestion(options.variable, self.shell.user_ns)}")
        if options.variable:
            return self.shell.user_ns[options.variable]
        # The magic's own line is line 1, so line numbers are those that the editor shows.
        return Path(options.file) if options.file else f"\n{cell}"

    def _section(self, job: Job, options: argparse.Namespace, is_cell: bool) -> Result:
        try:
            with progress_line(hasattr(self.shell, "kernel")) as progress:
                result = Result(job, run_job(job, progress))
                progress("drawing")
                views = [] if options.quiet else result.views(options.show)
                bundles = [_bundle(result, view, options.function) for view in views]
        except PassError as error:
            if len(error.stages) > 1 and not options.quiet:
                partial = Result(job, error.stages)
                self._show(partial, partial.views()[0], _bundle(partial, None, None), options, is_cell)
            raise
        for view, bundle in zip(views, bundles, strict=True):
            self._show(result, view, bundle, options, is_cell)
        return result

    def _show(
        self, result: Result, view: str, bundle: dict[str, str], options: argparse.Namespace, is_cell: bool
    ) -> None:
        display(bundle, raw=True)
        if self.widgets and hasattr(self.shell, "kernel"):
            from mlirnb.notebook.widget import go_live

            given = {"--tool": options.tool, "--file": options.file, "--from": options.variable, "-o": options.output}
            rest = shlex.join(word for pair in given.items() if pair[1] for word in pair)
            session = Session(result, view, options.function, f"{'%' * (1 + is_cell)}{result.job.language.name} {rest}")
            go_live(session, self.shell.get_parent().get("metadata", {}).get("cellId"), self.shell.execution_count)


def _bundle(result: Result, view: str | None, function: str | None) -> dict[str, str]:
    return {
        "text/plain": result.to_text(view, function, FIRST_ROWS),
        "text/html": result.to_html(view, function, FIRST_ROWS),
    }


def _shortcut(lines: list[str]) -> list[str]:
    """Spares a long cell IPython's search for pasted Python prompts, which is slow."""
    return cell_magic(lines) if lines and lines[0].split()[:1] in (["%%mlir"], ["%%llvm"]) else lines


# IPython then leaves it out when it asks whether a cell is complete, so Enter in a terminal adds a line.
vars(_shortcut)["has_side_effects"] = True


def install(shell: Any) -> None:
    magics = IRMagics(shell)
    shell.register_magics(magics)
    if _shortcut not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.insert(0, _shortcut)
    matchers = shell.Completer.custom_matchers
    matchers[:] = [m for m in matchers if getattr(m, "matcher_identifier", "") != "mlirnb"] + [
        make_matcher(magics.language)
    ]
