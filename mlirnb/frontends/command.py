"""The `mlirnb` command."""

import argparse
import atexit
import contextlib
import gc
import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import mlirnb
from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error
from mlirnb.frontends.loading import load_script
from mlirnb.frontends.options import parse_options, picks_of
from mlirnb.frontends.progress import progress_line
from mlirnb.input.dumps import log_language
from mlirnb.input.source import Source, is_bitcode, looks_like_llvm, read_file, read_within_limit
from mlirnb.ir.collector import collector_paused
from mlirnb.views.table import METADATA


def main(arguments: list[str] | None = None) -> int:
    atexit.register(gc.freeze)  # or else Python ends by collecting all the IR and all the modules
    try:
        options = parse_options(sys.argv[1:] if arguments is None else arguments, for_magic=False)
        WORKER.start()
        with collector_paused():  # imports make many objects, and hardly any garbage
            import_module("mlirnb.api")
        return _run(options)
    except Error as error:
        _complain(error)
        return 1
    except KeyboardInterrupt:
        return 130


def _run(options: argparse.Namespace) -> int:
    # Imported only now, so that they load while the worker process starts.
    from mlirnb.api import make_job
    from mlirnb.frontends.checking import check_results
    from mlirnb.frontends.running import read_arguments, run_stages
    from mlirnb.ir.choice import choose_language
    from mlirnb.passes.catalog import list_passes
    from mlirnb.questions.advice.explained import LoopNotBufferized, run_explained

    for script in options.load:
        load_script(script)
    if options.list_passes is not None:
        _write(list_passes(options.list_passes, choose_language(options.language or "mlir", options.tool)))
        return 0
    if not options.file:
        raise Error("name a FILE, or - for standard input. --help lists the options.")
    language, tool, source = _read_source(options)
    form = options.format or ("text" if options.show else "ir")
    arguments = () if options.args is None else read_arguments(options.args)
    sections = source.sections()
    outputs: dict[int, Any] = {}
    results, complaints = [], set()
    shows_progress = not options.quiet and sys.stderr is not None and sys.stderr.isatty()
    for number, section in enumerate(sections, 1):
        try:
            job = make_job(language, section, options.passes, options.assume_noalias, tool)
            with progress_line(_redraw if shows_progress else None) as progress:
                result = mlirnb.Result(job, run_explained(job, progress))
                if options.run:
                    progress("running the stages")
                    run_stages(result, arguments, options.function, options.timeout)
                progress("")
                _tell_what_output_lacks(result, form, options)
                progress("printing" if form == "ir" else "drawing")
                outputs[number] = _render(result, form, options)
            results.append(result)
        except Error as error:
            if str(error) not in complaints:  # a wrong pass name fails every section alike
                complaints.add(str(error))
                _complain(error)
            if isinstance(error, LoopNotBufferized) and form == "text":
                outputs[number] = mlirnb.Result(error.job, error.stages).to_text("buffers")
            elif len(sections) > 1 and form != "json":
                outputs[number] = _render_failure(error, form)
    if outputs and not options.quiet:
        _write(_combine(outputs, form, len(sections) > 1, options.file))
    if len(results) < len(sections):
        return 1
    if options.check:
        check_results(source, results, options.check_prefix, options.stage)
    return 0


def _read_source(options: argparse.Namespace) -> tuple[str, str | None, Source]:
    """The IR, with the name of its language and the tool that reads it."""
    from mlirnb.api import compiled
    from mlirnb.engines.compilers.choice import choose_compiler
    from mlirnb.ir.choice import choose_language

    path = None if options.file == "-" else Path(options.file)
    if options.compile is None:
        content = read_file(path) if path else _read_input()
        language = options.language or _language_of(options.file, content)
        source = choose_language(language, options.tool).decode(content, options.file if path else None)
        return language, options.tool, source
    compiler = choose_compiler(options.compile, options.language)
    tool = options.tool or compiler.engine_tool()
    source = compiled(path or _read_input(), compiler)
    if source.compiled_from and source.compiled_from.warnings and not options.quiet:
        _say(source.compiled_from.warnings)
    return compiler.language, tool, source


def _tell_what_output_lacks(result: "mlirnb.Result", form: str, options: argparse.Namespace) -> None:
    """Standard error gets the verdict and a log's notes, unless the output has them."""
    if options.quiet:
        return
    if result.verdict and form != "json" and (form == "ir" or "run" not in result.views(options.show)):
        _say(f"{result.verdict.outcome}: {result.verdict.reason}")
    if form == "ir":
        for note in result.notes:
            _say(note)


def _render(result: "mlirnb.Result", form: str, options: argparse.Namespace) -> Any:
    from mlirnb.frontends.checking import printed_ir
    from mlirnb.views.report import Request

    views = result.views(options.show, options.stage)
    match form:
        case "text":
            return result.to_text(views, options.function, **picks_of(options))
        case "html":
            from mlirnb.views.render.page import article

            opening = None if options.stage is None else result.stage(options.stage)
            request = Request(options.function, settings={METADATA: int(options.metadata)}, line=options.line)
            return article(result.stages, result.job.source, views[0], request, opening)
        case "json":
            return result.to_dict(views, options.function, **picks_of(options))
    if options.function and not options.run:
        raise Error("--function picks what a view shows: add --show or --format text")
    return printed_ir(result, options.stage)


def _render_failure(error: Error, form: str) -> str:
    """What stands in the output for a section that failed."""
    from mlirnb.views.render.page import failed_article

    if form == "html":
        return failed_article(error)
    return f"// This section failed: {str(error).splitlines()[0]}\n"


def _combine(outputs: dict[int, Any], form: str, has_sections: bool, title: str) -> str:
    """Joins the sections' outputs, which are given by the numbers of their sections."""
    if form == "json":
        reports = [report | {"section": number} for number, report in outputs.items()]
        return json.dumps(reports if has_sections else outputs[1], indent=1, ensure_ascii=False) + "\n"
    if form == "html":
        from mlirnb.views.render.page import to_page

        return to_page(list(outputs.values()), Path(title).name)
    return "\n// -----\n\n".join(outputs.values())


def _read_input() -> bytes:
    if not sys.stdin:
        raise Error("cannot read standard input: it is closed")
    try:
        return read_within_limit(sys.stdin.buffer)
    except OSError as error:
        raise Error(f"cannot read standard input: {error.strerror}") from None


def _write(text: str) -> None:
    if not sys.stdout:
        raise Error("cannot write the output: it is closed")
    try:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` may leave early
            raise Error(f"cannot write the output: {error.strerror}") from None


def _complain(error: Error) -> None:
    _say(f"error: {error}")


def _say(message: str) -> None:
    if sys.stderr:
        with contextlib.suppress(OSError):
            print(f"mlirnb: {message}", file=sys.stderr)


def _redraw(text: str) -> None:
    """Replaces the terminal's last line. One that wrapped could not be erased."""
    with contextlib.suppress(OSError):
        print(f"\r\x1b[K{text[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)


def _language_of(file: str, content: bytes) -> str:
    if of_log := log_language(content.decode("latin-1")):
        return of_log
    by_suffix = {".ll": "llvm", ".bc": "llvm", ".mlir": "mlir", ".fir": "mlir"}.get(Path(file).suffix.lower())
    if by_suffix:
        return by_suffix
    if is_bitcode(content) or looks_like_llvm(content.decode("latin-1")):
        return "llvm"
    return "mlir"
