"""Summaries of long chains and rings of calls."""

import pytest

import mlirnb


def chain(length, is_ring):
    """Each function stores to a global of its own and calls the next. `@main` reads the last global in a loop."""
    functions = []
    for n in range(length):
        call = f"call void @f{(n + 1) % length}()" if is_ring or n + 1 < length else ""
        functions.append(
            f"@g{n:03} = global i32 0\ndefine void @f{n}() {{\nstore i32 1, ptr @g{n:03}\n{call}\nret void\n}}"
        )
    main = f"""@other = global i32 0
define void @main(i1 %more) {{
entry:
  br label %loop
loop:
  %written = load i32, ptr @g{length - 1:03}
  %untouched = load i32, ptr @other
  call void @f0()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}}"""
    return "\n".join([*functions, main])


@pytest.mark.parametrize("is_ring", [False, True])
@pytest.mark.parametrize(("length", "of_the_untouched"), [(20, "hoisted"), (200, "blocked")])
def test_a_write_at_the_far_end_is_seen_and_past_the_budget_any_global_may_be_written(
    length, is_ring, of_the_untouched
):
    remarks = mlirnb.llvm(chain(length, is_ring), ["licm"]).remarks
    assert [remark.verdict for remark in remarks if remark.subject.name == "load"] == ["blocked", of_the_untouched]
