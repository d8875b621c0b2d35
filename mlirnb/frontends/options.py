"""The one option parser, for the magics and the command."""

import argparse
import re
import shlex
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NoReturn, TypedDict

from mlirnb.errors import Error
from mlirnb.input.source import looks_like_file_name
from mlirnb.views.table import VIEWS

# As mlir-opt and opt spell it. Without the forms with one dash, those would read as `-p ass...`.
_PIPELINE_FLAGS = ("--pass-pipeline", "-pass-pipeline", "--passes", "-passes", "-pass")
PASS_FLAGS = ("-p", "--pass", *_PIPELINE_FLAGS)
TIMEOUT = 10
_COMPILER_FLAG = re.compile(r"-[CDIJOUWXfgmx]|-std=|--(?:target|edition|offload-arch|cfg)\b")
_PATH_IN_VARIABLE = re.compile(r"(?:.*/)?(?:\$?\{[^{}]*\}|\$\w+)")


class OptionError(Error):
    """An option is unknown or misused. `flags` are the ways in which it may have been written."""

    def __init__(self, cause: str, flags: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.flags = flags


class Picks(TypedDict):
    """What the options ask of the views, beside a function. These are keywords of `Result.to_text` and its kin."""

    stage: str | None
    metadata: bool
    line: int | None


def picks_of(options: argparse.Namespace) -> Picks:
    return Picks(stage=options.stage, metadata=options.metadata, line=options.line)


class _Parser(argparse.ArgumentParser):
    """Raises an error where argparse would end the process."""

    def error(self, message: str) -> NoReturn:
        argument = re.match(r"argument (\S+):", message)
        raise OptionError(message, argument[1].split("/") if argument else ())


@cache
def option_parser(for_magic: bool) -> argparse.ArgumentParser:
    about = "Run MLIR or LLVM passes and show why they did what they did."
    parser = _Parser("%%mlir" if for_magic else "mlirnb", description=about, allow_abbrev=False, add_help=not for_magic)
    add = parser.add_argument
    add(
        "-p",
        "--pass",
        dest="passes",
        action="append",
        default=[],
        metavar="SPEC",
        help="a pass or pipeline; repeatable",
    )
    for flag in _PIPELINE_FLAGS:
        add(flag, dest="passes", action="append", help=argparse.SUPPRESS)
    add("--show", metavar="VIEW,...", help=f"any of {', '.join(VIEWS)}")
    add("--stage", metavar="NAME|N", help="the stage or step to show, print or check, such as cse, 2 or 1.15")
    add("--line", type=int, metavar="N", help="in the Pipeline view, only the passes that touched this line")
    add("--metadata", action="store_true", help="also list metadata, attribute groups and debug records")
    add("--assume-noalias", action="store_true", help="distinct arguments never overlap")
    add("--tool", metavar="PROGRAM", help="an *-opt program, or xdsl, as the engine")
    add("--compile", metavar="COMMAND", help="the input is source code for this clang, clang++, rustc or flang")
    add("--function", metavar="NAME", help="show one function; with --run, the one to call")
    add("--run", action="store_true", help="call the function at every stage, and name the first pass that differs")
    if for_magic:
        add("--args", metavar="EXPRESSION", help="the arguments for --run, in Python; default: generated")
    else:
        add("--args", metavar="FILE.npz", help="the arguments for --run; default: generated")
    add("--timeout", type=float, metavar="SECONDS", help=f"the time limit for each call of --run; default: {TIMEOUT}")
    add(
        "--check",
        action="store_true",
        help="hold the output to the input's CHECK lines; with --run, fail unless all stages ran and agree",
    )
    add("--check-prefix", metavar="PREFIX,...", help="--check, with these prefixes in place of CHECK")
    add("--quiet", action="store_true", help="show nothing")
    add("--list-passes", nargs="?", const="", metavar="WORD", help="list the passes that have WORD in their name")
    if for_magic:
        add("--file", metavar="PATH", help="read a file")
        add("--from", dest="variable", metavar="NAME", help="read a Python variable")
        add("-o", dest="output", metavar="NAME", help="keep the Result in a variable")
        add("-h", "--help", action="store_true", help="show this help")
    else:
        add("file", nargs="?", metavar="FILE", help="the input; - for standard input")
        add("--load", action="append", default=[], metavar="FILE.py", help="run this first, for what it registers")
        add("--format", choices=["ir", "text", "html", "json"], help="default: ir, or text with --show")
        add("--language", choices=["mlir", "llvm"], help="default: by the file's name, or else by its content")
    return parser


def option_names(for_magic: bool) -> list[str]:
    return sorted(set(re.findall(r"--[\w-]+", option_parser(for_magic).format_help())))


def parse_options(words: list[str], for_magic: bool) -> argparse.Namespace:
    options, unknown = option_parser(for_magic).parse_known_args(words)
    if for_magic and unknown and not options.file and _is_path(unknown[0], for_magic):
        options.file = unknown.pop(0)
    if unknown:
        word = unknown[0].partition("=")[0]
        if options.compile is not None and _COMPILER_FLAG.match(unknown[0]):
            command = shlex.quote(f"{options.compile} {unknown[0]}")
            raise OptionError(f"a compiler's flags go in quotes with its name: --compile {command}", [word])
        raise OptionError(f"there is no option '{word}'.{_advice(unknown[0], for_magic)}", [word])
    if options.check_prefix is not None:
        options.check = True
    _settle_line(options)
    _settle_run(options)
    return options


def _settle_line(options: argparse.Namespace) -> None:
    if options.line is None:
        return
    options.show = options.show or "pipeline"
    if options.line < 1:
        raise OptionError("--line: lines count from 1", ["--line"])
    if not _shows(options, "pipeline"):
        raise OptionError("--line filters the Pipeline view: add it to --show", ["--line"])


def _shows(options: argparse.Namespace, view: str) -> bool:
    return view in map(str.strip, (options.show or "").split(","))


def _settle_run(options: argparse.Namespace) -> None:
    """No other option implies `--run`, so that IR runs only where that word stands."""
    if options.run:
        options.show = options.show or "run"
        if options.timeout is None:
            options.timeout = TIMEOUT
    elif options.timeout is not None:
        raise OptionError("--timeout limits the calls of --run: add --run", ["--timeout"])
    elif options.args is not None:
        raise OptionError("--args gives the arguments for --run: add --run", ["--args"])
    elif _shows(options, "run"):
        raise OptionError("the view 'run' shows what --run finds: add --run", ["--show"])


def _is_path(word: str, for_magic: bool) -> bool:
    """Whether a word is taken for a file without `--file`. In a magic, a variable may stand for the file's name."""
    if for_magic and _PATH_IN_VARIABLE.fullmatch(word):
        return True
    return looks_like_file_name(word)


def _advice(word: str, for_magic: bool) -> str:
    """What to write in place of a word that is no option."""
    if for_magic and word.partition("=")[0] == "--load":
        return " In a notebook, %run FILE.py registers a file's passes."
    if _is_path(word, for_magic):
        return " Give one file at a time."
    if word.startswith("-"):
        flag, _, pass_options = word.lstrip("-").partition("=")
        known = [name.removeprefix("--") for name in option_names(for_magic)]
        if near := get_close_matches(flag, known, n=1, cutoff=0.7):
            return f" Did you mean '--{near[0]}'?"
        spec = f"{flag}{{{pass_options}}}" if pass_options else flag
        return f" To run a pass, write --pass {spec if for_magic else shlex.quote(spec)}."
    if for_magic:
        return " Write --pass before a pass, --file before a path or --from before a variable."
    return f" To run a pass, write --pass {word}."
