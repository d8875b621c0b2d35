"""Loads, stores, arguments and callees are named as the source names them, or not at all."""

import random
import re

import pytest

import mlirnb
from mlirnb.ir.llvm.reader import read_llvm
from mlirnb.ir.traverse import walk
from mlirnb.views.source.names import SourceNames
from tests.compiling import clang, flang, rustc
from tests.support import program

ACCESSES = ("load", "store", "fir.load", "fir.store", "hlfir.assign")


def accessed(result):
    names = SourceNames(result.module)
    return {names.accessed(op) for op in walk(result.module) if op.name in ACCESSES}


def parameters(result):
    function = next(op for op in walk(result.module) if op.name == "define")
    found = map(SourceNames(result.module).parameter, function.regions[0].blocks[0].args)
    return [(parameter.name, parameter.is_pointer) if parameter else None for parameter in found]


TYPES = """
typedef struct { float re, im; } Cx;
struct Mesh { int n; Cx origin; Cx *nodes; float lo[8], hi[8]; unsigned flag : 1; union { int i; float f; } tag; };
struct Packet { int length; char bytes[]; };
extern int verbose; extern int table[]; int counts[4][6]; Cx unit;
"""
C_CASES = [
    ("float f(float *k) { return *k; }", {"*k"}),
    ("float f(float *a, long i) { return a[i + 2] + a[-1]; }", {"a[i + 2]", "a[-1]"}),
    ("float f(float *a, int *at, long i) { return a[at[i]]; }", {"at[i]", "a[at[i]]"}),
    ("float f(float **rows, long i) { return (*rows)[i]; }", {"*rows", "(*rows)[i]"}),
    ("float f(struct Mesh *m, long j) { return m->nodes[j].im; }", {"m->nodes", "m->nodes[j].im"}),
    ("float f(struct Mesh *m, long j) { return m[j].origin.re; }", {"m[j].origin.re"}),
    ("float f(struct Mesh *m, long j) { return m->hi[j]; }", {"m->hi[j]"}),
    ("float f(struct Mesh *m) { return m->tag.f; }", {"m->tag"}),
    ("char f(struct Packet *p, long j) { return p->bytes[j]; }", {"p->bytes[j]"}),
    ("float f(long i, long j) { return counts[i][j] + unit.im + verbose; }", {"counts[i][j]", "unit.im", "verbose"}),
    ("int f(void) { static int calls; return calls++; }", {"calls"}),
    ("float f(float *a, long i) { return a[i % 7]; }", {"a[…]"}),
    ("int f(struct Mesh *m) { return m->flag; }", {None}),
    ("int f(void *p) { return *(int *)p; }", {None}),
    ("int f(void) { return table[3]; }", {None}),
    ("float *get(void); float f(void) { return *get(); }", {None}),
]


@pytest.mark.parametrize("level", ["sroa", "O1", "O2"])
@pytest.mark.parametrize(("function", "expected"), C_CASES)
def test_c_expressions(tmp_path, function, expected, level):
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.c", TYPES + function, level))) == expected


def test_variables_in_memory_are_named_too(tmp_path):
    result = mlirnb.llvm(clang(tmp_path, "a.c", "float f(float *a, int i) { return a[i]; }", "O0"))
    assert accessed(result) == {"a", "i", "a[i]"}
    assert parameters(result) == [("a", True), ("i", False)]


@pytest.mark.parametrize("level", ["sroa", "O1"])
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        # `i + 1` is the next trip's `i`, and the compiler computes it once.
        ("void f(float *a, float *b, long n) { for (long i = 0; i < n; i++) a[i] = b[i + 1]; }", {"a[i]", "b[i + 1]"}),
        ("void f(float *p, float *q) { *p = 1; float *t = p; p = q; q = t; p[1] = 2; q[2] = 3; }", None),
        ("float f(float *a, long i) { float x = a[i * 3]; long j = i * 3; return x + j; }", {"a[3 * i]"}),
        (
            "void f(int n, float m[n][n]) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) m[j][i]++; }",
            {"m[j][i]"},
        ),
    ],
)
def test_a_variable_names_only_what_it_holds_on_that_line(tmp_path, function, expected, level):
    found = accessed(mlirnb.llvm(clang(tmp_path, "a.c", function, level)))
    assert found == (expected or {"*p", "p[1]", "q[2]"})


def test_an_index_below_a_field_is_not_taken_for_its_neighbours(tmp_path):
    text = TYPES + "float f(struct Mesh *m, long j) { return m->hi[j - 1]; }"
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.c", text, "O1"))) <= {None, "m->hi[j - 1]"}


def test_an_inlined_function_speaks_of_its_own_parameters(tmp_path):
    text = "static float at(float *data, long k) { return data[k]; }\nfloat f(float *a, long i) { return at(a, i); }"
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.c", text, "O1"))) == {"data[k]"}


def test_nothing_is_named_without_debug_info(tmp_path):
    result = mlirnb.llvm(clang(tmp_path, "a.c", C_CASES[0][0], "O1", "-g0", "-fno-discard-value-names"))
    assert (accessed(result), parameters(result)) == ({None}, [None])


def random_struct(rng, name, depth):
    """A struct's definition, and the path to each of its numbers."""
    definitions, fields, paths = "", "", []
    for number in range(rng.randint(1, 4)):
        field, inner = f"{name.lower()}{number}", [""]
        kind = rng.choice(["char", "short", "int", "double"])
        if depth and rng.random() < 0.4:
            definition, inner = random_struct(rng, f"{name}{number}x", depth - 1)
            definitions, kind = definitions + definition, f"struct {name}{number}x"
            inner = [f".{path}" for path in inner]
        lengths = [rng.randint(2, 4) for _ in range(rng.choice([0, 0, 1, 2]))]
        fields += f"{kind} {field}{''.join(f'[{length}]' for length in lengths)}; "
        paths += [field + "".join(f"[{rng.randrange(length)}]" for length in lengths) + path for path in inner]
    return f"{definitions}struct {name} {{ {fields}}};\n", paths


@pytest.mark.parametrize("seed", range(6))
def test_each_number_of_a_random_struct_gets_its_own_path(tmp_path, seed):
    definition, paths = random_struct(random.Random(seed), "S", 3)
    expected = {f"{start}{path}" for start in ("p->", "p[i].") for path in paths}
    functions = [f"void f{n}(struct S *p, long i) {{ {place} = 1; }}" for n, place in enumerate(sorted(expected))]
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.c", definition + "\n".join(functions), "O2"))) == expected


CXX = """
#include <memory>
#include <vector>
struct Base { int count; };
struct Cell { float mass, heat; };
struct Field : Base {
  std::vector<Cell> cells; std::unique_ptr<Cell> spare; float rate;
  float sample(long i, const float &gain, float rate);
};
float Field::sample(long i, const float &gain, float rate) {
  return cells[i].heat * gain + spare->heat + count + this->rate * rate;
}
"""


@pytest.mark.parametrize("level", ["sroa", "O2"])
def test_cxx_members_references_and_containers(tmp_path, level):
    result = mlirnb.llvm(clang(tmp_path, "a.cpp", CXX, level, "-fstandalone-debug"))
    assert accessed(result) >= {"cells[i].heat", "gain", "spare->heat", "count", "this->rate"}
    assert ("cells.…" in accessed(result)) == (level == "O2")
    assert parameters(result) == [("this", True), ("i", False), ("gain", True), ("rate", False)]


def test_a_vector_whose_fields_the_debug_info_leaves_out(tmp_path):
    text = "#include <vector>\nfloat f(std::vector<float> &v, long i) { return v[i] + v.back(); }"
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.cpp", text, "O1"))) == {"v.…", "v[i]", "v[…]"}


def test_an_iterator_leads_to_its_container(tmp_path):
    text = "#include <vector>\nvoid f(std::vector<int> &v) { for (auto it = v.begin(); it != v.end(); ++it) *it += 2; }"
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.cpp", text, "O1"))) == {"v.…", "v[…]"}


def test_debug_intrinsics_are_read_like_records(tmp_path):
    """An `opt` older than LLVM 19 prints these."""
    text = clang(tmp_path, "a.c", "float f(float *a, long i) { return a[i]; }", "O1")
    call = r"  call void @llvm.dbg.value(metadata \1, metadata \2, metadata !DIExpression()), !dbg \3"
    text, count = re.subn(r"    #dbg_value\((.*), (!\d+), !DIExpression\(\), (!\d+)\)", call, text)
    module = read_llvm(text, {})
    load = next(op for op in walk(module) if op.name == "load")
    assert (count, SourceNames(module).accessed(load)) == (2, "a[i]")


def test_a_piece_of_a_struct_is_no_pointer_parameter(tmp_path):
    text = "struct Span { float *data; long n; };\nfloat f(struct Span s) { return s.data[s.n - 1]; }"
    result = mlirnb.llvm(clang(tmp_path, "a.c", text, "O1", "--target=x86_64-linux-gnu"))
    assert accessed(result) == {"s.data[s.n - 1]"}
    assert parameters(result) == [("s", False), ("s", False)]


def test_hip(tmp_path):
    text = "__attribute__((global)) void k(float *y, long i) { __attribute__((shared)) float t[64]; t[i] = *y; y[i] = t[1]; }"
    flags = ("--cuda-device-only", "-nogpulib", "-nogpuinc", "--offload-arch=gfx90a")
    assert accessed(mlirnb.llvm(clang(tmp_path, "a.hip", text, "O1", *flags))) == {"*y", "t[i]", "t[1]", "y[i]"}


RUST = """
pub struct Filter { pub taps: Vec<f32>, pub gain: f32 }
#[inline(never)]
pub fn tap(f: &Filter, input: &[f32], bias: &f32, i: usize) -> f32 { f.taps[i] * input[i] * f.gain + *bias }
"""


@pytest.mark.parametrize("level", [0, 2])
def test_rust(tmp_path, level):
    result = mlirnb.llvm(rustc(tmp_path, RUST, level), ["sroa"])
    assert accessed(result) >= {"f.taps[i]", "input[i]", "f.gain", "*bias"}


FORTRAN = """
module sea
  type :: wave
    real :: height, period
  end type
  real :: depth
contains
  subroutine swell(w, grid, n)
    type(wave) :: w
    real, allocatable :: grid(:, :)
    integer :: n, k
    do k = 1, n
      grid(k, 2) = grid(k - 1, n) * w%period + depth
    end do
  end subroutine
end module
"""


@pytest.mark.parametrize("form", ["fir", "hlfir"])
def test_fortran(tmp_path, form):
    result = mlirnb.mlir(flang(tmp_path, FORTRAN, form), tool=program("fir-opt"))
    assert accessed(result) == {"n", "k", "grid", "grid(k, 2)", "grid(k - 1, n)", "w%period", "depth"}
    function = next(op for op in walk(result.module) if op.name == "func.func")
    names = SourceNames(result.module)
    assert [names.value(argument) for argument in function.regions[0].blocks[0].args] == ["w", "grid", "n"]
    assert (names.function(function), names.language(function)) == ("sea::swell", "fortran")


def test_callees_and_values(tmp_path):
    text = """
    namespace io { template <class T> void put(T); extern int level; }
    void f(char *to, char *from, long n, void (*hook)()) {
      long twice = n * 5; __builtin_memcpy(to, from, twice); io::put(io::level); hook();
    }
    """
    module = mlirnb.llvm(clang(tmp_path, "a.cpp", text, "O1")).module
    names, ops = SourceNames(module), {op.name: op for op in walk(module)}
    assert [names.callee(op) for op in walk(module) if op.name == "call"] == ["memcpy", "io::put", None]
    assert names.value(ops["mul"].results[0]) == "twice"
    assert names.value(ops["load"].results[0]) == names.value(ops["load"].operands[0]) == "io::level"
    assert names.language(ops["load"]) == "c++"
