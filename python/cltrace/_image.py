"""A rendered picture and its passes."""

import os
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._devices import Shared
from ._options import OPTIONS
from ._structs import Array, Handle, Path, Struct, c_string

PASSES = ["color", *(OPTIONS["passes"].form or "").split("|")]


def written_by(write: Callable[[bytes], object], name: str) -> bytes:
    """What a function that takes a path would put in a file of that name."""
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, name)
        write(c_string(path))
        with open(path, "rb") as file:
            return file.read()


class _Pixels:
    """The base of an array, which keeps the image's memory alive."""

    def __init__(self, image: Handle, pixels: Struct) -> None:
        self._image = image
        height, width, channels = map(pixels.get, ("height", "width", "channels"))
        self.__array_interface__ = {
            "version": 3,
            "typestr": np.dtype(np.float32).str,
            "data": (pixels.get("values"), True),
            "shape": (height, width, channels) if channels > 1 else (height, width),
        }


class Image:
    """What a render gives. Its passes are read-only float32 arrays, with rows from the top.

    numpy.asarray(image) is uint8, as a PNG would be.
    """

    def __init__(self, handle: Handle) -> None:
        self._shared = Shared("image", handle)

    def _pass(self, name: str) -> NDArray[np.float32]:
        with self._shared.use() as image:
            pixels = Struct("pixels", _core.image_pixels(image, PASSES.index(name)))
        if not pixels.get("values"):
            raise AttributeError(f'the image has no {name}; render it with passes=["{name}"]')
        return np.asarray(_Pixels(image, pixels))

    @property
    def color(self) -> NDArray[np.float32]:
        """Linear RGB; with transparent=True, premultiplied RGBA."""
        return self._pass("color")

    @property
    def depth(self) -> NDArray[np.float32]:
        """Along the camera's axis; 0 where nothing is hit."""
        return self._pass("depth")

    @property
    def id(self) -> NDArray[np.float32]:
        """Of what each pixel's middle sees; 0 where nothing is hit."""
        return self._pass("id")

    @property
    def normal(self) -> NDArray[np.float32]:
        return self._pass("normal")

    @property
    def albedo(self) -> NDArray[np.float32]:
        return self._pass("albedo")

    @property
    def stats(self) -> dict[str, Any]:
        """The device, the counts of rays and samples, and the seconds of each stage."""
        with self._shared.use() as image:
            stats = Struct("stats", _core.image_stats(image))
        return {name.replace(".", "_"): stats.get(name) for name in stats.members}

    def save(self, path: Path, layer: str = "color") -> None:
        """Writes a pass. The extension chooses the format; an .exr takes all the passes."""
        if layer not in PASSES:
            raise ValueError(f"layer must be one of {', '.join(PASSES)}, not {layer!r}")
        with self._shared.use() as image:
            _core.image_write(image, PASSES.index(layer), c_string(path))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("the bytes are made on request; image.color needs no copy")
        array = np.empty(self.color.shape, np.uint8)
        with self._shared.use() as image:
            _core.image_bytes(image, array, array.size)
        return array if dtype is None else array.astype(dtype, copy=False)

    def _repr_png_(self) -> bytes:
        return written_by(self.save, "image.png")

    def __repr__(self) -> str:
        height, width = self.color.shape[:2]
        return f"<cltrace.Image {width}x{height}, {self.stats['samples']} samples>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Image cannot be pickled; send numpy.asarray(image) or image.color")
