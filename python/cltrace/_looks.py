"""Materials and lights."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._devices import Shared
from ._structs import Struct, c_string, doubles


def choice(name: str, value: str, names: tuple[str, ...]) -> int:
    if value not in names:
        raise ValueError(f"{name} must be one of {', '.join(names)}, not {value!r}")
    return names.index(value)


class _Record:
    """An entry in one of a scene's lists, whose members are read and set as attributes."""

    __slots__ = ("_scene", "_index", "_is_removed")
    _KIND: ClassVar[str]
    _TYPES: ClassVar[tuple[str, ...]]

    def __init__(self, scene: Shared, index: int) -> None:
        self._scene = scene
        self._index = index
        self._is_removed = False

    @classmethod
    def _fill(cls, struct: Struct, members: Mapping[str, Any]) -> Struct:
        for name, value in members.items():
            if name not in struct.members:
                raise TypeError(f"a {cls._KIND} has no {name}; it has {', '.join(struct.members)}")
            struct.set(**{name: choice(name, value, cls._TYPES) if name == "type" else value})
        return struct

    def _index_in(self, scene: Shared) -> int:
        if self._is_removed or scene is not self._scene:
            raise ValueError(f"the {self._KIND} was removed, or belongs to another scene")
        return self._index

    def _call(self, function: Any, *arguments: object) -> None:
        with self._scene.use() as scene:
            function(scene, self._index_in(self._scene), *arguments)

    def _read(self) -> Struct:
        struct = Struct(self._KIND)
        self._call(getattr(_core, "scene_get_" + self._KIND), struct)
        return struct

    def update(self, **members: Any) -> None:
        """Changes several members at once."""
        self._call(getattr(_core, "scene_set_" + self._KIND), self._fill(self._read(), members))

    def remove(self) -> None:
        self._call(getattr(_core, "scene_remove_" + self._KIND))
        self._is_removed = True

    def __getattr__(self, name: str) -> Any:
        if name not in Struct(self._KIND).members:
            raise AttributeError(f"a {self._KIND} has no {name}")
        value = self._read().get(name)
        if name == "type":
            return self._TYPES[value]
        return tuple(value.tolist()) if isinstance(value, np.ndarray) else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            self.update(**{name: value})


class Material(_Record):
    """Its attributes, such as color and roughness, are those of cltrace_material."""

    __slots__ = ()
    _KIND = "material"
    _TYPES = ("diffuse", "metal", "glass", "light", "pbr")

    @classmethod
    def _add(cls, scene: Shared, type: str, **members: Any) -> "Material":
        usual = Struct("material", _core.default_material(choice("type", type, cls._TYPES)))
        struct = cls._fill(usual, members)
        index = np.zeros(1, np.uint32)
        with scene.use() as handle:
            _core.scene_add_material(handle, struct, index)
        return cls(scene, index.item())

    def set_texture(
        self,
        name: str,
        pixels: ArrayLike | None,
        *,
        wrap: str = "repeat",
        nearest: bool = False,
        transform: ArrayLike | None = None,
    ) -> None:
        """On meshes with uvs, scales the member of that name by uint8 pixels. None removes it."""
        texture = None
        if pixels is not None:
            array = np.ascontiguousarray(pixels)
            if array.dtype != np.uint8:
                raise TypeError(f"a texture must be uint8, not {array.dtype.name}")
            if array.ndim not in (2, 3) or max(array.shape) >= 2**32:
                raise ValueError(f"a texture needs rows, columns and channels, not {array.shape}")
            height, width, channels = np.atleast_3d(array).shape
            texture = Struct("texture", bytes=array, width=width, height=height, channels=channels)
            texture.set(
                wrap=choice("wrap", wrap, ("repeat", "clamp", "mirror")),
                nearest=nearest,
                transform=None if transform is None else doubles("transform", transform, 2, 3),
            )
        self._call(_core.scene_set_texture, c_string(name), texture)


class Light(_Record):
    """Its attributes are type, position, direction, color, angle, inner_angle and range."""

    __slots__ = ()
    _KIND = "light"
    _TYPES = ("point", "spot", "sun")

    @classmethod
    def _add(cls, scene: Shared, **members: Any) -> "Light":
        struct = cls._fill(Struct("light"), members)
        with scene.use() as handle:
            _core.scene_add_light(handle, struct)
            return cls(scene, _core.scene_last_light(handle))
