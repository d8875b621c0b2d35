"""IR goes into the core and comes back the same, with the user's names and lines."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from xdsl.dialects import arith

import mlirnb
from mlirnb.ir.traverse import children
from mlirnb.ir.unread import unread_callees, walk_for_loops
from tests.support import CASES, SCALE, load, run

AWKWARD_MLIR, AWKWARD_LLVM = CASES / "round_trip/awkward.mlir", CASES / "round_trip/awkward.ll"


def test_mlir_comes_back_as_mlir_opt_reads_it():
    def generic(text):
        return run("mlir-opt", "--allow-unregistered-dialect", "--mlir-print-op-generic", text=text)

    module = mlirnb.mlir(AWKWARD_MLIR).module
    assert generic(mlirnb.mlir(module.clone()).ir) == generic(AWKWARD_MLIR.read_text())


def test_llvm_comes_back_as_opt_reads_it():
    module = mlirnb.llvm(AWKWARD_LLVM).module
    assert run("opt", "-S", text=mlirnb.llvm(module.clone()).ir) == run("opt", "-S", text=AWKWARD_LLVM.read_text())


@pytest.mark.parametrize("passes", [[], ["licm"], ["symbol-dce"]])
def test_names_of_every_shape_survive(passes):
    ir = mlirnb.mlir(AWKWARD_MLIR, passes).ir
    for spelling in ("%7, %carry = ", "%0, %x_1", "%parts:4 = ", "(%parts#1)[%parts#2]", '"%v0"', "0x0400000001000000"):
        assert spelling in ir


def test_names_and_lines_survive_upstream_passes():
    text = mlirnb.mlir(SCALE, ["cse", "lower-affine"]).to_text("ir")
    assert re.search(r"5 +%wi = memref.load %w\[%i\]", text)


def test_llvm_lines_survive_llvm_passes_and_leave_no_mark():
    result = mlirnb.llvm(CASES / "licm/addresses.ll", ["simplifycfg", "licm", "instcombine"])
    assert re.search(r"12 +store i64 %i", result.to_text("ir"))
    assert "annotation" not in result.ir


def test_the_sources_own_locations_do_not_hide_its_lines():
    source = (
        SCALE.replace("%a, %a : f32", '%a, %a : f32 loc(callsite("f"("m.py":90:1) at #site))')
        + '#site = loc("m.py":7:7)'
    )
    located, plain = mlirnb.mlir(source, ["licm"]), mlirnb.mlir(SCALE, ["licm"])
    assert located.ir == plain.ir
    assert [remark.line for remark in located.remarks] == [remark.line for remark in plain.remarks]


def test_a_switch_keeps_each_case_on_its_own_line():
    source = """func.func @f(%i: index, %m: memref<index>) {
      scf.index_switch %i
      case 1 { memref.store %i, %m[] {first} : memref<index>
               scf.yield }
      default { memref.store %i, %m[] {other} : memref<index> }
      return
    }"""
    text = mlirnb.mlir(source).to_text()
    assert re.search(r"3 +memref.store.*first", text) and re.search(r"5 +memref.store.*other", text)


def test_the_module_is_made_of_xdsl_ops():
    constant = next(op for op in mlirnb.mlir("%c = arith.constant 42 : i32").module.walk() if op.results)
    assert isinstance(constant, arith.ConstantOp) and constant.value.value.data == 42


def test_a_huge_splat_is_never_expanded():
    splat = "dense<0.000000e+00> : tensor<1000x1000x1000x1000xf32>"
    assert splat in mlirnb.mlir(mlirnb.mlir(f"%c = arith.constant {splat}").module.clone()).ir


def test_typed_pointers_are_upgraded():
    assert "load i32, ptr %p" in mlirnb.llvm("define i32 @f(i32* %p) {\n %v = load i32, i32* %p\n ret i32 %v\n}").ir


def test_struct_names_do_not_leak_between_runs():
    for kind in ("i32", "f32"):
        assert f'struct<"s", ({kind})>' in mlirnb.mlir(f'llvm.func @f(!llvm.struct<"s", ({kind})>)').ir


def test_bitcode(tmp_path):
    run("llvm-as", "-o", tmp_path / "a.bc", text=AWKWARD_LLVM.read_text())
    assert mlirnb.llvm(tmp_path / "a.bc").ir == mlirnb.llvm(AWKWARD_LLVM).ir


SAVED = {
    "windows": lambda text: text.replace("\n", "\r\n").encode(),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("  ", "\t").rstrip().encode(),
    "coloured by a terminal": lambda text: text.replace("load", "\x1b[1;32mload\x1b[0m").encode(),
    "pasted from a page": lambda text: text.replace("  ", "\u00a0\u00a0").encode(),
}


@pytest.mark.parametrize("name", ["memory.mlir", "addresses.ll"])
@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(tmp_path, name, form):
    clean, saved = CASES / "licm" / name, tmp_path / f"größe {name}"
    saved.write_bytes(SAVED[form](clean.read_text()))
    assert load(saved, ["licm"]).to_text() == load(clean, ["licm"]).to_text()


def test_names_after_non_ascii_text_on_the_same_line():
    assert "%size" in mlirnb.mlir('"x.a"() {n = "größe"} : () -> () %size = arith.constant 1 : i8').ir


def test_sections_keep_their_line_numbers():
    first, second = (mlirnb.mlir(section, ["licm"]) for section in mlirnb.sections(f"{SCALE}// -----\n{SCALE}"))
    assert (first.remarks[0].line, second.remarks[0].line) == (4, 18)


def test_xdsls_print_of_the_module_defines_each_name_once():
    source = """func.func @f(%c: i1, %x_1: i8, %x_1_1: i8) {
      scf.if %c { %x = arith.addi %x_1, %x_1 : i8 } else { %x = arith.muli %x_1, %x_1_1 : i8 }
      return
    }"""
    result = mlirnb.mlir(source)
    assert "arith.muli" in mlirnb.mlir(str(result.module)).ir and "%x = arith.muli %x_1, %x_1_1" in result.ir


def chain_of_aliases(length, link):
    links = "".join(f"!t{n + 1} = {link.replace('T', f'!t{n}')}\n" for n in range(length))
    return f"!t0 = i64\n{links}func.func @f(%a: !t{length}) -> !t{length} {{ return %a : !t{length} }}"


@pytest.mark.parametrize(
    ("length", "link", "words"),
    [(201, "tuple<T>", "200 levels"), (3000, "tuple<\nT>", "200 levels"), (60, "tuple<T, T>", "100 MB")],
)
def test_aliases_are_held_to_the_limits(length, link, words):
    source = chain_of_aliases(length, link)
    with pytest.raises(mlirnb.Error, match=f"with !t{length} written out.*{words}") as caught:
        mlirnb.mlir(source)
    assert caught.value.line == source.count("\n") + 1


@pytest.mark.parametrize("length", [60, 120, 200])
def test_a_chain_of_aliases_within_the_limits(length):
    result = mlirnb.mlir(chain_of_aliases(length, "tuple<T>"), ["licm", "xdsl:dce", "decompose-tuples"])
    assert "-> i64" in result.ir and result.to_text("mapping,changes")


def test_aliases_that_only_locations_use_are_not_counted():
    sites = "".join(f"#at{n + 1} = loc(callsite(#at{n} at #at{n}))\n" for n in range(300))
    assert "@f" in mlirnb.mlir(f"#at0 = loc(unknown)\n{sites}func.func private @f() loc(#at300)").ir


def test_a_vast_constant_keeps_its_value():
    digits = "7" * 5000
    source = f"""func.func @f(%n: index, %x: i17000) {{
      %vast = arith.constant {digits} : i17000
      scf.for %i = %n to %n step %n {{ %q = arith.divsi %x, %vast : i17000 }}
      return
    }}"""
    result = mlirnb.mlir(source, ["licm"])
    assert digits in result.ir and "1 op hoisted" in result.to_text("hoisting,effects,changes")


CALLER_AND_LOOP = """\
@total = global i32 0
define void @start(ptr %p) {
  store i32 7, ptr @total
  call void @spin(ptr %p, i32 3)
  ret void
}
define void @spin(ptr %p, i32 %k) {
entry:
  br label %loop
loop:
  %twice = add i32 %k, %k
  store volatile i32 %twice, ptr %p
  br label %loop
}
"""


def test_a_search_for_loops_leaves_other_functions_unread_until_they_are_printed():
    stage = mlirnb.llvm(CALLER_AND_LOOP).stages[0]
    (spin,) = [op for op in walk_for_loops(stage.module) if op.name == "define"]
    start = next(op for op in children(stage.module) if op.name == "define")
    assert start is not spin and not start.is_read and unread_callees(start) == ["spin"]
    assert pickle.loads(pickle.dumps(stage)).ir == stage.ir == mlirnb.llvm(CALLER_AND_LOOP).ir
    assert start.is_read


def test_a_cycle_that_nothing_leads_to_is_no_loop():
    source = "define void @f() {\n  ret void\ndead:\n  br label %dead\n}"
    assert "Loops: 1" not in mlirnb.llvm(source, ["sroa", "dce"]).to_text("pipeline")


def test_threads_that_look_at_an_unread_function_get_one_body():
    sums = "".join(f"  %v{at + 1} = add i32 %v{at}, {at}\n" for at in range(2000))
    module = mlirnb.llvm(f"define void @f(i32 %v0) {{\n{sums}  ret void\n}}").module
    (function,) = (op for op in children(module) if op.name == "define")
    with ThreadPoolExecutor(3) as pool:
        bodies = set(pool.map(lambda _: function.regions[0], range(3)))
    assert bodies == {function.regions[0]}
