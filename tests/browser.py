"""Driving the course in real Jupyter servers, through a browser."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on the PATH")
LAB_OPTIONS = (
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)
HELDOUT = shutil.which("heldout", path=str(Path(sys.executable).parent))
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
]
_PRIVATE_FOLDERS = (
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "IPYTHONDIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
)
PICTURE = ":is(img, canvas):visible"  # a still's, or a live panel's
_NOTEBOOK = "jupyterapp.shell.currentWidget"
expect.set_options(timeout=60_000)


@contextmanager
def serving(*words, theme="JupyterLab Light", subshells="disabled"):
    """Start a Jupyter server that reads none of the user's settings, and yield its address."""
    with TemporaryDirectory() as home:
        environment = {**os.environ, **{name: f"{home}/{name}" for name in _PRIVATE_FOLDERS}}
        settings = Path(environment["JUPYTERLAB_SETTINGS_DIR"], "@jupyterlab", "apputils-extension")
        settings.mkdir(parents=True)
        for name, values in {
            "notification": {"fetchNews": "false"},
            "themes": {"theme": theme},
            "kernels-settings": {"commsOverSubshells": subshells},
        }.items():
            (settings / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
        log = Path(home, "log")
        with log.open("w") as file:
            server = subprocess.Popen(
                [*words, "--no-browser", f"--port={_free_port()}"],
                env=environment,
                cwd=home,
                stdout=file,
                stderr=file,
            )
        try:
            yield announced(r"http://(?:localhost|127\.0\.0\.1):\d+\S*token=\w+", server, log)
        finally:
            server.terminate()
            server.wait(60)


@contextmanager
def new_browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


@contextmanager
def course(folder, command=HELDOUT, theme="JupyterLab Light"):
    """Start `heldout FOLDER` and a browser, and yield a Lab."""
    with serving(command, folder, *LAB_OPTIONS, theme=theme) as address, new_browser() as browser:
        yield Lab(browser, address)


class Lab:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        self.origin, self.token = re.match(r"(http://[^/]+).*token=(\w+)", address).groups()

    def open(self, notebook=None, width=1366, height=900, kernel=True):
        """A page with that notebook, or with whatever the printed address opens."""
        page = self.browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        own = f"{self.origin}/lab/workspaces/{uuid4().hex}/tree/{notebook}.ipynb?token={self.token}"
        page.goto(own if notebook else self.address)
        page.wait_for_function(f"window.jupyterapp && {_NOTEBOOK}?.context?.isReady")
        if kernel:
            wait_until_idle(page)
        return page


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def wait_until_idle(page):
    page.wait_for_function(f"{_NOTEBOOK}.sessionContext.session?.kernel?.status == 'idle'")


def run_all(page):
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)


def cell_with(page, code):
    """Scroll to the last code cell that holds this text, and return it."""
    page.evaluate(
        f"""async code => {{
            const notebook = {_NOTEBOOK}.content;
            notebook.activeCellIndex = notebook.widgets.findLastIndex(
                c => c.model.type == 'code' && c.model.sharedModel.source.includes(code));
            await notebook.scrollToItem(notebook.activeCellIndex, 'start');
        }}""",
        code,
    )
    return page.locator(".jp-CodeCell.jp-mod-active")


def slider(cell, label):
    named = cell.locator(".widget-slider", has=cell.page.get_by_text(label, exact=True))
    return named.locator(".noUi-handle, .ui-slider-handle")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def announced(address, server, log):
    """Wait for a program to print the address where it listens."""
    for _ in range(1200):
        if found := re.search(rf"{address}(?=\s)", log.read_text()):
            return found[0]
        assert server.poll() is None, log.read_text()
        time.sleep(0.1)
    raise TimeoutError(log.read_text())
