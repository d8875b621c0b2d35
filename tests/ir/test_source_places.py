"""Ops and remarks know their place in the program that the IR was compiled from."""

import pickle

import pytest

import mlirnb
from mlirnb.ir.places import frames_of, loop_place, place_near, source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import walk
from tests.compiling import clang
from tests.support import DAMP_C, SCALE, program

TRACED = """\
#outer = loc("train.py":40:3)
#inner = loc("layer"("net.py":12:9 to :30))
func.func @f(%x: memref<8xf32> loc("x"), %a: f32 loc("net.py":10:7)) {
  affine.for %i = 0 to 8 {
    %square = arith.mulf %a, %a : f32 loc(callsite(#inner at #outer))
    %bare = arith.negf %square : f32
    %sum = arith.addf %bare, %a : f32 loc(#late)
    affine.store %sum, %x[%i] : memref<8xf32> loc("net.py":14:5)
  } loc("net.py":11:5)
  return
} loc("net.py":10:1)
#late = loc("net.py":13:9)
"""
PLACES = {"arith.mulf": "net.py:12", "arith.negf": "None", "arith.addf": "net.py:13"}


def places(result, *names):
    return {op.name: str(source_place(op)) for op in walk(result.stages[-1].module) if op.name in names}


def lines_of(result, name):
    found = (source_place(op) for op in walk(result.stages[-1].module) if op.name == name)
    return {str(place) for place in found}


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ('"a.py":3:4', ("a.py", 3, 4)),
        ('"a.py":3', ("a.py", 3, 0)),
        ('"a.py":3:4 to 5:6', ("a.py", 3, 4)),
        ('"/home/me/größe (1).py":3:4', ("größe (1).py", 3, 4)),
        ('"C:\\\\me\\\\a.py":3:4', ("a.py", 3, 4)),
        ('"name"("other"("a.py":3:4))', ("a.py", 3, 4)),
        ('fused[unknown, "a.py":3:4, "b.py":5:6]', ("a.py", 3, 4)),
        ('fused<loc("tag.py":1:1)>["a.py":3:4]', ("a.py", 3, 4)),
        ('callsite("/v/site-packages/flax/core.py":9:1 at callsite("a.py":3:4 at "a.py":20:1))', ("a.py", 3, 4)),
        ('callsite("a.py":0:0 at "a.py":20:1)', ("a.py", 20, 1)),
        ('"/tmp/ipykernel_41/123.py":3:4', ("<cell>", 3, 4)),
        ('"a.py":0:0', None),
        ('"only a name"', None),
        ("unknown", None),
        ("#undefined", None),
    ],
)
def test_each_kind_of_mlir_location(location, expected):
    text = SCALE.replace("%a, %a : f32", f"%a, %a : f32 loc({location})")
    remark = next(r for r in mlirnb.mlir(text, ["cse", "licm"]).remarks if r.subject.name == "arith.mulf")
    place = remark.source
    assert (place and (place.file, place.line, place.column)) == expected
    assert remark.line == 4


@pytest.mark.parametrize(
    ("path", "is_library"),
    [
        ("/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/stl_vector.h", True),
        ("/rustc/0123/library/core/src/iter/range.rs", True),
        ("library/core/src/iter/range.rs", True),
        ("/home/me/.cargo/registry/src/ndarray/lib.rs", True),
        ("/usr/src/app/main.c", False),
        ("/home/me/include/lib/grid.h", False),
    ],
)
def test_a_library_is_known_by_its_path(path, is_library):
    assert SourcePlace.at(path, 1, 1).is_library == is_library


def test_a_location_belongs_to_its_own_op_only():
    found = places(mlirnb.mlir(TRACED), *PLACES, "affine.for", "func.func", "func.return")
    assert found == PLACES | {"affine.for": "net.py:11", "func.func": "net.py:10", "func.return": "None"}


def test_a_chain_of_call_sites_that_doubles_is_not_written_out():
    chain = "".join(f"#l{n + 1} = loc(callsite(#l{n} at #l{n}))\n" for n in range(60))
    text = '#l0 = loc("a.py":3:4)\n' + chain + SCALE.replace("%a, %a : f32", "%a, %a : f32 loc(#l60)")
    assert "a.py:3" in lines_of(mlirnb.mlir(text), "arith.mulf")


@pytest.mark.parametrize("passes", [["licm"], ["lower-affine", "convert-scf-to-cf"], ["licm", "cse", "licm"]])
@pytest.mark.parametrize("tool", [None, "mlir-opt"])
def test_places_survive_passes_and_a_second_run(passes, tool):
    tool = tool and program(tool)
    result = mlirnb.mlir(TRACED, passes, tool=tool)
    assert places(result, *PLACES) == PLACES
    assert "net.py" not in result.ir
    assert places(pickle.loads(pickle.dumps(result)), *PLACES) == PLACES
    again = mlirnb.mlir(result, ["cse"], tool=tool)
    assert places(again, *PLACES) == PLACES
    assert again.ir == mlirnb.mlir(result.ir, ["cse"], tool=tool).ir


def test_places_survive_the_xdsl_engine():
    assert places(mlirnb.mlir(TRACED, ["licm", "cse"], tool="xdsl"), *PLACES) == PLACES


def test_places_survive_an_xdsl_pass():
    found = places(mlirnb.mlir(TRACED, ["xdsl:lower-affine"]), "memref.store", "scf.for")
    assert found == {"memref.store": "net.py:14", "scf.for": "net.py:11"}


def test_an_inlined_op_with_no_place_takes_that_of_its_call():
    text = """
    func.func private @twice(%v: f32) -> f32 {
      %r = arith.addf %v, %v : f32
      return %r : f32
    }
    func.func @f(%v: f32) -> f32 {
      %r = call @twice(%v) : (f32) -> f32 loc("a.py":8:1)
      return %r : f32
    }
    """
    assert lines_of(mlirnb.mlir(text, ["inline"]), "arith.addf") == {"a.py:8"}


def test_lowering_to_llvm_keeps_the_places_of_several_files():
    lowered = mlirnb.llvm(mlirnb.mlir(TRACED.replace('"net.py":13', '"util.py":13')))
    assert places(lowered, "define", "fmul", "fneg", "fadd", "store") == {
        "define": "net.py:10",
        "fmul": "net.py:12",
        "fneg": "None",
        "fadd": "util.py:13",
        "store": "net.py:14",
    }


def test_an_error_in_lowering_names_the_line_of_the_mlir():
    text = TRACED.replace("arith.negf %square : f32", '"own.op"(%square) : (f32) -> f32')
    with pytest.raises(mlirnb.Error, match=r"own\.op") as raised:
        mlirnb.llvm(mlirnb.mlir(text))
    assert raised.value.line == 6


def test_the_json_report_has_the_place_without_its_folder(tmp_path):
    result = mlirnb.llvm(clang(tmp_path, "damp.c", DAMP_C), ["licm"])
    (remark,) = result.to_dict()["stages"][1]["remarks"]
    assert remark["source"] == {"file": "damp.c", "line": 3, "column": 26}
    assert mlirnb.mlir(SCALE, ["licm"]).to_dict()["stages"][1]["remarks"][0]["source"] is None


@pytest.mark.parametrize("view", ["source", "ir", "hoisting", "changes", "effects"])
def test_no_view_gives_the_folder_away(tmp_path, view):
    result = mlirnb.llvm(clang(tmp_path, str(tmp_path / "damp.c"), DAMP_C), ["licm"])
    assert str(tmp_path) in result.ir
    assert tmp_path.name not in result.to_html(show=view) + result.to_text(show=view)


def test_a_loop_stands_where_it_begins(tmp_path):
    module = mlirnb.llvm(clang(tmp_path, "a.c", "void f(int *a) {\n  do {\n    a[1]++;\n  } while (*a);\n}")).module
    latch = next(op for op in walk(module) if op.name == "br" and "llvm.loop" in str(op.properties.get("metadata")))
    assert (loop_place(latch).line, source_place(latch).line) == (2, 4)


SQUARE = """\
void f(int *out, int n, int a) {
  for (int i = 0; i < n; i++) {
    int square = a * a;
    out[i] = square;
  }
}
"""


@pytest.mark.parametrize("hoisting", ["licm", "loop-mssa(licm)"])
def test_a_hoisted_instruction_keeps_its_place(tmp_path, hoisting):
    result = mlirnb.llvm(clang(tmp_path, "a.c", SQUARE), [hoisting, "instsimplify"], tool=program("opt"))
    assert result.ir.index(" mul ") < result.ir.index(" phi ")
    assert lines_of(result, "mul") == {"a.c:3"}
    assert "mlirnb" not in result.ir


def test_what_the_compiler_hoisted_is_near_its_user(tmp_path):
    module = mlirnb.llvm(clang(tmp_path, "a.c", SQUARE, "O1")).module
    product = next(op for op in walk(module) if op.name == "mul")
    assert (source_place(product), place_near(product).line) == (None, 4)


INLINED = """\
#include <algorithm>
#include <vector>
#include "own.h"
static void halve(float *p) {
  *p /= 3;
}
void by_function(float *p) { halve(p); }
void by_lambda(std::vector<float> &v, float k) {
  std::for_each(v.begin(), v.end(), [&](float &e) {
    e -= k;
  });
}
long by_library(std::vector<char> &v) {
  return v.size();
}
int by_accessor(int *p) {
  return flipped(p);
}
void by_kernel(int *p, int n) { shift_all(p, n); }
"""
OWN_HEADER = """\
inline int flipped(int *p) { return *p ^ 5; }
inline int shifted(int v, int n) { return v << n; }
inline void shift_all(int *p, int n) {
  for (int i = 0; i < n; i++)
    p[i] = shifted(p[i], n);
}
"""


def test_an_inlined_op_stands_on_the_line_that_its_author_looks_at(tmp_path):
    (tmp_path / "own.h").write_text(OWN_HEADER)
    result = mlirnb.llvm(clang(tmp_path, "a.cpp", INLINED, "O1"))
    assert places(result, "fdiv", "fsub", "sub", "xor", "shl") == {
        "fdiv": "a.cpp:5",
        "fsub": "a.cpp:10",
        "sub": "a.cpp:14",
        "xor": "a.cpp:17",
        "shl": "own.h:5",
    }
    length = next(op for op in walk(result.module) if op.name == "sub")
    assert [frame.is_library for frame in frames_of(length)] == [True, False]


def test_what_llvm_hoisted_keeps_its_place_in_a_second_run():
    source = "void f(float *out, float *restrict k, int n) {\n  for (int i = 0; i < n; i++)\n    out[i] = *k;\n}\n"
    first = mlirnb.llvm(source, ["default<O1>"], compile=f"{program('clang')}")
    second = mlirnb.llvm(first, ["instcombine"])
    (load,) = (op for op in walk(second.stages[-1].module) if op.name == "load")
    assert source_place(load).line == 3 and second.stages[0].ir == first.ir
