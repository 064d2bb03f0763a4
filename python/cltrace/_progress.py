"""A progress bar for terminals and notebooks."""

import sys
import time
from collections.abc import Mapping
from typing import Any

_FIRST_SECONDS = 0.5
_PAUSE_SECONDS = 0.2
_WIDTH = 30


class Progress:
    """Of one or more pictures. Those that are quickly done draw nothing."""

    def __init__(self, options: Mapping[str, Any], picture_count: int) -> None:
        wish = options.get("progress")
        self._report = wish if callable(wish) else None
        if wish is None and sys.stderr and not options.get("quiet"):
            wish = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._has_bar = bool(wish) and not self._report
        self._picture_count = picture_count
        self._start = time.monotonic()
        self._next_time = self._start + _FIRST_SECONDS
        self._drawn_length = 0
        self.pictures_done = 0

    def __call__(self, share_of_picture: float) -> None:
        share = (self.pictures_done + share_of_picture) / self._picture_count
        if self._report:
            self._report(share)
        elif self._has_bar and share > 0 and (now := time.monotonic()) >= self._next_time:
            self._next_time = now + _PAUSE_SECONDS
            left = (now - self._start) * (1 - share) / share
            self._draw(f"[{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}, {left:.0f} s left")

    def _draw(self, line: str) -> None:
        # Notebooks know a carriage return, but no code to erase a line.
        ending = "" if line else "\r"
        print("\r" + line.ljust(self._drawn_length), end=ending, file=sys.stderr, flush=True)
        self._drawn_length = len(line)

    def erase(self) -> None:
        if self._drawn_length:
            self._draw("")
