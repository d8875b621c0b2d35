"""Inputs of about a given number of ops. Each call gives text that no cache has seen."""

import random
import subprocess
import tempfile
from itertools import count

_rng, _names = random.Random(0), count()


def tool(*command: str, text: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, input=text, text=True, capture_output=True, check=True, cwd=folder).stdout


def stencil(statements: int, depth: int = 2) -> str:
    """Eight ops a statement: two are invariant, and one is a load that a store may overwrite."""
    size = _rng.randrange(16, 200)
    kind, i = f"memref<{size}xf32>", f"%i{depth - 1}"
    loops = "".join(f"scf.for %i{n} = %c0 to %end step %c1 {{\n" for n in range(depth))
    body = "".join(
        f"""%k{n} = arith.{_rng.choice(["addf", "mulf", "subf"])} %s, %s : f32
%w{n} = memref.load %weights[%i0] : {kind}
%x{n} = memref.load %in[{i}] : {kind}
%p{n} = arith.mulf %x{n}, %w{n} : f32
%h{n} = arith.negf %k{n} : f32
%q{n} = arith.addf %p{n}, %h{n} : f32
%r{n} = arith.maximumf %q{n}, %x{n} : f32
memref.store %r{n}, %out[{i}] : {kind}
"""
        for n in range(statements)
    )
    promise = " {llvm.noalias}" if _rng.random() < 0.8 else ""
    return f"""func.func @f{next(_names)}(%in: {kind}, %weights: {kind}, %out: {kind}{promise}, %s: f32) {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%end = arith.constant {size} : index
{loops}{body}{"}" * depth}
func.return
}}
"""


def many_functions(ops: int) -> str:
    return "".join(stencil(2) for _ in range(max(2, ops // 25)))


def one_loop(ops: int) -> str:
    return stencil(ops // 8)


def deep_nests(ops: int) -> str:
    return "".join(stencil(2, min(40, ops // 4)) for _ in range(max(1, ops // 100)))


def many_buffers(ops: int) -> str:
    kind, numbers = "memref<64xi32>", range(ops // 4)
    buffers = "".join(f"%b{n} = memref.alloc() : {kind}\n" for n in numbers)
    body = "".join(
        f"%v{n} = memref.load %b{n}[%c0] : {kind}\n%s{n} = arith.addi %v{n}, %x : i32\n"
        f"memref.store %s{n}, %b{_rng.choice(numbers)}[%i] : {kind}\n"
        for n in numbers
    )
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 64))
    loop = f"scf.for %i = %c0 to %c64 step %c1 {{\n{body}}}"
    return f"func.func @f{next(_names)}(%x: i32) {{\n{constants}{buffers}{loop}\nfunc.return\n}}\n"


def call_chain(ops: int) -> str:
    kind, stem, length = "memref<8xi32>", f"f{next(_names)}_", ops // 10
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 8))
    return "".join(
        f"""func.func @{stem}{n}(%m: {kind}) {{
{constants}scf.for %i = %c0 to %c8 step %c1 {{
%v = memref.load %m[%c1] : {kind}
{f"func.call @{stem}{n + 1}(%m) : ({kind}) -> ()" if n + 1 < length else ""}
memref.store %v, %m[%c0] : {kind}
}}
func.return
}}
"""
        for n in range(length)
    )


def big_constants(ops: int) -> str:
    def table(n: int) -> str:
        return f'memref.global constant @t{next(_names)} : memref<1024xi32> = dense<"0x{_rng.randbytes(4096).hex()}">\n'

    return "".join(map(table, range(ops // 40))) + many_functions(ops)


def tensors(ops: int) -> str:
    kind = "tensor<64xf32>"
    body = "".join(
        f"%e{n} = tensor.empty() : {kind}\n%t{n} = linalg.fill ins(%s : f32) outs(%e{n} : {kind}) -> {kind}\n"
        f"%u{n} = tensor.insert %s into %t{n}[%i] : {kind}\n"
        f"%v{n} = tensor.extract %{_rng.choice('tuuu')}{n}[%i] : {kind}\n"
        for n in range(min(ops // 5, 500))
    )
    return "".join(
        f"func.func @f{next(_names)}(%s: f32, %i: index) {{\n{body}return\n}}\n" for _ in range(max(1, ops // 2500))
    )


def wide_integers(ops: int) -> str:
    kinds = ["addi", "subi", "muli", "xori", "andi"] * 6 + ["divui"]
    body = "".join(f"%v{n + 1} = arith.{_rng.choice(kinds)} %v{n}, %v{_rng.randint(0, n)} : i64\n" for n in range(ops))
    return f"func.func @f{next(_names)}(%v0: i64) -> i64 {{\n{body}return %v{ops} : i64\n}}\n"


def tuples(ops: int) -> str:
    cast, kind = "builtin.unrealized_conversion_cast", "tuple<i32, f32>"
    body = "".join(
        f"%a{n}, %b{n} = {cast} %t{n} : {kind} to i32, f32\n%c{n} = arith.addi %a{n}, %a{n} : i32\n"
        f"%t{n + 1} = {cast} %c{n}, %b{n} : i32, f32 to {kind}\n"
        for n in range(ops // 3)
    )
    return f"func.func @f{next(_names)}(%t0: {kind}) -> {kind} {{\n{body}return %t{ops // 3} : {kind}\n}}\n"


def kernels(ops: int) -> str:
    def kernel() -> str:
        body = "".join(
            f"%p{n} = getelementptr i32, ptr addrspace(1) %a, i64 {_rng.randrange(99)}\n"
            f"%v{n} = load i32, ptr addrspace(1) %p{n}\n%s{n + 1} = xor i32 %s{n}, %v{n}\n"
            for n in range(12)
        )
        ending = "store i32 %s12, ptr addrspace(1) %a\nret void\n}\n"
        return f"define amdgpu_kernel void @k{next(_names)}(ptr addrspace(1) %a, i32 %s0) {{\n{body}{ending}"

    return "".join(kernel() for _ in range(max(1, ops // 38)))


def _unoptimized_c(ops: int, *flags: str) -> str:
    source = "struct image { int width; float gain, *pixels; };\n" + "".join(
        f"""void f{next(_names)}(struct image *m, const float *row, int n, int k) {{
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m->width; x++) m->pixels[y * m->width + x] += row[x] * m->gain + k * {_rng.randrange(99)};
}}"""
        for _ in range(max(1, ops // 38))
    )
    front_end = ("-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm")
    return tool("clang-22", *front_end, *flags, "-xc", "-", "-o", "-", text=source)


def from_clang(ops: int) -> str:
    return tool("opt-22", "-S", "-passes=sroa,simplifycfg", text=_unoptimized_c(ops))


def with_debug_info(ops: int) -> str:
    return tool("opt-22", "-S", "-passes=sroa,simplifycfg,loop-rotate", text=_unoptimized_c(ops, "-g"))


def accumulators(ops: int) -> str:
    kind = "memref<64xf32>"
    return "".join(
        f"""func.func @f{next(_names)}(%sums: {kind} {{llvm.noalias}}, %in: {kind}, %at: index) {{
affine.for %i = 0 to {_rng.randrange(2, 64)} {{
%x = affine.load %in[%i] : {kind}
%old = affine.load %sums[%at] : {kind}
%new = arith.addf %old, %x : f32
affine.store %new, %sums[%at] : {kind}
}}
return
}}
"""
        for _ in range(max(1, ops // 8))
    )


def printed_log(ops: int) -> str:
    """Three dumps of the whole module."""
    flags = ("--cse", "--loop-invariant-code-motion", "--convert-scf-to-cf", "--mlir-print-ir-after-all")
    command = ["mlir-opt-22", *flags, "--mlir-disable-threading"]
    return subprocess.run(command, input=many_functions(ops), text=True, capture_output=True, check=True).stderr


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
