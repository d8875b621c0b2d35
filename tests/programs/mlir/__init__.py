"""MLIR programs: a kernel of each kind, and a `@main` that calls them and folds all memory into a checksum."""

import random

from tests.programs.mlir import (
    accumulators,
    aliases,
    arguments,
    buffers,
    counters,
    nests,
    promises,
    ranges,
    scratch,
    stencils,
)
from tests.programs.mlir.buffers import FLAT, LOCAL, SQUARE
from tests.programs.mlir.kernel import TRIPS, Kernel

KINDS = {
    "nests": nests.nests,
    "aliases": aliases.aliases,
    "stencils": stencils.stencils,
    "casts": promises.casts,
    "tensors": promises.tensors,
    "alignments": promises.alignments,
    "divisions": ranges.divisions,
    "indices": ranges.indices,
    "counters": counters.counters,
    "carried": arguments.carried,
    "exits": arguments.exits,
    "accumulators": accumulators.accumulators,
    "scratch": scratch.scratch,
}
PRELUDE = f"""
memref.global "private" @flat : {FLAT} = dense<{list(range(3, 51, 3))}> {{alignment = 64}}
memref.global "private" @square : {SQUARE} = dense<{[[7 * r + c for c in range(4)] for r in range(4)]}> {{alignment = 64}}
memref.global "private" @bytes : memref<64xi8> = dense<{list(range(64))}> {{alignment = 64}}
memref.global "private" constant @frozen : {FLAT} = dense<{list(range(16))}>
memref.global "private" @quads : memref<4xvector<4xi32>> = uninitialized
func.func private @fold(%m: {FLAT}, %seed: i32) -> i32 {{
  %k = arith.constant 31 : i32
  %r = affine.for %i = 0 to 16 iter_args(%h = %seed) -> i32 {{
    %v = affine.load %m[%i] : {FLAT}
    %s = arith.muli %h, %k : i32
    %t = arith.addi %s, %v : i32
    affine.yield %t : i32
  }}
  return %r : i32
}}
func.func private @fold_globals(%seed: i32) -> i32 {{
  %flat = memref.get_global @flat : {FLAT}
  %square = memref.get_global @square : {SQUARE}
  %rows = memref.collapse_shape %square [[0, 1]] : {SQUARE} into {FLAT}
  %h = func.call @fold(%flat, %seed) : ({FLAT}, i32) -> i32
  %r = func.call @fold(%rows, %h) : ({FLAT}, i32) -> i32
  return %r : i32
}}
"""


def make_kernel(kind, seed):
    kernel = Kernel(kind, random.Random(f"{kind} {seed}"))
    allocator = kernel.rng.choice(["alloc", "alloca"])
    kernel.prologue.append(f"{LOCAL} = memref.{allocator}() {{alignment = 64}} : {FLAT}")
    kernel.prologue.append(f"memref.copy {buffers.flat(kernel)}, {LOCAL} : {FLAT} to {FLAT}")
    KINDS[kind](kernel)
    kernel.scope.total = kernel.call("fold", LOCAL, kernel.scope.total)
    return kernel


def mlir_program(seed, kinds=KINDS):
    """A kernel depends only on its kind and the seed, so it can be tried alone."""
    kernels = [make_kernel(kind, seed) for kind in kinds]
    main = Kernel("main", None)
    total = main.constant(5, "i32")
    for kernel in kernels:
        main.rng = kernel.rng
        for trips in TRIPS:
            operands = [make(main, trips) for make in kernel.arguments.values()]
            total = main.call("fold_globals", main.call(kernel.name, main.constant(trips), total, *operands))
    body = [*main.prologue, *main.lines, f"return {total} : i32"]
    return "\n".join([PRELUDE, *map(Kernel.text, kernels), "func.func @main() -> i32 {", *body, "}\n"])
