"""What the source calls a module's functions and global variables."""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.demangle import INLINE_NAMESPACES, demangled, without_types
from mlirnb.ir.llvm.debug.expressions import Expression
from mlirnb.ir.llvm.debug.places import attachment
from mlirnb.ir.llvm.debug.types import DebugType, scope_names
from mlirnb.ir.llvm.debug.variables import without_address_space
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.metadata import Node
from mlirnb.ir.origin import name_of
from mlirnb.ir.syntax import unquoted

_LANGUAGES = {"C_plus_plus": "c++", "HIP": "c++", "Rust": "rust", "Fortran": "fortran", "C": "c"}


def symbol_used(value: SSAValue) -> str | None:
    """The function or global variable that the value is the address of."""
    name = name_of(value) or ""
    return name[1:].strip('"') if name.startswith("@") else None


def subprogram_of(function: Operation) -> Node:
    return form_of(function).context.metadata.node(attachment(function, "dbg"))


def function_name(function: Operation) -> str | None:
    """As in `Grid::step`. `None` if there is no debug info, or if it has a scope without a name, as for a lambda."""
    subprogram = subprogram_of(function)
    parts = [*scope_names(form_of(function).context.metadata, subprogram), subprogram.string("name")]
    if not all(parts) or any(part.startswith("{") for part in parts):  # Rust has `{impl#0}`
        return None
    return "::".join(without_types(part) for part in parts if part not in INLINE_NAMESPACES)


def language_of(function: Operation) -> str | None:
    unit = form_of(function).context.metadata.node(subprogram_of(function).field("unit"))
    constant = unit.field("language") or unit.field("sourceLanguageName")
    stated = constant.removeprefix("DW_LANG_").removeprefix("DW_LNAME_")
    return next((language for start, language in _LANGUAGES.items() if stated.startswith(start)), None)


def global_variable(declaration: Operation) -> Expression | None:
    """A variable that is defined elsewhere has no debug info, so only its symbol is known."""
    if declaration.name != "global":
        return None
    form = form_of(declaration)
    metadata = form.context.metadata
    described = metadata.node(attachment(declaration, "dbg"))
    variable = metadata.node(described.field("var"))
    if variable.string("name") and without_address_space(described.field("expr")) == "!DIExpression()":
        return Expression(variable.string("name"), DebugType.of(form.context, variable.field("type")))
    if " = external " not in form.text:
        return None
    return Expression(demangled(unquoted(symbol_name(declaration) or "")), DebugType(form.context, ""))
