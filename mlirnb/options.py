"""The one option parser, for the magics and the command."""

import argparse
import re
import shlex
from functools import cache
from typing import NoReturn

from mlirnb.errors import Error, suggestion


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(message)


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
    add("--show", metavar="VIEW,...", help="ir, changes, hoisting, effects, aliases, buffers, mapping or perf")
    add("--assume-noalias", action="store_true", help="distinct arguments never overlap")
    add("--tool", metavar="PROGRAM", help="an *-opt program, or xdsl, as the engine")
    add("--function", metavar="NAME", help="show one function")
    add("--check", action="store_true", help="hold the output to the input's CHECK lines")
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
        add("--format", choices=["ir", "text", "html", "json"], help="default: ir, or text with --show")
        add("--language", choices=["mlir", "llvm"], help="default: by the file's name, or else by its content")
    return parser


def parse_options(words: list[str], for_magic: bool) -> argparse.Namespace:
    parser = option_parser(for_magic)
    options, unknown = parser.parse_known_args(words)
    if unknown:
        known = re.findall(r"--[\w-]+", parser.format_help())
        word = unknown[0].partition("=")[0]
        hint = suggestion(word, known) or f" To run a pass, write --pass {word.lstrip('-')}."
        raise Error(f"there is no option '{word}'.{hint}")
    if options.check_prefix is not None:
        options.check = True
    return options


def split_line(line: str) -> list[str]:
    """Split as a shell would, but keep an unquoted `name{a=1 b=2}` whole and a backslash as it is."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    words: list[str] = []
    try:
        for word in lexer:
            if words and any(words[-1].count(pair[0]) > words[-1].count(pair[1]) for pair in ("{}", "()")):
                words[-1] += f" {word}"
            else:
                words.append(word)
    except ValueError:
        raise Error("a quote in the options is not closed") from None
    return words
