"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from served import PATIENCE


class Browser:
    """One tab. `complaints` has its script's exceptions, and what its policy blocked."""

    def __init__(self, folder: Path) -> None:
        options = [
            "--headless",
            "--remote-debugging-pipe",
            f"--user-data-dir={folder}",
            # Its sandbox does not run as root or in most containers. It opens only our own page.
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread = b""
        self.count = 0
        self.session: dict[str, str] = {}
        self.complaints: list[Any] = []
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.call("Browser.grantPermissions", permissions=clipboard)
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        self.process.communicate()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            piece = os.read(self.process.stdout.fileno(), 1 << 20)
            assert piece, "Chromium has ended, or the package chromium is not installed"
            self.unread += piece
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.count += 1
        request = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.count:
            details = message.get("params", {})
            if (
                "exceptionDetails" in details
                or details.get("entry", {}).get("source") == "security"
            ):
                self.complaints.append(details)
        assert "error" not in message, message
        return message["result"]

    def resize(self, width: int, height: int, is_phone: bool = False) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 2 if is_phone else 1}
        self.call("Emulation.setDeviceMetricsOverride", **metrics, mobile=is_phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_phone)

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait(self, script: str) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (value := self.evaluate(script)):
            assert time.monotonic() < deadline and not self.complaints, (script, self.complaints)
            time.sleep(0.04)
        return value

    def open(self, address: str) -> None:
        self.call("Page.navigate", url=address)
        self.wait(f"location.href == {json.dumps(address)} && document.title.includes('·')")

    def place(self, selector: str, x: float = 0.5, y: float = 0.5) -> dict[str, float]:
        """In the window, of a point that is given in shares of the element."""
        box = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            element.getBoundingClientRect().toJSON();
        }}""")
        assert box["width"] > 0, f"{selector} is hidden"
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def mouse(self, kind: str, place: dict[str, float], **more: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", **place, **more)

    def click(self, selector: str, x: float = 0.5, y: float = 0.5, times: int = 1) -> None:
        place = self.place(selector, x, y)
        # The page tells a double click by these times, however slow the machine is.
        more = {"button": "left", "timestamp": time.time()}
        for count in range(1, times + 1):
            self.mouse("Pressed", place, clickCount=count, **more)
            self.mouse("Released", place, clickCount=count, **more)

    def drag(self, across: float, down: float, button: str = "left") -> None:
        start = self.place("canvas")
        self.mouse("Pressed", start, button=button, clickCount=1)
        for share in (0.5, 1):
            place = {"x": start["x"] + share * across, "y": start["y"] + share * down}
            self.mouse("Moved", place, button=button, buttons=1 if button == "left" else 2)
        self.mouse("Released", place, button=button, clickCount=1)

    def touch(self, *steps: list[tuple[float, float]]) -> None:
        """Each step has the fingers' places, in pixels from the middle of the picture."""
        middle = self.place("canvas")
        for i, fingers in enumerate([*steps, []]):
            points = [{"x": middle["x"] + x, "y": middle["y"] + y} for x, y in fingers]
            kind = "touchStart" if i == 0 else "touchMove" if points else "touchEnd"
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    def press(self, key: str, **more: Any) -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, **more)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
