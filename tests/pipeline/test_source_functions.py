"""A function answers to the name that it has in the source."""

import pytest

import mlirnb
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.demangle import demangled
from mlirnb.pipeline.lookup import find_function
from tests.compiling import clang

SYMBOLS = {
    "_ZN4Grid4stepEi": "Grid::step",
    "_ZNK4Grid4stepEf": "Grid::step",
    "_ZN4Heat4stepEv": "Heat::step",
    "_Z3maxIiET_S0_S0_": "max",
    "_ZN12_GLOBAL__N_16hiddenEv": "hidden",
    "_ZNKSt6vectorIfSaIfEEixEm": "std::vector::operator[]",
    "_ZlsR3Outi": "operator<<",
    "_ZN3PtrptEv": "Ptr::operator->",
    "_Znwm": "operator new",
    "_ZN4GridD2Ev": "Grid::~Grid",
    "_Z4nameB5cxx11v": "name",
    "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv": "std::basic_string::size",
    "?area@Shape@@QEAAHXZ": "Shape::area",
    "_ZN3dsp3fir17h0123456789abcdefE": "dsp::fir",
    "_ZN50_$LT$dsp..Filter$u20$as$u20$core..fmt..Display$GT$3fmt17h0123456789abcdefE": "dsp::Filter::fmt",
    "_RNvCs1234_3dsp3iir": "dsp::iir",
    "_RNvMCs1234_3dspNtB2_6Filter5apply": "dsp::Filter::apply",
    "_QPtrim_edges": "trim_edges",
    "_QMseaPswell": "sea::swell",
    "_QMseaFswellPinner": "sea::swell::inner",
    "_Zbroken": "_Zbroken",
    "plain": "plain",
}


@pytest.fixture(scope="module")
def module():
    return mlirnb.llvm("".join(f'define void @"{symbol}"() {{\n  ret void\n}}\n' for symbol in SYMBOLS)).module


@pytest.mark.parametrize(("symbol", "name"), SYMBOLS.items())
def test_demangling(symbol, name):
    assert demangled(symbol) == name


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("Heat::step", "_ZN4Heat4stepEv"),
        ("Grid::step(int)", "_ZN4Grid4stepEi"),
        ("step(float) const", "_ZNK4Grid4stepEf"),
        ("iir", "_RNvCs1234_3dsp3iir"),
        ("Swell", "_QMseaPswell"),
        ("_Znwm", "_Znwm"),
    ],
)
def test_a_function_is_found_by_its_source_name(module, name, symbol):
    assert symbol_name(find_function(module, name)) == symbol


def test_an_ambiguous_name_lists_names_that_work(module):
    with pytest.raises(mlirnb.Error, match="3 functions are called 'step'") as raised:
        find_function(module, "step")
    listed = raised.value.cause.partition("Say which: ")[2].split(", ")
    assert listed == ["Grid::step(int)", "Grid::step(float) const", "Heat::step()"]
    assert len({find_function(module, name) for name in listed}) == 3


def test_a_slip_gets_the_source_name_as_a_suggestion(module):
    with pytest.raises(mlirnb.Error, match="Heat::step"):
        find_function(module, "Heat::stpe")


def test_the_users_function_outranks_a_librarys_namesake(tmp_path):
    text = "#include <vector>\nstruct Bag { std::vector<int> v; long size(); };\nlong Bag::size() { return v.size(); }"
    module = mlirnb.llvm(clang(tmp_path, "a.cpp", text)).module
    assert symbol_name(find_function(module, "size")) == "_ZN3Bag4sizeEv"
    assert "vector" in symbol_name(find_function(module, "vector::size"))
