"""Looks a pass name up: among ours, then the engine's, then xDSL's."""

import inspect
import re
from dataclasses import dataclass, replace

from mlirnb.engines.base import PassInfo
from mlirnb.engines.nesting import UnknownOption
from mlirnb.errors import Error, UnknownPass, suggestion
from mlirnb.input.spec import PassSpec, check_options
from mlirnb.ir.language import Language
from mlirnb.passes.base import Pass
from mlirnb.passes.table import USER_PASSES, own_pass, own_pass_names
from mlirnb.passes.xdsl import XdslPass, option_names, stock_passes

_ENGINE, _XDSL = "engine:", "xdsl:"


@dataclass(frozen=True)
class Step:
    """A pass that has been found, and whose options have been checked."""

    spec: PassSpec
    core_pass: Pass | None = None
    """The pass, if it runs on the core IR. Otherwise it is the engine's."""
    is_own: bool = False

    @property
    def engine_spec(self) -> PassSpec:
        return _without_prefix(self.spec)


def find_step(spec: PassSpec, language: Language, text: str) -> Step:
    """`text` is the pipeline's input, as the engine printed it."""
    if spec.name.startswith(_XDSL):
        return _xdsl_step(spec, language)
    # In LLVM only opt has adaptors, such as `loop-mssa(...)`, so one asks for opt's pass.
    if spec.name.startswith(_ENGINE) or (language.name == "llvm" and spec.anchors):
        return _engine_step(spec, language, text)
    if spec.name in USER_PASSES and language.name == "mlir":
        defined = USER_PASSES[spec.name]
        return Step(spec, XdslPass.of(defined, spec) if isinstance(defined, type) else defined.as_pass(spec.options))
    if spec.name in own_pass_names(language.name):
        return Step(spec, own_pass(spec.name).from_options(spec.options), is_own=True)
    try:
        _check_with_engine(spec, language, text)
    except UnknownPass:
        return _xdsl_step(spec, language)
    return Step(spec)


def _engine_step(spec: PassSpec, language: Language, text: str) -> Step:
    plain = _without_prefix(spec)
    is_shadowed = plain.name in USER_PASSES or plain.name in own_pass_names(language.name)
    try:
        _check_with_engine(plain, language, text)
    except UnknownPass:
        if is_shadowed:
            hint = f" For mlirnb's own, write just '{plain.name}'."
        else:
            hint = suggestion(plain.name, language.engine.passes().keys() - {plain.name})
        raise Error(f"{language.engine.name} has no such pass.{hint}\n{_elsewhere(language)}") from None
    return Step(spec if is_shadowed else plain)  # views know some stages by their pass's name


def _check_with_engine(spec: PassSpec, language: Language, text: str) -> None:
    try:
        language.engine.check(spec, text)
    except UnknownOption:
        if info := language.engine.passes().get(spec.name):
            check_options(spec.options, info.options)
        raise


def _xdsl_step(spec: PassSpec, language: Language) -> Step:
    name = spec.name.removeprefix(_XDSL)
    if language.name != "mlir" or name not in stock_passes():
        near = _lowering_hint(name, language) or suggestion(name, set(pass_names(language)) - {name})
        raise Error(f"there is no such pass.{near}\n{_elsewhere(language)}")
    try:
        return Step(spec, XdslPass.of(stock_passes()[name](), spec))
    except ImportError as error:
        raise Error(f"xDSL needs the package {error.name} for it") from None


def _lowering_hint(name: str, language: Language) -> str:
    """Many of upstream's lowerings are missing from the embedded MLIR."""
    if language.name != "mlir":
        return ""
    if re.search(r"(?:hlo|tosa|torch)\b.*-to-(?:linalg|arith|scf|tensor)", name):
        return " mlirnb's to-linalg lowers StableHLO, TOSA and Torch to linalg."
    if re.search(r"-bufferize$|(?:tensor|bufferization)-to-(?:linalg|memref)$", name):
        return " mlirnb's to-loops lowers tensors and linalg to buffers and loops."
    if name.endswith("-to-llvm"):
        return " %llvm --from RESULT and mlirnb.llvm(result) lower MLIR to LLVM IR."
    return ""


def _without_prefix(spec: PassSpec) -> PassSpec:
    return replace(spec, name=spec.name.removeprefix(_ENGINE))


def _elsewhere(language: Language) -> str:
    return f"If another *-opt program has it, name that with --tool. %{language.name} --list-passes shows them all."


def pass_names(language: Language) -> list[str]:
    xdsl = [*USER_PASSES, *stock_passes()] if language.name == "mlir" else []
    return list(dict.fromkeys([*own_pass_names(language.name), *language.engine.passes(), *xdsl]))


def describe_pass(name: str, language: Language) -> PassInfo | None:
    if name.startswith(_ENGINE):
        return language.engine.passes().get(name.removeprefix(_ENGINE))
    plain = name.removeprefix(_XDSL)
    if name in USER_PASSES and language.name == "mlir":
        defined = USER_PASSES[name]
        if isinstance(defined, type):
            return PassInfo(name, _summary(defined), option_names(defined), "notebook")
        return PassInfo(name, "A conversion", (), "notebook")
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
