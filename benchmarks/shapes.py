"""Generated IR of about a given number of ops. Each call gives text that no cache has seen."""

import random
from itertools import count

_rng, _names = random.Random(0), count()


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


def scratch_buffers(ops: int) -> str:
    def function() -> str:
        kind = f"memref<{_rng.randrange(8, 99)}xf32>"
        return f"""func.func @f{next(_names)}(%in: {kind}, %out: {kind}) {{
affine.for %i = 0 to 8 {{
%scratch = memref.alloc() : {kind}
memref.copy %in, %scratch : {kind} to {kind}
%x = affine.load %scratch[%i] : {kind}
affine.store %x, %out[%i] : {kind}
memref.dealloc %scratch : {kind}
}}
return
}}
"""

    return "".join(function() for _ in range(max(1, ops // 9)))


def layers(ops: int) -> str:
    """A model in StableHLO. `ops` counts the ops of its loops, of which a layer has about 40."""
    kind, depth = "tensor<{0}x{0}xf32>".format(_rng.randrange(8, 99)), max(1, ops // 40)
    body = "".join(
        f"%p{n} = stablehlo.dot_general %x{n}, %w, contracting_dims = [1] x [0] : ({kind}, {kind}) -> {kind}\n"
        f"%s{n} = stablehlo.add %p{n}, %x{n} : {kind}\n%x{n + 1} = stablehlo.tanh %s{n} : {kind}\n"
        for n in range(depth)
    )
    return f"func.func @f{next(_names)}(%x0: {kind}, %w: {kind}) -> {kind} {{\n{body}return %x{depth} : {kind}\n}}\n"


def runnable(ops: int) -> str:
    """A `@main` that calls loop nests on one array, and returns an element of it."""
    kind, names = "memref<8xi32>", [f"f{next(_names)}" for _ in range(max(1, ops // 25))]
    nests = "".join(
        f"""func.func private @{name}(%m: {kind}, %k: i32) {{
%factor = arith.constant {_rng.randrange(99)} : i32
affine.for %i = 0 to 7 {{
affine.for %j = 0 to 7 {{
%scaled = arith.muli %k, %factor : i32
%last = affine.load %m[7] : {kind}
%step = arith.xori %last, %scaled : i32
%row = arith.index_cast %i : index to i32
%bias = arith.addi %step, %row : i32
%old = affine.load %m[%j] : {kind}
%mixed = arith.muli %old, %factor : i32
%new = arith.addi %mixed, %bias : i32
affine.store %new, %m[%j] : {kind}
}}
}}
affine.for %i = 0 to 4 {{
%low = affine.load %m[%i] : {kind}
%high = affine.load %m[%i + 4] : {kind}
%sum = arith.addi %low, %high : i32
affine.store %sum, %m[%i + 4] : {kind}
}}
return
}}
"""
        for name in names
    )
    calls = "".join(f"func.call @{name}(%m, %k) : ({kind}, i32) -> ()\n" for name in names)
    return f"""{nests}func.func @main() -> i32 {{
%k = arith.constant {_rng.randrange(99)} : i32
%m = memref.alloca() : {kind}
affine.for %i = 0 to 8 {{
affine.store %k, %m[%i] : {kind}
}}
{calls}%result = affine.load %m[5] : {kind}
return %result : i32
}}
"""


def carried_buffers(ops: int) -> str:
    """A loop that carries many buffers and shifts them by one place on each trip, as a software pipeline does."""
    kind, numbers = "memref<16xi32>", range(ops // 2)
    buffers = "".join(f"%new{n} = memref.alloc() : {kind}\n" for n in numbers)
    starts = ", ".join(f"%b{n} = %new{n}" for n in numbers)
    stores = "".join(f"memref.store %x, %b{n}[%i] : {kind}\n" for n in numbers)
    shifted = ", ".join(f"%b{n}" for n in [numbers[-1], *numbers[:-1]])
    kinds = ", ".join(kind for _ in numbers)
    return f"""func.func @f{next(_names)}(%x: i32) {{
{buffers}%last:{len(numbers)} = affine.for %i = 0 to 16 iter_args({starts}) -> ({kinds}) {{
{stores}affine.yield {shifted} : {kinds}
}}
return
}}
"""


def copies_of_one_tensor(ops: int) -> str:
    """Each op accumulates into the same tensor, which is also returned."""
    kind, numbers = "tensor<16xi32>", range(ops // 5)
    body = "".join(
        f"%sum{n} = linalg.reduce {{ arith.addi }} ins(%rows : tensor<8x16xi32>) outs(%bias : {kind}) "
        "dimensions = [0]\n"
        f"%first{n} = tensor.extract %sum{n}[%i] : {kind}\nvector.print %first{n} : i32\n"
        for n in numbers
    )
    arguments = f"%rows: tensor<8x16xi32>, %bias: {kind}, %i: index"
    return f"func.func @f{next(_names)}({arguments}) -> {kind} {{\n{body}return %bias : {kind}\n}}\n"
