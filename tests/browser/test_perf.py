"""The Perf view's charts and controls, in JupyterLab."""

import base64

from playwright.sync_api import expect

from mlirnb.views.render.plots import ORANGE
from tests.questions.test_resources import HOISTED_TILES, MFMA
from tests.support import STRIDES

_DIVISIONS = "\n".join(f"  %n{n + 1} = udiv i32 %n{n}, %x" for n in range(40))
DENSE = f"""\
define void @dense(ptr addrspace(1) %p, i32 %x, i32 %n0, i1 %c) {{
  %v = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <16 x i32> %v, ptr addrspace(1) %p
  br i1 %c, label %work, label %done
work:
{_DIVISIONS}
  store i32 %n40, ptr addrspace(1) %p
  br label %done
done:
  ret void
}}
"""
WIDE = STRIDES.replace("@pair", "@wide").replace("i64 100", "i64 1000")


def headline(view):
    return view.get_by_role("status").first


def slider(view, key):
    return view.locator(f"input[type=range][data-key={key}]")


def drag(control, share):
    """Drags a slider's thumb to this share of its length."""
    control.scroll_into_view_if_needed()
    box, mouse = control.bounding_box(), control.page.mouse
    now = int(control.input_value()) / int(control.get_attribute("max"))
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 8 + now * (box["width"] - 16), middle)
    mouse.down()
    mouse.move(box["x"] + 8 + share * (box["width"] - 16), middle, steps=5)
    mouse.up()


def chart(view):
    source = view.get_by_alt_text("Each rule against its threshold").get_attribute("src")
    return base64.b64decode(source.partition(",")[2]).decode()


def copied_ir(view):
    view.get_by_role("button", name="Copy IR with hints").click()
    expect(view.get_by_text("Copied")).to_be_visible()
    return view.page.evaluate("navigator.clipboard.readText()")


def test_the_chart_shows_the_rule_that_decided(lab):
    (view,) = lab.views(f"%%llvm --show perf\n{DENSE}")
    drag(slider(view, "membound_threshold"), 1)
    expect(view).to_contain_text("not over 100%")
    expect(headline(view)).to_contain_text("@dense is memory-bound")
    expect(view).to_contain_text("is dense, which is enough")
    assert "densest block, back end" in chart(view)
    assert ORANGE in chart(view)


def test_the_explained_kernel_changes_only_when_another_is_chosen(lab):
    (view,) = lab.views(f"%%llvm --show perf\n{STRIDES}{WIDE}")
    expect(headline(view)).to_contain_text("@pair is not memory-bound, with a wave limit")
    drag(slider(view, "large_stride_threshold"), 1)
    expect(headline(view)).to_contain_text("@pair is not memory-bound, with no wave limit")
    view.locator("td", has_text="@wide").click()
    expect(headline(view)).to_contain_text("@wide is not memory-bound, with a wave limit")
    expect(view.locator("[data-row]").first).to_contain_text("@wide")
    drag(slider(view, "large_stride_threshold"), 1)
    expect(headline(view)).to_contain_text("@wide is not memory-bound, with no wave limit")
    view.locator("td", has_text="@pair").press("Enter")
    expect(headline(view)).to_contain_text("@pair is")


def test_the_copied_ir_follows_the_sliders(lab):
    (view,) = lab.views(f"%%llvm --pass amdgpu-perf-hint\n{STRIDES}")
    assert "amdgpu-wave-limiter" in copied_ir(view)
    drag(slider(view, "large_stride_threshold"), 1)
    expect(headline(view)).to_contain_text("with no wave limit")
    assert "amdgpu-wave-limiter" not in copied_ir(view)
    drag(slider(view, "membound_threshold"), 0)
    expect(headline(view)).to_contain_text("@pair is memory-bound")
    view.get_by_label("List the IR as written").check()
    expect(view.locator(".listing")).not_to_contain_text("kernarg")
    ir = copied_ir(view)
    assert "amdgpu-memory-bound" in ir and "kernarg" not in ir


def test_a_drag_can_stop_on_either_side_of_a_stride(lab):
    (view,) = lab.views(f"%%llvm --show perf\n{STRIDES}")
    drag(slider(view, "large_stride_threshold"), 420 / 512)
    expect(headline(view)).to_contain_text("with no wave limit")
    drag(slider(view, "large_stride_threshold"), 380 / 512)
    expect(headline(view)).to_contain_text("is not memory-bound, with a wave limit")


def test_a_kernel_that_does_not_compile_leaves_the_others_their_figures(lab):
    (view,) = lab.views(f"%%llvm --pass licm --assume-noalias --show perf\n{MFMA}{HOISTED_TILES}")
    view.locator("td", has_text="@matrix").click()
    expect(headline(view)).to_contain_text("cpu=gfx908")
    view.locator("td", has_text="@tiles").click()
    expect(headline(view)).to_contain_text("limited by its 64 VGPRs")
    expect(view.locator("td", has_text="10 → 4")).to_be_visible()
