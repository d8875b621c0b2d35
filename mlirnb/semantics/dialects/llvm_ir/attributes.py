"""Which of LLVM's attributes leave a function safe to call where it was not called before."""

import re

from xdsl.ir import Operation

from mlirnb.ir.llvm.edit import signature_of
from mlirnb.ir.llvm.form import form_of

_ATTRIBUTE = re.compile(r'"([^"]*)"(?:="([^"]*)")?|([a-z_]\w*)(?:\((?:[^()]|\([^()]*\))*\))?')
# A body that cannot trap and touches no memory keeps all of these.
_FUNCTION_WORDS = """alwaysinline builtin cold hot inlinehint local_unnamed_addr memory minsize mustprogress nobuiltin
nocallback nofree noinline nomerge nonlazybind norecurse noredzone nosync nounwind optnone optsize speculatable ssp
sspreq sspstrong unnamed_addr uwtable willreturn"""
# Breaking one of these makes a value poison, which is not yet undefined behaviour.
_VALUE_WORDS = """align captures immarg inreg noalias nofpclass nofree nonnull range readnone readonly returned signext
writeonly zeroext"""
_ON_FUNCTIONS, _ON_VALUES = frozenset(_FUNCTION_WORDS.split()), frozenset(_VALUE_WORDS.split())
# These tune the code without changing which machines can run it.
_TUNING = frozenset({"frame-pointer", "min-legal-vector-width", "stack-protector-buffer-size", "tune-cpu"})
_UNDEFINED_IF_BROKEN = frozenset({"noundef", "dereferenceable", "dereferenceable_or_null"})


def words_in(attributes: str) -> list[str]:
    """The names of the attributes that are keywords, not strings."""
    return [found[3] for found in _ATTRIBUTE.finditer(attributes) if found[3]]


def strings_in(attributes: str) -> dict[str, str]:
    return {found[1]: found[2] or "" for found in _ATTRIBUTE.finditer(attributes) if found[1]}


def function_attributes(function: Operation) -> str:
    return form_of(function).context.expanded(signature_of(function).attributes)


def function_words(function: Operation) -> list[str]:
    return words_in(function_attributes(function))


def unconsidered(function: str, values: str) -> str | None:
    """The first attribute, of those on a function or call and those on its values, that is not known to be safe."""
    strangers = [word for word in words_in(function) if word not in _ON_FUNCTIONS]
    strangers += [word for word in words_in(values) if word not in _ON_VALUES]
    return strangers[0] if strangers else None


def unconsidered_function_attribute(function: Operation) -> str | None:
    signature = signature_of(function)
    on_result = [word for word in words_in(" ".join(signature.keywords)) if word in _UNDEFINED_IF_BROKEN]
    on_values = " ".join([*on_result, *(parameter.attributes for parameter in signature.parameters)])
    return unconsidered(function_attributes(function), on_values)


def unmet_requirement(caller: str, callee: str) -> str | None:
    """A string attribute of the callee that the caller lacks, so that its machine may not be able to run it."""
    granted = strings_in(caller)
    for name, value in strings_in(callee).items():
        if name == "target-features":
            needed = {feature for feature in value.split(",") if feature.startswith("+")}
            if not needed <= set(granted.get(name, "").split(",")):
                return name
        elif name not in _TUNING and granted.get(name) != value:
            return name
    return None
