"""Tab completion on a magic's line: options, and the views, passes, paths and other names that they take."""

import argparse
import glob
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core import completer as ipython
from xdsl.ir import Operation

from mlirnb.engines.compilers.choice import installed_compilers
from mlirnb.errors import Error
from mlirnb.frontends.notebook.inputs import Namespace, read_input
from mlirnb.frontends.notebook.magic_line import split_line
from mlirnb.frontends.options import PASS_FLAGS, option_names, parse_options
from mlirnb.input.source import Source
from mlirnb.input.spec import parse_pipeline
from mlirnb.ir.language import Language
from mlirnb.passes.catalog import describe_pass, pass_names
from mlirnb.pipeline.job import Job, run_job
from mlirnb.pipeline.lookup import functions_in
from mlirnb.result import Result
from mlirnb.views.table import VIEWS

_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?(%%?)(mlir|llvm)(\s.*)")
_PATH = re.compile(r"""\s--file(?:\s+|=)((?:'[^']*'|"[^"]*"|[^\s'"])*(?:'[^']*|"[^"]*)?)$""")
_FUNCTION = re.compile(r"\s--function(?:\s+|=)@?(\S*)$")
_COMPILER = re.compile(r"""\s--compile(?:\s+|=)['"]?([\w+.-]*)$""")
_STAGE = re.compile(r"\s--stage(?:\s+|=)([\w:-]*)$")
_VARIABLE = re.compile(r"\s--from(?:\s+|=)(\w*)$")
_NAME = re.compile(r"[\w:<-]*$")
_IN_PASS = re.compile(
    rf"(?:{'|'.join(PASS_FLAGS)})"
    r"""[ =]['"]?(?:[\w.:-]+(?:\{[^{}]*\})?\)*[,(])*(?:([\w:-]+)\{[^{}]*(?<!=))?$"""
)

_IR_HOLDERS = (str, bytes, Path, Operation, Result, Source)

LanguageChoice = Callable[[str, str | None], Language]


@dataclass(frozen=True)
class Completer:
    """Finds the words that may come next, whichever version of IPython asks."""

    choose_language: LanguageChoice
    variables: Namespace

    def complete(self, before: str, after: str) -> tuple[str, list[str]]:
        """Given the cell before and after the cursor: the end of `before` to replace, and the words to offer."""
        magic = _MAGIC.fullmatch(before.rpartition("\n")[2])
        if not magic:
            return "", []
        percents, name, typed = magic.groups()
        if path := _PATH.search(typed):
            return path[1], _paths(path[1])
        if variable := _VARIABLE.search(typed):
            return variable[1], self._variables(variable[1])
        rest, _, body = after.partition("\n")
        rest = re.sub(r"^\S*", "", rest)
        try:
            if compiler := _COMPILER.search(typed):
                fragment, words = compiler[1], installed_compilers(name)
            elif stage := _STAGE.search(typed):
                fragment, words = stage[1], _stages(typed[: stage.start()] + rest)
            elif function := _FUNCTION.search(typed):
                others = typed[: function.start()] + rest
                fragment, words = function[1], self._functions(name, others, body if percents == "%%" else "")
            else:
                start = _NAME.split(typed)[0]
                fragment = typed[len(start) :]
                words = _names(self.choose_language(name, None), start, fragment)
        except Error:
            return "", []
        return fragment, [word for word in words if word.startswith(fragment)]

    def _variables(self, start: str) -> list[str]:
        holders = (name for name, value in self.variables.items() if isinstance(value, _IR_HOLDERS))
        return sorted(name for name in holders if name.startswith(start) and not name.startswith("_"))

    def _functions(self, name: str, arguments: str, body: str) -> list[str]:
        """The functions of the input that the magic would read. Source code has none, since Tab runs no compiler."""
        options = _options(arguments)
        if options.compile is not None:
            return []
        language = self.choose_language(name, options.tool)
        sections = read_input(options, body, body, language, self.variables).source.sections()
        modules = (run_job(Job(language, section))[0].module for section in sections)
        functions = {function for module in modules for function in functions_in(module)}
        return [_as_one_word(function) for function in sorted(functions)]


def _options(arguments: str) -> argparse.Namespace:
    return parse_options([word.text for word in split_line(arguments)], for_magic=True)


def _stages(arguments: str) -> list[str]:
    names = ["input", *(spec.name for spec in parse_pipeline(_options(arguments).passes))]
    return list(dict.fromkeys(names))


def _names(language: Language, before: str, fragment: str) -> list[str]:
    """The passes, pass options, views or options that may follow the text `before`."""
    if inside := _IN_PASS.search(before):
        if not inside[1]:
            return _passes(language, fragment)
        info = describe_pass(inside[1], language)
        return [f"{option}=" for option in info.options] if info else []
    if re.search(r"--show[ =][\w,]*$", before):
        return [name for name, view in VIEWS.items() if language.name in view.languages]
    return option_names(for_magic=True) if fragment.startswith("-") else []


def _passes(language: Language, fragment: str) -> list[str]:
    """After a prefix such as `engine:`, the passes that it can stand before."""
    prefix, colon, _ = fragment.partition(":")
    if not colon:
        return pass_names(language)
    candidates = (f"{prefix}:{name}" for name in pass_names(language))
    return [name for name in candidates if name.startswith(fragment) and describe_pass(name, language)]


def _paths(written: str) -> list[str]:
    folder, slash, start = re.sub("['\"]", "", written).rpartition("/")
    try:
        root = Path(folder + slash).expanduser()
    except RuntimeError:  # `~name` of no user
        return []
    words = []
    for name in sorted(glob.glob(f"{glob.escape(start)}*", root_dir=root)):  # noqa: PTH207  # Path's lists hidden files
        word = _extended(written, name[len(start) :])
        words.append(f"{word}/" if (root / name).is_dir() else word)
    return words


def _extended(written: str, rest: str) -> str:
    """What was typed and the rest of it, as one word.

    JupyterLab replaces only the last run of letters and digits, so a new quote must not open before that.
    """
    if open_quote := re.search("['\"]", re.sub(r"""(['"]).*?\1""", "", written)):
        quote = open_quote[0]
        if quote in rest:
            return written + quote + _as_one_word(rest)
        return written + rest + quote
    kept = re.sub(r"\w+$", "", written)
    return kept + _as_one_word(written[len(kept) :] + rest)


def _as_one_word(text: str) -> str:
    if "'" in text:
        return f'"{text}"'
    return f"'{text}'" if re.search(r'[\s"#;]', text) else text


def install_completion(host: Any, choose_language: LanguageChoice, variables: Namespace) -> None:
    """`host` is the shell's completer. A second call replaces what the first one installed."""
    completer = Completer(choose_language, variables)
    if hasattr(ipython, "context_matcher"):
        _add_matcher(host, completer)
    else:
        _wrap_completions(host, completer)


def _add_matcher(host: Any, completer: Completer) -> None:
    """Since IPython 8.6 a matcher sees the whole cell, and can silence the others."""

    def matcher(context: ipython.CompletionContext) -> Any:
        below = context.full_text.split("\n", context.cursor_line)[-1]
        fragment, words = completer.complete(context.text_until_cursor, below[context.cursor_position :])
        return {
            "completions": [ipython.SimpleCompletion(word, type="param") for word in words],
            "suppress": bool(words),
            "matched_fragment": fragment if words else context.token,
        }

    others = [each for each in host.custom_matchers if getattr(each, "matcher_identifier", "") != "mlirnb"]
    host.custom_matchers[:] = [*others, ipython.context_matcher(identifier="mlirnb", priority=100)(matcher)]


def _wrap_completions(host: Any, completer: Completer) -> None:
    """Before IPython 8.6 a matcher sees only one line, and cannot silence the others."""

    def completions(text: str, offset: int) -> Iterator[ipython.Completion]:
        fragment, words = completer.complete(text[:offset], text[offset:])
        for word in words:
            yield ipython.Completion(offset - len(fragment), offset, word, type="param")
        if not words:
            yield from type(host).completions(host, text, offset)

    host.completions = completions
