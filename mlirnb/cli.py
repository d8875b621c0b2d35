"""The `mlirnb` command."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

import mlirnb
from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error
from mlirnb.options import parse_options
from mlirnb.source import MAX_BYTES, check_size, is_bitcode, looks_like_llvm, read_file


def main(arguments: list[str] | None = None) -> int:
    try:
        options = parse_options(sys.argv[1:] if arguments is None else arguments, for_magic=False)
        WORKER.start()
        return _run(options)
    except Error as error:
        _complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _run(options: argparse.Namespace) -> int:
    # These come after the worker's start, so that the two load side by side.
    from mlirnb.catalog import list_passes
    from mlirnb.checking import check_output
    from mlirnb.languages.choice import choose_language

    if options.list_passes is not None:
        _write(list_passes(options.list_passes, choose_language(options.language or "mlir", options.tool)))
        return 0
    if not options.file:
        raise Error("name a FILE, or - for standard input. --help lists the options.")
    piped = options.file == "-"
    content = sys.stdin.buffer.read(MAX_BYTES + 1) if piped else read_file(Path(options.file))
    check_size(len(content))
    language = options.language or _language_of(options.file, content)
    source = choose_language(language, options.tool).decode(content, None if piped else options.file)
    form = options.format or ("text" if options.show else "ir")
    sections, outputs, results = source.sections(), [], []
    for section in sections:
        try:
            result = getattr(mlirnb, language)(section, options.passes, options.assume_noalias, options.tool)
            outputs.append(_render(result, form, options))
            results.append(result)
        except Error as error:
            _complain(error)
    if outputs and not options.quiet:
        _write(_combine(outputs, form, len(sections) > 1, options.file))
    if options.check and len(results) == len(sections):
        check_output(source, "".join(result.ir for result in results), options.check_prefix)
    return int(len(results) < len(sections))


def _render(result: "mlirnb.Result", form: str, options: argparse.Namespace) -> Any:
    from mlirnb.views.page import article

    views = result.views(options.show)
    match form:
        case "text":
            return result.to_text(views, options.function)
        case "html":
            return article(result.stages, result.job.source, views[0], options.function)
        case "json":
            return result.to_dict(views, options.function)
    if options.function:
        raise Error("--function picks what a view shows: add --show or --format text")
    return result.ir


def _combine(outputs: list[Any], form: str, has_sections: bool, title: str) -> str:
    from mlirnb.views.page import to_page

    if form == "json":
        return json.dumps(outputs if has_sections else outputs[0], indent=1, ensure_ascii=False) + "\n"
    return to_page(outputs, Path(title).name) if form == "html" else "\n// -----\n\n".join(outputs)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.flush()


def _complain(error: Error) -> None:
    print(f"mlirnb: error: {error}", file=sys.stderr)


def _language_of(file: str, content: bytes) -> str:
    by_suffix = {".ll": "llvm", ".bc": "llvm", ".mlir": "mlir", ".fir": "mlir"}.get(Path(file).suffix.lower())
    return by_suffix or ("llvm" if is_bitcode(content) or looks_like_llvm(content.decode("latin-1")) else "mlir")
