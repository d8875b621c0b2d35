"""What the first stage leaves undefined in a constant or a struct, a pass may change."""

import pytest

from tests.questions.execution.support import edited

OPTION = """
@none = private constant <{ [4 x i8], [4 x i8] }> <{ [4 x i8] zeroinitializer, [4 x i8] undef }>, align 4
@nones = private constant [2 x { i32, i32 }] [{ i32, i32 } { i32 0, i32 undef }, { i32, i32 } { i32 0, i32 poison }]
declare i32 @personality(...)

define internal { i32, i32 } @positive(i32 %x) {
  %is = icmp sgt i32 %x, 0
  br i1 %is, label %some, label %none
some:
  %pair = insertvalue { i32, i32 } { i32 1, i32 poison }, i32 %x, 1
  ret { i32, i32 } %pair
none:
  %payload = load i32, ptr PLACE
  %empty = insertvalue { i32, i32 } zeroinitializer, i32 %payload, 1
  ret { i32, i32 } %empty
}

define i32 @f(i32 %x) personality ptr @personality {
  CALL
next:
  %tag = extractvalue { i32, i32 } %option, 0
  %value = extractvalue { i32, i32 } %option, 1
  %is = trunc i32 %tag to i1
  %result = select i1 %is, i32 %value, i32 7
  ret i32 %result
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
"""
CALLS = (
    "%option = call { i32, i32 } @positive(i32 %x)\nbr label %next",
    "%option = invoke { i32, i32 } @positive(i32 %x) to label %next unwind label %cleanup",
)
PLACES = ("getelementptr (i8, ptr @none, i64 4)", "getelementptr (i8, ptr @nones, i64 12)")


@pytest.fixture(params=zip(CALLS, PLACES, strict=True), ids=("call", "invoke"))
def option(request):
    call, place = request.param
    return OPTION.replace("CALL", call).replace("PLACE", place)


def test_an_undefined_field_that_is_not_used_drops_no_input(option):
    verdict = edited(option, "i32 %payload, 1", "i32 5, 1").compare()
    assert verdict.outcome == "same" and not verdict.dropped
    assert edited(option, "i32 7", "i32 8").compare().outcome == "differs"


def test_one_that_is_used_proves_nothing(option):
    careless = option.replace("ret i32 %result", "ret i32 %value")
    verdict = edited(careless, "i32 %payload, 1", "i32 5, 1").compare()
    assert verdict.outcome == "same" and verdict.dropped
    assert all(one.arguments[0] <= 0 for one in verdict.dropped)


@pytest.mark.parametrize("value", ["{ i32 0, i32 undef }", "%half"])
def test_the_entry_may_not_return_one(value):
    text = f"""define {{ i32, i32 }} @f() {{
      %half = insertvalue {{ i32, i32 }} poison, i32 0, 0
      ret {{ i32, i32 }} {value}
    }}"""
    verdict = edited(text, f"}} {value}", "} { i32 0, i32 5 }").compare()
    assert verdict.reason.startswith("No input proves anything. Before any pass, @f uses a value that is uninit")
