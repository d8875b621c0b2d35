"""The pass and the program that the user names are the ones that run."""

import re
from pathlib import Path

import pytest

import mlirnb
from mlirnb.passes.catalog import list_passes
from mlirnb.passes.licm import Licm
from tests.support import SCALE, STRIDES, fake_tool, program

LOOP = "affine.for %i = 0 to 4 { affine.store %x, %m[%i] : memref<4xi8> }"
NESTED = f"""
func.func @top(%m: memref<4xi8>, %x: i8) {{ {LOOP} return }}
module {{ module @deep {{ func.func @inner(%m: memref<4xi8>, %x: i8) {{ {LOOP} return }} }} }}
gpu.module @device {{ gpu.func @kernel(%m: memref<4xi8>, %x: i8) kernel {{ {LOOP} gpu.return }} }}
"""
SQUARES = """
define void @squares(ptr %out, i64 %k, i1 %again) {
entry:
  br label %loop
loop:
  %square = mul i64 %k, %k
  store volatile i64 %square, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}"""


@pytest.fixture(params=["embedded", "mlir-opt"])
def tool(request):
    return None if request.param == "embedded" else program(request.param)


def test_a_pass_for_an_interface_reaches_every_function(tool):
    result = mlirnb.mlir(NESTED, ["affine-loop-unroll{unroll-factor=4}"], tool=tool)
    assert "affine.for" not in result.ir and result.ir.count("affine.store") == 12


def test_a_pass_for_one_op_reaches_each_once_and_names_what_it_skips(tool):
    result = mlirnb.mlir(NESTED, ["affine-loop-tile{tile-size=2}"], tool=tool)
    assert result.ir.count("affine.for") == 2 + 2 + 1
    assert "only on func.func, not on gpu.func" in result.to_text()


def test_tosa_is_lowered_without_nesting_by_hand(tool):
    source = """func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {
      %r = tosa.abs %t : (tensor<2xf32>) -> tensor<2xf32>
      return %r : tensor<2xf32>
    }"""
    assert "math.absf" in mlirnb.mlir(source, ["tosa-to-linalg"], tool=tool).ir


def test_nesting_by_hand_is_taken_as_written(tool):
    assert mlirnb.mlir(NESTED, ["func.func(lower-affine)"], tool=tool).ir.count("affine.for") == 2
    with pytest.raises(mlirnb.Error, match=r"restricted to 'func\.func'"):
        mlirnb.mlir(NESTED, ["gpu.module(affine-loop-tile)"], tool=tool)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ("csee", "pass 'csee': .*Did you mean 'cse'"),
        ("engine:licm", "pass 'engine:licm': .* has no such pass. For mlirnb's own, write just 'licm'"),
        ("canonicalize{topdown}", "pass 'canonicalize': .*Did you mean 'top-down'"),
        ("affine-loop-unroll{factor=2}", "pass 'affine-loop-unroll': there is no option 'factor'"),
        ("affine-loop-tile{tile-size=wide}", "'wide' value invalid"),
        ("xdsl:dce{deep}", "pass 'xdsl:dce': there is no option 'deep'"),
        ("split-wide-ints{partial=maybe}", "true or false"),
    ],
)
def test_no_pass_runs_before_all_are_checked(tool, monkeypatch, wrong, words):
    monkeypatch.setattr(Licm, "run", lambda *_: pytest.fail("licm ran"))
    with pytest.raises(mlirnb.Error, match=words):
        mlirnb.mlir(SCALE, ["licm", wrong], tool=tool)


def test_a_pass_that_fails_as_it_runs_keeps_the_stages_before_it():
    with pytest.raises(mlirnb.Error, match="pass 'transform-interpreter'") as caught:
        mlirnb.mlir(SCALE, ["licm", "transform-interpreter"])
    assert [stage.name for stage in caught.value.stages] == ["input", "licm"]


@pytest.mark.parametrize("name", ["loop-mssa(licm)", "function(loop-mssa(licm))", "engine:licm"])
def test_opts_own_licm(name):
    result = mlirnb.llvm(SQUARES, [name], tool=program("opt"))
    assert re.search(r"entry:\s+%square = mul", result.ir)
    assert [remark.verdict for remark in result.remarks] == ["passed", "hoisted"]  # by LLVM, and by our review
    with pytest.raises(mlirnb.Error, match=r"(?s)embedded LLVM has no such pass.*--tool"):
        mlirnb.llvm(SQUARES, [name])


def test_a_bare_name_is_ours_under_a_tool_too():
    assert mlirnb.llvm(SQUARES, ["licm"], tool=program("opt")).remarks


def test_the_engine_prefix_is_dropped_where_it_changes_nothing():
    assert [stage.name for stage in mlirnb.mlir(SCALE, ["engine:cse"]).stages] == ["input", "cse"]


def test_a_target_brings_its_own_passes_to_opt():
    source = f'target triple = "amdgcn-amd-amdhsa"\n{STRIDES}'
    result = mlirnb.llvm(source, ["engine:amdgpu-perf-hint"], tool=program("opt"))
    assert "amdgpu-wave-limiter" in result.ir and not result.remarks


@pytest.mark.parametrize(("wrong", "words"), [("sroaa", "Did you mean 'sroa'"), ("licm<soon>", "parameter 'soon'")])
def test_opts_passes_are_checked_first(wrong, words):
    with pytest.raises(mlirnb.Error, match=words) as caught:
        mlirnb.llvm(SQUARES, ["licm", wrong], tool=program("opt"))
    assert len(caught.value.stages) == 1


ALLOCATING = """
func.func private @fresh(%n: index, %x: i8) -> memref<4xi8> {
  scf.for %i = %n to %n step %n {
    %scratch = memref.alloc() : memref<4xi8>
    memref.store %x, %scratch[%i] : memref<4xi8>
  }
  %kept = memref.alloc() : memref<4xi8>
  return %kept : memref<4xi8>
}
func.func @either(%c: i1, %m: memref<4xi8>) {
  cf.cond_br %c, ^new, ^use(%m : memref<4xi8>)
^new:
  %new = memref.alloc() : memref<4xi8>
  cf.br ^use(%new : memref<4xi8>)
^use(%chosen: memref<4xi8>):
  memref.copy %chosen, %m : memref<4xi8> to memref<4xi8>
  return
}"""
IDLE = {
    "buffer-hoisting": "cse",
    "buffer-loop-hoisting": "cse",
    "promote-buffers-to-stack": "cse",
    "buffer-results-to-out-params{hoist-static-allocs}": "buffer-results-to-out-params",
}


@pytest.mark.parametrize("name", IDLE)
def test_an_embedded_pass_that_can_do_nothing_says_so(name, monkeypatch):
    with pytest.raises(mlirnb.Error, match=r"(?s)can do nothing.*--tool"):
        mlirnb.mlir(ALLOCATING, [name])
    full = program("mlir-opt")
    assert mlirnb.mlir(ALLOCATING, [name], tool=full).ir != mlirnb.mlir(ALLOCATING, [IDLE[name]], tool=full).ir
    # When a new wheel fails this, the refusal can go.
    monkeypatch.setattr("mlirnb.engines.embedded.EmbeddedMlir.check", lambda *_: None)
    assert mlirnb.mlir(ALLOCATING, [name]).ir == mlirnb.mlir(ALLOCATING, [IDLE[name]]).ir


def test_the_list_of_passes_marks_the_idle_ones():
    assert "needs --tool" in list_passes("buffer-loop", mlirnb.mlir(SCALE).job.language)


def test_a_relative_path_is_not_looked_up_on_the_path(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    fake_tool(tmp_path / "bin", "sys.exit('the namesake')")
    name = fake_tool(tmp_path, "sys.exit('my own build')").name
    monkeypatch.chdir(tmp_path)
    with pytest.raises(mlirnb.Error, match=rf"write \./{name}"):
        mlirnb.mlir(SCALE, tool=name)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with pytest.raises(mlirnb.Error, match="my own build"):
        mlirnb.mlir(SCALE, tool=f"./{name}")


def test_a_result_keeps_its_tool_after_a_change_of_directory(tmp_path, monkeypatch):
    (tmp_path / "mine").symlink_to(program("mlir-opt"))
    monkeypatch.chdir(tmp_path)
    result = mlirnb.mlir(SCALE, ["cse"], tool="./mine")
    monkeypatch.chdir("/")
    assert "@scale" in result.ir


@pytest.mark.parametrize(("body", "words"), [("", "printed nothing"), ("print('lorem')", "printed: lorem")])
@pytest.mark.parametrize(("read", "source"), [(mlirnb.mlir, SCALE), (mlirnb.llvm, SQUARES)], ids=["mlir", "llvm"])
def test_a_tool_that_prints_no_ir(tmp_path, read, source, body, words):
    with pytest.raises(mlirnb.Error, match=rf"(?s)printed no (MLIR|LLVM IR).*{words}"):
        read(source, tool=fake_tool(tmp_path, body))


def test_a_tool_that_prints_no_custom_form(tmp_path):
    real = program("mlir-opt")
    body = f"if '--mlir-print-op-generic' in sys.argv: os.execv({real!r}, sys.argv)"
    with pytest.raises(mlirnb.Error, match="printed no MLIR"):
        mlirnb.mlir(SCALE, tool=fake_tool(tmp_path, body)).to_text()


def test_a_path_names_that_file_and_no_namesake(tmp_path, monkeypatch):
    name = Path(program("mlir-opt")).name
    (tmp_path / name).write_text("#!/bin/sh\nexit 3\n")
    (tmp_path / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(mlirnb.Error, match="exit status 3"):
        mlirnb.mlir(SCALE, tool=Path(name))


PRIVATE_COUNTER = """
@counter = internal global i8 0
define i8 @reset(ptr %out) {
  store i8 7, ptr @counter
  store i8 0, ptr %out
  %now = load i8, ptr @counter
  ret i8 %now
}"""


@pytest.mark.parametrize(
    ("passes", "is_folded"),
    [
        ("function(gvn)", False),
        ("require<globals-aa>,function(gvn)", True),
        ("require<globals-aa>,function(dce),globaldce,function(gvn)", True),
        ("require<globals-aa>,licm,function(gvn)", True),
        ("require<globals-aa>,invalidate<globals-aa>,function(gvn)", False),
    ],
)
def test_a_required_analysis_reaches_the_passes_after_it(passes, is_folded):
    result = mlirnb.llvm(PRIVATE_COUNTER, passes, tool=program("opt"))
    assert ("ret i8 7" in result.ir) == is_folded
    assert len(result.stages) == passes.count(",") + 2
