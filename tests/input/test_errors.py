from pathlib import Path

import pytest

import mlirnb
from tests.pipeline.test_logs import MLIR_LOG
from tests.support import SCALE, STRIDES

REFUSALS = [
    (mlirnb.mlir, SCALE.replace("%v, %wi", "%v, %typo"), [], "7:27: use of undeclared SSA value name"),
    (mlirnb.mlir, "toy.print 1", [], "no dialect 'toy' ... --tool"),
    (mlirnb.mlir, STRIDES, [], "%%llvm"),
    (mlirnb.mlir, f"{SCALE}// -----\n{SCALE}", [], "mlirnb.sections"),
    (mlirnb.mlir, SCALE, ["lcim"], "pass 'lcim' ... Did you mean 'licm'? ... --tool"),
    (mlirnb.mlir, SCALE, ["canonicalise"], "Did you mean 'canonicalize'?"),
    (mlirnb.mlir, SCALE, ["licm{fast}"], "no option 'fast'"),
    (mlirnb.mlir, SCALE, ["affine-loop-tile{tile-sise=4}"], "Did you mean 'tile-size'?"),
    (mlirnb.mlir, SCALE, ["affine-loop-tile{tile-size=big}"], "'big' value invalid"),
    (mlirnb.mlir, SCALE, ["func.func(cse"], "expected ',' or ')'"),
    (mlirnb.mlir, "\n" + "module {" * 201, [], "2:1608: nested deeper than the limit of 200 levels"),
    (mlirnb.mlir, b"// \xff\xfe", [], "not UTF-8"),
    (mlirnb.mlir, Path("absent.mlir"), [], "cannot read absent.mlir"),
    (mlirnb.mlir, 7, [], "cannot read IR from"),
    (mlirnb.mlir, "kernels/k.mlir", [], "name of a file ... pathlib.Path('kernels/k.mlir')"),
    (mlirnb.mlir, __file__, [], "name of a file"),
    (mlirnb.mlir, SCALE.removesuffix("}\n") + "// }\n", [], "1:70: a '}' is missing"),
    (mlirnb.mlir, SCALE[: SCALE.index("    }")], [], "3:29: 3 '}' are missing"),
    (mlirnb.mlir, f"Try this:\n```mlir\n{SCALE}```", [], "Line 2 is a Markdown fence"),
    (mlirnb.mlir, f"{SCALE}$ cat next.mlir\n{SCALE}", [], "Line 14 is a shell prompt"),
    (mlirnb.mlir, "$ cat k", [], "Line 1 is a shell prompt"),
    (mlirnb.mlir, f"%load_ext mlirnb\n%%mlir\n{SCALE}", [], "Line 2 is a magic"),
    (mlirnb.mlir, f"```\n$ cat k\n{SCALE.replace('%v, %wi', '%v, %typo')}```", [], "9:27: use of undeclared"),
    (mlirnb.llvm, "k.ll", [], "pathlib.Path('k.ll')"),
    (mlirnb.llvm, STRIDES.removesuffix("}\n"), [], "1:64: a '}' is missing"),
    (mlirnb.llvm, SCALE, [], "%%mlir"),
    (mlirnb.llvm, "define void @f() {\n  %p = load i8*, i8** %p\n  ret void\n}", [], "2:3: Only PHI nodes"),
    (mlirnb.llvm, r'target triple = "\FF"', [], r'is not UTF-8: target triple = "\xff"'),
    (mlirnb.llvm, STRIDES.replace("mul i32", "mul i64"), [], "3:16: '%x' defined with type 'i32'"),
    (mlirnb.llvm, STRIDES.replace("i32 %x, %x", "i32 %x, %y"), [], "3:3: Only PHI nodes may reference their own value"),
    (mlirnb.llvm, STRIDES, ["amdgpu-perf-hint{cpu=gfx90}"], "Did you mean"),
    (mlirnb.llvm, STRIDES, ["amdgpu-perf-hint{membound-threshold=-1}"], "whole number"),
    (mlirnb.llvm, STRIDES, ["instcombin"], "Did you mean 'instcombine'?"),
]


@pytest.mark.parametrize(("read", "source", "passes", "words"), REFUSALS, ids=[case[3] for case in REFUSALS])
def test_bad_input_names_its_place_and_cause(read, source, passes, words):
    with pytest.raises(mlirnb.Error) as caught:
        read(source, passes)
    assert all(part in str(caught.value) for part in words.split(" ... ")), caught.value


@pytest.mark.parametrize(("read", "clean"), [(mlirnb.mlir, SCALE), (mlirnb.llvm, STRIDES)], ids=["mlir", "llvm"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("```mlir\n", "```\n"),
        ("\n~~~\n", "~~~"),
        ("%%mlir --pass licm\n", ""),
        ("$ opt k \\\n    --some-pass\n", "$ "),
        ("```console\n(env) me@host:~/work$ cat k\n", "[me@host work]$\n```\n\n"),
    ],
)
def test_what_is_copied_along_with_ir_counts_as_empty_lines(read, clean, above, below):
    wanted = read("\n" * above.count("\n") + clean).to_text()
    assert read(above + clean + below).to_text() == wanted
    assert read((above + clean + below).replace("\n", "\r\n").encode()).to_text() == wanted


def test_a_comdat_is_no_prompt():
    assert "comdat any" in mlirnb.llvm("$g = comdat any\n@g = global i32 0, comdat\n").ir


def test_an_error_before_a_missing_brace_is_told_first():
    with pytest.raises(mlirnb.Error, match=r"^4:13: "):
        mlirnb.mlir(SCALE.replace("arith.mulf %a", "arith.mull %a").removesuffix("}\n"))


def test_the_caret_stands_under_the_place():
    with pytest.raises(mlirnb.Error) as caught:
        mlirnb.mlir('"x.a"() {n = "größe"} : () -> () oops')
    _, line, caret, *_ = str(caught.value).split("\n")
    assert line[caret.index("^") :] == "oops"


def test_the_size_limit():
    with pytest.raises(mlirnb.Error, match="100 MB"):
        mlirnb.mlir(" " * 100_000_001)


def test_a_failing_pass_keeps_the_stages_before_it():
    with pytest.raises(mlirnb.Error, match="pass 'one-shot-bufferize'") as caught:
        mlirnb.mlir('%t = "test.make"() : () -> tensor<4xf32>', ["cse", "licm", "one-shot-bufferize"])
    assert [stage.name for stage in caught.value.stages] == ["input", "cse", "licm"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (lambda result: result.to_text("hoistng"), "Did you mean 'hoisting'"),
        (lambda result: result.to_text("perf"), "only for %%llvm"),
        (lambda result: result.to_text(function="scael"), "Did you mean 'scale'"),
        (lambda result: result.alias("%x", "%w"), "several functions"),
        (lambda result: result.effects("%nothing"), "no value %nothing"),
    ],
)
def test_bad_questions(question, words):
    with pytest.raises(mlirnb.Error, match=words):
        question(mlirnb.mlir(SCALE + SCALE.replace("@scale", "@other")))


def test_an_error_on_a_line_that_a_log_lacks_stands_at_its_dump():
    log = MLIR_LOG.rstrip() + "}\n"
    with pytest.raises(mlirnb.Error) as caught:
        mlirnb.mlir(log)
    assert "(cse)" in log.splitlines()[caught.value.line - 2]
