"""IR that was made for another system runs, or the reason names what does not."""

import mlirnb


def test_another_processors_intrinsic_is_named():
    text = """define i32 @f() {
      %size = call i32 @llvm.wasm.memory.size.i32(i32 0)
      ret i32 %size
    }"""
    verdict = mlirnb.llvm(text, ["licm"]).compare()
    assert verdict.outcome == "unknown" and "llvm.wasm.memory.size" in verdict.reason


def test_a_personality_of_windows_makes_no_difference():
    text = """
    declare i32 @__CxxFrameHandler3(...)
    define internal i32 @seven() {
      ret i32 7
    }
    define i32 @f() personality ptr @__CxxFrameHandler3 {
      %x = invoke i32 @seven() to label %done unwind label %caught
    done:
      ret i32 %x
    caught:
      %exception = landingpad { ptr, i32 } catch ptr null
      ret i32 0
    }"""
    assert mlirnb.llvm(text).run().values == (7,)
