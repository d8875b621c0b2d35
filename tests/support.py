"""What several test files share."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlirnb

CASES = Path(__file__).parent / "cases"
SCALE = """\
func.func @scale(%x: memref<64x64xf32>, %w: memref<64xf32>, %a: f32) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      %aa = arith.mulf %a, %a : f32
      %wi = affine.load %w[%i] : memref<64xf32>
      %v = affine.load %x[%i, %j] : memref<64x64xf32>
      %p = arith.mulf %v, %wi : f32
      %q = arith.mulf %p, %aa : f32
      affine.store %q, %x[%i, %j] : memref<64x64xf32>
    }
  }
  return
}
"""
UPDATE = """\
func.func @update(%t: tensor<1024xf32>, %s: f32, %i: index) -> (tensor<1024xf32>, f32) {
  %new = tensor.insert %s into %t[%i] : tensor<1024xf32>
  %old = tensor.extract %t[%i] : tensor<1024xf32>
  return %new, %old : tensor<1024xf32>, f32
}
"""
RATIO = """\
func.func @ratio(%a: i64, %b: i64) -> i64 {
  %mixed = arith.xori %a, %b : i64
  %q = arith.divui %mixed, %b : i64
  return %q : i64
}
"""
STRIDES = """\
define amdgpu_kernel void @pair(ptr addrspace(1) %out, i32 %x) {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 100
  %y = mul i32 %x, %x
  store i32 %x, ptr addrspace(1) %out
  store i32 %y, ptr addrspace(1) %second
  ret void
}
"""
DAMP_C = """\
void damp(float *wave, const float *rate, int n) {
  for (int i = 0; i < n; i++)
    wave[i] -= wave[i] * *rate;
}
"""
DAMP_RUST = """\
pub unsafe fn damp(wave: *mut f32, rate: *const f32, n: usize) {
    let mut i = 0;
    while i < n { *wave.add(i) *= *rate; i += 1; }
}
"""
DAMP_FORTRAN = """\
subroutine damp(wave, rate, n)
  real, pointer :: wave(:), rate
  integer :: n, i
  do i = 1, n
    wave(i) = wave(i) * rate
  end do
end subroutine
"""
_LOOP = """\
define void @NAME(ptr %out, float %by, i64 %n) {
entry:
  %counter = alloca i64
  store i64 0, ptr %counter
  br label %test
test:
  %i = load i64, ptr %counter
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr float, ptr %out, i64 %i
  %as_float = sitofp i64 %i to float
  %product = fmul float %as_float, %by
  store float %product, ptr %at
  %next = add nsw i64 %i, 1
  store i64 %next, ptr %counter
  br label %test
done:
  ret void
}
"""
TWO_LOOPS = _LOOP.replace("NAME", "first") + _LOOP.replace("NAME", "second").replace("fmul", "fadd")
LOWERING = (
    "--convert-linalg-to-loops --convert-vector-to-scf --expand-strided-metadata --lower-affine --arith-expand "
    "--convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"
)


def program(name):
    """The path of an outside program; the test skips without it."""
    return shutil.which(f"{name}-22") or shutil.which(name) or pytest.skip(f"{name} is not installed")


def run(name, *arguments, text=""):
    done = subprocess.run([program(name), *arguments], input=text, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"{name} ended with {done.returncode}: {done.stderr[:2000]}"
    return done.stdout


def execute(mlir):
    """What @main returns when LLVM's own tools lower and run the module."""
    return run(
        "mlir-runner", "-e", "main", "--entry-point-result=i32", text=run("mlir-opt", *LOWERING.split(), text=mlir)
    )


def many_functions(count):
    return "".join(SCALE.replace("@scale", f"@scale{n}") for n in range(count))


def long_log(dumps):
    """What `-print-changed` prints for a pipeline in which each pass changes one constant."""
    function = "define i32 @count(i32 %x) {{\n  %y = add i32 %x, {}\n  ret i32 %y\n}}\n"
    start = f"*** IR Dump At Start ***\n; ModuleID = 'count'\n{function.format(0)}"
    names = ("InstCombinePass", "GVNPass", "SCCPPass")
    return start + "".join(
        f"*** IR Dump After {names[n % 3]} on count ***\n{function.format(n)}" for n in range(1, dumps + 1)
    )


def load(path, passes=()):
    return (mlirnb.llvm if path.suffix == ".ll" else mlirnb.mlir)(path, passes)


def fake_tool(folder, body):
    path = folder / "my; opt"
    path.write_text(f"#!{sys.executable}\nimport os, subprocess, sys, time\n{body}\n")
    path.chmod(0o755)
    return path
