"""Arguments overlap unless the code that runs may rely on their being apart."""

import numpy as np

import mlirnb
from tests.questions.execution.support import edited
from tests.questions.execution.test_compare import AFFINE_LICM, BROADCAST

UNCALLED = """
func.func @other(%a: memref<6xi32>, %b: memref<6xi32>) {
  linalg.copy ins(%a : memref<6xi32>) outs(%b : memref<6xi32>)
  return
}"""
RELOAD = """
define i32 @f(ptr %a, ptr %b) {
  %slot = alloca ptr
  store ptr %b, ptr %slot, !tbaa !4
  %first = load i32, ptr %a, !tbaa !3
  %p = load ptr, ptr %slot, !tbaa !4
  store i32 77, ptr %p, !tbaa !3
  %second = load i32, ptr %a, !tbaa !3
  ret i32 %second
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}"""
FORWARD = ("ret i32 %second", "ret i32 %first")


def test_an_uncalled_function_has_no_say():
    assert mlirnb.mlir(BROADCAST + UNCALLED, passes=AFFINE_LICM).compare(function="broadcast").outcome == "differs"


def test_tags_on_local_variables_have_no_say():
    assert edited(RELOAD, *FORWARD).compare().outcome == "differs"


def test_tags_on_the_arguments_keep_them_apart():
    result = edited(RELOAD.replace("ptr %p, !tbaa !3", "ptr %p, !tbaa !4"), *FORWARD)
    assert result.compare().outcome == "same"
    array = np.zeros(1, "int32")
    assert "TBAA tags" in result.compare(array, array).reason


def test_a_callee_with_a_noalias_parameter_keeps_them_apart():
    callee = RELOAD.replace("@f(ptr %a", "@g(ptr noalias %a")
    caller = "define i32 @f(ptr %a, ptr %b) {\n %r = call i32 @g(ptr %a, ptr %b)\n ret i32 %r\n}"
    assert edited(caller + callee, *FORWARD).compare(function="f").outcome == "same"


def test_the_calls_of_a_private_function_keep_them_apart():
    caller = """func.func @caller() {
      %a = memref.alloca() : memref<6xi32>
      %b = memref.alloca() : memref<6xi32>
      call @broadcast(%a, %b) : (memref<6xi32>, memref<6xi32>) -> ()
      return
    }"""
    result = mlirnb.mlir(BROADCAST.replace("func @", "func private @") + caller, passes="licm")
    assert result.stages[1].changed and result.compare(function="broadcast").outcome == "same"
