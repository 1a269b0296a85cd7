"""Drives a headless Chromium through its DevTools pipe, with a real pointer and keyboard."""

import base64
import json
import os
import shutil
import subprocess

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--lang=en-US"]


class Browser:
    """`troubles` gathers the uncaught exceptions of its pages. A dialog is a failure."""

    def __init__(self, folder):
        if not (program := shutil.which("chromium")):
            pytest.skip("Chromium is not installed")
        flags = [*FLAGS, f"--user-data-dir={folder}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It reads file descriptor 3 and writes to 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.troubles, self._unread, self._session = [], b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.resize(1200, 700)

    def close(self):
        self.process.communicate(json.dumps({"id": 1, "method": "Browser.close"}).encode() + b"\0")

    def _receive(self):
        while b"\0" not in self._unread:
            assert (chunk := self.process.stdout.read1()), "Chromium has ended"
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Page.javascriptDialogOpening", message
        if message.get("method") == "Runtime.exceptionThrown":
            self.troubles.append(message["params"])
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self._session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self._receive()):
            pass
        assert "error" not in message, message
        return message["result"]

    def ask(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        self.ask("document.readyState == 'complete' || new Promise((done) => addEventListener('load', () => done()))")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.ask("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def set_theme(self, name):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": name}])

    def click(self, element):
        """`element` is an expression for it."""
        area = self.ask(f"({element}).getBoundingClientRect().toJSON()")
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="none" if kind == "mouseMoved" else "left",
                      clickCount=1, x=area["x"] + area["width"] / 2, y=area["y"] + area["height"] / 2)

    def press(self, key, with_control=False):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=2 * with_control)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def save_screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
