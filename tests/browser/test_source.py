"""Clicks in the Source view, and the switch for metadata."""

from playwright.sync_api import expect

from tests.browser.test_saved import open_page
from tests.support import DAMP_C, program

PASSES = ["-p", "sroa,loop-rotate,licm"]


def expect_a_click_to_open_the_ir(view, press):
    line, drawer = view.locator(".warn[aria-expanded]"), view.locator(".drawer:visible")
    expect(view).to_contain_text("declare rate restrict")
    expect(drawer).to_have_count(0)
    line.locator("span").click()
    expect(drawer).to_contain_text("load float, ptr %rate")
    expect(line).to_have_attribute("aria-expanded", "true")
    line.focus()
    press("Enter")
    expect(drawer).to_have_count(0)


def test_a_line_opens_its_ir_at_each_stage_and_a_switch_shows_metadata(lab):
    (view,) = lab.views(f"%%llvm --compile {program('clang')} {' '.join(PASSES)}\n{DAMP_C}")
    expect(view.locator(".tabs [aria-current]")).to_have_text("Source")
    expect_a_click_to_open_the_ir(view, lab.press)

    view.locator(".warn span").click()
    expect(view.locator(".drawer")).to_contain_text("after licm")
    view.get_by_role("button", name="input").click()
    expect(view.locator(".drawer")).to_contain_text("%rate.addr")

    view.get_by_role("button", name="IR", exact=True).click()
    expect(view.locator(".quoted").first).to_contain_text("void damp(")
    expect(view).not_to_contain_text("!dbg")
    view.get_by_label("Metadata").check()
    expect(view).to_contain_text("!dbg")


def test_a_page_opens_a_lines_ir_with_no_kernel(page, tmp_path):
    view = open_page(page, tmp_path, DAMP_C, "--compile", program("clang"), *PASSES)
    expect_a_click_to_open_the_ir(view, page.keyboard.press)
