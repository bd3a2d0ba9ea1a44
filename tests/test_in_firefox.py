"""The first panel in an ordinary Firefox, which Playwright cannot drive: plain WebDriver BiDi."""

import json
import shutil
import subprocess
import time
from contextlib import closing

import pytest
from websocket import create_connection

from helpers.panels.start import first_test_panel
from tests.browser import HELDOUT, LAB_OPTIONS, announced, serving

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="there is no Firefox")]
ARROW_UP = "\ue013"


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def until(self, script):
        """Run the script until it gives true."""
        target, deadline = {"context": self.context}, time.monotonic() + 240
        while time.monotonic() < deadline:
            got = self.ask("script.evaluate", expression=script, target=target, awaitPromise=True)
            if got.get("result", {}).get("value") is True:
                return
            time.sleep(0.3)
        pytest.fail(f"{script} gave {got}")

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.ask("input.performActions", context=self.context, actions=[keyboard])


@pytest.fixture
def tab(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    words = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with (profile / "log").open("w") as log:
        firefox = subprocess.Popen(words, stdout=log, stderr=log)
    try:
        address = announced(r"ws://127\.0\.0\.1:\d+", firefox, profile / "log")
        with closing(create_connection(f"{address}/session", 240, suppress_origin=True)) as socket:
            yield Tab(socket)
    finally:
        firefox.terminate()
        firefox.wait(60)


def test_a_key_moves_the_first_panel(tab, tmp_path):
    book, cell = (
        "jupyterapp.shell.currentWidget",
        "document.querySelector('.jp-Cell.jp-mod-active')",
    )
    pictures = f"[...{cell}.querySelectorAll('img, canvas')].filter(picture => picture.offsetWidth)"

    def shows(seed):
        sentence = json.dumps(first_test_panel().set(seed=seed).refresh().sentence)
        tab.until(f"{cell}.querySelector('[role=status]').textContent == {sentence}")
        tab.until(f"{pictures}.length == 1 && {pictures}[0].matches('canvas[width]')")

    with serving(HELDOUT, tmp_path, *LAB_OPTIONS, "--ip=127.0.0.1") as address:
        tab.ask("browsingContext.navigate", context=tab.context, url=address, wait="complete")
        tab.until(f"{book}.sessionContext.session.kernel.status == 'idle'")
        tab.until(f"""(async ({{content}}) => {{
            content.activeCellIndex = content.widgets.findIndex(
                c => c.model.sharedModel.source.includes('first_test_panel()'));
            await content.scrollToItem(content.activeCellIndex, 'start');
            return jupyterapp.commands.execute('notebook:run-cell').then(() => true);
        }})({book})""")
        shows(seed=1)
        tab.until(f"{cell}.querySelectorAll('[role=slider]')[1].focus() === undefined")
        tab.press(ARROW_UP)
        shows(seed=2)
