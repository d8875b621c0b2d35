"""The Run view in JupyterLab."""

from playwright.sync_api import expect

from tests.running_cases import AFFINE_LICM, SHIFT


def test_the_verdict_goes_and_comes_back_with_its_pipeline(lab):
    (view,) = lab.views(f"%%mlir -p cse,{AFFINE_LICM},canonicalize --run\n{SHIFT}")
    expect(view.get_by_role("status").first).to_contain_text(f"Differs. {AFFINE_LICM} changes")
    expect(view.locator(".stages [aria-current]")).to_contain_text("differs")
    expect(view.get_by_alt_text("Differing: 10 of 4 × 4")).to_be_visible()
    view.get_by_label(AFFINE_LICM).uncheck()
    expect(view).to_contain_text("have not been run")
    expect(view).not_to_contain_text("differs")
    view.get_by_label(AFFINE_LICM).check()
    expect(view).to_contain_text("The smallest input found")
