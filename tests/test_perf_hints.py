import random
import re

import pytest

import mlirnb
from mlirnb.amdgpu import GENERATIONS
from tests.support import STRIDES, run

CONSTANTS = """define amdgpu_kernel void @k(ptr addrspace(4) %table, ptr addrspace(1) %out) {
  %far = getelementptr i32, ptr addrspace(4) %table, i64 4095
  %a = load i32, ptr addrspace(4) %table
  %b = load i32, ptr addrspace(4) %far
  %sum = add i32 %a, %b
  %cube = mul i32 %sum, %a
  store i32 %cube, ptr addrspace(1) %out
  ret void
}"""


def hints(text):
    text = run("opt", "-S", text=text)
    groups = dict(re.findall(r"(?m)^attributes (#\d+) = (.*)$", text))
    lines = re.findall(r"(?m)^define .*?@(\w+).*?(#\d+)? \{$", text)
    return {name: re.findall(r"amdgpu-(?:memory-bound|wave-limiter)", groups.get(group, "")) for name, group in lines}


def random_kernels(rng):
    """Small enough that one instruction's cost tips the verdict."""
    offsets = [
        0,
        1,
        -4,
        64,
        68,
        *(sign * (2**bits - less) for bits in (11, 12, 16, 20, 23) for sign in (1, -1) for less in (0, 4)),
    ]
    functions = []
    for n in range(150):
        pointer, kind = (
            f"ptr addrspace({rng.choice([0, 1, 2, 3, 4, 5, 6])})",
            rng.choice(["i32", "i32", "i8", "<2 x i32>"]),
        )
        lines = [f"%q = getelementptr i8, {pointer} %p, i32 {rng.choice(offsets)}", f"%v = load {kind}, {pointer} %q"]
        extras = [
            f"%w = load i32, {pointer} %p",
            f"%e = getelementptr i32, {pointer} %p, i32 {rng.choice(offsets) // 4}",
            "%i = load i32, ptr %g\n%r = getelementptr i32, ptr %g, i32 %i\nstore i32 0, ptr %r",
            "call void @helper(ptr %g)",
        ]
        body = "\n".join(lines + rng.sample(extras, rng.randrange(3)))
        functions.append(
            f"define {'amdgpu_kernel' * bool(n % 3)} void @f{n}({pointer} %p, ptr %g) {{\n{body}\nret void\n}}"
        )
    return "\n".join([*functions, "define internal void @helper(ptr %g) {\nstore i64 0, ptr %g\nret void\n}"])


@pytest.mark.parametrize("cpu", GENERATIONS)
def test_verdicts_are_those_of_opt(cpu):
    source, percent = random_kernels(random.Random(cpu)), 45
    limits = [f"membound-threshold={percent}", f"limit-wave-threshold={percent}"]
    theirs = run(
        "opt",
        "-S",
        "-mtriple=amdgcn-amd-amdhsa",
        f"-mcpu={cpu}",
        "-passes=amdgpu-perf-hint",
        *(f"-amdgpu-{limit}" for limit in limits),
        text=source,
    )
    assert hints(
        mlirnb.llvm(source, [f"amdgpu-perf-hint{{cpu={cpu} constant-stride {' '.join(limits)}}}"]).ir
    ) == hints(theirs)


def test_constant_strides_count_only_on_request():
    def ir(options):
        return mlirnb.llvm(CONSTANTS, ["amdgpu-prepare", f"amdgpu-perf-hint{{{options}}}"]).ir

    assert "amdgpu-wave-limiter" not in ir("") and "amdgpu-wave-limiter" in ir("constant-stride=true")
    assert "LLVM 22, which counts strides in constant memory" in mlirnb.llvm(CONSTANTS).to_text("perf")


def test_prepare_lowers_arguments_and_leaves_no_hint():
    ir = mlirnb.llvm(STRIDES, ["amdgpu-prepare{cpu=gfx1100}"]).ir
    assert "kernarg.segment" in ir and "wave-limiter" not in ir


def test_the_report_has_both_verdicts():
    result = mlirnb.llvm(STRIDES)
    report = result.perf()
    assert (report.memory_bound, report.wave_limiter) == (False, True)
    assert report.written.costs == (4, 2, 0, 1) != report.backend.costs
    assert "400 bytes from the access on line 4" in result.to_text("perf")
    assert result.to_html("perf").count("data:image/svg+xml") == 2


def test_a_back_end_that_gives_up_leaves_the_verdict_as_written():
    source = "define amdgpu_kernel void @k(ptr %p) {\n%t = call i64 @llvm.x86.rdtsc()\nstore i64 %t, ptr %p\nret void\n}\ndeclare i64 @llvm.x86.rdtsc()"
    result = mlirnb.llvm(source)
    assert result.perf().backend is None and "The back end has no verdict" in result.to_text("perf")
