"""Reads what the RUN lines of a lit test ask of FileCheck."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlirnb.errors import Error
from mlirnb.input.source import position

DEFAULT_PREFIX = "CHECK"

_RUN_LINE = re.compile(r"(?<![\w-])RUN:((?:.*\\[ \t]*\n.*?RUN:)*.*)")
_CONTINUATION = re.compile(r"\\[ \t]*\n.*?RUN:")
_FILECHECK = re.compile(r"(?i)\bFileCheck\b(?![\w.-]*/)")
_END_OF_COMMAND = re.compile(r"\|\|?|\|&|&&?|;")
_DEFINITION = re.compile(r"--?D(\$?[A-Za-z_]\w*)=(.*)")

_SWITCHES = ("allow-empty", "enable-var-scope", "match-full-lines", "strict-whitespace")
# These say what FileCheck prints or where it reads, and not what matches.
_IGNORED_SWITCHES = ("allow-unused-prefixes", "color", "v", "vv")
_IGNORED_OPTIONS = ("dump-input", "dump-input-context", "dump-input-filter", "input-file")


@dataclass
class FileCheckCall:
    """The arguments that one RUN line gives FileCheck."""

    line: int | None = None
    prefixes: list[str] = field(default_factory=list)
    comment_prefixes: list[str] = field(default_factory=list)
    switches: set[str] = field(default_factory=set)
    variables: dict[str, str] = field(default_factory=dict)
    excluded: list[str] = field(default_factory=list)
    """The patterns of `--implicit-check-not`."""
    unsupported: list[str] = field(default_factory=list)

    @property
    def changes_matching(self) -> bool:
        return bool(self.comment_prefixes or self.switches or self.variables or self.excluded)


def filecheck_calls(text: str) -> Iterator[FileCheckCall]:
    for run in _RUN_LINE.finditer(text):
        if not _FILECHECK.search(run[1]):
            continue
        line, _ = position(text, run.start())
        script = _CONTINUATION.sub(" ", run[1]).replace("%%", "%")
        for words in _commands(script, line):
            program = next((at for at, word in enumerate(words) if _FILECHECK.search(word)), None)
            if program is None:
                continue
            call = _read_arguments(words[program + 1 :], line)
            if "not" in words[:program]:
                call.unsupported.append("not FileCheck")
            yield call


def _commands(script: str, line: int) -> list[list[str]]:
    """The words of each command in a line of shell."""
    lexer = shlex.shlex(script, posix=True, punctuation_chars="|&;")
    lexer.whitespace_split = True
    lexer.commenters = ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word == "&" and commands[-1] and commands[-1][-1].endswith(">"):
                continue  # as in `2>&1`
            if _END_OF_COMMAND.fullmatch(word):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError as error:
        raise Error(f"--check: cannot read this RUN line: {str(error).lower()}", line) from None
    return commands


def _read_arguments(arguments: list[str], line: int) -> FileCheckCall:
    call = FileCheckCall(line)
    words = iter(arguments)
    for word in words:
        if "%{" in word:  # lit would put text here that only it knows
            call.unsupported.append(word)
        elif definition := _DEFINITION.fullmatch(word):
            call.variables[definition[1]] = definition[2]
        elif word.startswith("-"):
            _read_flag(word, words, call)
    if not call.prefixes:
        call.prefixes.append(DEFAULT_PREFIX)
    return call


def _read_flag(flag: str, following: Iterator[str], call: FileCheckCall) -> None:
    name, equals, attached = flag.lstrip("-").partition("=")

    def take_value() -> str:
        return attached if equals else next(following, "")

    if name in ("check-prefix", "check-prefixes"):
        call.prefixes += filter(None, take_value().split(","))
    elif name == "comment-prefixes":
        call.comment_prefixes += filter(None, take_value().split(","))
    elif name == "implicit-check-not":
        call.excluded.append(take_value())
    elif name in _SWITCHES and attached.lower() in ("", "true", "1"):
        call.switches.add(name)
    elif name in _SWITCHES and attached.lower() in ("false", "0"):
        call.switches.discard(name)
    elif name in _IGNORED_OPTIONS:
        take_value()
    elif name not in _IGNORED_SWITCHES:
        call.unsupported.append(flag)
