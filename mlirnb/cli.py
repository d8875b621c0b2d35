"""The `mlirnb` command."""

import argparse
import json
import os
import sys
from pathlib import Path

from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error
from mlirnb.options import parse_options
from mlirnb.source import MAX_BYTES, check_size, is_bitcode, looks_like_llvm, read_file


def main(arguments: list[str] | None = None) -> int:
    try:
        options = parse_options(sys.argv[1:] if arguments is None else arguments, for_magic=False)
        WORKER.start()
        sys.stdout.buffer.write(_output(options).encode())
        sys.stdout.flush()
    except Error as error:
        print(f"mlirnb: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _output(options: argparse.Namespace) -> str:
    # These come after the worker's start, so that the two load side by side.
    from mlirnb.api import make_job
    from mlirnb.catalog import list_passes
    from mlirnb.checking import check_output
    from mlirnb.languages.choice import choose_language
    from mlirnb.result import Result
    from mlirnb.views.page import to_page

    if options.list_passes is not None:
        return list_passes(options.list_passes, choose_language(options.language or "mlir", options.tool))
    if not options.file:
        raise Error("name a FILE, or - for standard input. --help lists the options.")
    piped = options.file == "-"
    content = sys.stdin.buffer.read(MAX_BYTES + 1) if piped else read_file(Path(options.file))
    check_size(len(content))
    name = options.language or _language_of(options.file, content)
    source = choose_language(name, options.tool).decode(content, None if piped else options.file)
    result = Result(make_job(name, source, options.passes, options.assume_noalias, options.tool))
    views = result.views(options.show)
    if options.check:
        check_output(source, result.ir)
    if options.quiet:
        result.stages[-1].verify()
        return ""
    match options.format or ("text" if options.show else "ir"):
        case "text":
            return result.to_text(views, options.function)
        case "html":
            return to_page(result.stages, source, views[0], options.function)
        case "json":
            return json.dumps(result.to_dict(views, options.function), indent=1, ensure_ascii=False) + "\n"
    return result.ir


def _language_of(file: str, content: bytes) -> str:
    by_suffix = {".ll": "llvm", ".bc": "llvm", ".mlir": "mlir", ".fir": "mlir"}.get(Path(file).suffix.lower())
    return by_suffix or ("llvm" if is_bitcode(content) or looks_like_llvm(content.decode("latin-1")) else "mlir")
