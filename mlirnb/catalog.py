"""Looks a pass name up: among ours, then the engine's, then xDSL's."""

import inspect

from mlirnb.engines.base import PassInfo
from mlirnb.errors import Error, suggestion
from mlirnb.languages.base import Language
from mlirnb.passes.base import Pass
from mlirnb.passes.table import USER_PASSES, own_pass, own_pass_names
from mlirnb.passes.xdsl import XdslPass, option_names, stock_passes
from mlirnb.spec import PassSpec


def first_choice(spec: PassSpec, language: Language) -> Pass | None:
    """The pass, unless the engine is to be asked first."""
    if spec.name.startswith("xdsl:"):
        return last_choice(spec, language)
    if spec.name in USER_PASSES and language.name == "mlir":
        own = USER_PASSES[spec.name]
        return XdslPass.of(own, spec) if isinstance(own, type) else own.as_pass(spec.options)
    return own_pass(spec.name).from_options(spec.options) if spec.name in own_pass_names(language.name) else None


def last_choice(spec: PassSpec, language: Language) -> Pass:
    name = spec.name.removeprefix("xdsl:")
    if language.name == "mlir" and name in stock_passes():
        return XdslPass.of(stock_passes()[name](), spec)
    near = suggestion(name, pass_names(language))
    elsewhere = (
        f"\nIf another *-opt program has it, name that with --tool. %{language.name} --list-passes shows them all."
    )
    raise Error(f"there is no such pass.{near}{elsewhere}")


def pass_names(language: Language) -> list[str]:
    xdsl = [*USER_PASSES, *stock_passes()] if language.name == "mlir" else []
    return list(dict.fromkeys([*own_pass_names(language.name), *language.engine.passes(), *xdsl]))


def describe_pass(name: str, language: Language) -> PassInfo | None:
    plain = name.removeprefix("xdsl:")
    if name in USER_PASSES and language.name == "mlir":
        own = USER_PASSES[name]
        return PassInfo(
            name, *((_summary(own), option_names(own)) if isinstance(own, type) else ("A conversion", ())), "notebook"
        )
    if name in own_pass_names(language.name):
        return PassInfo(name, _summary(own_pass(name)), own_pass(name).option_names(), "mlirnb")
    if name in language.engine.passes():
        return language.engine.passes()[name]
    if language.name != "mlir" or plain not in stock_passes():
        return None
    try:
        kind = stock_passes()[plain]()
    except ImportError as error:
        return PassInfo(name, f"needs the package {error.name}", (), "xDSL")
    return PassInfo(name, _summary(kind), option_names(kind), "xDSL")


def list_passes(word: str, language: Language) -> str:
    """A table of the passes that have `word` in their name."""
    infos = [describe_pass(name, language) for name in pass_names(language) if word.lower() in name.lower()]
    if not infos:
        return f"No pass has '{word}' in its name.{suggestion(word, pass_names(language))}\n"
    lines = []
    for info in filter(None, infos):
        lines.append(f"{info.name}  ({info.provider})  {info.summary}".rstrip())
        if info.options:
            lines.append(f"    options: {' '.join(info.options)}")
    return "\n".join(lines) + "\n"


def _summary(kind: type) -> str:
    first = inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
    return "" if first.startswith(f"{kind.__name__}(") else first  # dataclasses make up a docstring
