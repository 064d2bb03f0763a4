"""The Python calls that growth.py times, each in a process of its own: growth_calls.py NAME SIZE"""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from synthetic import copper, scattered, terrain

import cltrace

TINY: dict[str, Any] = {"resolution": (64, 48), "samples": 1}


def spheres_at_once(scene: cltrace.Scene, count: int) -> None:
    points = scattered(count)
    scene.add_spheres(points, radius=0.3, values=points[:, 0])


def spheres_moved(scene: cltrace.Scene, count: int) -> None:
    balls = scene.add_spheres(scattered(count), radius=0.3)
    for _ in range(3):
        scene.render(**TINY)
        balls.centers = balls.centers + 0.01


def cylinders_at_once(scene: cltrace.Scene, count: int) -> None:
    scene.add_cylinders(scattered(count), scattered(count) + 0.5, radius=0.1)


def one_mesh(scene: cltrace.Scene, count: int) -> None:
    scene.add_mesh(*terrain(count))


def copies_of_mesh(scene: cltrace.Scene, count: int) -> None:
    copies = np.tile(np.eye(4), (count, 1, 1))
    copies[:, :3, 3] = scattered(count)
    scene.add_mesh(*terrain(200), copies=copies)


def objects_one_by_one(scene: cltrace.Scene, count: int) -> list[Any]:
    return [scene.add_spheres(place[None], radius=0.3) for place in scattered(count)]


def objects_moved(scene: cltrace.Scene, count: int) -> None:
    for i, ball in enumerate(objects_one_by_one(scene, count)):
        ball.transform = np.eye(4) + np.eye(4, k=3)
        ball.name = f"ball {i}"


def objects_removed(scene: cltrace.Scene, count: int) -> None:
    for ball in objects_one_by_one(scene, count)[:-100]:
        ball.remove()


def textured_meshes(scene: cltrace.Scene, count: int) -> None:
    vertices, faces = terrain(8)
    for place in scattered(count):
        material = scene.add_material("pbr")
        for level in (100, 200):
            material.set_texture("color", np.full((4, 4, 3), level, np.uint8))
        scene.add_mesh(vertices + place, faces, uvs=vertices[:, ::2], material=material)


def lights_one_by_one(scene: cltrace.Scene, count: int) -> None:
    spheres_at_once(scene, 100)
    for place in scattered(count):
        scene.add_light("point", position=place)


def map_from_array(scene: cltrace.Scene, count: int) -> None:
    height = math.isqrt(count // 2)
    scene.set_environment(np.random.default_rng(0).random((height, 2 * height, 3), np.float32))


def rays(scene: cltrace.Scene, count: int) -> None:
    one_mesh(scene, 10_000)
    scene.trace((0.5, 1, 0.5), np.random.default_rng(0).normal(size=(count, 3)))


def renders(scene: cltrace.Scene, count: int) -> None:
    spheres_at_once(scene, 100)
    for _ in range(count):
        np.asarray(scene.render(**TINY))


def table_with_bonds(_: cltrace.Scene, count: int) -> None:
    atoms = copper(count)[0]
    cltrace.render(atoms, columns={"q": atoms[:, 0]}, color_by="q", bond_cutoff=2.8, **TINY)


CALLS: dict[str, tuple[int, Callable[[cltrace.Scene, int], object]]] = {
    "Python: spheres": (100_000, spheres_at_once),
    "Python: spheres that are moved": (100_000, spheres_moved),
    "Python: cylinders": (100_000, cylinders_at_once),
    "Python: triangles": (100_000, one_mesh),
    "Python: copies of a mesh": (30_000, copies_of_mesh),
    "Python: objects, added one by one": (3000, objects_one_by_one),
    "Python: objects, moved and named": (3000, objects_moved),
    "Python: objects, removed": (3000, objects_removed),
    "Python: textured meshes": (2000, textured_meshes),
    "Python: lights": (3000, lights_one_by_one),
    "Python: texels of a map": (800_000, map_from_array),
    "Python: rays": (300_000, rays),
    "Python: renders": (100, renders),
    "Python: atoms with bonds": (30_000, table_with_bonds),
}

if __name__ == "__main__":
    with cltrace.Scene() as own:
        CALLS[sys.argv[1]][1](own, int(sys.argv[2]))
        own.render(**TINY)
