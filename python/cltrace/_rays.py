"""The caller's own rays."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._structs import Array, Handle, Struct, each


class Hits(NamedTuple):
    """What each ray hit first. A miss has the id 0, and the distance 0."""

    distance: NDArray[np.floating[Any]]  # in lengths of the direction
    id: NDArray[np.uint32]  # as in the id pass
    primitive: NDArray[np.uint32]  # the triangle in its mesh, or the sphere in its object
    normal: NDArray[np.float32]  # on the side that the ray came from
    uv: NDArray[np.float32]


class Rays:
    """Arrays that are broadcast against each other."""

    def __init__(self, origins: ArrayLike, directions: ArrayLike, **ends: ArrayLike | None) -> None:
        vectors = {"origins": np.asarray(origins), "directions": np.asarray(directions)}
        numbers = {name: np.asarray(value) for name, value in ends.items() if value is not None}
        for name, array in vectors.items():
            if array.shape[-1:] != (3,):
                raise ValueError(f"{name} must have the shape (..., 3), not {array.shape}")
        self._shape = np.broadcast_shapes(
            *(array.shape[:-1] for array in vectors.values()), *(a.shape for a in numbers.values())
        )
        columns = {name: self._column(name, array, 3) for name, array in vectors.items()}
        columns |= {name + "s": self._column(name, array) for name, array in numbers.items()}
        self._type = columns["origins"].dtype
        self._struct = Struct("rays", count=math.prod(self._shape), **columns)

    def _column(self, name: str, array: Array, *item: int) -> Array:
        flat = np.broadcast_to(array, (*self._shape, *item)).reshape(-1, *item)
        return each(name, flat, len(flat), *item)

    def closest(self, renderer: Handle) -> Hits:
        hits = Hits(
            np.empty(self._shape, self._type),
            np.empty(self._shape, np.uint32),
            np.empty(self._shape, np.uint32),
            np.empty((*self._shape, 3), np.float32),
            np.empty((*self._shape, 2), np.float32),
        )
        wanted = Struct("hits", **{name + "s": array for name, array in hits._asdict().items()})
        _core.renderer_trace_arrays(renderer, self._struct, 0, wanted)
        return hits

    def blocked(self, renderer: Handle) -> NDArray[np.bool_]:
        ids = np.empty(self._shape, np.uint32)
        _core.renderer_trace_arrays(renderer, self._struct, 1, Struct("hits", ids=ids))
        return ids.astype(np.bool_)
