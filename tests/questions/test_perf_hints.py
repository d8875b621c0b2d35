import random
import re
import subprocess
from unittest import mock

import pytest

import mlirnb
from mlirnb.engines.amdgpu import GENERATIONS
from mlirnb.views.render.text import to_text
from mlirnb.views.report import Request
from mlirnb.views.table import build_report
from tests.support import STRIDES, program, run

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


def kernel(name, cpu=None, attributes=""):
    own = f'"target-cpu"="{cpu}"' if cpu else ""
    return STRIDES.replace("@pair", f"@{name}").replace(") {", f") {own} {attributes} {{")


def headline(result, **options):
    return result.to_dict("perf", **options)["views"]["perf"]["headline"]


def test_each_kernel_is_judged_for_its_own_processor():
    result = mlirnb.llvm(kernel("a", "gfx942") + kernel("b", "gfx1100") + kernel("c"), ["amdgpu-perf-hint{cpu=gfx90a}"])
    named = {name: set(re.findall(r"gfx\w+", headline(result, function=name))) for name in "abc"}
    assert named == {"a": {"gfx942"}, "b": {"gfx1100"}, "c": {"gfx90a"}}
    assert "gfx900" not in result.to_text("perf")


def test_the_processor_is_the_one_that_the_ir_was_prepared_for():
    assert "for gfx942" in headline(mlirnb.llvm(STRIDES, ["amdgpu-prepare{cpu=gfx942}", "amdgpu-perf-hint"]))


def test_a_processor_that_mlirnb_does_not_know_is_named():
    text = " ".join(mlirnb.llvm(kernel("old", "gfx803")).to_text("perf").split())
    assert "IR for gfx803" in text and "does not know which offsets gfx803" in text


STORE = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\nstore i128 0, ptr addrspace(1) %p\nret void\n}"


@pytest.mark.parametrize("later", [[], ["dce"], ["dce", "amdgpu-perf-hint"]])
def test_hints_that_the_cell_set_are_not_taken_for_the_inputs(later):
    result = mlirnb.llvm(STORE, ["amdgpu-perf-hint", *later])
    assert "amdgpu-memory-bound" in result.ir and "amdgpu-wave-limiter" in result.ir
    report = build_report("perf", result.stages, len(result.stages) - 1, Request(settings={"as-written": 1}))
    assert "both hints" not in to_text(report) and "The input sets" not in to_text(report)


def test_hints_that_the_input_has_are_named_and_kept():
    result = mlirnb.llvm(kernel("k", attributes='"amdgpu-memory-bound"="true"'))
    assert "The input sets amdgpu-memory-bound itself" in headline(result)
    assert "amdgpu-memory-bound" in result.report("perf").offer[1]()


def test_settings_of_ones_own_are_not_passed_off_as_llvms():
    assert "not LLVM's defaults" in headline(mlirnb.llvm(STRIDES, ["amdgpu-perf-hint{large-stride-weight=1}"]))
    assert "not LLVM's defaults" not in headline(mlirnb.llvm(STRIDES, ["amdgpu-perf-hint{cpu=gfx942}"]))
    assert "With LLVM 22's rule for constant memory it is" in headline(mlirnb.llvm(CONSTANTS))


def test_a_call_of_a_skipped_function_adds_nothing():
    source = """define void @a() {\ncall void @b()\nret void\n}\ndefine void @b() {\ncall void @a()\nret void\n}"""
    text = mlirnb.llvm(source).to_text("perf")
    assert "free: @b is skipped" in text and "adds the costs" not in text


def test_a_weighted_sum_that_wraps_says_so():
    result = mlirnb.llvm(STRIDES, ["amdgpu-perf-hint{large-stride-weight=50000000}"])
    assert "wrapped" in result.to_text("perf")


def test_the_stride_slider_reaches_past_the_widest_stride():
    def end(index):
        report = mlirnb.llvm(STRIDES.replace("i64 100", f"i64 {index}")).report("perf")
        return next(setting.high for setting in report.settings if setting.key == "large_stride_threshold")

    assert (end(100), end(1000)) == (512, 4096)


def test_a_stride_of_just_the_threshold_is_not_large():
    limited = [mlirnb.llvm(STRIDES.replace("i64 100", f"i64 {index}")).perf().wave_limiter for index in (16, 17)]
    assert limited == [False, True]


@pytest.mark.parametrize("hint", ["amdgpu-memory-bound", "amdgpu-wave-limiter"])
def test_a_hint_that_is_false_is_set_as_opt_sets_it(hint):
    other = "define void @other() #0 {\nret void\n}"
    source = f'{STORE.replace(") {", ") #0 {")}\n{other}\nattributes #0 = {{ nounwind "{hint}"="false" }}'
    result = mlirnb.llvm(source, ["amdgpu-perf-hint"])
    theirs = run("opt", "-S", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-passes=amdgpu-perf-hint", text=source)

    def values(text):
        return re.findall(r'"amdgpu-(?:memory-bound|wave-limiter)"="\w+"|nounwind', run("opt", "-S", text=text))

    assert values(result.ir) == values(theirs)
    assert result.ir.count('"true"') == 2 and result.ir.count('"false"') == 1


def test_passes_after_the_hints_are_not_run_again():
    passes = ["amdgpu-perf-hint", "require<globals-aa>", "instcombine"]
    result = mlirnb.llvm(STORE, passes, tool=program("opt"))
    with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as started:
        report = build_report("perf", result.stages, len(result.stages) - 1, Request())
    assert not [call for call in started.call_args_list if "instcombine" in str(call)]
    assert "The input sets" not in to_text(report)
