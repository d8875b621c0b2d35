"""LLVM's print of a module, freed of its target and metadata, as lines that checks can be put between."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from mlirnb.errors import Error
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.form import Form, Slot
from mlirnb.ir.llvm.layout import Layout, Measure
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import ENTITY, HOLE, LABEL, NAME, RESULT, STATEMENT_START, SYMBOL, split_type
from mlirnb.ir.syntax import split_list, unquoted

HOST_LAYOUT = "e-i64:64-i128:128-f80:128"
"""What the 64-bit machines that the wheels run on have in common."""

UNDEFINED = re.compile(r"\b(?:poison|undef)\b")

_RUNNABLE_TARGETS = ("x86_64", "amd64", "aarch64", "arm64", "riscv64", "powerpc64le", "ppc64le", "loongarch64")
_LINE = re.compile(r'(?m)^(!\d+) = (?:distinct )?(?:!\{!"mlirnb:|!DILocation\(line: )(\d+)')
_DROPPED = re.compile(
    r"(?m)^(?:[!;]|target |source_filename|    #dbg_|.*@llvm\.experimental\.noalias\.scope\.decl\().*\n?"
)
_ATTACHMENTS = re.compile(r"(?:,? ![\w.]+ !\d+)+(?=(?: \{)?$)|(?<=^declare)(?: ![\w.]+ !\d+)+")
_ATTACHMENT = re.compile(r"!([\w.]+) (!\d+)")
_TARGET_ATTRIBUTE = re.compile(r'"(?:target-cpu|target-features|tune-cpu|probe-stack)"="[^"]*"')
_THREAD_LOCAL = re.compile(
    r"(?:tail )?call [^@\n]*@llvm\.threadlocal\.address[\w.]*\(ptr [^@\n]*(@[^)\n]*)\).*?(?=, !|$)", re.M
)
_GLOBAL = re.compile(rf"(@{NAME}) = ((?:\S+ )*?)(global|constant) (.*)")
_INDIRECT_CALLEE = re.compile(rf"%{NAME}(?=\()")
_UNRUNNABLE = re.compile(
    r' asm (?=(?:\w+ )*")|<vscale|\b(?:catchswitch|catchpad|cleanuppad)(?= within )'
    r"|@llvm\.(?:amdgcn|nvvm|r600|coro|experimental\.(?:guard|deoptimize|widenable|gc))[\w.]*"
)
_PERSONALITY = re.compile(rf"(?m)^(define .* personality ptr )@{NAME}")
_STREAMS = ("@stdout", "@stderr", "@__stdoutp", "@__stderrp")


@dataclass
class Line:
    """One instruction, as text."""

    result: str
    text: str
    """After the `=`, without metadata."""
    line: int
    """In the user's source."""
    metadata: dict[str, str]
    context: ModuleContext

    @cached_property
    def form(self) -> Form:
        return Form(_INDIRECT_CALLEE.sub(HOLE, self.text), self.context)

    @cached_property
    def operands(self) -> list[Slot]:
        """A call's callee is the first."""
        form = self.form
        if form.opcode in ("shufflevector", "insertvalue", "switch"):
            items = split_list(self.text.removeprefix(form.opcode))[: 1 if form.opcode == "switch" else 2]
            return [Slot(*split_type(item)[1:]) for item in items]
        if callee := _INDIRECT_CALLEE.search(self.text):
            return [Slot("ptr", callee[0]), *form.slots[1:]]
        return form.slots

    @property
    def callee(self) -> str:
        """Without the `@`. Empty for other instructions."""
        return self.operands[0].value.removeprefix("@") if self.form.opcode in ("call", "invoke") else ""

    def __str__(self) -> str:
        return f"{self.result} = {self.text}" if self.result else self.text


@dataclass
class Block:
    """A basic block."""

    label: str
    """Without the `%`. Empty for an entry block that has no name."""
    instructions: list[Line] = field(default_factory=list)


@dataclass
class Function:
    """A function with a body."""

    header: str
    blocks: list[Block]

    @property
    def signature(self) -> Signature:
        return Signature.of(self.header)

    def instructions(self) -> Iterator[Line]:
        return (instruction for block in self.blocks for instruction in block.instructions)


@dataclass(frozen=True)
class Variable:
    """A global variable."""

    name: str
    """With the `@`."""
    type: str
    pointer_type: str
    is_public: bool
    is_constant: bool
    initializer: str


class Module:
    """The entry function, and all that it or a global variable refers to."""

    def __init__(self, text: str, entry: str) -> None:
        self.entry = entry
        self.context = ModuleContext(text)
        _check_target(text, self.context.triple)
        self.layout = Layout(HOST_LAYOUT, self.context.types)
        self.variables: list[Variable] = []
        self._source_lines = {reference: int(line) for reference, line in _LINE.findall(text)}
        text = _DROPPED.sub("", text)
        text = _THREAD_LOCAL.sub(r"getelementptr i8, ptr \1, i64 0", text)  # the program has one thread
        # Nothing throws, and the code generator aborts on the personality of another system.
        text, uses = _PERSONALITY.subn(r"\1@unused.personality", text)
        if uses:
            text += "\ndeclare i32 @unused.personality(...)\n"
        definitions = {unquoted(Signature.of(found[1]).name): found for found in ENTITY.finditer(text) if found[1]}
        rest = ENTITY.sub(lambda found: "" if found[1] else found[0], text)
        self._other_lines = [self._outside_functions(_ATTACHMENTS.sub("", line)) for line in rest.split("\n") if line]
        reached = _reached({name: found[0] for name, found in definitions.items()}, entry, rest)
        self.functions = [self._function(*definitions[name].group(1, 2)) for name in reached]

    def instructions(self) -> Iterator[Line]:
        return (instruction for function in self.functions for instruction in function.instructions())

    def size_of(self, kind: str) -> int:
        """The bytes that a load or store of the type touches."""
        return self._measure(kind).stored

    def allocated_size_of(self, kind: str) -> int:
        return self._measure(kind).allocated

    def _measure(self, kind: str) -> Measure:
        measure = self.layout.measure(kind)
        if not measure:
            raise Error(f"the type {kind} has no fixed size")
        return measure

    def text(self, body_of: Callable[[Function], list[str]]) -> str:
        bodies = ("\n".join([function.header, *body_of(function), "}"]) for function in self.functions)
        return "\n".join([*self._other_lines, *bodies, ""])

    def _function(self, header: str, body: str) -> Function:
        function = Function(_ATTACHMENTS.sub("", header).replace("define available_externally", "define"), [])
        for line in STATEMENT_START.split(body.strip("\n")):
            label = LABEL.match(line)
            if label or not function.blocks:
                function.blocks.append(Block(label[1] if label else ""))
            if not label:
                function.blocks[-1].instructions.append(self._instruction(" ".join(map(str.strip, line.split("\n")))))
        for block in function.blocks:
            _move_flags_off_phis(block)
        return function

    def _instruction(self, text: str) -> Line:
        metadata: dict[str, str] = {}
        if attached := _ATTACHMENTS.search(text):
            text, metadata = text[: attached.start()], dict(_ATTACHMENT.findall(attached[0]))
        line = self._source_lines.get(metadata.get("annotation") or metadata.get("dbg", ""), 0)
        if unrunnable := _UNRUNNABLE.search(text):
            raise Error(f"mlirnb cannot run '{unrunnable[0].strip('@< ')}'", line)
        if result := RESULT.match(text):
            return Line(f"%{result[1]}", text[result.end() :], line, metadata, self.context)
        return Line("", text, line, metadata, self.context)

    def _outside_functions(self, line: str) -> str:
        if line.startswith("attributes"):
            return _TARGET_ATTRIBUTE.sub('"mlirnb"', line)
        found = _GLOBAL.fullmatch(line)
        if not found or found[1] in _STREAMS:
            return line
        name, keywords, mutability, rest = found.groups()
        _, kind, initializer = split_type(rest)
        if "extern" in keywords.replace("externally", ""):  # any value would do for what another file defines
            kind = kind if self.layout.measure(kind) else "i8"
            initializer = f"zeroinitializer{initializer}"
        keywords = re.sub(r"(?:thread_local\S*|external|extern_weak|available_externally|dllimport) ", "", keywords)
        is_public = not re.search(r"\b(?:private|internal|appending)\b", keywords)
        pointer_type = " ".join(["ptr", *re.findall(r"addrspace\(\d+\)", keywords)])
        self.variables.append(Variable(name, kind, pointer_type, is_public, mutability == "constant", initializer))
        if name.startswith("@llvm."):
            return f"{name} = {keywords}{mutability} {kind} {initializer}"
        if UNDEFINED.search(initializer):
            mutability = "global"  # the checks fill what is undefined
        # With padding, the address past its end is in no other variable.
        value, *options = split_list(initializer)
        padded = f"{{ {kind}, [16 x i8] }} {{ {kind} {value}, [16 x i8] zeroinitializer }}"
        return ", ".join([f"{name} = {keywords}{mutability} {padded}", *options])


def plain_body(function: Function) -> list[str]:
    lines = []
    for block in function.blocks:
        if block.label:
            lines.append(f"{block.label}:")
        lines += map(str, block.instructions)
    return lines


def _move_flags_off_phis(block: Block) -> None:
    """Nothing can be put between phis, so the fast-math flags of one go to a `select` after them all."""
    leading = list(takewhile(lambda one: one.text.startswith(("phi ", "landingpad ")), block.instructions))
    selects = []
    for at, phi in enumerate(leading):
        flags, kind = phi.form.keywords.strip(), phi.form.result
        if phi.form.opcode == "phi" and flags:
            plain = derived_name("phi", phi.result)
            block.instructions[at] = replace(phi, result=plain, text=phi.text.replace(f" {flags}", "", 1))
            selects.append(replace(phi, text=f"select {flags} i1 true, {kind} {plain}, {kind} {plain}"))
    block.instructions[len(leading) : len(leading)] = selects


def derived_name(purpose: str, value: str) -> str:
    """A name for a new value that belongs to `value`."""
    bare = value.removeprefix("%").strip('"')
    return f'%"mlirnb.{purpose}.{bare}"'


def _reached(definitions: dict[str, str], entry: str, outside: str) -> list[str]:
    reached: dict[str, None] = {}
    pending = [*SYMBOL.findall(outside), entry]
    while pending:
        name = unquoted(pending.pop())
        if name in definitions and name not in reached:
            reached[name] = None
            pending += SYMBOL.findall(definitions[name])
    return list(reached)


def _check_target(text: str, triple: str) -> None:
    if triple and not triple.startswith(_RUNNABLE_TARGETS):
        raise Error(f"code for the target {triple} cannot run on this machine")
    if re.search(r'(?m)^target datalayout = "(?:E|[^"]*\bp0?:(?!64))', text):
        raise Error("its data layout has another byte order or pointer size than this machine")
    if "\nmodule asm " in text:
        raise Error("mlirnb cannot run 'module asm'")
