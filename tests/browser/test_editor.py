"""The JupyterLab extension."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support import SCALE, STRIDES


def test_a_cell_changes_language_as_its_first_line_is_typed(lab):
    (cell,) = lab.notebook("\nreturn (%x)", run=False)
    editor, keyboard = cell.locator(".cm-content"), lab.page.keyboard
    expect(editor).to_have_attribute("data-language", "python")
    editor.click()
    for name, comment in (("mlir", "//"), ("llvm", ";")):
        keyboard.press("Control+Home")
        keyboard.press("Shift+End")
        keyboard.type(f"%%{name}")
        expect(editor).to_have_attribute("data-language", name)
        keyboard.press("Control+End")
        expect(editor.locator(".cm-matchingBracket")).to_have_count(2)
        keyboard.press("Control+/")
        expect(editor).to_contain_text(f"{comment} return")
        keyboard.press("Control+/")


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [("a.mlir", SCALE, "mlir"), ("a.fir", SCALE, "mlir"), ("a.ll", STRIDES, "llvm")],
    ids=["mlir", "fir", "ll"],
)
def test_files_are_highlighted(lab, name, text, language):
    (lab.root / name).write_text(text)
    lab.open(name)
    expect(lab.page.locator(".jp-FileEditor .cm-content")).to_have_attribute("data-language", language)


def test_markdown_fences_are_highlighted(lab):
    cells = [nbformat.v4.new_markdown_cell(f"```mlir\n{SCALE}```\n```llvm\n{STRIDES}```")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), lab.root / "fences.ipynb")
    lab.open("fences.ipynb", kernelPreference={"shouldStart": False, "canStart": False})
    for language, word in (("mlir", "affine.for"), ("llvm", "getelementptr")):
        expect(lab.page.locator(f"code.language-{language} span[class]", has_text=word).first).to_have_text(word)


def test_an_error_is_underlined_until_the_cell_is_edited(lab):
    (cell,) = lab.notebook(f"%%mlir\n{SCALE.replace('%v, %wi', '%v, %typo')}")
    expect(cell.locator(".mlirnb-error")).to_have_text("%typo")
    expect(cell.locator(".jp-OutputArea")).not_to_contain_text("Traceback")
    cell.locator(".cm-content").click()
    lab.page.keyboard.type(" ")
    expect(cell.locator(".mlirnb-error")).to_have_count(0)


def test_a_line_number_goes_to_that_line_of_the_cell(lab):
    (view,) = lab.views(f"%%mlir --pass licm\n{SCALE}")
    view.locator(".bad abbr").click()
    assert "affine.store %q" in lab.page.evaluate("getSelection().toString()")


def test_tab_completes_a_pass_name(lab):
    (cell,) = lab.notebook("%mlir --list-passes licm")
    expect(cell).to_contain_text("Hoist loop-invariant")
    cell.locator(".cm-content").fill("%%mlir --pass split-wi")
    lab.page.wait_for_timeout(500)
    lab.page.keyboard.press("Tab")
    expect(
        lab.page.locator(".jp-Completer, .jp-Cell .cm-content").filter(has_text="split-wide-ints").first
    ).to_be_visible()
