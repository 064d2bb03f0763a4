"""Starts cltrace serve, and speaks to it as its page does. The benchmark uses this too."""

import http.client
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

PATIENCE = 120  # seconds; kernels may have to be compiled
State = dict[str, Any]


class Client:
    """One tab. It keeps the last state and picture that it was sent."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.port, self.folder = parts.port, parts.path
        self.version = 0
        self.state: State = {}
        self.picture = b""

    def request(
        self, method: str, path: str, body: bytes | None = None, **headers: str
    ) -> tuple[int, bytes]:
        """A path that starts with a slash gets no token."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE)) as connection:
            whole = path if path.startswith("/") else self.folder + path
            connection.request(method, whole, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def get(self, path: str) -> bytes:
        status, body = self.request("GET", path)
        assert status == 200, body
        return body

    def post(self, path: str, request: dict[str, Any]) -> Any:
        status, body = self.request("POST", path, json.dumps(request).encode())
        assert status == 200, body
        return json.loads(body)

    def change(self, request: dict[str, Any]) -> int:
        return int(self.post("change", request)["change"])

    def read_news(self) -> bool:
        """Returns whether a picture came."""
        head, state, picture = self.get(f"news?after={self.version}").split(b"\n", 2)
        self.version, self.state = json.loads(head)["version"], json.loads(state)
        self.picture = picture or self.picture
        return bool(picture)

    def wait(self, holds: Callable[[State], Any]) -> State:
        deadline = time.monotonic() + PATIENCE
        while not (self.state and holds(self.state)):
            assert time.monotonic() < deadline, self.state
            self.read_news()
        return self.state

    def finish(self, change: int = 0) -> State:
        """Waits for the finished picture of that change, or of a later one."""
        self.wait(lambda state: state["change"] >= change and state["activity"] == "done")
        assert self.state["picture"]["change"] >= change, self.state["error"]
        return self.state


class Server:
    def __init__(self, *arguments: str, program: str = "cltrace") -> None:
        device = os.environ.get("CLTRACE_TEST_DEVICE", "0")
        self.process = subprocess.Popen(
            [program, "serve", "--device", device, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert self.process.stdout and self.process.stderr
        self.address = self.process.stdout.readline().decode().strip()
        assert self.address, self.process.stderr.read()
        self.messages = ""

    def close(self) -> None:
        """It must have lasted until now."""
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)
            self.messages = self.process.communicate()[1].decode(errors="replace")
        assert self.process.returncode == 130, self.messages
