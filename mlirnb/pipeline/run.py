"""What `Stage.run` gives. The running itself is in `questions/execution/`."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.generic]
Value: TypeAlias = Array | bool | int | float | complex | None


@dataclass(frozen=True, eq=False)
class Run:
    """What one call of a function did."""

    values: tuple[Value, ...]
    """Its results. Empty if it called `exit`."""
    arguments: tuple[Value, ...]
    """The arguments after the call."""
    output: str
    """What it printed, to stdout and stderr."""
    status: int | None
    """What it passed to `exit`, if it called that."""
