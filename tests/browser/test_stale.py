"""Whatever happens to the kernel, no control disagrees with what is shown."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.support import SCALE

NOALIAS = "Arguments never alias"
GATE = """import pathlib, time, mlirnb, xdsl.passes
@mlirnb.register
class Gate(xdsl.passes.ModulePass):
    name = "gate"
    def apply(self, context, module):
        while pathlib.Path("{file}").exists():
            time.sleep(0.05)"""
SLOW_SCRIPTS = """
const create = URL.createObjectURL;
const delay = "await new Promise((done) => setTimeout(done, 3000));";
URL.createObjectURL = (blob) =>
  create(blob.type === "text/javascript" ? new Blob([delay, blob], { type: blob.type }) : blob);
"""


@pytest.mark.parametrize("fate", ["restart", "shutdown", "crash"])
def test_without_its_kernel_a_view_is_static_and_says_so(lab, fate):
    process, cell = lab.notebook("import os; os.getpid()", f"%%mlir --pass licm\n{SCALE}")
    view = cell.locator(".mlirnb:visible")
    view.get_by_label(NOALIAS).check()
    expect(view).to_contain_text("2 ops hoisted")
    if fate == "crash":
        os.kill(int(process.locator(".jp-OutputArea-output").inner_text()), signal.SIGKILL)
        lab.page.get_by_role("button", name="Ok").click()
    else:
        lab.kernel(fate)
    expect(cell).to_contain_text("Run the cell to make the view live again.")
    expect(view).to_contain_text("1 op hoisted")
    expect(view.locator("input, button")).to_have_count(0)
    if fate == "restart":
        lab.command("notebook:run-all-cells")
        view.get_by_label(NOALIAS).check()
        expect(view).to_contain_text("2 ops hoisted")


def held_click(lab, file):
    """A view whose last click waits in a pass for as long as the file is there."""
    _, cell = lab.notebook(GATE.format(file=file.name), f"%%mlir -p gate,licm\n{SCALE}")
    view = cell.locator(".mlirnb:visible")
    expect(view.get_by_label(NOALIAS)).to_be_visible()
    file.touch()
    view.get_by_label(NOALIAS).click()
    expect(view.get_by_role("alert")).to_contain_text("Waiting for the kernel")
    expect(view.get_by_label(NOALIAS)).not_to_be_checked()
    expect(view).to_contain_text("1 op hoisted")
    return view


def test_a_late_answer_moves_the_control_and_the_view_together(lab):
    view = held_click(lab, lab.root / "late")
    (lab.root / "late").unlink()
    expect(view).to_contain_text("2 ops hoisted")
    expect(view.get_by_label(NOALIAS)).to_be_checked()
    expect(view.get_by_role("alert")).to_have_count(0)


def test_an_interrupt_during_a_click(lab):
    view = held_click(lab, lab.root / "interrupted")
    lab.kernel("interrupt")
    expect(view.get_by_role("alert")).to_contain_text("That was interrupted")
    expect(view.get_by_label(NOALIAS)).not_to_be_checked()
    (lab.root / "interrupted").unlink()
    view.get_by_label(NOALIAS).click()
    expect(view).to_contain_text("2 ops hoisted")


def test_a_view_whose_script_loads_too_late_for_anywidget_still_goes_live(lab):
    lab.page.evaluate(f"() => {{ {SLOW_SCRIPTS} }}")
    (view,) = lab.views(f"%%mlir --pass licm\n{SCALE}")
    view.get_by_label(NOALIAS).check()
    expect(view).to_contain_text("2 ops hoisted")
