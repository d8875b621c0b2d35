"""A result survives `pickle` and `deepcopy` with all that it can say."""

import copy
import pickle
import subprocess
import sys

import pytest

import mlirnb
from tests.support import CASES, RATIO, SCALE, STRIDES, UPDATE, load, many_functions

RUNS = {
    "hoisting": (lambda: mlirnb.mlir(SCALE, ["cse", "licm", "xdsl:dce", "licm"]), "hoisting,changes,aliases,effects"),
    "llvm": (lambda: load(CASES / "licm/addresses.ll", ["licm", "instcombine"]), "hoisting,changes,effects"),
    "unknown ops": (lambda: load(CASES / "round_trip/awkward.mlir", ["licm"]), "ir,changes"),
    "mapping": (lambda: mlirnb.mlir(RATIO, ["split-wide-ints"]), "mapping,changes"),
    "buffers": (lambda: mlirnb.mlir(UPDATE, ["one-shot-bufferize"]), "buffers"),
    "perf": (lambda: mlirnb.llvm(STRIDES, ["amdgpu-perf-hint"]), "perf"),
    "large": (lambda: mlirnb.mlir(many_functions(100), ["licm"]), "ir"),
    "many stages": (lambda: mlirnb.mlir(RATIO, ["cse"] * 400), "changes"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_copy_says_the_same_before_and_after_the_original_was_shown(name):
    make, views = RUNS[name]
    result = make()
    early = pickle.loads(pickle.dumps(result))
    expected = result.to_dict(views)
    for twin in (early, copy.deepcopy(result), copy.deepcopy(early)):
        assert twin.to_dict(views) == expected and twin.module is not result.module


def test_remarks_point_into_the_copy():
    twin = copy.deepcopy(mlirnb.mlir(SCALE, ["licm"]))
    assert {remark.subject for remark in twin.remarks} <= set(twin.module.walk())


def test_another_process_reads_it():
    result = mlirnb.mlir(f'{SCALE}"made.up"() : () -> ()', ["licm", "cse"])
    code = "import pickle, sys; sys.stdout.buffer.write(pickle.load(sys.stdin.buffer).to_text('hoisting').encode())"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(result), capture_output=True, check=True)
    assert done.stdout.decode() == result.to_text("hoisting")


def test_an_error_takes_its_stages_along():
    with pytest.raises(mlirnb.Error) as caught:
        mlirnb.mlir(many_functions(50), ["licm", "transform-interpreter"])
    twin = pickle.loads(pickle.dumps(caught.value))
    assert str(twin) == str(caught.value) and twin.stages[1].ir == caught.value.stages[1].ir
