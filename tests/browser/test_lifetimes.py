"""A click on a bar of the chart of lifetimes selects its buffer."""

from playwright.sync_api import expect

from tests.browser.test_saved import open_page
from tests.views.test_buffers_view import chain


def test_a_click_on_a_bar_selects_its_buffer(lab):
    (view,) = lab.views(f"%%mlir --show buffers\n{chain(3)}")
    view.locator(".life").nth(1).click()
    expect(view.locator(".note", has_text="A buffer of")).to_contain_text(
        "allocated on line 5, and is needed until line 8"
    )
    expect(view.locator(".listing .same").first).to_have_text("%e1")
    expect(view.locator(".chosen")).to_contain_text("%e1")
    view.locator(".life").nth(1).press("Enter")
    expect(view.locator(".chosen")).to_have_count(0)
    view.locator(".listing var", has_text="%v2").first.click()
    expect(view.locator(".chosen")).to_contain_text("%e2")


def test_a_long_chart_stays_where_it_was_scrolled_to(lab):
    (view,) = lab.views(f"%%mlir --show buffers\n{chain(60)}")
    view.locator(".life").last.click()
    expect(view.locator(".chosen")).to_contain_text("%e59")
    assert view.locator(".lifetimes").evaluate("chart => chart.scrollTop") > 0


def test_a_bar_lights_up_its_buffer_with_no_kernel(page, tmp_path):
    view = open_page(page, tmp_path, chain(3), "--show", "buffers")
    view.locator(".life").nth(1).click()
    expect(view.locator(".listing .same").first).to_have_text("%e1")
