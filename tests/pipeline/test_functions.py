"""Picking one function: by any spelling of its name, and whole."""

import re

import pytest

import mlirnb
from mlirnb.pipeline.lookup import functions_in

COUNTDOWN = """\
define i32 @before() {
  ret i32 0
}
define i32 @"zähl"(i32 %n) {
entry:
  br label %again
again:
  %left = phi i32 [ %n, %entry ], [ %less, %again ]
  %less = sub i32 %left, 1
  switch i32 %less, label %again [
    i32 0, label %done
  ]
done:
  ret i32 %less
}
declare void @after()
"""
NAMESAKES = """\
module @top {
  func.func @run(%m: memref<1xi8>) { return }
  module @host {
    func.func @run(%m: memref<2xi8>) { return }
    func.func @"größe"(%m: memref<3xi8>) { return }
  }
  gpu.module @device {
    gpu.func @run(%m: memref<4xi8>) kernel { gpu.return }
  }
  module { func.func @twin(%m: memref<5xi8>) { return } }
  module { func.func @twin(%m: memref<6xi8>) { return } }
  llvm.mlir.global @no_function() : i8 {
    %zero = llvm.mlir.zero : i8
    llvm.return %zero : i8
  }
}"""


@pytest.mark.parametrize("name", ["zähl", '@"zähl"', r'@"z\C3\A4hl"'])
def test_an_llvm_function_is_shown_whole_on_its_own_lines(name):
    text = mlirnb.llvm(COUNTDOWN).to_text("ir", name)
    assert re.search(r"4 +define.*14 +ret i32 %less\s+}\s*$", text, re.DOTALL)
    assert "@before" not in text and "@after" not in text


def test_a_label_spans_one_line_and_a_switch_all_its_cases():
    listing = mlirnb.llvm(COUNTDOWN).stages[0].listing
    lengths = {(op.name, len(listing.span(op))) for op in listing.starts if op.name in ("label", "switch", "declare")}
    assert lengths == {("label", 1), ("switch", 3), ("declare", 1)}


def test_every_function_has_a_name_of_its_own():
    result = mlirnb.mlir(NAMESAKES)
    names = list(functions_in(result.module))
    assert names == ["::run", "host::run", "größe", "device::run", "twin#1", "twin#2"]
    assert "6 functions" in result.to_text("ir")
    for size, name in enumerate(names, 1):
        assert re.findall(r"memref<(\d)", result.to_text("ir", name)) == [str(size)]


@pytest.mark.parametrize(
    ("name", "size"),
    [("@device::@run", 4), ("@top::@host::@run", 2), ("::@run", 1), ('@host::@"größe"', 3), (r"gr\C3\B6\C3\9Fe", 3)],
)
def test_mlirs_symbol_references(name, size):
    assert f"memref<{size}xi8>" in mlirnb.mlir(NAMESAKES).to_text("ir", name)


def test_an_ambiguous_name_lists_the_choices():
    result = mlirnb.mlir(NAMESAKES)
    with pytest.raises(mlirnb.Error, match="Say which: ::run, host::run, device::run"):
        result.to_text("ir", "@run")
    with pytest.raises(mlirnb.Error, match=r"several functions \(::run, host::run"):
        result.alias("%m", "%m")
    assert result.alias("%m", "%m", function="device::run").verdict == "must"
