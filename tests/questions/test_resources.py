"""Registers, LDS and occupancy, and whether the advice on them holds in the back end itself."""

import random
import re
from dataclasses import dataclass, replace
from unittest import mock

import pytest

import mlirnb
from mlirnb.engines.amdgpu import GENERATIONS
from mlirnb.engines.worker import WORKER
from mlirnb.views.render.text import to_text
from mlirnb.views.report import Request
from mlirnb.views.table import build_report
from tests.support import STRIDES, program, run

WITH_AGPRS = ("gfx908", "gfx90a", "gfx942", "gfx950")
HOISTED_TILES = """define amdgpu_kernel void @tiles(ptr addrspace(1) %out, ptr addrspace(1) %weights, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %from0 = getelementptr [4 x <16 x float>], ptr addrspace(1) %weights, i32 %id, i32 0
  %w0 = load <16 x float>, ptr addrspace(1) %from0
  %to0 = getelementptr [4 x <16 x float>], ptr addrspace(1) %out, i32 %i, i32 0
  store <16 x float> %w0, ptr addrspace(1) %to0
  %from1 = getelementptr [4 x <16 x float>], ptr addrspace(1) %weights, i32 %id, i32 1
  %w1 = load <16 x float>, ptr addrspace(1) %from1
  %to1 = getelementptr [4 x <16 x float>], ptr addrspace(1) %out, i32 %i, i32 1
  store <16 x float> %w1, ptr addrspace(1) %to1
  %from2 = getelementptr [4 x <16 x float>], ptr addrspace(1) %weights, i32 %id, i32 2
  %w2 = load <16 x float>, ptr addrspace(1) %from2
  %to2 = getelementptr [4 x <16 x float>], ptr addrspace(1) %out, i32 %i, i32 2
  store <16 x float> %w2, ptr addrspace(1) %to2
  %from3 = getelementptr [4 x <16 x float>], ptr addrspace(1) %weights, i32 %id, i32 3
  %w3 = load <16 x float>, ptr addrspace(1) %from3
  %to3 = getelementptr [4 x <16 x float>], ptr addrspace(1) %out, i32 %i, i32 3
  store <16 x float> %w3, ptr addrspace(1) %to3
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""
MFMA = """define amdgpu_kernel void @matrix(ptr addrspace(1) %out, float %x) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}
"""


@dataclass(frozen=True)
class Kernel:
    """One that uses just these resources. The back end adds its reserved SGPRs."""

    name: str = "k"
    vgprs: int = 4
    agprs: int = 0
    sgprs: int = 20
    lds: int = 0
    attributes: str = ""

    def __str__(self):
        counts = {"v": self.vgprs, "a": self.agprs, "s": self.sgprs}
        clobbers = ",".join(f"~{{{kind}{count - 1}}}" for kind, count in counts.items() if count)
        store = f"store volatile i8 0, ptr addrspace(3) @{self.name}.tile" if self.lds else ""
        return f"""@{self.name}.tile = internal addrspace(3) global [{self.lds} x i8] poison
define amdgpu_kernel void @{self.name}() {self.attributes} {{
  call void asm sideeffect "", "{clobbers}"()
  {store}
  ret void
}}
"""


def compiled(kernels, cpu):
    """The processor is named in each kernel, so that no pass need run."""
    named = (replace(kernel, attributes=f'{kernel.attributes} "target-cpu"="{cpu}"') for kernel in kernels)
    return mlirnb.llvm("".join(map(str, named)))


def headline(result, **options):
    return result.to_dict("perf", **options)["views"]["perf"]["headline"]


def random_kernel(rng, name, cpu):
    attributes = []
    if rng.random() < 0.7:
        least = rng.choice([1, 64, 128, 192, 256, 768, rng.randint(1, 1024)])
        attributes.append(f'"amdgpu-flat-work-group-size"="{least},{rng.choice([least, rng.randint(least, 1024)])}"')
    if rng.random() < 0.3:
        least = rng.randint(1, 5)
        attributes.append(f'"amdgpu-waves-per-eu"="{least},{least + rng.randrange(6)}"')
    if GENERATIONS[cpu] > 9:
        features = rng.sample(["+cumode", "+wavefrontsize64"], rng.randrange(3))
        attributes.append(f'"target-features"="{",".join(features)}"')
    return Kernel(
        name,
        vgprs=rng.choice([4, rng.randint(4, 64), rng.randint(4, 256)]),
        agprs=rng.choice([0, rng.randint(1, 128)]) if cpu in WITH_AGPRS else 0,
        sgprs=rng.choice([20, rng.randint(70, 100)]),
        lds=rng.choice([0, rng.randint(1, 9000), rng.randint(1, 65536)]),
        attributes=" ".join(attributes),
    )


def following(advice, kernel, used):
    """The kernel with each amount that the sentence names, and for each a kernel that is just over it."""
    changes, steps = {}, {}
    for amount, what in re.findall(r"([\d,.]+) (VGPRs and AGPRs|[VAS]GPRs|KiB|B)[\w ]* \(", advice):
        number = float(amount.replace(",", ""))
        if what == "VGPRs and AGPRs":
            changes |= {"vgprs": 4, "agprs": int(number) - 4}
            steps["agprs"] = 1
        elif what.endswith("B"):
            changes["lds"] = int(number * 1024 if what == "KiB" else number)
            steps["lds"] = min(1280, kernel.lds - changes["lds"])  # the largest granule
        else:
            reserved = used.sgprs - kernel.sgprs if what == "SGPRs" else 0
            changes[what.lower()] = int(number) - reserved
            steps[what.lower()] = 1
    if changes.get("agprs", 0) > 250:  # more than can be named
        changes |= {"vgprs": 8, "agprs": changes["agprs"] - 4}
    better = replace(kernel, **changes)
    over = [replace(better, name=f"{kernel.name}.{key}", **{key: changes[key] + step}) for key, step in steps.items()]
    return better, over


@pytest.mark.parametrize("cpu", GENERATIONS)
def test_the_back_end_bears_out_the_advice(cpu):
    rng = random.Random(cpu)
    kernels = [random_kernel(rng, f"k{number}", cpu) for number in range(10)]
    result = compiled(kernels, cpu)
    expected = {}
    for kernel in kernels:
        said, used = headline(result, function=kernel.name), result.perf(kernel.name).resources
        assert "cannot tell" not in said, kernel
        if advice := re.search(r"With (.*) it would have (\d+)\.", said):
            better, over = following(advice[1], kernel, used)
            assert int(advice[2]) > used.occupancy
            expected |= {better: int(advice[2])} | dict.fromkeys(over, used.occupancy)
        else:
            expected[Kernel(kernel.name, attributes=kernel.attributes)] = used.occupancy
    changed = compiled(expected, cpu)
    assert {kernel: changed.perf(kernel.name).resources.occupancy for kernel in expected} == expected


@pytest.mark.parametrize(
    ("cpu", "kernel", "words"),
    [
        ("gfx900", Kernel(), "has full occupancy on gfx900, 10 waves per SIMD. By LLVM's scheduling heuristic"),
        (
            "gfx900",
            Kernel(vgprs=70),
            "3 of 10 waves per SIMD on gfx900, limited by its 70 VGPRs. With 64 VGPRs (6 fewer)",
        ),
        ("gfx908", Kernel(agprs=70), "limited by its 70 AGPRs. With 64 AGPRs (6 fewer) it would have 4."),
        ("gfx908", Kernel(vgprs=66, agprs=70), "With 64 VGPRs (2 fewer) and 64 AGPRs (6 fewer)"),
        ("gfx90a", Kernel(vgprs=66, agprs=70), "138 VGPRs and AGPRs together. With 128 VGPRs and AGPRs together (10"),
        ("gfx900", Kernel(sgprs=90), "With 88 SGPRs"),
        ("gfx1100", Kernel(vgprs=100, sgprs=100), "12 of 16 waves per SIMD on gfx1100, limited by its 100 VGPRs."),
        (
            "gfx900",
            Kernel(vgprs=100, lds=24 * 1024, attributes='"amdgpu-flat-work-group-size"="256,256"'),
            "100 VGPRs and its 24 KiB of LDS. With 84 VGPRs (16 fewer) and 21 KiB of LDS (3 KiB less) it would have 3.",
        ),
        (
            "gfx900",
            Kernel(attributes='"amdgpu-flat-work-group-size"="1024,1024"'),
            "limited by its work-group size of 1,024. Fewer registers or less LDS would gain no wave.",
        ),
        (
            "gfx900",
            Kernel(attributes='"amdgpu-flat-work-group-size"="64,64" "amdgpu-waves-per-eu"="1,2"'),
            "2 of 10 waves per SIMD on gfx900, limited by its amdgpu-waves-per-eu of 1 to 2.",
        ),
        ("gfx803", Kernel(vgprs=70), "3 waves per SIMD on gfx803. mlirnb cannot tell what limits it."),
    ],
)
def test_the_headline_names_the_limit(cpu, kernel, words):
    assert words in headline(compiled([kernel], cpu))


@pytest.mark.parametrize("cpu", ["gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1200"])
def test_the_figures_are_those_of_llc_in_a_module_for_several_processors(cpu):
    own = HOISTED_TILES.replace(") {", f') "target-cpu"="{cpu}" {{')
    assembly = run("llc", "-O2", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", text=own)
    labels = ("NumVgprs", "TotalNumSgprs", "LDSByteSize", "ScratchSize", "Occupancy")
    theirs = [int(re.search(rf"; {label}: (\d+)", assembly)[1]) for label in labels]
    used = mlirnb.llvm(own + STRIDES).perf("tiles").resources
    assert [used.vgprs, used.sgprs, used.lds_bytes, used.scratch_bytes, used.occupancy] == theirs


@pytest.mark.parametrize("passes", [["licm"], ["amdgpu-perf-hint", "licm"], ["licm", "amdgpu-prepare", "dce"]])
def test_hoisting_costs_registers(passes):
    result = mlirnb.llvm(HOISTED_TILES, passes, assume_noalias=True)
    before, after = result.perf().resources_before, result.perf().resources
    assert before == mlirnb.llvm(HOISTED_TILES).perf().resources
    assert after.vgprs > 2 * before.vgprs and after.occupancy < before.occupancy
    assert result.perf().limited_by == ["VGPRs"]
    assert f"take VGPRs from {before.vgprs} to {after.vgprs}" in headline(result)
    assert "after licm" in result.to_text("perf") and "after licm" in result.to_html("perf")


def test_the_json_has_the_figures_as_numbers():
    result = mlirnb.llvm(HOISTED_TILES + MFMA, ["licm"], assume_noalias=True)
    tiles, matrix = result.to_dict("perf")["resources"]
    assert (tiles["function"], tiles["cpu"], tiles["limited_by"]) == ("tiles", "gfx900", ["VGPRs"])
    assert tiles["before"]["vgprs"] < tiles["after"]["vgprs"] == result.perf("tiles").resources.vgprs
    assert matrix["after"] is None


def test_a_kernel_for_a_newer_processor_names_the_option_that_helps():
    with pytest.raises(mlirnb.Error, match=r"@matrix for gfx900: Cannot select.*amdgpu-perf-hint\{cpu=gfx908\}"):
        _ = mlirnb.llvm(MFMA).perf().resources
    with pytest.raises(mlirnb.Error, match=r"@matrix for gfx900.*amdgpu-prepare\{cpu=gfx908\}"):
        mlirnb.llvm(STRIDES + MFMA, ["amdgpu-prepare"])
    for option_of in ("amdgpu-perf-hint", "amdgpu-prepare"):
        result = mlirnb.llvm(MFMA, ["instcombine", f"{option_of}{{cpu=gfx908}}"])
        assert result.perf().resources.agprs == 4
        assert "on gfx908" in headline(result, stage=0)


def test_the_option_is_not_advised_where_the_kernel_names_its_processor():
    said = headline(mlirnb.llvm(MFMA.replace(") {", ') "target-cpu"="gfx1030" {')))
    assert "for gfx1030" in said and "comes before the option cpu=" in said


def test_a_function_that_does_not_compile_takes_only_its_callers_with_it():
    helper = MFMA.replace("amdgpu_kernel ", "")
    caller = "define amdgpu_kernel void @caller() {\ncall void @matrix(ptr addrspace(1) null, float 1.0)\nret void\n}\n"
    result = mlirnb.llvm(f"{Kernel('first')}{helper}{caller}{STRIDES}")
    assert result.perf("pair").resources == mlirnb.llvm(STRIDES).perf().resources
    assert result.perf("first").backend and not result.perf("caller").backend
    text = result.to_text("perf")
    assert text.count("  not compiled") == 2 and "unreachable" not in text
    assert "mfma" in result.report("perf").offer[1]()


def test_a_shader_that_the_triple_forbids_does_not_hide_a_kernel():
    source = "define amdgpu_ps float @shade(float %x) {\nret float %x\n}\n" + STRIDES
    assert mlirnb.llvm(source).perf("pair").resources.occupancy == 10
    assert "shaders with HSA" in headline(mlirnb.llvm(source), function="shade")
    assert "full occupancy" in headline(mlirnb.llvm(f'target triple = "amdgcn--amdpal"\n{source}'), function="shade")


def test_the_search_for_faulty_functions_is_bounded_and_blames_none_unseen(monkeypatch):
    monkeypatch.setattr("mlirnb.engines.amdgpu_backend._MAX_TRIALS", 3)
    source = "".join(MFMA.replace("@matrix", f"@m{number}") for number in range(5)) + STRIDES
    result = mlirnb.llvm(source)
    assert "cannot compile @m4 for gfx900" in headline(result, function="m4")
    assert "@pair is one of 3 functions on which" in headline(result, function="pair")


def test_too_much_lds_is_refused_in_the_back_ends_words():
    assert "exceeds limit (65536)" in headline(compiled([Kernel(lds=70_000)], "gfx900"))


@pytest.mark.parametrize("source", [STRIDES, "define amdgpu_kernel void @empty() {\nret void\n}"])
def test_a_processor_of_another_target_gets_no_figures(source):
    said = headline(mlirnb.llvm(source.replace(") {", ') "target-cpu"="x86-64" {')))
    assert said.startswith("There are no figures") and "is not a recognized processor" in said


def test_a_call_out_of_the_module_is_a_stated_assumption():
    source = 'declare void @far()\ndefine amdgpu_kernel void @"gr\\C3\\B6\\C3\\9Fe"() {\ncall void @far()\nret void\n}'
    result = mlirnb.llvm(source)
    used = result.perf().resources
    assert used.vgprs >= 32 and used.occupancy and used.has_unknown_callees
    assert "outside the module" in result.to_text("perf")


def test_a_function_that_is_no_kernel_has_no_occupancy():
    result = mlirnb.llvm(STRIDES.replace("amdgpu_kernel ", ""))
    assert result.perf().resources.occupancy is None
    assert re.match(r"@pair uses \d+ VGPRs and \d+ SGPRs on gfx900\.", headline(result))


def test_spills_are_counted():
    result = mlirnb.llvm(HOISTED_TILES.replace(") {", ') "amdgpu-num-vgpr"="40" {'), ["licm"], assume_noalias=True)
    used = result.perf().resources
    assert used.spilled_vgprs and used.scratch_bytes
    assert "spilled VGPRs from 0 to" in headline(result) and "work-group" not in headline(result)


def test_spills_are_blamed_on_the_work_group_where_a_smaller_one_ends_them():
    large = mlirnb.llvm(HOISTED_TILES, ["licm"], assume_noalias=True)
    assert "since a work-group of 1,024 leaves it only 64." in headline(large)
    source = HOISTED_TILES.replace(") {", ') "amdgpu-flat-work-group-size"="1,256" {')
    assert mlirnb.llvm(source, ["licm"], assume_noalias=True).perf().resources.spilled_vgprs == 0


def test_each_stage_is_compiled_once_and_only_when_asked():
    with mock.patch.object(WORKER, "call", wraps=WORKER.call) as call:

        def compilations():
            return sum(each.args[0] == "llvm.amdgpu_compile" for each in call.call_args_list)

        result = mlirnb.llvm(HOISTED_TILES.replace("@tiles", "@once"), ["licm", "licm"], assume_noalias=True)
        result.to_text("hoisting")
        assert compilations() == 0
        for threshold in (10, 20):
            to_text(build_report("perf", result.stages, 2, Request(settings={"membound_threshold": threshold})))
        result.to_dict("perf", stage=0)
        assert compilations() == 2


@pytest.mark.parametrize(("options", "runs"), [("", 1), ("membound-threshold=0", 2)])
def test_only_a_hint_that_the_back_end_would_not_set_takes_another_compilation(options, runs):
    source = f"""define amdgpu_kernel void @hinted{runs}(ptr addrspace(1) %a, i32 %x) {{
      %far = getelementptr i32, ptr addrspace(1) %a, i64 90
      %v = load i32, ptr addrspace(1) %far
      %w = xor i32 %v, %x
      store i32 %w, ptr addrspace(1) %a
      ret void
    }}"""
    result = mlirnb.llvm(f"{source}\n{source.replace('@hinted', '@other')}", f"amdgpu-perf-hint{{{options}}}")
    with mock.patch.object(WORKER, "call", wraps=WORKER.call) as call:
        result.to_text("perf")
        resources = result.perf(f"hinted{runs}").resources
    assert result.stages[-1].changed
    assert sum(each.args[0] == "llvm.amdgpu_compile" for each in call.call_args_list) == runs
    assert resources == mlirnb.llvm(result.ir).perf(f"hinted{runs}").resources


def test_hip_has_the_figures_of_a_real_build_only_after_optimizing():
    code = "__global__ void twice(float *x) { x[__builtin_amdgcn_workitem_id_x()] *= 2; }"
    command = f"{program('clang++')} --offload-arch=gfx90a"
    assert "add --pass default<O2>" in headline(mlirnb.llvm(code, compile=command))
    said = headline(mlirnb.llvm(code, ["default<O2>"], compile=command))
    assert said.startswith("twice has full occupancy on gfx90a") and "real build" not in said
