"""A real JupyterLab on the loopback interface, driven through Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time
from itertools import count

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import program

expect.set_options(timeout=30_000)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_NOT_OURS = (
    "jupyterlab-manager/static",  # ipywidgets, of any widget in a reopened notebook
    "widget model not found",
    "[anywidget] Failed to initialize model",  # on a slow start, from which a view recovers
    "Could not restore the debugger state",  # JupyterLab, when a kernel dies
)
_numbers = count()


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=_OFFLINE)


@pytest.fixture(scope="package")
def server(tmp_path_factory, browser):
    root, home, token = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("home"), secrets.token_hex()
    folders = {name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")}
    settings = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')  # its prompt covers buttons
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
        *("--expose-app-in-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options], cwd=root, env=os.environ | folders, stderr=log
        )
    try:
        for _ in range(600):
            time.sleep(0.1)
            if "is running at" in (home / "log").read_text():
                break
        info = json.loads(next(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text())
        yield info["url"], token, root
    finally:
        process.terminate()
        process.wait()


class Lab:
    def __init__(self, page, url, token, root):
        self.page, self.url, self.token, self.root = page, url, token, root

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def start(self):
        self.page.goto(f"{self.url}lab/workspaces/test{next(_numbers)}?token={self.token}")
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def kernel(self, method):
        """Calls `restart`, `interrupt` or `shutdown`, as the Kernel menu does once its dialog is confirmed."""
        context = "jupyterapp.shell.currentWidget.sessionContext"
        calls = {"restart": "restartKernel()", "interrupt": "session.kernel.interrupt()", "shutdown": "shutdown()"}
        self.page.evaluate(f"async () => {{ await {context}.{calls[method]} }}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def open(self, name, **arguments):
        self.command("docmanager:open", path=name, **arguments)

    def notebook(self, *sources, run=True):
        """Opens a new notebook with these cells after `%load_ext`, and gives the cells."""
        self.name = f"notebook{next(_numbers)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in ("%load_ext mlirnb", *sources)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.root / self.name)
        self.open(self.name)
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        if run:
            self.command("notebook:run-all-cells")
        return [self.page.locator(".jp-Notebook .jp-Cell").nth(at + 1) for at in range(len(sources))]

    def views(self, *sources):
        """The live view of each cell."""
        views = [cell.locator(".mlirnb:visible") for cell in self.notebook(*sources)]
        for view in views:
            expect(view.locator(".tabs button").first).to_be_visible()
        return views


@pytest.fixture
def page(browser):
    """Fails the test if the page reports an error."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 2400}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    yield page
    seen = list(errors)
    context.close()
    assert not [error for error in seen if not any(own in error for own in _NOT_OURS)]


@pytest.fixture
def lab(page, server):
    lab = Lab(page, *server)
    lab.start()
    yield lab
    # Kernels that pile up slow the later tests down.
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
