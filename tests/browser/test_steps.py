"""The steps of a built-in pipeline, and the stages of a long log, by click and by key."""

import re

from playwright.sync_api import expect

from tests.support import TWO_LOOPS, long_log

OPTIMIZE = f"%%llvm --pass default<O2> --show changes\n{TWO_LOOPS}"


def current(view, row=".steps"):
    return view.locator(f"{row} [aria-current]")


def test_a_stage_opens_into_steps_that_have_every_view(lab):
    (view,) = lab.views(OPTIMIZE)
    opener = view.get_by_role("button", name="Steps of default<O2>")
    opener.focus()
    lab.press("Enter")
    expect(current(view)).to_have_text("sroa")
    expect(opener).to_be_focused()
    first = current(view).get_attribute("data-value")

    current(view).focus()
    lab.press("ArrowRight")
    expect(current(view)).not_to_have_attribute("data-value", first)
    expect(current(view)).to_be_focused()
    lab.press("ArrowLeft")
    expect(current(view)).to_have_attribute("data-value", first)

    steps = view.get_by_label("Go to step")
    steps.select_option(label=steps.get_by_text("loop-rotate on first").first.text_content())
    expect(current(view)).to_have_text("loop-rotate")
    for tab in ("Effects", "Aliases", "IR"):
        view.get_by_role("button", name=tab, exact=True).click()
        expect(current(view, ".tabs")).to_have_text(tab)
        expect(current(view)).to_have_text("loop-rotate")
    view.locator("[data-row] b", has_text="fmul").first.click()
    expect(view.locator(".note")).to_contain_text("instcombine rewrote it")

    opener.click()
    expect(view.locator(".steps")).to_have_count(0)
    expect(current(view, ".stages")).to_contain_text("default<O2>")


def test_the_pipeline_view_filters_and_leads_to_its_steps(lab):
    (view,) = lab.views(OPTIMIZE.replace("changes", "pipeline"))
    rows = view.locator("[data-action=step]")
    everything = rows.count()
    view.get_by_label("Function").select_option("second")
    expect(rows).not_to_have_count(everything)
    in_function = rows.count()
    assert in_function < everything

    line = view.get_by_role("spinbutton", name="Line")
    line.fill(str(OPTIMIZE.split("\n").index("  %product = fadd float %as_float, %by") + 1))
    expect(rows).not_to_have_count(in_function)
    line.fill("")
    expect(rows).to_have_count(in_function)

    rows.filter(has_text="loop-rotate").first.click()
    expect(current(view, ".tabs")).to_have_text("Changes")
    expect(current(view)).to_have_text("loop-rotate")
    view.get_by_role("button", name="Pipeline", exact=True).click()
    rows.get_by_role("button").first.focus()
    lab.press("ArrowDown")
    expect(rows.get_by_role("button").nth(1)).to_be_focused()
    rows.get_by_role("button", name="sroa").first.focus()
    lab.press("Enter")
    expect(current(view)).to_have_text("sroa")


def test_any_stage_of_a_long_log_is_within_reach(lab):
    (lab.root / "long.log").write_text(long_log(2000))
    (view,) = lab.views("%llvm long.log --show changes")
    stages = view.get_by_label("Go to stage")
    stages.select_option("1000")
    expect(view.locator(".listing")).to_contain_text(re.compile(r"%x, 1000\b"))
    assert view.locator(".bar").bounding_box()["height"] < 100
    current(view, ".stages").focus()
    lab.press("ArrowRight")
    expect(stages).to_have_value("1001")
    stages.focus()
    lab.press("ArrowDown")
    expect(view.locator(".listing")).to_contain_text(re.compile(r"%x, 1002\b"))
    expect(stages).to_be_focused()
