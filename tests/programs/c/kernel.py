"""Writes the text of one function.

Each kernel is called with `n` as 3, 2 and 0. Where `n` is zero its other parameters turn hostile.
"""

from dataclasses import dataclass, field
from typing import NamedTuple


class Parameter(NamedTuple):
    declaration: str
    usual: object
    hostile: object


@dataclass
class Kernel:
    """Its statements fold their results into `h`, and may use `x` and the array `local`."""

    name: str
    rng: object
    parameters: list = field(default_factory=list)
    callees: list = field(default_factory=list)
    statements: list = field(default_factory=list)

    def parameter(self, kind, usual, hostile, name=None):
        name = name or f"p{len(self.parameters)}"
        self.parameters.append(Parameter(f"{kind} {name}", usual, hostile))
        return name

    def callee(self, parameters, body):
        name = f"{self.name}_{len(self.callees)}"
        self.callees.append(f"static unsigned {name}({parameters}) {{ {body} }}")
        return name

    def write(self, statement):
        self.statements.append(statement)

    def text(self):
        parameters = ", ".join(["int n", "unsigned x", *(parameter.declaration for parameter in self.parameters)])
        return "\n".join(
            [
                *self.callees,
                f"unsigned {self.name}({parameters}) {{",
                "unsigned h = x, local[8] = {1, 2, 3, 4, 5, 6, 7, 8};",
                *self.statements,
                "for (int i = 0; i < 8; i++) h = h * 31 + local[i];",
                "return h;\n}",
            ]
        )

    def call(self, trips):
        arguments = [parameter.usual if trips else parameter.hostile for parameter in self.parameters]
        return f"total += {self.name}({', '.join(map(str, [trips, 'total', *arguments]))}); report();"
