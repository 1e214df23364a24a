"""Drives the page as a user does: by the names of its controls, with a mouse or with fingers."""

import contextlib
import functools
import os
import re
import shutil
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PATIENCE_S = int(os.environ.get("PATIENCE_S", "240"))

# WebGL 2 in software, and no traffic of the browser's own.
FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"]
WITH_WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]

# Notes each device that the page opens, so that a test can lose it, and how long its longest task has taken.
WATCHER = """
globalThis.devices = [];
if (globalThis.GPUAdapter) {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (wanted) {
    devices.push(await request.call(this, wanted));
    return devices.at(-1);
  };
}
globalThis.longestTask = 0;
new PerformanceObserver((tasks) => {
  longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });
"""


def launch(playwright, with_webgpu, density=1):
    program = os.environ.get("CHROMIUM") or shutil.which("google-chrome") or shutil.which("chromium")
    assert program, "the tests need Chromium or Chrome: put it on the path, or name it in CHROMIUM"
    # A density that is only emulated leaves a canvas's size in device pixels as it was, which no real screen does.
    flags = [*FLAGS, *WITH_WEBGPU * with_webgpu, f"--force-device-scale-factor={density}"]
    return playwright.chromium.launch(executable_path=program, args=flags)


@contextlib.contextmanager
def serving(folder):
    """A plain file server on the loopback address. Gives its address."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def is_an_error(said):
    """The program's errors, and WebGL's, come to the console as warnings."""
    return said.type == "error" or said.text.startswith(("ERROR", "WebGL: INVALID"))


class Tab:
    def __init__(self, browser, base, size=(1280, 720), touch=False, density=1):
        self.base = base
        self.touch = touch
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=touch,
            is_mobile=touch,
            device_scale_factor=density,
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.context.set_default_timeout(1000 * PATIENCE_S)
        self.context.add_init_script(WATCHER)
        self.requests = []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda said: is_an_error(said) and self.errors.append(said.text))
        self.devtools = self.context.new_cdp_session(self.page)

    def open(self, link="", device="auto"):
        self.page.goto(f"{self.base}?controls&device={device}{link}")
        return self.started()

    def started(self):
        self.find("^Sheet$")
        return self

    def follow(self, link):
        self.page.evaluate("(link) => { location.hash = link; }", link[link.index("#") :])
        self.settle()

    def controls(self):
        listed, cover = self.page.evaluate(
            "[globalThis.controls?.(), document.querySelector('#cover:not([hidden]) button:not([hidden])')"
            " && document.getElementById('words').textContent]"
        )
        assert not cover, cover
        return (listed or {}).get("controls", [])

    def names(self):
        return [control["name"] for control in self.controls()]

    def find(self, pattern, enabled=False):
        """Waits for a control whose name matches. Of several, it takes the lowest on the page."""
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            found = [one for one in self.controls() if re.search(pattern, one["name"]) and one["box"][2] > 0]
            found = [one for one in found if one["enabled"] or not enabled]
            if found:
                return max(found, key=lambda one: one["box"][1])
            self.page.wait_for_timeout(30)
        raise AssertionError(f"nothing matches {pattern!r} among {self.names()}; errors: {self.errors}")

    def read(self, pattern):
        """The first group of the pattern."""
        return re.search(pattern, self.find(pattern)["name"])[1]

    def settle(self, frames=3):
        for _ in range(frames):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def place(self, name, across=0.5, down=0.5):
        left, top, right, bottom = self.find(f"^{re.escape(name)}$", enabled=True)["box"]
        return left + across * (right - left), top + down * (bottom - top)

    def press(self, *names):
        for name in names:
            at = self.place(name)
            # A menu or a dialog takes a frame or two to find its place.
            while self.settle(2) or at != (at := self.place(name)):
                pass
            (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*at)
            self.settle()

    def type_into(self, name, text):
        _, top, right, bottom = self.find(f"^{name}$")["box"]
        # The field follows its label.
        self.page.mouse.click(right + 30, (top + bottom) / 2)
        self.settle()
        self.page.keyboard.press("Control+A")
        self.page.keyboard.type(text)
        self.settle()
        self.page.keyboard.press("Enter")
        self.settle()

    def fingers(self, kind, *places):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def stroke(self, start, end):
        """From one place on the sheet to another, each from 0 to 1."""
        start, end = self.place("The sheet", *start), self.place("The sheet", *end)
        if self.touch:
            # The browser times this itself. A wait between the press and the move would make it a hold.
            way = {"x": start[0], "y": start[1], "xDistance": end[0] - start[0], "yDistance": end[1] - start[1]}
            self.devtools.send("Input.synthesizeScrollGesture", {**way, "gestureSourceType": "touch"})
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end)
            self.settle(2)
            self.page.mouse.up()
        self.settle()

    def download(self, folder, *names):
        self.press(*names)
        with self.page.expect_download() as coming:
            self.press("Download")
        path = folder / coming.value.suggested_filename
        coming.value.save_as(path)
        return path

    def drop(self, *paths):
        x, y = self.place("Race")
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ["dragEnter", "dragOver", "drop"]:
            self.devtools.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})
        self.page.wait_for_timeout(300)
        self.settle()

    def pause(self):
        if self.find("^(Pause|Play)$")["name"] == "Pause":
            self.press("Pause")

    def state_hash(self):
        self.pause()
        if "Details of this sheet" not in self.names():
            self.press("Measure")
        if not any("in cells of" in name for name in self.names()):
            self.press("Details of this sheet")
        return self.read("State hash ([0-9a-f]{16})")

    def device(self):
        self.press("Details")
        name = self.read("Computing on (.*)")
        self.press("Details")
        return name
