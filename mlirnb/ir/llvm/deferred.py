"""A function whose body is read when it is first looked at. Most of a C++ module is library code that nobody opens.

So the `constants` op holds, and a constant's `uses` are, only those of the functions read so far. That op comes last in
its module, where a walk finds it complete.
"""

import re
from collections.abc import Callable
from functools import cached_property
from threading import Lock

from xdsl.ir import Operation, Region

from mlirnb.ir.collector import collector_paused
from mlirnb.ir.dialects import ForeignOp
from mlirnb.ir.llvm.syntax import NAME

_CALLEE = re.compile(rf"@({NAME})\(")
_reading = Lock()
"""The functions of a module share its constants, and from Python 3.12 on `cached_property` has no lock."""


class Define(ForeignOp):
    """A function with a body, whose region is made on demand."""

    name = "define"

    def __init__(self, shell: Operation, read_region: Callable[[], Region], body: str) -> None:
        """`shell` is the same op without its region, and `body` the text of its blocks. `read_region` must pickle."""
        vars(self).update(vars(shell))
        self._read_region, self.body = read_region, body

    @cached_property
    @collector_paused()
    def regions(self) -> tuple[Region, ...]:  # type: ignore[override]  # xDSL declares a plain field
        with _reading:
            if not self.is_read:
                region = self._read_region()
                region.parent = self
                self.regions = (region,)
        return self.regions

    @property
    def is_read(self) -> bool:
        """From then on it may have been edited, and `body` be out of date."""
        return "regions" in vars(self)

    @property
    def has_printed_loop(self) -> bool:
        from mlirnb.ir.printed.llvm import count_loops  # a cell of MLIR never needs it

        return count_loops(f"\n{self.body}") > 0

    @property
    def printed_callees(self) -> list[str]:
        return [name.strip('"') for name in _CALLEE.findall(self.body)]
