"""Ops and loops with hundreds of like parts, as generated code has them."""

import pytest

import mlirnb

CASES = 600


def switch_that_stores(last_store):
    """Each case stores to `@flag`, but the last. The loop reads the second field of a struct that it is given."""
    labels = " ".join(f"i32 {n}, label %case{n}" for n in range(CASES))
    stores = [*(f"store i32 {n}, ptr @flag" for n in range(CASES - 1)), last_store]
    cases = "".join(f"case{n}:\n{store}\nbr label %latch\n" for n, store in enumerate(stores))
    return f"""@flag = global i32 0
@pair = global [2 x i32] zeroinitializer
define void @f(ptr %given, i32 %n) {{
entry:
  %field = getelementptr inbounds {{i32, i32}}, ptr %given, i64 0, i32 1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %step = load i32, ptr %field
  switch i32 %i, label %latch [{labels}]
{cases}latch:
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}"""


def verdict_on_load(source):
    (remark,) = (remark for remark in mlirnb.llvm(source, "licm").remarks if remark.subject.name == "load")
    return remark.verdict


def test_many_stores_to_one_place_do_not_use_up_the_comparisons():
    assert verdict_on_load(switch_that_stores("store i32 0, ptr @flag")) == "hoisted"


def test_one_store_that_reaches_further_still_counts():
    source = switch_that_stores("store i32 0, ptr getelementptr (i8, ptr @pair, i64 4)")
    assert verdict_on_load(source.replace("ptr @flag", "ptr @pair")) == "blocked"
    assert verdict_on_load(switch_that_stores("store i32 0, ptr @flag").replace("ptr @flag", "ptr @pair")) == "hoisted"


def test_each_result_of_a_wide_call_has_the_buffer_of_its_own_argument():
    count, kind = 50, "tensor<4xf32>"
    types, names = ", ".join([kind] * count), [f"%a{n}" for n in range(count)]
    arguments = ", ".join(f"{name}: {kind}" for name in names)
    source = f"""func.func private @reversed({arguments}) -> ({types}) {{
      return {", ".join(reversed(names))} : {types}
    }}
    func.func @f({arguments}) {{
      %r:{count} = call @reversed({", ".join(names)}) : ({types}) -> ({types})
      return
    }}"""
    state = mlirnb.mlir(source).bufferization()
    (call,) = (op for op in state.module.walk() if op.name == "func.call")
    sources = [[operand.index for operand in state.get_aliasing_op_operands(result)] for result in call.results]
    assert sources == [[n] for n in reversed(range(count))]


@pytest.mark.parametrize(("offset", "verdict"), [(3, "blocked"), (4, "hoisted"), (-3, "blocked"), (-4, "hoisted")])
def test_a_store_under_another_tag_counts_if_it_shares_one_byte(offset, verdict):
    source = f"""define void @f(ptr %s, i1 %more) {{
entry:
  %near = getelementptr inbounds i8, ptr %s, i64 {offset}
  br label %loop
loop:
  %x = load i32, ptr %s, !tbaa !0
  store i32 %x, ptr %near, !tbaa !1
  br i1 %more, label %loop, label %done
done:
  ret void
}}
!0 = !{{!2, !3, i64 0}}
!1 = !{{!2, !3, i64 4}}
!2 = !{{!"pair", !3, i64 0, !3, i64 4}}
!3 = !{{!"int", !4, i64 0}}
!4 = !{{!"root"}}"""
    assert verdict_on_load(source) == verdict


@pytest.mark.parametrize(("rows", "verdict"), [(400, "hoisted"), (CASES, "blocked")])
def test_stores_that_their_tags_rule_out_count_towards_the_budget(rows, verdict):
    parameters = "".join(f", ptr %row{n}" for n in range(rows))
    stores = "".join(f"  store float 0.0, ptr %row{n}, !tbaa !1\n" for n in range(rows))
    source = f"""define void @f(ptr %s, i1 %more{parameters}) {{
entry:
  br label %loop
loop:
  %x = load i32, ptr %s, !tbaa !0
{stores}  br i1 %more, label %loop, label %done
done:
  ret void
}}
!0 = !{{!2, !2, i64 0}}
!1 = !{{!3, !3, i64 0}}
!2 = !{{!"int", !4, i64 0}}
!3 = !{{!"float", !4, i64 0}}
!4 = !{{!"root"}}"""
    assert verdict_on_load(source) == verdict


def test_the_source_view_says_when_the_budget_is_what_blocks_a_load():
    stores = "".join(f"  store float 0.0, ptr %row{n}, !tbaa !1, !dbg !9\n" for n in range(CASES))
    source = f"""define void @f(ptr %s, i1 %more{"".join(f", ptr %row{n}" for n in range(CASES))}) !dbg !8 {{
entry:
  br label %loop
loop:
  %x = load i32, ptr %s, !tbaa !0, !dbg !9
{stores}  br i1 %more, label %loop, label %done, !dbg !9
done:
  ret void
}}
!llvm.dbg.cu = !{{!6}}
!llvm.module.flags = !{{!5}}
!0 = !{{!2, !2, i64 0}}
!1 = !{{!3, !3, i64 0}}
!2 = !{{!"int", !4, i64 0}}
!3 = !{{!"float", !4, i64 0}}
!4 = !{{!"root"}}
!5 = !{{i32 2, !"Debug Info Version", i32 3}}
!6 = distinct !DICompileUnit(language: DW_LANG_C11, file: !7, emissionKind: LineTablesOnly)
!7 = !DIFile(filename: "rows.c", directory: "")
!8 = distinct !DISubprogram(name: "f", file: !7, line: 1, spFlags: DISPFlagDefinition, unit: !6)
!9 = !DILocation(line: 2, scope: !8)"""
    assert "too many accesses" in mlirnb.llvm(source, ["licm"]).to_text("source")
