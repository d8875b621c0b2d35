"""What `licm` and its view say about a program as a whole: its loops, its counts and where things stood."""

import re

import pytest

import mlirnb

ADD = "arith.addi %x, %x : i32"


def function(body, arguments=""):
    return f"func.func private @stop()\nfunc.func @f(%x: i32, %n: index, %c: i1{arguments}) {{\n{body}\nreturn\n}}"


def hoisting(source):
    return mlirnb.mlir(source, ["licm"]).to_text("hoisting")


def test_there_are_no_loops_in_straight_code():
    assert "There are no loops." in hoisting(function(f"scf.if %c {{\n{ADD}\n}}"))


REPEAT = '"other.repeat"() ({\n"other.end"() : () -> ()\n}) : () -> ()\n'


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (REPEAT, "does not understand the other.repeat on line 3, which may be a loop"),
        (REPEAT * 2, "and 1 other op with regions, which may be loops"),
        (
            "tensor.generate {\n^bb0(%i: index):\ntensor.yield %x : i32\n} : tensor<4xi32>",
            "only loops are inside ops such as the tensor.generate on line 3",
        ),
        ("cf.cond_br %c, ^a, ^b\n^a:\ncf.br ^b\n^b:\ncf.cond_br %c, ^a, ^end\n^end:", "has several entries"),
        ("affine.for %i = 0 to 4 {\narith.addi %i, %i : index\n}", "uses a value that its loop computes"),
        ("affine.for %i = 0 to 4 {\n}", "uses a value that its loop computes"),
    ],
)
def test_there_are_no_loops_is_not_said_beside_what_may_repeat(body, words):
    text = " ".join(hoisting(function(body)).split())
    assert words in text
    assert "There are no loops" not in text


def counts(result):
    """Of the last op that left a loop."""
    remark = [remark for remark in result.remarks if remark.verdict == "hoisted"][-1]
    return f"{remark.runs_before} → {remark.runs_after}"


STOP = "func.call @stop() : () -> ()"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"affine.for %i = 0 to 10 step 3 {{\n{ADD}\n}}", "4 → 1"),
        (f"affine.for %i = 0 to 4 {{\n{ADD}\n}}\n{STOP}", "4 → 1"),
        (f"affine.for %i = 0 to 4 {{\n{ADD}\n{STOP}\n}}", "≤ 4 → 1"),
        (f"{STOP}\naffine.for %i = 0 to 4 {{\n{ADD}\n}}", "≤ 4 → ≤ 1"),
        (f"{STOP}\ncf.br ^next\n^next:\naffine.for %i = 0 to 4 {{\n{ADD}\n}}", "≤ 4 → ≤ 1"),
        (f"scf.if %c {{\naffine.for %i = 0 to 4 {{\n{ADD}\n}}\n}}", "≤ 4 → ≤ 1"),
        (f"scf.execute_region {{\naffine.for %i = 0 to 4 {{\n{ADD}\n}}\nscf.yield\n}}", "4 → 1"),
        (f"memref.alloca_scope {{\naffine.for %i = 0 to 4 {{\n{ADD}\n}}\n}}", "? → ?"),
        (f"affine.for %i = 0 to %n {{\n{ADD}\n}}", "? → 1"),
        (f"affine.parallel (%i, %j) = (0, 0) to (10000000000, 10000000000) {{\n{ADD}\n}}", "10^20 → 1"),
    ],
)
def test_a_count_is_exact_only_if_nothing_can_cut_it_short(body, expected):
    assert counts(mlirnb.mlir(function(body), ["licm"])) == expected


COUNTED = """\
declare void @stop()
define void @f(i32 %x, i1 %c) {{
entry:
  {entry}
test:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  {test}
  %more = icmp slt i32 %i, 4
  br i1 %more, label %body, label %exit
body:
  {body}
latch:
  {latch}
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}}"""
TWICE = "%twice = add i32 %x, %x"
PLAIN = {"entry": "br label %test", "test": "", "body": "br label %latch", "latch": ""}


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"test": TWICE}, "5 → 1"),
        ({"latch": TWICE}, "4 → 1"),
        ({"latch": f"{TWICE}\ncall void @stop()"}, "≤ 4 → 1"),
        ({"latch": TWICE, "body": "br i1 %c, label %latch, label %exit"}, "≤ 4 → 1"),
        ({"body": f"br i1 %c, label %side, label %latch\nside:\n{TWICE}\nbr label %latch"}, "≤ 4 → 1"),
        ({"latch": TWICE, "entry": "br i1 %c, label %test, label %exit"}, "≤ 4 → ≤ 1"),
        ({"latch": TWICE, "body": "br i1 %c, label %body, label %latch"}, "≤ 4 → 1"),
    ],
)
def test_counts_in_loops_of_branches(parts, expected):
    assert counts(mlirnb.llvm(COUNTED.format(**PLAIN | parts), ["licm"])) == expected


def test_the_old_place_of_a_blocks_first_instruction_is_above_its_branch():
    source = COUNTED.format(**PLAIN | {"body": f"{TWICE}\nbr label %latch"})
    rows = mlirnb.llvm(source, ["licm"]).to_text("hoisting").split("\n")
    label = next(at for at, row in enumerate(rows) if "body:" in row)
    assert TWICE in rows[label + 1]
    assert "br label %latch" in rows[label + 2]


def test_a_reason_calls_a_value_that_nobody_named_after_its_op():
    store = "affine.store %x, %m[7 floordiv (symbol(%n) + 1)] : memref<8xi32>"
    source = function(f"affine.for %i = 0 to %n {{\n{store}\n}}", ", %m: memref<8xi32>")
    reasons = [remark.reason.text({}) for remark in mlirnb.mlir(source, ["lower-affine", "licm"]).remarks]
    assert any("traps if the result of the arith.addi on line 4 is zero" in reason for reason in reasons)
    assert not any("%?" in reason or "a new line" in reason for reason in reasons)


def test_a_count_is_an_upper_bound_if_a_branch_may_spin_instead():
    source = """
    define void @f(i1 %failed, i32 %a) {
    entry:
      br i1 %failed, label %halt, label %loop
    halt:
      br label %halt
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %square = mul i32 %a, %a
      %next = add i32 %i, 1
      %more = icmp slt i32 %next, 10
      br i1 %more, label %loop, label %done
    done:
      ret void
    }"""
    assert "≤ 10 → ≤ 1" in mlirnb.llvm(source, ["licm"]).to_text()


def test_no_call_is_said_to_write_a_constant():
    source = """
    @name = constant [2 x i8] c"a\\00"
    declare void @open(ptr) nosync memory(argmem: readwrite)
    define void @f() {
      call void @open(ptr @name)
      ret void
    }"""
    assert [str(access) for access in mlirnb.llvm(source).effects("@f")] == ["may read @name"]


def test_a_reason_calls_a_value_what_the_ir_calls_it():
    source = """
    func.func @f(%a: index, %d: index, %n: index) {
      affine.for %i = 0 to %n {
        %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv (s1 + 1))>()[%a, %d]
      }
      return
    }"""
    result = mlirnb.mlir(source, ["lower-affine", "licm"])
    divisor = re.search(r"arith.divsi %\w+, (%\w+)", result.ir)[1]
    assert any(f"traps if {divisor} is zero" in str(remark.reason) for remark in result.remarks)


def test_effects_counts_a_possible_free_as_possible():
    source = "declare void @keep(ptr)\ndefine void @f(ptr %p) {\ncall void @keep(ptr %p)\nret void\n}"
    assert "1 possible read, 1 possible write, 1 possible free." in mlirnb.llvm(source).to_text("effects")


@pytest.mark.parametrize(("length", "said"), [("8", "writes %p[0..7]"), ("%wide", "may write %p[0..254]")])
def test_a_memset_surely_writes_only_a_length_that_it_spells_out(length, said):
    source = f"""
    declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
    define void @f(ptr %p, i8 %n) {{
      %wide = zext i8 %n to i64
      call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 {length}, i1 false)
      ret void
    }}"""
    assert [str(access) for access in mlirnb.llvm(source).effects("@f")] == [said]
