"""Cells of source code: their highlighting, errors and line links."""

import re

from playwright.sync_api import expect

from tests.browser.test_editor import expect_selected, source_of
from tests.support import DAMP_C, DAMP_FORTRAN, DAMP_RUST, program

STORE = DAMP_C.split("\n")[2]


def test_a_cell_has_its_compilers_language(lab):
    languages = {
        f"%%llvm -p licm --compile clang-22\n{DAMP_C}": ("c", "//"),
        f"%%llvm --compile='/opt/rustc/clang++ -I a/*'\n{DAMP_C}": ("cpp", "//"),
        f"%%llvm --compile 'clang -x hip'\n{DAMP_C}": ("cpp", "//"),
        f"\n%%llvm --compile rustc\n{DAMP_RUST}": ("rust", "//"),
        f"%%mlir --compile flang\n{DAMP_FORTRAN}": ("fortran", "!"),
        f"%%llvm # --compile clang\n{DAMP_C}": ("llvm", ";"),
    }
    cells = lab.notebook(*languages, run=False)
    for number, (cell, (text, (language, comment))) in enumerate(zip(cells, languages.items(), strict=True), 1):
        expect(cell.locator(".cm-content")).to_have_attribute("data-language", language)
        cell.locator(".cm-line", has_text="damp").click()
        lab.press("Control+/")
        expect(cell.locator(".cm-line", has_text="damp")).to_have_text(re.compile(f"^{comment} "))
        lab.press("Control+/", "Control+a", "Control+/")
        expect(cell.locator(".cm-content")).to_have_attribute("data-language", "python")
        lab.press("Control+/")
        assert source_of(lab, number) == text


def test_the_compilers_errors_are_underlined(lab):
    broken = DAMP_C.replace("< n", "< größe").replace("*rate;", "\t*speed;")
    (cell,) = lab.notebook(f"%%llvm --compile {program('clang')}\n{broken}")
    expect(cell.locator(".mlirnb-error")).to_have_text(["größe", "speed"])


def test_only_a_source_lines_number_goes_to_the_cell(lab):
    (view,) = lab.views(f"\n%%llvm --compile {program('clang')} -p sroa -p licm\n{DAMP_C}")
    view.locator("abbr[title='cell.c:5']").first.click()
    expect_selected(lab.page, STORE)

    row = view.locator("[data-row][aria-expanded]", has_text="wave[i] -=")
    row.focus()
    lab.press("Enter")
    expect(row).to_have_attribute("aria-expanded", "true")
    expect(row).to_be_focused()
    view.get_by_role("button", name="IR", exact=True).click()
    view.locator("abbr:not([title])", has_text=re.compile(r"\d")).first.click()
    expect(lab.page.get_by_role("alert").filter(has_text="a line of the IR")).to_be_visible()


def test_a_source_line_of_a_file_opens_that_file(lab):
    (lab.root / "sources").mkdir()
    (lab.root / "sources/damp.c").write_text(DAMP_C)
    compiled, pasted = lab.views(
        f"%llvm sources/damp.c --compile {program('clang')} -p sroa -p licm -o kept\n"
        "open('damp.ll', 'w').write(kept.ir);",
        "%llvm damp.ll -p licm --show source",
    )
    pasted.locator("abbr[title='damp.c:3']").first.click()
    expect(lab.page.get_by_role("alert").filter(has_text="damp.c:3 is not in the cell or file")).to_be_visible()
    compiled.locator("abbr[title='damp.c:3']").first.click()
    expect(lab.page.locator(".jp-FileEditor")).to_be_visible()
    expect_selected(lab.page, STORE)
