"""Rays against a mesh, from NumPy to NumPy, against the Embree casters of Open3D and trimesh.

PYTHONPATH=build/python "$(scripts/install-python-peers)" bench/python_rays.py MESH [RAYS]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import open3d
import trimesh
from trimesh.ray.ray_pyembree import RayMeshIntersector

import cltrace

RUNS = 5


def casters(mesh: Any, origins: Any, directions: Any) -> dict[str, Callable[[], Any]]:
    """Each gives which rays hit. Open3D gets its rays in its own layout, at no cost."""
    scene = cltrace.Scene()
    scene.add_mesh(mesh.vertices, mesh.faces)
    theirs = open3d.t.geometry.RaycastingScene()
    theirs.add_triangles(np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32))
    rays = open3d.core.Tensor(np.hstack([origins, directions]))
    intersector = RayMeshIntersector(mesh)
    return {
        "cltrace": lambda: scene.trace(origins, directions).id > 0,
        "Open3D": lambda: np.isfinite(theirs.cast_rays(rays)["t_hit"].numpy()),
        "trimesh": lambda: intersector.intersects_first(origins, directions) >= 0,
    }


def ray_sets(mesh: Any, count: int) -> dict[str, tuple[Any, Any]]:
    rng = np.random.default_rng(0)
    middle, size = mesh.bounds.mean(axis=0), mesh.scale
    side = round(count**0.5)
    grid = np.stack(np.meshgrid(*[np.linspace(-0.35, 0.35, side)] * 2, [-1]), -1).reshape(-1, 3)
    outward = rng.normal(size=(count, 3))
    around = middle + size * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    return {
        "From a camera": (np.tile(middle + (0, 0, size), (len(grid), 1)), grid),
        "Scattered": (around, rng.uniform(mesh.bounds[0], mesh.bounds[1], (count, 3)) - around),
    }


def main() -> None:
    mesh = trimesh.load(sys.argv[1], force="mesh")
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    print(f"{len(mesh.faces)} triangles, {count} rays")
    for title, rays in ray_sets(mesh, count).items():
        calls = casters(mesh, *(array.astype(np.float32) for array in rays))
        # The first calls build the trees.
        hits = {name: call() for name, call in calls.items()}
        runs: dict[str, list[float]] = {name: [] for name in calls}
        for _ in range(RUNS):
            for name, call in calls.items():
                start = time.perf_counter()
                call()
                runs[name].append(time.perf_counter() - start)
        seconds = {name: statistics.median(times) for name, times in runs.items()}
        print(title + ":", ", ".join(f"{name} {1000 * s:.1f} ms" for name, s in seconds.items()))
        ratio = min(seconds["Open3D"], seconds["trimesh"]) / seconds["cltrace"]
        print(
            f"  {ratio:.2f} times as fast as the faster; {hits['cltrace'].mean():.0%} hit, and"
            f" {np.mean(hits['cltrace'] == hits['Open3D']):.4%} agree with Open3D"
        )


if __name__ == "__main__":
    main()
