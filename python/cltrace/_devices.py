"""Devices, which stay open since they keep their compiled kernels."""

import functools
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from . import _core
from ._structs import Handle, Struct, c_string


class DeviceInfo(NamedTuple):
    name: str
    kind: str  # "GPU", "accelerator" or "CPU"
    driver: str
    memory_bytes: int


class Shared:
    """A handle that threads take turns with."""

    def __init__(self, name: str, handle: Handle | None) -> None:
        self.name = name
        self.handle = handle
        self._lock = threading.RLock()
        self._is_in_use = False

    @contextmanager
    def use(self) -> Iterator[Handle]:
        with self._lock:
            if self._is_in_use:
                raise ValueError(f"the {self.name} cannot be used from within its own render")
            if self.handle is None:
                raise ValueError(f"the {self.name} is closed")
            try:
                self._is_in_use = True
                yield self.handle
            finally:
                self._is_in_use = False


def _can_link() -> bool:
    """That PoCL links its kernels with the system's tools, and aborts if they are missing."""
    import subprocess

    return os.path.isabs(subprocess.getoutput("gcc -print-file-name=libc.so 2>/dev/null"))


@functools.cache
def offer_packaged_driver() -> None:
    """Points OpenCL at the PoCL of cltrace[cpu], if the system has no driver."""
    import glob

    if os.environ.get("OCL_ICD_VENDORS") or glob.glob("/etc/OpenCL/vendors/*.icd"):
        return
    for folder in sys.path:
        for library in glob.glob(os.path.join(glob.escape(folder), "pyopencl/.libs/libpocl*.so")):
            if _can_link():
                os.environ["OCL_ICD_VENDORS"] = os.path.abspath(library)
            return


def devices() -> list[DeviceInfo]:
    """The OpenCL devices, GPUs first. `device=` takes an index in this list."""
    offer_packaged_driver()
    found = Struct.split_list("device_info", _core.list_devices())
    return [DeviceInfo(*map(device.get, DeviceInfo._fields)) for device in found]


_open_devices: dict[str, Shared] = {}
# A child then opens its own, and is told if it cannot.
os.register_at_fork(after_in_child=_open_devices.clear)


def open_device(selector: object) -> Shared:
    items = selector if isinstance(selector, list | tuple) else [selector or 0]
    text = ",".join(map(str, items))
    if text not in _open_devices:
        offer_packaged_driver()
        _open_devices.setdefault(text, Shared("device", _core.device_open(c_string(text))))
    return _open_devices[text]


@functools.cache
def open_denoiser() -> Shared:
    return Shared("denoiser", _core.denoiser_open())
