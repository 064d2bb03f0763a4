"""Loads a cltrace scene file into Mitsuba 3, for the materials that both define alike."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

Json = dict[str, Any]


def read_scene(path: Path) -> Json:
    data = path.read_bytes()
    scene: Json = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    return scene


def rgb(color: list[float]) -> Json:
    return {"type": "rgb", "value": color}


def surface(material: Json) -> Json:
    """The BSDF and the emitter."""
    if material["type"] == "light":
        black = {"type": "diffuse", "reflectance": rgb([0, 0, 0])}
        return {"bsdf": black, "emitter": {"type": "area", "radiance": rgb(material["emission"])}}
    if material["type"] == "diffuse":
        lambert = {"type": "diffuse", "reflectance": rgb(material.get("color", [0.5] * 3))}
        return {"bsdf": {"type": "twosided", "bsdf": lambert}}
    if material == {"type": "glass"}:
        return {"bsdf": {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}}
    if material == {"type": "metal"}:
        return {"bsdf": {"type": "twosided", "bsdf": {"type": "conductor", "material": "none"}}}
    raise ValueError(f"Mitsuba has no exact match for {material}")


def quad_mesh(quads: list[Json], material: Json) -> Any:
    """One mesh for all the quads of a material, which is what Mitsuba renders fastest."""
    corner, u, v = (
        np.array([quad[key] for quad in quads], np.float32) for key in ("corner", "u", "v")
    )
    points = np.stack([corner, corner + u, corner + u + v, corner + v], axis=1)
    faces = 4 * np.arange(len(quads))[:, None] + np.array([0, 1, 2, 0, 2, 3])
    properties = mi.Properties()
    for name, part in surface(material).items():
        properties[name] = mi.load_dict(part)
    mesh = mi.Mesh("quads", 4 * len(quads), 2 * len(quads), props=properties)
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"] = points.ravel()
    parameters["faces"] = faces.ravel().astype(np.uint32)
    parameters.update()
    return mesh


def sensor(camera: Json, size: tuple[int, int], sampler: str) -> Json:
    look = mi.ScalarTransform4f().look_at(camera["from"], camera["at"], [0, 1, 0])
    film = {"type": "hdrfilm", "width": size[0], "height": size[1], "rfilter": {"type": "box"}}
    lens = {"type": "perspective", "fov": camera["fov"], "fov_axis": "y", "to_world": look}
    return lens | {"film": film, "sampler": {"type": sampler}}


def environment_map(path: Path) -> Json:
    # Mitsuba has -Z at the map's edge, and cltrace in its middle.
    turn = mi.ScalarTransform4f().rotate([0, 1, 0], 180)
    return {"type": "envmap", "filename": str(path), "to_world": turn, "mis_compensation": True}


def load(path: Path, size: tuple[int, int], sampler: str, sky: Path | None = None) -> Any:
    scene = read_scene(path)
    parts: Json = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 50},
        "sensor": sensor(scene["camera"], size, sampler),
    }
    if not sky and "environment" in scene:
        sky = path.parent / scene["environment"]["file"]
    if sky:
        parts["sky"] = environment_map(sky)
    quads = defaultdict(list)
    for index, shape in enumerate(scene["objects"]):
        if shape["type"] == "quad":
            quads[shape["material"]].append(shape)
        else:
            ball = {key: shape[key] for key in ("type", "center", "radius")}
            parts[f"object{index}"] = ball | surface(scene["materials"][shape["material"]])
    for name, group in quads.items():
        parts[f"quads_{name}"] = quad_mesh(group, scene["materials"][name])
    return mi.load_dict(parts)
