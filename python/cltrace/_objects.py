"""What all objects of a scene share: their attributes, materials and removal."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._devices import Shared
from ._looks import Material
from ._structs import Struct, affine, c_string, reals


class Given:
    """An attribute that gives what was last set, and edits the scene when it is set."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: "Object | None", owner: type) -> Any:
        return self if instance is None else instance._given.get(self._name)

    def __set__(self, instance: "Object", value: Any) -> None:
        instance.update(**{self._name: value})


def _frozen(value: Any) -> Any:
    if not (isinstance(value, list) or hasattr(value, "__array__")):
        return value
    array = np.array(value)
    array.flags.writeable = False
    return array


class Object:
    """Something in a scene. Its arrays are read-only copies: assign new ones to change it."""

    __slots__ = ("_scene", "_id", "_given", "_own_materials", "_spare_materials", "_is_removed")
    # Setting one of these makes the others void.
    _LOOKS: ClassVar[tuple[str, ...]] = ("color", "material", "values")
    color = Given()
    material = Given()
    name = Given()
    transform = Given()

    def __init__(self, scene: Shared) -> None:
        self._scene = scene
        self._id = 0
        self._given: dict[str, Any] = {}
        self._own_materials: list[Material] = []
        # They are used again, since a scene never gives a material's place to another.
        self._spare_materials: list[Material] = []
        self._is_removed = False

    @property
    def id(self) -> int:
        """The first of its ids in the id pass and in hits; 0 if it is empty."""
        return self._id

    def _add(self, function: Callable[..., None], *arguments: object) -> None:
        with self._scene.use() as scene:
            before = _core.scene_last_object(scene)
            function(scene, *arguments)
            after = _core.scene_last_object(scene)
        self._id = after if after != before else 0

    def _edit(self, function: Callable[..., None], *arguments: object) -> None:
        with self._scene.use() as scene:
            if self._id:
                function(scene, self._id, *arguments)

    def _diffuse(self, color: ArrayLike) -> int:
        if self._spare_materials:
            self._spare_materials[-1].color = color
            self._own_materials.append(self._spare_materials.pop())
        else:
            self._own_materials.append(Material._add(self._scene, "diffuse", color=color))
        return self._own_materials[-1]._index

    def _one_material(self, given: Mapping[str, Any]) -> int:
        material, color = given.get("material"), given.get("color")
        if material is None:
            return self._diffuse(0.5 if color is None else reals("color", color, 3))
        if not isinstance(material, Material):
            raise TypeError(f"material must come from Scene.add_material, and not be {material!r}")
        return material._index_in(self._scene)

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        """Sends the shape and the look. Returns whether it has chosen its materials anew."""
        if changed & {"color", "material"}:
            self._edit(_core.scene_set_object_material, self._one_material(given))
        return bool(changed & {"color", "material"})

    def _apply(self, changes: Mapping[str, Any], is_new: bool = False) -> None:
        looks = [name for name in self._LOOKS if changes.get(name) is not None]
        if len(looks) > 1:
            raise ValueError(f"give only one of {' and '.join(looks)}")
        given = {k: v for k, v in self._given.items() if not looks or k not in self._LOOKS}
        given |= {name: _frozen(value) for name, value in changes.items()}
        changed = changes.keys() - {"name", "transform"}
        earlier = len(self._own_materials)
        # A failure leaves its own materials unused, and a success may leave the earlier ones so.
        unused = slice(earlier, None)
        try:
            has_painted = bool(changed) and self._write(given, changed, is_new)
            unused = slice(earlier if has_painted else 0)
        finally:
            self._spare_materials += self._own_materials[unused]
            del self._own_materials[unused]
        self._given = given

    def update(self, **changes: Any) -> None:
        """Sets several attributes at once."""
        if self._is_removed:
            raise ValueError("the object was removed")
        for name, value in changes.items():
            if not isinstance(getattr(type(self), name, None), Given):
                raise TypeError(f"{type(self).__name__} has no {name}")
            if value is None:
                raise TypeError(f"{name} cannot be None")
        if "transform" in changes:
            pose = reals("transform", affine("transform", changes["transform"]), 3, 4)
        label = c_string(changes.get("name", ""))
        self._apply({key: value for key, value in changes.items() if key != "transform"})
        if "name" in changes:
            self._edit(_core.scene_name_object, label)
        if "transform" in changes:
            self._edit(_core.scene_move_object, pose)
            self._given["transform"] = _frozen(changes["transform"])

    def remove(self) -> None:
        """Takes it out of the scene. The others keep their ids."""
        self.update()
        self._edit(_core.scene_remove_object)
        self._is_removed = True
        for material in self._own_materials + self._spare_materials:
            material.remove()

    def _send(self, kind: str, struct: Struct, is_new: bool) -> None:
        if is_new:
            self._add(getattr(_core, "scene_add_" + kind), struct)
        else:
            self._edit(getattr(_core, "scene_set_" + kind), struct)

    def _count(self, given: Mapping[str, Any], name: str) -> int:
        """Of its items, which the array of that name has fixed."""
        count = len(self._given[name]) if name in self._given else None
        return len(reals(name, given[name], count, 3))
