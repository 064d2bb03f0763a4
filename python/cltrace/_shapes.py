"""Spheres, cylinders, quads and meshes, from arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._objects import Given, Object
from ._options import load_options
from ._structs import Array, Struct, affine, each, indices, reals
from ._tables import column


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
    centers = Given()
    centers_end = Given()
    radius = Given()
    opacity = Given()
    values = Given()
    colormap = Given()
    color_range = Given()
    color_scale = Given()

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
    starts = Given()
    ends = Given()
    radius = Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        count = self._count(given, "starts")
        struct = Struct("cylinders", count=count, radii=each("radius", given["radius"], count))
        struct.set(**{"from": reals("starts", given["starts"], count, 3)})
        struct.set(to=reals("ends", given["ends"], count, 3))
        return self._send_painted("cylinders", struct, given, changed, is_new)


class Quads(_Batch):
    __slots__ = ()
    corners = Given()
    u = Given()
    v = Given()

    def _write(self, given: Mapping[str, Any], changed: set[str], is_new: bool) -> bool:
        count = self._count(given, "corners")
        arrays = {name: each(name, given[name], count, 3) for name in ("corners", "u", "v")}
        struct = Struct("quads", count=count, **arrays)
        return self._send_painted("quads", struct, given, changed, is_new)


class Mesh(Object):
    __slots__ = ()
    vertices = Given()
    faces = Given()
    normals = Given()
    uvs = Given()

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
