"""What a pass is, and how it explains itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import ClassVar, Self

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.input.spec import check_options
from mlirnb.ir.message import Message
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace


@dataclass(eq=False)
class Remark:
    """One decision of a pass."""

    subject: Operation
    verdict: str
    reason: Message

    @property
    def line(self) -> int | None:
        return line_of(self.subject)

    @property
    def source(self) -> SourcePlace | None:
        """The place in the program that the IR was compiled from."""
        return source_place(self.subject)

    @property
    def ops(self) -> list[Operation]:
        """The other ops that the reason points at."""
        return list(dict.fromkeys(atom for atom in self.reason.atoms() if isinstance(atom, Operation)))

    @property
    def values(self) -> list[SSAValue]:
        """The values that the reason points at."""
        return list(dict.fromkeys(atom for atom in self.reason.atoms() if isinstance(atom, SSAValue)))

    @property
    def fix(self) -> Message | None:
        """An edit that would change the decision, as a run of the edited IR has confirmed."""
        return None

    def details(self) -> Mapping[str, object]:
        """What the JSON report says of this kind of remark."""
        return {}

    def __repr__(self) -> str:
        return f"<{self.verdict} {self.subject.name} on line {self.line}: {self.reason}>"

    def __getstate__(self) -> dict[str, object]:
        """A field that is a function works out a fact about this remark on demand. A pickle holds its answer."""
        return {name: _Answer(value(self)) if callable(value) else value for name, value in vars(self).items()}


@dataclass(frozen=True)
class _Answer:
    """Stands in a pickle for a function of a remark, and gives the answer that the function gave."""

    value: object

    def __call__(self, remark: Remark) -> object:
        return self.value


@dataclass
class Outcome:
    """What a pass reports. A pass whose view draws more than remarks gives a subclass."""

    changed: bool | None = None
    """`None` if the pass does not know."""
    summary: str = ""
    remarks: Sequence[Remark] = field(default_factory=list)
    log: str = ""


@dataclass(frozen=True)
class PassInput:
    """What a pass may ask about its input, also after it has changed the module."""

    assume_noalias: bool
    original: Callable[[], Operation]
    """Gives the module as the pass got it, which must not be changed."""
    is_users_input: Callable[[], bool]
    """Whether no earlier pass changed the IR."""


@dataclass(frozen=True)
class Pass:
    """A frozen dataclass whose fields are its options, and whose docstring's first line is its summary."""

    view: ClassVar[str] = "changes"
    uses_effects: ClassVar[bool] = True
    """If so, the engine is first asked about the ops that have no description."""

    def run(self, module: Operation, given: PassInput) -> Outcome:
        """Change the module in place."""
        raise NotImplementedError

    @classmethod
    def option_names(cls) -> tuple[str, ...]:
        return tuple(option.name.replace("_", "-") for option in fields(cls))

    @classmethod
    def from_options(cls, options: dict[str, str]) -> Self:
        check_options(options, cls.option_names())
        defaults = dict(zip(cls.option_names(), (option.default for option in fields(cls)), strict=True))
        values = {name.replace("-", "_"): _convert(name, text, defaults[name]) for name, text in options.items()}
        return cls(**values)


def _convert(name: str, text: str, default: object) -> object:
    """An option's value, of the same type as its default."""
    if isinstance(default, bool):
        if text.lower() not in ("true", "false", "1", "0"):
            raise Error(f"option '{name}' must be true or false, not '{text}'")
        return text.lower() in ("true", "1")
    if isinstance(default, int):
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise Error(f"option '{name}' must be a whole number below a billion, not '{text}'")
        return int(text)
    return text
