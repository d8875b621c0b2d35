"""Answers that only unusual input brings out."""

import mlirnb
from mlirnb.analysis.memory.touches import Target
from mlirnb.ir.traverse import walk


def words(result, view):
    return " ".join(result.to_text(view).split())


def test_one_dense_block_makes_a_function_memory_bound():
    filler = "".join(f"%x{n + 1} = mul i32 %x{n}, %x{n}\n" for n in range(40))
    source = f"""define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x0) {{
    entry:
      {filler}
      br label %dense
    dense:
      %wide = load <4 x i32>, ptr addrspace(1) %p
      %sum = add <4 x i32> %wide, %wide
      ret void
    }}"""
    text = words(mlirnb.llvm(source, ["amdgpu-perf-hint"]), "perf")
    assert "is dense, which is enough: it loads and uses 4 dwords of global memory in 3 instructions" in text


def test_a_cast_names_only_its_first_few_users():
    uses = "".join(f"%y{n} = arith.divui %x, %x : i64\n" for n in range(5))
    result = mlirnb.mlir(f"func.func @f(%x: i64) {{\n{uses}return\n}}", ["split-wide-ints"])
    assert "and 2 more still want i64" in words(result, "mapping")


def test_what_touches_a_part_of_a_buffer():
    stage = mlirnb.mlir("""func.func @f(%a: memref<?xi32>, %b: memref<?xi32>, %x: i32) {
      %none = memref.subview %a[0] [0] [1] : memref<?xi32> to memref<0xi32, strided<[1]>>
      %front = memref.subview %a[0] [4] [1] : memref<?xi32> to memref<4xi32, strided<[1]>>
      affine.store %x, %b[0] : memref<?xi32>
      linalg.fill ins(%x : i32) outs(%a : memref<?xi32>)
      return
    }""").stages[0]
    ops = walk(stage.module)
    accesses = stage.analyses.effects.within(ops)
    none, front = (Target(op.results[0], stage.analyses.aliases) for op in ops if op.name == "memref.subview")
    assert not none.touches(accesses).accesses
    touches = front.touches(accesses)
    assert [access.op.name for access in touches.direct] == ["linalg.fill"]
    assert [access.op.name for access in touches.possible] == ["affine.store"]
