"""How each source language says that nothing overlaps an argument, or that it can be read. Most have no way."""

import math

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Code, Message, counted, joined
from mlirnb.ir.places import source_place
from mlirnb.ir.terms import ExclusiveAdvice, ReadableAdvice
from mlirnb.ir.traverse import definer
from mlirnb.views.source.names import SourceNames

_KEYWORDS = {"c": "restrict", "c++": "__restrict__"}


def restrict_advice(advice: ExclusiveAdvice, names: SourceNames, names_function: bool) -> Message:
    """Empty unless the author can make the edit for each of the arguments."""
    function = definer(advice.arguments[0])
    language, header = names.language(function), source_place(function)
    parameters = [_pointer_parameter(argument, names) for argument in advice.arguments]
    if language not in _KEYWORDS or not header or header.is_library or not all(parameters):
        return Message("")
    keyword, owner = Code(_KEYWORDS[language]), Code(names.function(function))
    has_this = language == "c++" and "this" in parameters
    if has_this and not _takes_qualifiers(owner):
        return Message("")
    declared = [Code(name) for name in parameters if not (has_this and name == "this")]
    edits = []
    if declared:
        whose = Message(" of {}", owner) if names_function else ""
        edits.append(Message("declare {}{} {}", joined(declared), whose, keyword))
    if has_this:
        edits.append(Message("write {} after the parameters of each declaration of {}", keyword, owner))
    overlapped = joined([*declared, Code("*this")] if has_this else declared, last=" or ")
    effect = Message(", and {}", advice.effect) if advice.effect else ""
    return Message("If nothing else overlaps {}, {}{} (checked).", overlapped, joined(edits), effect)


def static_advice(advice: ReadableAdvice, names: SourceNames, names_function: bool) -> Message:
    """Only C has the edit: Clang makes `dereferenceable` of a parameter `p[static n]`."""
    function, parameter = definer(advice.argument), names.parameter(advice.argument)
    if not (parameter and parameter.pointee_size and _pointer_parameter(advice.argument, names)):
        return Message("")
    header = source_place(function)
    if names.language(function) != "c" or not header or header.is_library:
        return Message("")
    name, count = Code(parameter.name), math.ceil(advice.size / parameter.pointee_size)
    condition = Message("{} always points at {} that can be read", name, counted(count, "element"))
    qualifiers = "static"
    if advice.is_exclusive:
        condition, qualifiers = Message("{}, and nothing else overlaps it", condition), "restrict static"
    where = Message(" in {}", Code(names.function(function))) if names_function else ""
    return Message("If {}, declare it{} as {} (checked).", condition, where, Code(f"{name}[{qualifiers} {count}]"))


def _pointer_parameter(argument: SSAValue, names: SourceNames) -> str:
    """Its name, if it is a pointer or a reference that the author declared."""
    parameter = names.parameter(argument)
    if not parameter or not parameter.is_pointer or _is_outlined(definer(argument), names):
        return ""
    return parameter.name


def _is_outlined(function: Operation, names: SourceNames) -> bool:
    """The parameters of a function that the compiler made of an OpenMP region are the compiler's."""
    return "omp_outlined" in names.function(function)


def _takes_qualifiers(member: str) -> bool:
    """C++ has no place for them on a constructor, a destructor or a lambda."""
    scope, _, name = member.rpartition("::")
    class_name = scope.partition("<")[0].rpartition("::")[2]
    is_lambda = name.startswith("operator()") and (not scope or "lambda" in scope or "$_" in scope)
    return name.partition("<")[0].removeprefix("~") != class_name and not is_lambda
