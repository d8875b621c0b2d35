"""Source code as IR with debug info, at the levels that users have it."""

import subprocess

from tests.support import program, run

UNOPTIMIZED = ("-O1", "-Xclang", "-disable-llvm-passes")


def _output(folder, compiler, name, text, *flags):
    (folder / name).write_text(text)
    done = subprocess.run([program(compiler), *flags, name, "-o", "-"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def clang(folder, name, text, level="sroa", *flags):
    """`level` is `O0`, `O1`, `O2`, or `sroa` for unoptimized IR with its variables in registers."""
    levels = UNOPTIMIZED if level == "sroa" else [f"-{level}"]
    ir = _output(folder, "clang", name, text, "-g", "-S", "-emit-llvm", *levels, *flags)
    return run("opt", "-S", "-passes=sroa", text=ir) if level == "sroa" else ir


def rustc(folder, text, level, *flags):
    arguments = ("--crate-type=lib", "--emit=llvm-ir", "-g", f"-Copt-level={level}", *flags)
    return _output(folder, "rustc", "dsp.rs", text, *arguments)


def flang(folder, text, form):
    """`form` is `fir` or `hlfir`."""
    return _output(folder, "flang", "sea.f90", text, "-fc1", f"-emit-{form}", "-mmlir", "--mlir-print-debuginfo")
