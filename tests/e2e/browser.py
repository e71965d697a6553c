"""Headless Chromium, driven over its DevTools pipe. It can reach no network but 127.0.0.1."""

import base64
import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WHY_NO_BROWSER = None if CHROMIUM else "Chromium is not installed: apt-get install chromium"
PATIENCE_S = 120
FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    # Its sandbox starts neither as root nor in most containers, and it opens only our own pages.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
)
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"

Message = dict[str, Any]


class Browser(contextlib.ExitStack):
    """One tab. `problems` and `requests` are those of the page that was opened last."""

    def __init__(self) -> None:
        super().__init__()
        profile = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", str(CHROMIUM)]
        self._process = self.enter_context(
            subprocess.Popen(
                [*command, *FLAGS, f"--user-data-dir={profile}", "about:blank"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"XDG_CONFIG_HOME": profile, "XDG_CACHE_HOME": profile},
                start_new_session=True,
            )
        )
        self.callback(os.killpg, self._process.pid, signal.SIGKILL)
        self._unread = bytearray()
        self._calls = 0
        self._session: Message = {}
        self._events: list[Message] = []
        self._address = ""
        try:
            self._attach()
        except BaseException:
            self.close()
            raise

    def _attach(self) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.emulate()

    def _receive(self) -> Message:
        assert self._process.stdout
        while (end := self._unread.find(0)) < 0:
            ready, _, _ = select.select([self._process.stdout], [], [], PATIENCE_S)
            piece = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
            if not piece:
                raise RuntimeError("Chromium ended or stopped answering")
            self._unread += piece
        message: Message = json.loads(self._unread[:end])
        del self._unread[: end + 1]
        if "method" in message:
            self._events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Message:
        assert self._process.stdin
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params} | self._session
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        result: Message = answer["result"]
        return result

    def _seen(self, method: str) -> list[Message]:
        return [event["params"] for event in self._events if event["method"] == method]

    def emulate(
        self,
        width: int = 1366,
        height: int = 768,
        dark: bool = False,
        media: str = "",
        scripts: bool = True,
    ) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", media=media, features=[scheme])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)

    def load(self, page: Path | str) -> None:
        """A file, or an address."""
        self._events.clear()
        self._address = page.resolve().as_uri() if isinstance(page, Path) else page
        self.call("Page.navigate", url=self._address)
        self._await_load(0)

    def _await_load(self, earlier: int) -> None:
        while self.loads == earlier:
            self._receive()

    def open(self, path: Path) -> float:
        """Returns the seconds from asking for the file until it is loaded and drawn."""
        started = time.monotonic()
        self.load(path)
        self.evaluate(NEXT_FRAME)
        return time.monotonic() - started

    def evaluate(self, expression: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        texts: list[str] = self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter(e => e.checkVisibility()).map(e => e.innerText ?? e.textContent)"
        )
        return texts

    def _press(self, selector: str) -> None:
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center', inline: 'center'}})")
        self.evaluate(NEXT_FRAME)
        box = self.evaluate(f"{element}.getClientRects()[0].toJSON()")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def click(self, selector: str) -> None:
        """With the mouse, so that an element which is covered gets no click."""
        self._press(selector)
        self.evaluate(NEXT_FRAME)

    def follow(self, selector: str) -> None:
        """Clicks on what leads to another page, and waits for that."""
        earlier = self.loads
        self._press(selector)
        self._await_load(earlier)

    def type(self, selector: str, text: str) -> None:
        """In place of what the field holds."""
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self) -> bytes:
        return base64.b64decode(self.call("Page.printToPDF")["data"])

    @property
    def loads(self) -> int:
        """The pages that were loaded since `load` began."""
        return len(self._seen("Page.loadEventFired"))

    @property
    def problems(self) -> list[Message]:
        """Whatever reached the console."""
        kinds = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        return [event for kind in kinds for event in self._seen(kind)]

    @property
    def requests(self) -> list[str]:
        """For anything but the file itself."""
        urls = [event["request"]["url"] for event in self._seen("Network.requestWillBeSent")]
        return [url for url in urls if url != self._address and not url.startswith("data:")]


def seconds_to_open(page: Path) -> float:
    """In a fresh browser, whose own start is not counted."""
    with Browser() as browser:
        return browser.open(page)
