"""Tab completion of options, views, pass names and pass options on a magic's line."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from IPython.core.completer import CompletionContext, SimpleCompletion, context_matcher

from mlirnb.catalog import describe_pass, pass_names
from mlirnb.errors import Error
from mlirnb.languages.base import Language
from mlirnb.options import option_parser
from mlirnb.views.table import VIEWS

_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?%%?(mlir|llvm)\s(.*?)([\w:<-]*)")
_IN_PASS = re.compile(r"""(?:-p|--pass)[ =]['"]?(?:[\w.:-]+(?:\{[^{}]*\})?\)*[,(])*(?:([\w:-]+)\{[^{}]*(?<!=))?$""")


def make_matcher(language_named: Callable[[str], Language]) -> Any:
    def matcher(context: CompletionContext) -> Any:
        found = _MAGIC.fullmatch(context.text_until_cursor)
        try:
            words = list(_candidates(language_named(found[1]), found[2], found[3])) if found else []
        except Error:
            words = []
        fragment = found[3] if found else ""
        matches = [SimpleCompletion(word, type="param") for word in words if word.startswith(fragment)]
        return {
            "completions": matches,
            "suppress": bool(matches),
            "matched_fragment": fragment if matches else context.token,
        }

    return context_matcher(identifier="mlirnb", priority=100)(matcher)


def _candidates(language: Language, before: str, fragment: str) -> Iterable[str]:
    if inside := _IN_PASS.search(before):
        info = inside[1] and describe_pass(inside[1], language)
        return [f"{option}=" for option in info.options] if info else [] if inside[1] else pass_names(language)
    if re.search(r"--show[ =][\w,]*$", before):
        return [name for name, view in VIEWS.items() if language.name in view.languages]
    return sorted(set(re.findall(r"--[\w-]+", option_parser(True).format_help()))) if fragment.startswith("-") else []
