"""C programs: a kernel of each kind, and a `main` that calls them and prints a checksum of all memory."""

import random

from tests.programs.c import accumulators, nests, traps
from tests.programs.c.kernel import Kernel

# Those that may exit come last.
KINDS = {
    "stencils": traps.stencils,
    "casts": traps.casts,
    "divisions": traps.divisions,
    "counters": traps.counters,
    "carried": traps.carried,
    "accumulators": accumulators.accumulators,
    "nests": nests.nests,
}
PRELUDE = """
int printf(const char *, ...);
void exit(int);
typedef unsigned quad __attribute__((vector_size(16), may_alias));
struct pair { unsigned first; float weight; unsigned rest[4]; };
_Alignas(16) unsigned flat[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
unsigned total, *kept = flat;
struct pair pair = {1, 2.0f, {3, 4, 5, 6}};
volatile unsigned port;
unsigned apart[2];
const unsigned frozen = 7;
static unsigned pure(unsigned x) { return x * x + 1; }
static unsigned peek(const unsigned *p) { return p[1]; }
static void poke(unsigned *p, unsigned v) { p[2] = v; }
static void tick(int depth) { if (depth) tick(depth - 1); else kept[1]++; }
void (*indirect)(unsigned *, unsigned) = poke;
static void report(void) {
  for (int i = 0; i < 16; i++) total = total * 31 + flat[i] + pair.rest[i & 3];
  printf("%u %u %u\\n", total, pair.first, port);
}
static void leave_if_zero(unsigned d) { if (!d) { report(); exit(0); } }
"""


def make_kernel(kind, seed):
    kernel = Kernel(kind, random.Random(f"{kind} {seed}"))
    KINDS[kind](kernel)
    return kernel


def c_program(seed, kinds=KINDS):
    """A kernel depends only on its kind and the seed, so it can be tried alone."""
    kernels = [make_kernel(kind, seed) for kind in kinds]
    calls = [kernel.call(trips) for kernel in kernels for trips in (3, 2, 0)]
    return "\n".join([PRELUDE, *map(Kernel.text, kernels), "int main(void) {", *calls, "}\n"])
