"""Exceptions and warnings."""

import re
import sys
import warnings
from types import FrameType


class Error(Exception):
    """A file could not be read or written, a device failed, or memory ran out."""


class InputWarning(UserWarning):
    """Something had to be guessed or left out."""


Error.__module__ = InputWarning.__module__ = "cltrace"

# What the library's messages mean for a Python program.
_ADVICE = {
    "no OpenCL platform": 'pip install "cltrace[cpu]" also brings PoCL, which works where gcc can '
    "link a program (apt install gcc libc6-dev)",
    "was forked after": 'With multiprocessing, use get_context("spawn") or "forkserver"',
}


def exception_for(is_bad_argument: bool, message: str) -> Exception:
    """Called by the extension module for each status but success."""
    message = re.sub(r"(?<= )--([a-z][a-z-]*)", lambda name: name[1].replace("-", "_"), message)
    message = message.replace("device reference", 'device="reference"')
    for symptom, advice in _ADVICE.items():
        if symptom in message:
            message += ". " + advice
    return ValueError(message) if is_bad_argument else Error(message)


def warn(message: str, strict: bool = False) -> None:
    """Blames the line that called the package."""
    if strict:
        raise Error(message)
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)
