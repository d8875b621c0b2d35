"""The JupyterLab extension."""

import re
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.pausing import pausing_pass
from tests.support import SCALE, STRIDES

STORE = SCALE.split("\n")[8]


def source_of(lab, number):
    return lab.page.evaluate("n => jupyterapp.shell.currentWidget.model.cells.get(n).sharedModel.getSource()", number)


def static_views(lab, *sources):
    """Cells whose views have been drawn and will not be swapped for widgets under a click."""
    _, *cells = lab.notebook("%config IRMagics.widgets = False", *sources)
    for cell in cells:
        expect(cell.locator(".mlirnb").first).to_be_visible()
    return cells


def click_the_stores_number(cell):
    cell.locator(".mlirnb:visible .bad abbr").click()


def expect_selected(page, text):
    page.wait_for_function("text => getSelection().toString() === text", arg=text)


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


@pytest.mark.parametrize(("text", "language"), [(f"\n%%mlir\n#map = 1\n// why\n{SCALE}", "mlir"), (f"%%llvm\n{STRIDES}", "llvm")], ids=["mlir", "llvm"])  # fmt: skip
def test_a_whole_cell_is_commented_out_as_python_and_back(lab, text, language):
    (cell,) = lab.notebook(text, run=False)
    editor = cell.locator(".cm-content")
    expect(editor).to_have_attribute("data-language", language)
    editor.click()
    lab.press("Control+a", "Control+/")
    expect(editor).to_have_attribute("data-language", "python")
    assert all(line.startswith("# ") for line in source_of(lab, 1).split("\n") if line)
    lab.press("Control+/")
    expect(editor).to_have_attribute("data-language", language)
    assert source_of(lab, 1) == text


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


def test_each_fault_is_underlined_at_its_word_and_only_in_its_own_text(lab):
    typo = SCALE.replace("%v, %wi", "%v, %typo")
    words = {
        f"%%mlir -p cse,lcim\n{SCALE}": ["lcim"],
        f"\n\n%%mlir --pas licm\n{SCALE}": ["--pas"],
        "x = 1\n%mlir --file 'no 🙂.mlir' -p cse": ["'no 🙂.mlir'"],
        f"\n%%mlir\n{typo}// -----\n{SCALE}// -----\n{SCALE.replace('%p, %aa', '%p, %bb')}": ["%typo", "%bb"],
        f"%%mlir\n{SCALE[:-2]}": ["{"],
        "text = ''\n%mlir --from text \\\n  -p cse \\\n  -pnope": ["nope"],
        "text = '  broken'\n%mlir --from text": [],
    }
    first = lab.page.locator(".jp-Notebook .jp-Cell").first
    cells = lab.notebook(*words, run=False)
    for cell, wanted in zip([first, *cells], [[], *words.values()], strict=True):
        cell.locator(".cm-line").first.click()
        lab.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\d"))
        expect(cell.locator(".mlirnb-error")).to_have_text(wanted)


def test_a_line_number_of_a_live_view_goes_to_that_line_of_the_cell(lab):
    (view,) = lab.views(f"\n\n%%mlir --pass licm\n{SCALE}")
    expect(view.locator(".bad abbr")).to_have_text("12")
    view.locator(".bad abbr").click()
    expect_selected(lab.page, STORE)


def test_a_line_link_follows_edits_until_its_line_is_gone(lab):
    (cell,) = static_views(lab, f"%%mlir --pass licm\n{SCALE}")
    cell.locator(".cm-line").first.click()
    lab.press("End", "Enter", "Enter", "Enter")
    click_the_stores_number(cell)
    expect_selected(lab.page, STORE)
    lab.press("End")
    lab.page.keyboard.type(" // kept")
    click_the_stores_number(cell)
    expect_selected(lab.page, f"{STORE} // kept")
    lab.press("Backspace", "Backspace")
    click_the_stores_number(cell)
    expect(lab.page.get_by_role("alert").filter(has_text="Line 10 cannot be found")).to_be_visible()
    expect_selected(lab.page, "")


def test_in_a_reopened_notebook_only_an_unedited_cell_has_line_links(lab):
    same, edited = static_views(lab, *[f"%%mlir --pass licm\n{SCALE}"] * 2)
    edited.locator(".cm-line").first.click()
    lab.press("End", "Enter")
    lab.command("docmanager:save")
    lab.start()
    lab.open(lab.name)
    click_the_stores_number(edited)
    expect(lab.page.get_by_role("alert").filter(has_text="Run it again")).to_be_visible()
    click_the_stores_number(same)
    expect_selected(lab.page, STORE)


def test_a_line_link_opens_the_file_wherever_the_kernel_has_gone(lab, tmp_path):
    (lab.root / "größe").mkdir()
    (lab.root / "größe/k.mlir").write_text(f"// größe\n{SCALE}", encoding="utf-8-sig", newline="\r\n")
    (lab.root / "k.mlir").write_text("// not this one")
    (tmp_path / "far.mlir").write_text(SCALE)
    near, far = static_views(lab, "%cd größe\n%mlir k.mlir -p licm", f"%mlir {tmp_path}/far.mlir -p licm")
    click_the_stores_number(far)
    expect(lab.page.get_by_role("alert").filter(has_text="outside the folder")).to_be_visible()
    click_the_stores_number(near)
    expect(lab.page.locator(".jp-FileEditor")).to_be_visible()
    expect_selected(lab.page, STORE)
    lab.press("Control+Home", "Enter", "Enter")
    lab.open(lab.name)
    click_the_stores_number(near)
    expect_selected(lab.page, STORE)


@pytest.mark.parametrize(
    ("typed", "body", "completed"),
    [
        ("%%mlir --pass split-wi", "", "%%mlir --pass split-wide-ints"),
        ("%mlir --file tab", "", "%mlir --file 'tab me.mlir'"),
        ("%mlir --file sub/my", "", "%mlir --file sub/'my k.mlir'"),
        ("%%mlir -p engine:symbol-dc", "", "%%mlir -p engine:symbol-dce"),
        ("%%mlir --function sc", f"\n{SCALE}", "%%mlir --function scale"),
    ],
    ids=["pass", "path", "path in a folder", "engine's pass", "function"],
)
def test_tab_completes(lab, typed, body, completed):
    (lab.root / "sub").mkdir(exist_ok=True)
    for name in ("tab me.mlir", "sub/my k.mlir"):
        (lab.root / name).write_text(SCALE)
    listing, cell = lab.notebook("%mlir --list-passes licm", body)
    expect(listing).to_contain_text("Hoist loop-invariant")
    cell.locator(".cm-line").first.click()
    lab.page.keyboard.type(typed)
    expect(cell.locator(".jp-mod-completer-enabled")).to_have_count(1)
    lab.press("Tab")
    expect(lab.page.locator(".jp-Completer-item:visible")).to_have_count(1)
    lab.press("Enter")
    expect(cell.locator(".cm-line").first).to_have_text(completed)


def test_copy_magic_line_keeps_the_checks(lab):
    for option in ("--check", "--check-prefix CHECK,MORE"):
        lab.start()
        (view,) = lab.views(f"%%mlir -p cse -p licm {option}\n// CHECK: return\n// MORE: }}\n{SCALE}")
        view.get_by_role("button", name="Copy magic line").click()
        expect(view).to_contain_text("Copied")
        assert lab.page.evaluate("navigator.clipboard.readText()") == f"%%mlir --pass cse --pass licm {option}"


def run_all_until_paused(lab, signal):
    _, cell, last = lab.notebook(pausing_pass(signal), f"%%mlir -p pause\n{SCALE}", "print(6 * 7)", run=False)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(cell).to_contain_text("mlirnb: pause (1 of 1)")
    return cell, last


def test_an_interrupt_prints_one_line_and_stops_run_all(lab):
    cell, last = run_all_until_paused(lab, "never")
    cell.locator(".cm-line").first.click()
    lab.press("Escape")
    expect(lab.page.locator(".jp-Notebook")).to_have_class(re.compile("jp-mod-commandMode"))
    lab.press("i", "i")
    expect(cell.locator(".jp-OutputArea")).to_have_text("mlirnb: interrupted")
    expect(last.locator(".jp-InputPrompt")).not_to_contain_text("*")
    expect(last).not_to_contain_text("42")


def test_a_slow_cell_leaves_nothing_that_nbconvert_warns_of(lab):
    _, last = run_all_until_paused(lab, "go on")
    (lab.root / "go on").touch()
    expect(last).to_contain_text("42")
    lab.command("docmanager:save")
    command = [sys.executable, "-m", "nbconvert", "--to", "html", lab.root / lab.name]
    assert (
        "not able to be represented" not in subprocess.run(command, check=True, capture_output=True, text=True).stderr
    )
