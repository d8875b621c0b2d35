"""All of a view is within reach: by keyboard, by exact number, by search and through folds."""

import re

from playwright.sync_api import expect

from tests.support import SCALE, STRIDES, many_functions
from tests.views.test_function_choice import THREE_NAMESAKES

STRIDE = "Large stride over bytes"


def test_sliders_take_arrows_numbers_drags_and_a_reset(lab):
    (view,) = lab.views(f"%%llvm --show perf\n{STRIDES}")
    slider, number = (view.get_by_role(role, name=STRIDE) for role in ("slider", "spinbutton"))
    headline = view.get_by_role("status").first
    slider.focus()
    lab.press("ArrowRight", "ArrowRight", "ArrowUp", "ArrowLeft")
    expect(number).to_have_attribute("value", "66")  # the attribute is what the kernel drew
    expect(slider).to_be_focused()

    number.fill("")
    number.press_sequentially("399")
    expect(slider).to_have_attribute("value", "399")
    expect(headline).to_contain_text("with a wave limit")
    lab.press("ArrowUp")
    expect(headline).to_contain_text("with no wave limit")

    number.fill("-5")
    lab.press("Tab")
    expect(number).to_have_value("400")
    expect(view.get_by_role("alert")).to_contain_text("takes a whole number")

    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    lab.page.mouse.move(box["x"] + 8, middle)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] / 2, middle, steps=3)
    expect(number).to_have_attribute("value", slider.input_value())  # a redraw in the middle of the drag
    lab.page.mouse.move(box["x"] + box["width"] + 20, middle, steps=3)
    lab.page.mouse.up()
    expect(number).to_have_attribute("value", slider.get_attribute("max"))

    view.get_by_role("button", name=f"Reset {STRIDE}").click()
    expect(headline).to_contain_text("with a wave limit")
    expect(slider).to_have_value("64")


def test_arrows_reach_tabs_any_value_and_any_cell_of_the_matrix(lab):
    views = "%u = memref.cast %w : memref<64xf32> to memref<?xf32>\n  return"
    (view,) = lab.views(f"%%mlir\n{SCALE.replace('return', views)}")
    view.locator("[data-row]").first.focus()
    lab.press(*["ArrowDown"] * 4, *["ArrowRight"] * 4, "Enter")
    expect(view.locator(".same")).to_have_text(["%i"] * 4)
    expect(view.locator(":focus")).to_have_text("%i")
    lab.press("ArrowLeft", "ArrowLeft", "Enter")
    expect(view.locator(".note")).to_contain_text("It comes from line 6")

    for title in ("Effects", "Aliases"):
        view.locator(".tabs [aria-current]").press("ArrowRight")
        expect(view.locator(".tabs [aria-current]:focus")).to_have_text(title)
    view.locator("td[data-action]").first.focus()
    lab.press("ArrowDown", "ArrowRight", "Enter")
    expect(view.locator(".item")).to_have_text([re.compile("^%w and %u must alias")])
    lab.press("ArrowLeft", "ArrowUp", "Enter")
    expect(view.locator(".item")).to_have_text([re.compile("^%x and %w may alias")])


def test_the_notebook_keeps_its_own_keys(lab):
    (view,) = lab.views(f"%%llvm --show perf\n{STRIDES}")
    cell = lab.page.locator(".jp-Notebook .jp-Cell").nth(1)
    places = [view.locator("[data-row]").first, view.get_by_role("spinbutton").first]
    for place in places:
        place.press("Escape")
        expect(cell).to_be_focused()
    places[0].press("Control+s")
    lab.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    assert "mlirnb-static" in (lab.root / lab.name).read_text()
    for count, place in enumerate(places, 3):
        place.press("Shift+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(f"[{count}]:")
        expect(view.locator(".tabs button").first).to_be_visible()


def test_the_picker_follows_a_function_whose_name_a_pass_changes(lab):
    (view,) = lab.views(f"%%mlir -p symbol-dce --show ir --function k#1\n{THREE_NAMESAKES}")
    picker, listing = view.get_by_label("Function"), view.locator(".listing")

    def turn_to(stage):
        view.locator(".stages button", has_text=stage).click()
        expect(view.locator(".stages [aria-current]")).to_contain_text(stage)

    turn_to("input")
    expect(picker).to_have_value("k#2")
    expect(listing).to_contain_text("arith.mulf")
    picker.select_option("k#3")
    expect(listing).to_contain_text("arith.divf")
    turn_to("symbol-dce")
    expect(picker).to_have_value("k#2")
    expect(listing).not_to_contain_text("arith.mulf")

    turn_to("input")
    picker.select_option("k#1")
    expect(listing).to_contain_text("arith.addf")
    turn_to("symbol-dce")
    expect(view).to_contain_text("@k#1 of line 2 is gone after symbol-dce")
    picker.select_option(label="All functions")
    expect(view).not_to_contain_text("is gone")


def test_search_counts_and_folds_open_from_either_end(lab):
    (lab.root / "large.mlir").write_text(many_functions(300))
    (view,) = lab.views("%mlir --file large.mlir -p licm")
    rows, current, count = view.locator("[data-row]"), view.locator(".listing .current"), view.locator("output")
    before, more = rows.count(), view.get_by_role("button", name="Show more")
    more.click()
    expect(rows.nth(before + 150)).to_be_attached()
    expect(more).to_be_focused()

    search = view.get_by_label("Search")
    search.press_sequentially("func @scale")
    expect(count).to_have_text("1 of 300")
    lab.press("Enter", "Enter")
    expect(count).to_have_text("3 of 300")
    lab.press(*["ArrowUp"] * 3)
    expect(current).to_contain_text("@scale299(")
    expect(current).to_be_in_viewport()
    assert "".join(current.locator("mark").all_inner_texts()) == "func @scale"
    view.get_by_role("button", name="Next").click()
    expect(count).to_have_text("1 of 300")

    search.fill("nowhere")
    expect(count).to_have_text("No matches")
    search.fill("scale250")
    expect(count).to_have_text("1 of 1")
    before = rows.count()
    view.get_by_role("button", name="Show the first").last.click()
    expect(rows).to_have_count(before + 200)
    view.get_by_role("button", name="Show the last").first.click()
    expect(view.locator("[data-row]", has_text="@scale249(")).to_be_visible()
    expect(current).to_be_in_viewport()

    search.press("Escape")
    expect(count).to_have_count(0)
    view.get_by_label("Function").select_option("scale9")
    expect(view).to_contain_text("1 op hoisted, 1 blocked.")
