"""Prints the benchmark's tables as Markdown."""

import argparse
import compileall
from collections.abc import Iterable

import mlirnb
from benchmarks.cases import CASES
from benchmarks.interfaces import interfaces
from benchmarks.programs import programs
from benchmarks.scaling import scaling
from benchmarks.targets import targets


def print_table(rows: Iterable[list[str]]) -> None:
    """Prints each row as soon as it has been measured. The first is the heading."""
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|" + "---|" * len(row))
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("--tables", nargs="+", choices=["targets", "programs", "interfaces", "scaling"])
    parser.add_argument("--cases", default="", metavar="WORD", help="only the rows that have WORD in their name")
    parser.add_argument("--sizes", nargs="+", type=int, default=[40, 1_000, 10_000], help="the sizes for scaling")
    parser.add_argument("--ops", type=int, default=1_000, help="the size for interfaces")
    options = parser.parse_args()
    compileall.compile_dir(mlirnb.__path__[0], quiet=1)  # as an install does, so that no start pays for it
    names = [name for name in CASES if options.cases in name]
    tables = {
        "targets": targets(options.cases),
        "programs": programs(options.cases),
        "interfaces": interfaces(names, options.ops),
        "scaling": scaling(names, options.sizes),
    }
    for title in options.tables or tables:
        print_table(tables[title])
