"""Every view and control, in JupyterLab."""

import re

from playwright.sync_api import expect

from tests.questions.advice.support import BUFFERIZE
from tests.questions.advice.test_failure import STALE_READ
from tests.support import RATIO, SCALE, STRIDES, UPDATE, many_functions


def clipboard(view):
    expect(view.get_by_role("button", name="Copied")).to_be_visible()
    return view.page.evaluate("navigator.clipboard.readText()")


def test_two_widgets_keep_their_own_state(lab):
    first, second = lab.views(*[f"%%mlir --pass licm\n{SCALE}"] * 2)
    expect(first.locator(".arrow")).to_be_visible()
    first.get_by_label("Arguments never alias").check()
    expect(first).to_contain_text("2 ops hoisted, 0 blocked.")
    expect(second).to_contain_text("1 op hoisted, 1 blocked.")
    second.get_by_role("button", name="line 10").first.click()
    expect(second.locator(".flash")).to_contain_text("affine.store")
    second.get_by_role("button", name="Copy IR").click()
    assert clipboard(second).index("%aa =") < clipboard(second).index("affine.for")


def test_effects_and_aliases(lab):
    (view,) = lab.views(f"%%mlir\n{SCALE}")
    view.get_by_role("button", name="Effects").click()
    view.locator(".grid var", has_text="%w").click()
    expect(view).to_contain_text("3 ops may touch %w.")
    view.get_by_role("button", name="Aliases").click()
    expect(view).to_contain_text("%w may alias 1 buffer")
    expect(view.locator(".same").first).to_have_text("%w")
    view.get_by_label("Arguments never alias").check()
    view.get_by_role("button", name="no", exact=True).click()
    expect(view).to_contain_text("assumed never to alias")


def test_stages_history_and_pass_switches(lab):
    (view,) = lab.views(f"%%mlir -p cse,symbol-dce -p licm -p lower-affine\n{SCALE}")
    expect(view.locator(".stages summary")).to_have_text("2 with no change")
    view.locator(".good b", has_text="memref.store").click()
    expect(view.locator(".note")).to_contain_text("lower-affine made memref.store from affine.store")
    view.get_by_label("Side by side").check()
    expect(view.locator(".listing.two")).to_be_visible()
    view.locator(".stages [aria-current]").press("ArrowLeft")
    expect(view).to_contain_text("1 op hoisted")
    view.get_by_label("licm").uncheck()
    expect(view.locator(".stages")).not_to_contain_text("licm")
    view.get_by_role("button", name="Copy magic line").click()
    assert clipboard(view) == "%%mlir --pass cse --pass symbol-dce --pass lower-affine"


def test_buffers_mapping_and_perf(lab):
    buffers, mapping, perf = lab.views(
        f"%%mlir --show buffers\n{UPDATE}", f"%%mlir -p split-wide-ints\n{RATIO}", f"%%llvm --show perf\n{STRIDES}"
    )
    buffers.get_by_role("button", name="Apply and copy IR").click()
    assert clipboard(buffers).index("tensor.extract") < clipboard(buffers).index("tensor.insert")
    mapping.locator(".listing var", has_text=re.compile("^%mixed$")).first.click()
    expect(mapping.locator(".panel")).to_contain_text("%mixed : i64 becomes 2 values, by each_half")
    expect(mapping.locator(".panel")).not_to_contain_text("%a.lo")
    expect(perf.locator("img")).to_have_count(2)
    perf.get_by_role("slider", name="Large stride over bytes").fill("400")
    expect(perf.get_by_role("status").first).to_contain_text("with no wave limit")
    perf.get_by_label("List the IR as written").check()
    expect(perf.locator(".listing")).not_to_contain_text("kernarg")


def test_a_click_lights_up_that_very_value(lab):
    (view,) = lab.views(f"%%mlir -p licm --show changes\n{many_functions(2)}")
    view.get_by_label("Side by side").check()
    for side in ("left", "right"):
        view.locator(f".{side} var", has_text="%aa").last.click()
        expect(view.locator(f".{side} .same")).to_have_count(2)
        expect(view.locator(".same")).to_have_count(2)


def test_a_picked_function_that_a_pass_removes(lab):
    source = SCALE + SCALE.replace("@scale", "private @unused") + "\n" * 60
    (view,) = lab.views(f"%%mlir -p symbol-dce --show ir\n{source}")
    picker = view.get_by_label("Function")
    view.get_by_role("button", name="input").click()
    picker.select_option("unused")
    expect(view.locator(".listing")).not_to_contain_text("@scale")
    view.get_by_role("button", name="symbol-dce").click()
    expect(view).to_contain_text("@unused is gone after symbol-dce, so all functions are shown.")
    expect(view.locator(".listing")).to_contain_text("@scale")
    expect(picker.locator(":checked")).to_have_text("All functions (no unused here)")
    view.get_by_role("button", name="input").click()
    expect(view.locator(".listing")).not_to_contain_text("@scale")
    expect(picker.locator(":checked")).to_have_text("unused")


def test_the_dark_theme_and_a_narrow_window(lab):
    (view,) = lab.views(f"%%mlir --pass licm\n{SCALE}")
    name = view.locator("var").first
    expect(name).to_have_css("color", "rgb(5, 80, 174)")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(name).to_have_css("color", "rgb(121, 192, 255)")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(name).to_have_css("color", "rgb(5, 80, 174)")
    lab.page.set_viewport_size({"width": 480, "height": 1600})
    expect(view.get_by_role("button", name="Copy IR")).to_be_in_viewport(ratio=1)
    assert view.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_slow_work_shows_its_pass(lab):
    slow = """import time, mlirnb, xdsl.passes
@mlirnb.register
class Slow(xdsl.passes.ModulePass):
    name = "slow"
    def apply(self, context, module):
        time.sleep(4)"""
    _, cell = lab.notebook(slow, f"%%mlir -p cse,slow\n{SCALE}", run=False)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(cell).to_contain_text("mlirnb: slow (2 of 2)")
    expect(cell.locator(".mlirnb:visible")).to_be_visible()
    expect(cell).not_to_contain_text("mlirnb: ")


def test_a_cell_whose_loop_cannot_be_bufferized_shows_the_conflict(lab):
    (view,) = lab.views(f"%%mlir -p {BUFFERIZE}\n{STALE_READ}")
    expect(view).to_contain_text("that line 9 still reads")
    view.get_by_role("button", name="Apply and copy IR").click()
    assert clipboard(view).index("tensor.extract") < clipboard(view).index("tensor.insert")
