"""A view outlives its kernel: reopened, exported, or written as a page."""

import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support import SCALE


def saved_notebook(lab):
    lab.views(f"%%mlir --pass licm\n{SCALE}")
    lab.command("docmanager:save")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    return lab.root / lab.name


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
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_markdown_cell("Changed elsewhere."))
        nbformat.write(notebook, path)
    lab.start()
    lab.open(path.name, kernelPreference={"shouldStart": new_kernel, "canStart": new_kernel})
    expect_one_static_view(lab.page)
    assert lab.page.locator(".mlirnb-static style").count() == trusted
    expect(lab.page.locator(".mlirnb .warn")).to_have_css("background-color", "rgba(227, 179, 65, 0.17)")


def test_exported_by_nbconvert(lab):
    path = saved_notebook(lab)
    subprocess.run([sys.executable, "-m", "nbconvert", "--to", "html", path], check=True, capture_output=True)
    page = lab.page.context.new_page()
    page.route("https://**", lambda route: route.abort())  # nbconvert's page asks for MathJax
    page.goto(path.with_suffix(".html").as_uri())
    expect_one_static_view(page)


def test_the_stand_alone_page(page, tmp_path):
    command = [sys.executable, "-m", "mlirnb", "-", "-p", "licm,lower-affine", "--format", "html"]
    (tmp_path / "page.html").write_bytes(subprocess.run(command, input=SCALE.encode(), capture_output=True).stdout)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "page.html").as_uri())
    view = page.locator(".mlirnb:visible")
    expect(view).to_contain_text("Ops by dialect")
    view.get_by_role("button", name="Hoisting").click()
    expect(view).to_contain_text("1 op hoisted")
    view.get_by_role("button", name="Aliases").click()
    view.get_by_role("button", name="input").click()
    expect(view).to_contain_text("Arguments %x and %w may be one buffer")
    assert len(requests) == 1
