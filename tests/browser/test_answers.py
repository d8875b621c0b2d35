"""What Effects, Aliases, Mapping and Changes answer to real clicks and keys."""

import re

from playwright.sync_api import expect

from tests.analysis.test_aliases_and_effects import HALVES, many_buffers
from tests.views.test_identity_in_views import FOLDABLE, NUMBERED


def name(within, text):
    return within.locator("var").filter(has_text=re.compile(f"^{re.escape(text)}$"))


def line(view, text):
    return view.locator(".listing > div:not(.note)", has_text=text)


def drag_to_end(slider):
    box = slider.bounding_box()
    middle = box["y"] + box["height"] / 2
    mouse = slider.page.mouse
    mouse.move(box["x"] + 4, middle)
    mouse.down()
    mouse.move(box["x"] + box["width"] + 20, middle, steps=4)
    mouse.up()


def test_effects_of_a_half_an_argument_and_a_scalar(lab):
    (view,) = lab.views(f"%%mlir --show effects\n{HALVES}")
    name(view, "%lo").first.click()
    expect(view).to_contain_text("3 ops may touch %lo. 1 read, 1 write, 1 allocation.")
    expect(line(view, "memref.store %x, %lo").locator("em")).to_have_text("W")
    expect(line(view, "memref.store %x, %hi").locator("em")).to_have_text("")
    expect(line(view, "memref.copy %a,").locator("em")).to_have_text("R")
    name(view, "%local").first.click()
    expect(view.locator(".grid tr", has_text="func.call").locator("td").nth(1)).to_have_text("rwf?")
    line(view, "arith.constant 0").focus()
    lab.page.keyboard.press("Enter")
    expect(view).to_contain_text("%c0 is no buffer or pointer.")


def test_a_certain_overlap_and_its_picture(lab):
    (view,) = lab.views(f"%%mlir --show aliases\n{HALVES}")
    expect(view.get_by_alt_text("Parts of %a")).to_be_visible()
    cell = view.locator(".grid tr", has_text="%mid").last.locator("td", has_text="overlap").last
    cell.press("Enter")
    expect(view.locator(".panel", has_text="Why")).to_contain_text("%hi and %mid surely overlap.")


def test_a_picked_pair_stays_while_the_matrix_turns(lab):
    (view,) = lab.views(f"%%mlir --show aliases\n{many_buffers(22)}")
    why = view.locator(".panel", has_text="Why")
    drag_to_end(view.get_by_role("slider", name="Skip rows"))
    expect(view).to_contain_text("rows 12 to 21 of 21, columns 1 to 10 of 21")
    expect(why).to_have_count(0)
    view.locator(".grid tr").last.locator("td").nth(1).click()
    expect(why).to_contain_text("%b0 and %b21 do not alias.")
    drag_to_end(view.get_by_role("slider", name="Skip columns"))
    expect(view).to_contain_text("columns 12 to 21 of 21")
    name(view.locator(".listing"), "%b5").first.click()
    expect(view.locator(".grid th").nth(1)).to_have_text("%b5")
    expect(why).to_contain_text("%b0 and %b21 do not alias.")


def test_mapping_marks_one_of_several_namesakes(lab):
    (view,) = lab.views(f"%%mlir -p split-wide-ints\n{NUMBERED}")
    name(line(view, "%0 = arith.xori %arg0"), "%0").click()
    expect(view.locator(".panel").first).to_contain_text("%0 : i64 becomes 2 values")
    expect(line(view, "%0 = arith.addi %arg0").locator(".g1")).to_have_count(0)
    assert set(view.locator(".g1 var").all_text_contents()) == {"%0", "%v0.lo", "%v0.hi"}
    expect(view.locator(".listing > .info")).to_have_count(3)


def test_the_left_side_of_changes_has_histories(lab):
    (view,) = lab.views(f"%%mlir -p cse\n{FOLDABLE}")
    view.get_by_label("Side by side").check()
    expect(view.locator(".listing.two")).to_be_visible()
    line(view, "%dead =").locator("b").click()
    expect(view.locator(".note")).to_contain_text("cse removes it")
    line(view, "arith.xori %a, %b").locator("b").click()
    expect(view.locator(".note")).to_contain_text("Later, cse rewrote it")
