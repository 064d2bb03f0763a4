"""The objects of a scene, and their edits."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._devices import Shared
from ._looks import Material
from ._options import load_options
from ._structs import Array, Struct, affine, c_string, each, indices, reals
from ._tables import column


class _Given:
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
    color = _Given()
    material = _Given()
    name = _Given()
    transform = _Given()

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
            if not isinstance(getattr(type(self), name, None), _Given):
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


class _Batch(Object):
    """Shapes that take a material each, and no colour."""

    __slots__ = ("_materials",)
    _materials: Array

    def _choose_materials(self, given: Mapping[str, Any], count: int) -> Array:
        if np.ndim(given.get("color", 0)) < 2:
            return np.full(count, self._one_material(given), np.uint32)
        colors, places = np.unique(reals("color", given["color"], count, 3), False, True, axis=0)
        return np.array([self._diffuse(color) for color in colors], np.uint32).take(places.ravel())

    def _send_painted(
        self, kind: str, struct: Struct, given: Mapping[str, Any], changed: set[str], is_new: bool
    ) -> bool:
        paints = is_new or bool(changed & {"color", "material"})
        materials = (
            self._choose_materials(given, struct.get("count")) if paints else self._materials
        )
        struct.set(materials=materials)
        self._send(kind, struct, is_new)
        self._materials = materials
        return paints


class Spheres(Object):
    __slots__ = ()
    _SCALE = ("colormap", "color_range", "color_scale")
    centers = _Given()
    centers_end = _Given()
    radius = _Given()
    opacity = _Given()
    values = _Given()
    colormap = _Given()
    color_range = _Given()
    color_scale = _Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        count = self._count(given, "centers")
        struct = Struct("spheres", count=count)
        if changed & {"centers", "centers_end"}:
            for name in given.keys() & {"centers", "centers_end"}:
                struct.set(**{name: reals(name, given[name], count, 3)})
        if "radius" in changed and np.ndim(given["radius"]) == 0 and given["radius"] != 0:
            struct.set(radius=given["radius"])
        elif "radius" in changed:
            struct.set(radii=each("radius", given["radius"], count))
        if "opacity" in changed:
            struct.set(opacities=each("opacity", given["opacity"], count))
        has_colors = "color" in changed and np.ndim(given["color"]) > 1
        if has_colors:
            struct.set(colors=reals("color", given["color"], count, 3))
        paints = is_new or bool(changed & {"color", "material"})
        material = self._one_material({} if has_colors else given) if paints else None
        scale = self._scale(given, count) if changed & {"values", *self._SCALE} else None
        struct.set(material=material)
        self._send("spheres", struct, is_new)
        if paints and not is_new and not has_colors:
            self._edit(_core.scene_set_object_material, material)
        try:
            if scale:
                self._edit(_core.scene_color_spheres, *scale)
        except BaseException:
            if is_new:
                self._edit(_core.scene_remove_object)
            raise
        return paints

    def _scale(self, given: Mapping[str, Any], count: int) -> tuple[Struct, int, Struct]:
        if "values" not in given:
            raise ValueError("a colour map, range or scale needs values")
        options = load_options({name: given.get(name) for name in self._SCALE})
        return column("", given["values"], count), count, options


class Cylinders(_Batch):
    __slots__ = ()
    starts = _Given()
    ends = _Given()
    radius = _Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        count = self._count(given, "starts")
        struct = Struct("cylinders", count=count, radii=each("radius", given["radius"], count))
        struct.set(**{"from": reals("starts", given["starts"], count, 3)})
        struct.set(to=reals("ends", given["ends"], count, 3))
        return self._send_painted("cylinders", struct, given, changed, is_new)


class Quads(_Batch):
    __slots__ = ()
    corners = _Given()
    u = _Given()
    v = _Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        count = self._count(given, "corners")
        arrays = {name: each(name, given[name], count, 3) for name in ("corners", "u", "v")}
        struct = Struct("quads", count=count, **arrays)
        return self._send_painted("quads", struct, given, changed, is_new)


class Mesh(Object):
    __slots__ = ()
    vertices = _Given()
    faces = _Given()
    normals = _Given()
    uvs = _Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        vertices = reals("vertices", given["vertices"], None, 3)
        count = len(vertices)
        faces: Array = indices("faces", given["faces"], None, 3)
        struct = Struct("mesh", vertex_count=count, positions=vertices)
        struct.set(triangle_count=len(faces), indices=faces)
        for name, size in ("normals", 3), ("uvs", 2):
            if name in given:
                struct.set(**{name: reals(name, given[name], count, size)})
        if has_colors := np.ndim(given.get("color", 0)) > 1:
            struct.set(colors=reals("color", given["color"], count, 3))
        if is_new and "copies" in given:
            copies = affine("copies", given["copies"]).reshape(-1, 3, 4)
            struct.set(transforms=copies, transform_count=len(copies))
        paints = is_new or bool(changed & {"color", "material"})
        # The colours of vertices scale that of the material.
        material = (
            self._one_material({"color": (1, 1, 1)} if has_colors else given) if paints else 0
        )
        struct.set(material=material)
        if changed != {"material"} or np.ndim(self._given.get("color", 0)) > 1:
            self._send("mesh", struct, is_new)
        if paints and not is_new:
            self._edit(_core.scene_set_object_material, material)
        return paints
