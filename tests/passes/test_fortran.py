import re
import subprocess

import pytest

import mlirnb
from tests.support import CASES, program, run

PASSES = ["set-runtime-call-attrs", "licm"]


def emit_fir(path, folder, flags=("-emit-fir",)):
    subprocess.run([program("flang"), "-fc1", *flags, path, "-o", "in.fir"], cwd=folder, check=True)
    return (folder / "in.fir").read_text()


def output(fir, folder):
    (folder / "p.fir").write_text(fir)
    for step in ("-fc1 -x fir -emit-obj p.fir -o p.o", "p.o -o p"):
        subprocess.run([program("flang"), *step.split()], cwd=folder, check=True, capture_output=True)
    return subprocess.run([folder / "p"], capture_output=True, check=True).stdout


@pytest.mark.parametrize("path", sorted(CASES.glob("fortran/*.f90")), ids=lambda path: path.stem)
def test_programs_print_the_same_and_get_flangs_attributes(path, tmp_path):
    def attributes(fir):
        calls = re.findall(r'"fir\.call".*', run("fir-opt", "--mlir-print-op-generic", text=fir))
        return [
            re.findall(r"memory_effects<.*?>|nosync|nocallback", call) for call in calls if "OutputAscii" not in call
        ]

    fir = emit_fir(path, tmp_path)
    expected = output(fir, tmp_path)
    generic = run("fir-opt", "--mlir-print-op-generic", text=fir)
    for result in (mlirnb.mlir(fir, PASSES, tool=program("fir-opt")), mlirnb.mlir(generic, PASSES)):
        assert output(result.ir, tmp_path) == expected
        assert attributes(result.stages[1].ir) == attributes(run("fir-opt", "--set-runtime-call-attrs", text=fir))
        assert result.to_text("effects,aliases,changes")


@pytest.mark.parametrize("flags", [["-emit-hlfir"], ["-emit-hlfir", "-fopenmp-simd"]], ids=" ".join)
def test_hlfir_prints_the_same(flags, tmp_path):
    hlfir = emit_fir(CASES / "fortran/modern.f90", tmp_path, flags)
    result = mlirnb.mlir(hlfir, ["licm"], tool=program("fir-opt"))
    assert result.stages[1].changed
    assert output(result.ir, tmp_path) == output(hlfir, tmp_path)


def test_which_variables_loads_leave_their_loops(tmp_path):
    result = mlirnb.mlir(emit_fir(CASES / "fortran/variables.f90", tmp_path), PASSES, tool=program("fir-opt"))

    def variable(load):
        op = load.operands[0].owner
        while op.name != "fir.declare" and op.operands:
            op = op.operands[0].owner
        return op.properties["uniq_name"].data.rpartition("E")[2] if op.name == "fir.declare" else None

    loads = [remark for remark in result.remarks if remark.subject.name == "fir.load"]
    verdicts = {variable(remark.subject): remark.verdict for remark in loads}
    expected = dict.fromkeys(("factor", "plain", "printed"), "hoisted") | dict.fromkeys(
        ("aimed", "shared", "port", "line"), "blocked"
    )
    assert {name: verdicts[name] for name in expected} == expected


def test_each_call_says_what_it_got():
    source = """
    func.func private @_FortranAioOutputDerivedType(!fir.ref<i8>, !fir.box<none>) attributes {fir.runtime}
    func.func private @_FortranAAssign(!fir.box<none>) attributes {fir.runtime}
    func.func @f(%io: !fir.ref<i8>, %box: !fir.box<none>) {
      "fir.call"(%io, %box) <{callee = @_FortranAioOutputDerivedType}> : (!fir.ref<i8>, !fir.box<none>) -> ()
      "fir.call"(%box) <{callee = @_FortranAAssign}> : (!fir.box<none>) -> ()
      return
    }"""
    derived, assign = (str(remark.reason) for remark in mlirnb.mlir(source, PASSES[:1]).remarks)
    assert "not nocallback" in derived and "%box is a box" in derived and assign.startswith("Gets nothing")
