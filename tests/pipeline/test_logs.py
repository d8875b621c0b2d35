"""Logs that are written out here, so that these tests need no outside tool."""

import pickle
import textwrap

import pytest

import mlirnb
from mlirnb.frontends.command import main
from mlirnb.input import source
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import walk
from mlirnb.views.history import history

MODULE = """\
; ModuleID = 'k.c'
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind
define i32 @twice(ptr %0) #0 {
  %2 = load i32, ptr %0, align 4, !range !0
  %3 = mul i32 %2, 1
  %4 = add i32 %3, %3
  ret i32 %4
}

define void @idle() {
  ret void
}

attributes #0 = { nounwind "target-cpu"="znver2" }

!0 = !{i32 0, i32 8}
"""
TWICE = """\
; Function Attrs: nounwind
define i32 @twice(ptr %0) #3 {
  %2 = load i32, ptr %0, align 4, !noundef !0
  %3 = add i32 %2, %2
  ret i32 %3
}
"""
IDLE = "define void @idle() {\n  ret void\n}\n"
LOOP = "\n; Preheader:\n  br label %2\n\n; Loop:\n2:\n  br label %2\n"
MACHINE = "# *** IR Dump After Greedy Register Allocator (greedy) ***:\n# Machine code for function twice: NoPHIs\n"
SQUARE = """\
func.func @square(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  %1 = arith.muli %arg0, %arg0 : i32
  %2 = arith.addi %0, %1 : i32
  %3 = call @clamp(%2) : (i32) -> i32
  return %3 : i32
}
"""
SQUARE_ONCE = """\
func.func @square(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  %1 = arith.addi %0, %0 : i32
  %2 = call @clamp(%1) : (i32) -> i32
  return %2 : i32
}
"""


def after(name, unit, text):
    return f"; *** IR Dump After {name} on {unit} ***\n{text}"


def mlir_after(flag, text, failed=""):
    return f"// -----// IR Dump After SomePass{failed} ({flag}) //----- //\n{text}\n"


START = after("ForceFunctionAttrsPass", "[module]", MODULE)
LLVM_LOG = START + after("InstSimplifyPass", "twice", TWICE) + after("InstSimplifyPass", "idle", IDLE)
MLIR_LOG = mlir_after("sccp", SQUARE) + mlir_after("cse", SQUARE_ONCE)


def outline(result):
    return [(stage.name, stage.changed) for stage in result.stages]


def op_named(stage, name):
    return next(op for op in walk(stage.module) if op.name == name)


def test_a_function_goes_back_into_its_module():
    result = mlirnb.llvm(LLVM_LOG)
    assert outline(result) == [("forceattrs", False), ("instsimplify", True), ("instsimplify", False)]
    assert "@idle" in result.ir and "mul" not in result.ir and '"target-cpu"="znver2"' in result.ir


def test_a_functions_metadata_is_not_taken_for_the_modules():
    result = mlirnb.llvm(LLVM_LOG)
    assert "!range" in result.stages[0].ir and "!" not in result.ir
    assert "does not have the metadata of @twice" in result.notes[0]
    assert "does not have the metadata of @twice" in result.to_text("ir")


def test_renumbering_and_missing_metadata_are_no_change():
    assert mlirnb.llvm(LLVM_LOG).to_text(stage=1).startswith("1 removed, 1 rewritten.")
    assert mlirnb.mlir(MLIR_LOG).to_text(stage="cse").startswith("1 removed, 1 rewritten.")
    renamed = mlir_after("sccp", SQUARE) + mlir_after("cse", SQUARE.replace("%2", "%sum").replace("%arg0", "%x"))
    assert not mlirnb.mlir(renamed).stages[1].changed


def test_lines_and_history_point_into_the_log():
    result, lines = mlirnb.llvm(LLVM_LOG), LLVM_LOG.split("\n")
    add = op_named(result.stages[-1], "add")
    assert lines[line_of(add) - 1] == "  %3 = add i32 %2, %2"
    first, second = map(str, history(result.stages, 2, add))
    assert first.startswith(f"It comes from line {lines.index('  %4 = add i32 %3, %3') + 1}:")
    assert "instsimplify" in second


def test_an_error_points_into_the_log():
    log = LLVM_LOG.replace("add i32 %2, %2", "add i32 %2, %9")
    with pytest.raises(mlirnb.Error, match="%9") as caught:
        mlirnb.llvm(log)
    assert "%9" in log.split("\n")[caught.value.line - 1]


def test_only_the_stage_on_show_is_parsed():
    broken = mlir_after("inline", SQUARE.replace("arith.addi", "arith.nonsense"))
    result = mlirnb.mlir(mlir_after("sccp", SQUARE) + broken * 2000 + mlir_after("cse", SQUARE_ONCE))
    assert result.to_text().startswith("2 of 2,002 passes changed the IR.") and "Pipeline" in result.to_html()
    with pytest.raises(mlirnb.Error, match="nonsense"):
        result.to_text(stage=1000)


def test_what_a_skipped_pass_did_is_not_put_down_to_the_next():
    loop = after("LICMPass", "loop %2 in function twice", LOOP)
    log = START + loop + after("DCEPass", "idle", IDLE) + after("DCEPass", "twice", TWICE) + MACHINE
    result = mlirnb.llvm(log)
    assert outline(result)[1:] == [("dce", False), ("dce or licm", True)]
    assert "1 dump of a single loop" in result.notes[0] and "1 dump of machine code" in result.notes[1]
    assert result.stage("dce") is result.stages[2]


def test_a_function_that_went_unseen_is_not_put_down_to_the_next_module_pass():
    log = (
        START + after("InlinerPass", "(idle)", IDLE) + after("ConstantMergePass", "[module]", MODULE.replace(IDLE, ""))
    )
    assert mlirnb.llvm(log).stages[-1].name == "constmerge or earlier passes"


def test_a_dump_before_a_pass_is_the_result_of_the_one_before():
    log = MLIR_LOG.replace("After", "Before").replace("(cse)", "(sink)").replace("(sccp)", "(cse)")
    result = mlirnb.mlir(log)
    assert outline(result) == [("input", False), ("cse", True)]
    assert "ends before it shows the result of sink" in result.notes[0]


def test_a_first_dump_is_not_said_to_change_nothing():
    result = mlirnb.mlir(MLIR_LOG + mlir_after("sccp", SQUARE.replace("@square", "@other")))
    assert "@other" in result.stages[0].ir and not result.stages[2].changed
    assert "no change" not in result.to_text() and "first dump" in result.to_text(stage=2)


def test_the_worst_is_assumed_of_what_the_log_lacks():
    function = """\
define void @spin(ptr %out) #0 {
  br label %1
1:
  %2 = load i32, ptr @limit, align 4, !invariant.load !3
  %3 = call i1 (i32, ...) @go_on(i32 %2) #1
  br i1 %3, label %1, label %4
4:
  ret void
}
"""
    result = mlirnb.llvm(after("SROAPass", "spin", function), ["licm"])
    assert [remark.verdict for remark in result.remarks if remark.subject.name == "load"] == ["blocked"]
    assert "declare i1 @go_on(i32, ...)" in result.ir
    assert any("does not declare @limit and @go_on" in note for note in result.notes)
    assert "func.func private @clamp(i32) -> i32" in mlirnb.mlir(MLIR_LOG).ir


def test_a_type_that_the_log_lacks_has_no_known_layout():
    function = """\
define void @f(ptr byval(%"class.a::Row") %row, ptr dereferenceable(64) align 8 %grid, i64 %k) {
entry:
  %copy = alloca [2 x %union.Cell], align 8
  %field = getelementptr inbounds %struct.Grid, ptr %grid, i64 0, i32 3, i64 %k, i32 1
  %at = getelementptr inbounds i8, ptr %grid, i64 24
  br label %loop
loop:
  %x = load i32, ptr %at, align 4
  store i32 %x, ptr %field, align 4
  br label %loop
}
"""
    result = mlirnb.llvm(after("SROAPass", "f", function))
    assert "%field and %at may alias" in " ".join(result.to_text("aliases").split())
    assert "%struct.Grid = type opaque" in result.ir
    assert any('not define %"class.a::Row", %union.Cell and %struct.Grid,' in note for note in result.notes)
    with pytest.raises(mlirnb.Error, match=r"pass 'sroa': the log does not define .*-print-module-scope"):
        mlirnb.llvm(after("SROAPass", "f", function), ["sroa"])


def test_an_op_whose_operand_was_lowered_is_unchanged():
    def function(first, second):
        return (
            "func.func @f(%arg0: i32) -> (i32, i32) {\n"
            f"  %0 = arith.{first} %arg0, %arg0 : i32\n  %1 = math.absi %0 : i32\n  %2 = arith.{first} %1, %1 : i32\n"
            f"  %3 = math.absi %2 : i32\n  %4 = arith.{second} %3, %3 : i32\n  return %4, %4 : i32, i32\n}}\n"
        )

    log = mlir_after("cse", function("addi", "subi")) + mlir_after("lower", function("muli", "xori"))
    lineage = mlirnb.mlir(log).stages[-1].lineage
    kept = [op for op in lineage.earlier if op.name == "math.absi"]
    assert len(kept) == 2 and not any(map(lineage.is_rewritten, kept))


def test_a_failed_pass_has_its_error_and_keeps_valid_ir():
    invalid = SQUARE.replace("return %3 : i32", "return")
    result = mlirnb.mlir(MLIR_LOG + "k.mlir:3:1: error: cannot legalize\n" + mlir_after("lower", invalid, " Failed"))
    assert result.stages[-1].summary == "failed" and result.ir == result.stages[-2].ir
    assert "cannot legalize" in result.to_text(stage="lower") and "is not valid" in result.notes[0]


@pytest.mark.parametrize(
    "as_pasted",
    [
        lambda log: log.replace("\n", "\r\n"),
        lambda log: f"me@box:~$ opt -O2 k.ll\n{log}me@box:~$ ",
        lambda log: log.replace("; *** IR", "\x1b[1mk.c:2:3: \x1b[35mwarning:\x1b[0m unused\n    2 | x;\n; *** IR"),
        lambda log: f"```\n{log}```\n",
        lambda log: log.rstrip(),
        lambda log: textwrap.indent(log, "    "),
        lambda log: log + "; *** IR Dump After GVNPass on tw",
        lambda log: log + after("GVNPass", "twice", TWICE[:70]),
        lambda log: log + after("GlobalDCEPass", "[module]", MODULE.partition(IDLE)[0]),
        lambda log: "  ret void\n}\n" + log,
    ],
)
def test_a_log_as_it_is_pasted_reads_like_a_clean_one(as_pasted):
    clean, pasted = mlirnb.llvm(LLVM_LOG), mlirnb.llvm(as_pasted(LLVM_LOG))
    assert outline(pasted) == outline(clean) and pasted.ir == clean.ir


@pytest.mark.parametrize("second", ["$ opt -O3 k.ll\n" + LLVM_LOG, LLVM_LOG.replace("'k.c'", "'other.c'")])
def test_a_second_run_is_not_taken_for_a_pass(second):
    result = mlirnb.llvm(LLVM_LOG + second)
    assert outline(result) == outline(mlirnb.llvm(LLVM_LOG)) and "another run" in result.notes[0]


def test_a_log_of_diffs_is_refused():
    with pytest.raises(mlirnb.Error, match="diffs"):
        mlirnb.llvm(START + after("DCEPass", "idle", "\n entry:\n-  %x = add i32 1, 1\n   ret void\n"))


def test_one_banner_above_a_file_is_a_comment():
    edited = mlir_after("cse", SQUARE) + "func.func private @clamp(i32) -> i32\n"
    assert outline(mlirnb.mlir(edited)) == [("input", False)]


def test_a_log_of_the_other_language_is_named_as_such():
    with pytest.raises(mlirnb.Error, match="use %%llvm"):
        mlirnb.mlir(LLVM_LOG)


def test_the_command_tells_the_language_and_picks_a_dump(tmp_path, capfd):
    path = tmp_path / "build.log"
    path.write_text(LLVM_LOG)
    assert main([str(path), "--stage", "forceattrs"]) == 0 and "mul i32" in capfd.readouterr().out
    path.write_text(MLIR_LOG)
    assert main([str(path), "--format", "text"]) == 0 and "−1 arith.muli" in capfd.readouterr().out


def test_a_log_has_a_larger_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1_000)
    monkeypatch.setattr(source, "MAX_LOG_BYTES", 5_000)
    path = tmp_path / "k.log"
    path.write_text(MLIR_LOG * 4)
    assert len(mlirnb.mlir(path).stages) == 8
    path.write_text(MLIR_LOG * 40)
    with pytest.raises(mlirnb.Error, match="the log is larger"):
        mlirnb.mlir(path)


def test_a_log_can_be_pickled():
    result = mlirnb.llvm(LLVM_LOG, ["instcombine"])
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_text("pipeline") == result.to_text("pipeline") and copy.stages[1].ir == result.stages[1].ir


def test_a_constant_is_not_taken_for_one_of_another_type():
    function = "define void @f(i32 %n, i64 %w) {{\n  %next = {}, 1\n  ret void\n}}\n"
    before, after = function.format("add i32 %n"), function.format("lshr i64 %w")
    log = f"*** IR Dump At Start ***\n; ModuleID = 'f'\n{before}*** IR Dump After IndVarSimplifyPass on f ***\n{after}"
    lineage = mlirnb.llvm(log).stages[1].lineage
    (constant,) = (op for op in lineage.new if op.name == "constant")
    assert constant not in lineage.earlier
