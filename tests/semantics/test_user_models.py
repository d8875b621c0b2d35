"""`describe` with a model of the user's own."""

import pytest

import mlirnb
from mlirnb.ir.message import Message
from mlirnb.semantics.model import Model

LOOP = """func.func @f(%x: i32) {
  affine.for %i = 0 to 4 {
    %y = "modelled.op"(%x) : (i32) -> i32
  }
  return
}"""


class Plain(Model):
    pass


class Counted(Model):
    def must_not_move(self, op):
        return Message("counts its runs")


def remark_with(model):
    mlirnb.describe("modelled.op", model=model)
    (remark,) = mlirnb.mlir(LOOP, "licm").remarks
    return remark


def test_a_plain_subclass_is_an_op_without_effects():
    assert remark_with(Plain()).verdict == "hoisted"


def test_a_subclass_can_keep_its_op_in_place():
    remark = remark_with(Counted())
    assert remark.verdict != "hoisted" and "counts its runs" in str(remark.reason)


@pytest.mark.parametrize(("old", "new"), [("pin", "must_not_move"), ("returns", "may_not_return")])
def test_a_model_with_a_renamed_method_is_refused(old, new):
    outdated = type("Outdated", (Model,), {old: lambda self, op: None})
    with pytest.raises(mlirnb.Error, match=f"`{old}` is now `{new}`"):
        mlirnb.describe("modelled.op", model=outdated())
