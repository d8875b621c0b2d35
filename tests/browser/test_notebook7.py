"""Notebook 7, which the same server serves: one document to a browser tab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.test_editor import STORE, click_the_stores_number, expect_selected
from tests.support import SCALE


@pytest.fixture
def page(browser):
    """Notebook 7 reports errors of its own as it starts, so only ours count."""
    pytest.importorskip("notebook")
    context, errors = browser.new_context(viewport={"width": 1280, "height": 2400}), []
    context.on("weberror", lambda failure: errors.append(failure.error.stack))
    yield context.new_page()
    context.close()
    assert not [error for error in errors if "extensions/mlirnb" in error]


def test_views_underlines_and_line_links(page, server):
    url, token, root = server
    (root / "seven").mkdir()
    (root / "seven.mlir").write_text(SCALE)
    sources = [
        "%load_ext mlirnb",
        f"%%mlir -p licm\n{SCALE}",
        "%mlir ../seven.mlir -p licm",
        f"%%mlir -p lcim\n{SCALE}",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)), metadata=kernel)
    nbformat.write(notebook, root / "seven/seven.ipynb")
    page.goto(f"{url}notebooks/seven/seven.ipynb?token={token}")
    expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    _, own, from_file, failed = (page.locator(".jp-Notebook .jp-Cell").nth(at) for at in range(len(sources)))

    expect(own.locator(".cm-content")).to_have_attribute("data-language", "mlir")
    expect(failed.locator(".mlirnb-error")).to_have_text("lcim")
    for cell in (own, from_file):
        expect(cell.get_by_role("button", name="Aliases")).to_be_visible()
    click_the_stores_number(own)
    expect_selected(page, STORE)
    own.get_by_role("button", name="Aliases").click()
    expect(own.locator(".mlirnb:visible")).to_contain_text("Arguments %x and %w may be one buffer")
    with page.context.expect_page() as opened:
        click_the_stores_number(from_file)
    expect_selected(opened.value, STORE)
