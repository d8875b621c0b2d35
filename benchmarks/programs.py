"""Real programs, through their real compilers and each interface."""

import shlex
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.cases import Case
from benchmarks.interfaces import COLUMNS, timings
from benchmarks.kernel import Kernel
from benchmarks.measuring import milliseconds, seconds, tool

SOURCES = Path(__file__).parent / "sources"
_edits = count()


class Program(NamedTuple):
    """A file in `sources/`, its compiler, the flags of an optimized build, and what a cell does with it."""

    file_name: str
    compiler: str
    flags: str = "-O2 -g -c"
    passes: str = "default<O2>"
    view: str = "source"

    @property
    def case(self) -> Case:
        language = "mlir" if self.file_name.endswith(".f90") else "llvm"
        return Case(lambda ops: self.edited(), self.passes, self.view, language, self.compiler)

    def edited(self) -> str:
        """Its text with a new comment, so that no cache has seen it."""
        comment = "!" if self.file_name.endswith(".f90") else "//"
        return f"{comment} edit {next(_edits)}\n{(SOURCES / self.file_name).read_text()}"

    def build(self) -> None:
        tool(*shlex.split(f"{self.compiler} {self.flags}"), str(SOURCES / self.file_name))


_WITHOUT_ROCM = "-nogpulib -nogpuinc " + " ".join(
    f"-D__{word}__=__attribute__(({word}))" for word in ("global", "device", "shared")
)
PROGRAMS = {
    "C": Program("image.c", "clang-22"),
    "C++": Program("graph.cpp", "clang++-22"),
    "Rust": Program("audio.rs", "rustc", "-Copt-level=2 -g --crate-type=lib --emit=obj"),
    "Fortran": Program("waves.f90", "flang-22", passes="licm"),
    "HIP": Program(
        "bodies.hip",
        "clang++-22 --offload-arch=gfx90a",
        f"-O2 -g -S --offload-device-only {_WITHOUT_ROCM}",
        view="perf",
    ),
}


def _attention():
    """Two layers of attention, lowered by JAX for a new length of sequence."""
    import jax  # it is slow to load, and starts threads
    import jax.numpy as jnp

    def model(tokens, weights):
        for query, key, value in weights:
            scores = (tokens @ query) @ (tokens @ key).T / jnp.sqrt(tokens.shape[1])
            tokens = tokens + jax.nn.gelu(jax.nn.softmax(scores) @ (tokens @ value))
            tokens = jax.nn.standardize(tokens)
        return tokens

    return jax.jit(model).lower(jnp.ones((64 + next(_edits), 32)), jnp.ones((2, 3, 32, 32)))


def _row(title: str, case: Case, build_time: float, kernel: Kernel) -> list[str]:
    make_text = partial(case.shape, 0)
    figures = timings(case, make_text(), make_text, kernel)
    return [f"{title}: `{case.passes}`, {case.view}", milliseconds(build_time), *figures]


def programs(word: str) -> Iterator[list[str]]:
    yield ["ms", "compiler alone", *COLUMNS]
    with Kernel() as kernel:
        kernel.run("%load_ext mlirnb")
        for title, program in PROGRAMS.items():
            if word in title:
                yield _row(title, program.case, min(seconds(program.build) for _ in range(2)), kernel)
        if word in "JAX":
            case = Case(lambda ops: _attention().as_text(debug_info=True), "to-linalg", "buffers")
            yield _row("JAX", case, min(seconds(_attention().compile) for _ in range(2)), kernel)
