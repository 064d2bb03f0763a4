"""Checks arrays, and puts them into the structs of the C API."""

import operator
import os
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

Array: TypeAlias = NDArray[Any]
Path: TypeAlias = str | bytes | os.PathLike[str]
Handle: TypeAlias = object  # a pointer of the C API, which is freed with its last reference


def c_string(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null character")
    return encoded


def _check_shape(name: str, array: Array, shape: tuple[int | None, ...]) -> None:
    if array.ndim != len(shape) or any(
        wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(
            f"{name} must have the shape {str(shape).replace('None', 'N')}, not {array.shape}"
        )


def reals(name: str, value: object, *shape: int | None) -> Array:
    """As packed float32 or float64, with no copy if it is that already. None is any length."""
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must be real numbers, not {array.dtype.name}")
    if array.shape == (0,) and len(shape) > 1 and None not in shape[1:]:
        array = array.reshape(0, *(size or 0 for size in shape[1:]))
    _check_shape(name, array, shape)
    kind = np.float32 if array.dtype == np.float32 else np.float64
    return np.require(array, kind, ["C", "A"])


def doubles(name: str, value: object, *shape: int | None) -> Array:
    return reals(name, value, *shape).astype(np.float64)


def each(name: str, value: object, count: int, *shape: int) -> Array:
    """One for each of `count` items, from that or from one for all."""
    array = np.asarray(value)
    if array.shape == shape:
        array = np.broadcast_to(array, (count, *shape))
    return reals(name, array, count, *shape)


def indices(name: str, value: object, *shape: int | None) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be whole numbers, not {array.dtype.name}")
    _check_shape(name, array, shape)
    in_range = array.size == 0 or 0 <= float(array.min()) <= float(array.max()) < 2**32
    if not in_range or (array.dtype.kind == "f" and (array % 1).any()):
        raise ValueError(f"{name} must be whole numbers from 0")
    return np.array(array, np.uint32, order="C")


def affine(name: str, value: object) -> Array:
    """The top three rows of one matrix of four columns, or of each of a stack."""
    array = np.asarray(value)
    if array.shape[-2:] == (4, 4):
        if not np.allclose(array[..., 3, :], (0, 0, 0, 1)):
            raise ValueError(f"the last row of {name} must be 0, 0, 0, 1")
        array = array[..., :3, :]
    return doubles(name, array, *array.shape[:-2], 3, 4)


def address(buffer: Array | bytes | bytearray) -> int:
    array = buffer if isinstance(buffer, np.ndarray) else np.frombuffer(buffer, np.uint8)
    return int(array.__array_interface__["data"][0])


class _Member(NamedTuple):
    offset: int
    size: int
    type: str


_sizes: dict[str, int] = {}
_layouts: dict[str, dict[str, _Member]] = {}
for _owner, _size, _name, *_member in _core.layouts():
    _sizes[_owner] = _size
    _layouts.setdefault(_owner, {})[_name] = _Member(*_member)


class Struct(bytearray):
    """The bytes of a cltrace_NAME, zero unless given. It keeps alive what they point to."""

    def __init__(self, name: str, data: bytes | bytearray | None = None, /, **members: Any) -> None:
        super().__init__(_sizes["cltrace_" + name] if data is None else data)
        self.members = _layouts["cltrace_" + name]
        self.kept: list[object] = []
        self.set(**members)

    @classmethod
    def split_list(cls, name: str, data: bytearray) -> list["Struct"]:
        size = _sizes["cltrace_" + name]
        return [cls(name, data[start : start + size]) for start in range(0, len(data), size)]

    @classmethod
    def array(cls, values: Array) -> "Struct":
        return cls("array", values=values, type=values.dtype == np.float64)

    def _view(self, member: _Member) -> Array:
        count = member.size // np.dtype(member.type).itemsize
        return np.frombuffer(self, member.type, count, member.offset)

    def set(self, /, **members: Any) -> None:
        """Arrays and pointers must have been checked. None leaves a member as it is."""
        for name, value in members.items():
            member = self.members[name]
            if value is None:
                continue
            if member.type == "array":
                self.kept.append(value)
                self[member.offset : member.offset + member.size] = self.array(value)
            elif member.type in "PB":
                self.kept.append(value)
                self._view(member._replace(type="P"))[0] = address(value)
            elif member.type == "d":
                view = self._view(member)
                view[:] = each(name, value, view.size)
            else:
                self._view(member)[:] = value

    def get(self, name: str) -> Any:
        """A number, a string, or an array of several numbers."""
        member = self.members[name]
        if member.type == "S":
            return text_of(self[member.offset : member.offset + member.size])
        view = self._view(member)
        return view.item() if view.size == 1 else view.copy()


def text_of(characters: bytes | bytearray) -> str:
    return characters.partition(b"\0")[0].decode(errors="replace")


def count_of(name: str, value: Any, least: int = 0) -> int:
    number = operator.index(value)
    if not least <= number < 2**32:
        raise ValueError(f"{name} must be a whole number from {least}, not {number}")
    return number
