"""What compilers emit for generated programs, of about a given number of ops. Each call gives new text."""

import random
import subprocess
from itertools import count

from benchmarks.measuring import tool
from benchmarks.shapes import many_functions

_rng, _names = random.Random(0), count()


def c_source(ops: int, nests_per_function: int = 1) -> str:
    def nest() -> str:
        return f"""  for (int y = 0; y < n; y++)
    for (int x = 0; x < m->width; x++) m->pixels[y * m->width + x] += row[x] * m->gain + k * {_rng.randrange(99)};
"""

    def function() -> str:
        nests = "".join(nest() for _ in range(nests_per_function))
        return f"void f{next(_names)}(struct image *m, const float *row, int n, int k) {{\n{nests}}}\n"

    functions = "".join(function() for _ in range(max(1, ops // (38 * nests_per_function))))
    return f"struct image {{ int width; float gain, *pixels; }};\n{functions}"


def _ir_of_c(source: str, *flags: str, passes: str = "sroa,simplifycfg") -> str:
    front_end = ("-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm")
    unoptimized = tool("clang-22", *front_end, *flags, "-xc", "-", "-o", "-", text=source)
    return tool("opt-22", "-S", f"-passes={passes}", text=unoptimized)


def from_clang(ops: int) -> str:
    return _ir_of_c(c_source(ops))


def with_debug_info(ops: int) -> str:
    return _ir_of_c(c_source(ops), "-g", passes="sroa,simplifycfg,loop-rotate")


def large_c_functions(ops: int) -> str:
    """Up to ten functions, which grow with the input."""
    return _ir_of_c(c_source(ops, nests_per_function=max(1, ops // 380)))


def _calls(ops: int, last_call: str) -> str:
    """Functions that each count in a global of their own and call the next, in a loop."""
    stem, numbers = f"visit{next(_names)}_", range(max(2, ops // 25))
    calls = [f"{stem}{n}(step, depth - 1);" for n in numbers[1:]] + [last_call.format(first=f"{stem}0")]
    declarations = "".join(f"long seen{n};\nvoid {stem}{n}(const long *, int);\n" for n in numbers)
    definitions = "".join(
        f"void {stem}{n}(const long *step, int depth) {{\n"
        f"  for (int child = 0; child < depth; child++) {{ seen{n} += step[1] * child; {call} }}\n}}\n"
        for n, call in enumerate(calls)
    )
    return _ir_of_c(declarations + definitions)


def chain_of_calls(ops: int) -> str:
    return _calls(ops, last_call="")


def ring_of_calls(ops: int) -> str:
    return _calls(ops, last_call="{first}(step, depth - 1);")


def typed_rows(ops: int) -> str:
    """One loop over the many columns of a table, which only their types tell apart from the pointers to them."""
    statements = "".join(f"t->means[{n}][row] = t->counts[{n}][1];\n" for n in range(max(1, ops // 13)))
    table = "struct table { double **means; long **counts; };"
    loop = f"for (long row = 0; row < rows; row++) {{\n{statements}}}"
    return _ir_of_c(f"{table}\nvoid f{next(_names)}(struct table *t, long rows) {{\n{loop}\n}}\n")


def interpreter(ops: int) -> str:
    """A loop around a switch, whose cases each update a register of a machine."""
    cases = "".join(f"case {n}: m->r[{n % 8}] += m->step * {_rng.randrange(2, 99)}; break;\n" for n in range(ops // 9))
    machine = "struct machine { long r[8], step; };"
    loop = f"for (int at = 0; at < length; at++) switch (code[at]) {{\n{cases}}}"
    return _ir_of_c(f"{machine}\nvoid f{next(_names)}(struct machine *m, const int *code, int length) {{\n{loop}\n}}\n")


def from_flang(ops: int) -> str:
    source = "".join(
        f"subroutine s{next(_names)}(a, f)\nreal :: a(9), f\ndo i = 1, 9\na(i) = a(i) * f\nprint *, a(i)\nend do\nend\n"
        for _ in range(max(1, ops // 45))
    )
    fir = tool("flang-22", "-fc1", "-ffree-form", "-emit-fir", "-x", "f95", "-", "-o", "-", text=source)
    return tool("fir-opt-22", "--mlir-print-op-generic", text=fir)


def from_linalg(ops: int) -> str:
    def matmul() -> str:
        kind = "memref<{0}x{0}xf32>".format(_rng.randrange(8, 99))
        product = f"linalg.matmul ins(%a, %b : {kind}, {kind}) outs(%c : {kind})"
        return f"func.func @f{next(_names)}(%a: {kind}, %b: {kind}, %c: {kind}) {{\n{product}\nreturn\n}}\n"

    return tool("mlir-opt-22", "--convert-linalg-to-loops", text="".join(matmul() for _ in range(max(1, ops // 17))))


def _log(*command: str, text: str) -> str:
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stderr


def mlir_log(ops: int) -> str:
    """Three dumps of the whole module."""
    flags = ("--cse", "--loop-invariant-code-motion", "--convert-scf-to-cf", "--mlir-print-ir-after-all")
    return _log("mlir-opt-22", *flags, "--mlir-disable-threading", text=many_functions(ops))


def llvm_log(ops: int) -> str:
    """A dump of each function after each of three passes."""
    return _log("opt-22", "-S", "-passes=early-cse,instcombine,gvn", "-print-changed", text=from_clang(ops))
