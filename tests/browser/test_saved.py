"""A view outlives its kernel: reopened, exported, or written as a page."""

import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support import RATIO, SCALE, STRIDES, many_functions


def saved_notebook(lab, *sources):
    lab.views(*sources or [f"%%mlir --pass licm\n{SCALE}"])
    lab.command("docmanager:save")
    lab.kernel("shutdown")
    return lab.root / lab.name


def lose_trust(path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("Changed elsewhere."))
    nbformat.write(notebook, path)


def open_page(page, folder, source, *options):
    command = [sys.executable, "-m", "mlirnb", "-", *options, "--format", "html"]
    (folder / "page.html").write_bytes(subprocess.run(command, input=source.encode(), capture_output=True).stdout)
    page.goto((folder / "page.html").as_uri())
    return page.locator(".mlirnb:visible")


def expect_one_static_view(page):
    expect(page.locator(".mlirnb:visible")).to_have_count(1)
    expect(page.locator(".mlirnb")).to_contain_text("Stays in the %j loop")
    page.wait_for_timeout(3000)
    assert "model not found" not in page.inner_text("body") and "Loading widget" not in page.inner_text("body")


@pytest.mark.parametrize(("trusted", "new_kernel"), [(True, False), (False, False), (True, True)])
def test_reopened(lab, trusted, new_kernel):
    path = saved_notebook(lab)
    assert path.stat().st_size < 30_000
    if not trusted:
        lose_trust(path)
    lab.start()
    lab.open(path.name, kernelPreference={"shouldStart": new_kernel, "canStart": new_kernel})
    expect_one_static_view(lab.page)
    assert lab.page.locator(".mlirnb-static style").count() == trusted
    expect(lab.page.locator(".mlirnb .warn")).to_have_css("background-color", "rgba(227, 179, 65, 0.17)")


def test_untrusted_columns_stay_apart_and_margins_stay_with_their_op(lab):
    path = saved_notebook(lab, f"%%mlir -p split-wide-ints\n{RATIO}", f"%%llvm --show perf\n{STRIDES}")
    lose_trust(path)
    lab.start()
    lab.open(path.name, kernelPreference={"shouldStart": False, "canStart": False})
    mapping, perf = (lab.page.locator(".listing").nth(at) for at in (0, 1))
    expect(perf).to_be_visible()
    expect(lab.page.locator(".mlirnb-static style")).to_have_count(0)
    before, after = (mapping.locator(side, has_text="@ratio").bounding_box() for side in (".left", ".right"))
    assert before["y"] == after["y"] and before["x"] + before["width"] <= after["x"] + 1
    lab.page.set_viewport_size({"width": 800, "height": 2400})
    is_inside_its_row = "note => note.getBoundingClientRect().bottom <= note.parentNode.getBoundingClientRect().bottom"
    assert set(perf.locator("small").evaluate_all(f"notes => notes.map({is_inside_its_row})")) == {True}


def test_exported_by_nbconvert(lab):
    path = saved_notebook(lab)
    command = [sys.executable, "-m", "nbconvert", "--to", "html", path]
    assert "Warning" not in subprocess.run(command, check=True, capture_output=True, text=True).stderr
    page = lab.page.context.new_page()
    page.route("https://**", lambda route: route.abort())  # nbconvert's page asks for MathJax
    page.goto(path.with_suffix(".html").as_uri())
    expect_one_static_view(page)
    starts = [page.locator(".listing b", has_text=name).first.bounding_box()["x"] for name in ("for", "store")]
    assert starts[1] > starts[0] + 20


def test_the_stand_alone_page(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    view = open_page(page, tmp_path, SCALE, "-p", "licm,lower-affine")
    expect(view).to_contain_text("Ops by dialect")
    view.get_by_role("button", name="Hoisting").click()
    expect(view).to_contain_text("1 op hoisted")
    view.get_by_role("button", name="Aliases").click()
    view.get_by_role("button", name="input").click()
    view.get_by_role("button", name="may", exact=True).press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("Arguments %x and %w may be one buffer")
    assert len(requests) == 1


def test_a_page_says_what_it_leaves_out(page, tmp_path):
    view = open_page(page, tmp_path, many_functions(400))
    expect(view.locator(".notice")).to_contain_text("200 of 5,200 lines are left out")
    expect(view.locator(".fold")).to_have_css("cursor", "auto")
    expect(view.locator(".fold button")).to_have_count(0)


def test_two_columns_follow_each_other_where_they_do_not_fit(page, tmp_path):
    page.set_viewport_size({"width": 600, "height": 1200})
    listing = open_page(page, tmp_path, RATIO, "-p", "split-wide-ints").locator(".listing")
    last_before, first_after = listing.locator(".left:visible").last, listing.locator(".right").first
    assert last_before.bounding_box()["y"] < first_after.bounding_box()["y"]
    assert first_after.bounding_box()["width"] > 500
