import os
import signal

import pytest
from hypothesis import settings

from mlirnb.errors import Error
from mlirnb.pipeline import job

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Under CI every outside program is installed, so a skip would hide a test."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped under CI: {report.longrepr[2]}"
    return report


def pytest_collection_modifyitems(items):
    """A browser or a kernel can miss a deadline on a busy machine. The summary lists each test that ran twice."""
    for item in items:
        if item.path.parent.name == "browser" or item.path.name == "test_stress.py":
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture
def interruptible():
    """A job that a shell runs in the background starts with interrupts ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture(autouse=True, scope="session")
def own_passes_leave_valid_ir():
    """Outside the tests, the engine verifies only what others' passes leave."""
    run_step = job.run_step

    def run_and_verify(stage, step):
        result = run_step(stage, step)
        if step.is_own:
            try:
                result.verify()
            except Error as error:
                # Not an `Error`, which a test may expect.
                pytest.fail(f"{step.spec} left IR that the engine refuses: {error}")
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(job, "run_step", run_and_verify)
        yield
