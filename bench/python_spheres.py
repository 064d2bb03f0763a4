"""Moving spheres, from NumPy to NumPy, against fresnel's path tracer at equal error.

Both draw diffuse spheres under an even white sky, to bytes. Error is the mean square in linear
light against that renderer's own converged image, as in equal_error.py.

PYTHONPATH=build/python "$(scripts/install-python-peers)" bench/python_spheres.py
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import fresnel
import numpy as np

import cltrace

# From centres, samples and a seed to the picture's bytes, and a function that gives it in floats.
Renderer = Callable[[Any, int, int], tuple[Any, Callable[[], Any]]]
RADIUS = 0.5
COLOR = (0.6, 0.6, 0.6)


def with_cltrace(centers: Any, size: int, eye: Any, height: float) -> Renderer:
    scene = cltrace.Scene()
    scene.set_sky(1)
    balls = scene.add_spheres(centers, RADIUS, COLOR)
    camera = {"from_": eye, "at": (0, 0, 0), "view_height": height, "resolution": (size, size)}

    def render(centers: Any, samples: int, seed: int) -> tuple[Any, Callable[[], Any]]:
        balls.centers = centers
        image = scene.render(**camera, samples=samples, seed=seed, progress=False)
        return np.asarray(image), lambda: image.color

    return render


def with_fresnel(centers: Any, size: int, eye: Any, height: float) -> Renderer:
    scene = fresnel.Scene()
    balls = fresnel.geometry.Sphere(scene, position=centers, radius=RADIUS)
    balls.material = fresnel.material.Material(color=COLOR, roughness=1, specular=0)
    scene.lights = [fresnel.light.Light(direction=(0, 1, 0), color=(1, 1, 1), theta=np.pi)]
    scene.background_color, scene.background_alpha = (1, 1, 1), 1
    scene.camera = fresnel.camera.Orthographic(eye, (0, 0, 0), (0, 1, 0), height)
    tracer = fresnel.tracer.Path(scene.device, size, size)

    def render(centers: Any, samples: int, seed: int) -> tuple[Any, Callable[[], Any]]:
        balls.position[:] = centers
        tracer.seed = seed
        image = tracer.sample(scene, samples, light_samples=1)
        return np.array(image[:]), lambda: np.array(tracer.linear_output[:])[..., :3]

    return render


def error_curve(render: Renderer, centers: Any, most: int) -> tuple[Callable[[int], float], float]:
    """The error for a number of samples, and the converged image's mean."""
    converged = render(centers, 16 * most, 99)[1]()

    def error(samples: int) -> float:
        image = render(centers, samples, 1)[1]()
        return float(np.mean((image - converged) ** 2 / (converged**2 + 0.01)))

    return error, float(converged.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in ("spheres", 100_000), ("frames", 100), ("size", 256), ("samples", 4):
        parser.add_argument("--" + name, type=int, default=usual)
    given = parser.parse_args()
    rng = np.random.default_rng(0)
    # They fill a fifth of a cube.
    side = (given.spheres * 4 / 3 * np.pi * RADIUS**3 / 0.2) ** (1 / 3)
    centers = rng.uniform(-side / 2, side / 2, (given.spheres, 3)).astype(np.float32)
    view = centers, given.size, (2 * side, 1.5 * side, 3 * side), 1.7 * side
    renderers = {"fresnel": with_fresnel(*view), "cltrace": with_cltrace(*view)}

    errors, means = {}, {}
    for name, render in renderers.items():
        errors[name], means[name] = error_curve(render, centers, given.samples)
    target = errors["fresnel"](given.samples)
    enough = next(n for n in range(1, 8 * given.samples) if errors["cltrace"](n) <= target)
    samples = {"fresnel": given.samples, "cltrace": enough}

    seconds = dict.fromkeys(renderers, 0.0)
    for frame in range(given.frames):
        centers = centers + rng.normal(0, 0.05, centers.shape).astype(np.float32)
        for name, render in renderers.items():
            start = time.perf_counter()
            render(centers, samples[name], frame)
            seconds[name] += time.perf_counter() - start
    for name in renderers:
        print(
            f"{name}: {seconds[name]:.2f} s at {samples[name]} samples,"
            f" error {errors[name](samples[name]):.4f}, mean pixel {means[name]:.3f}"
        )
    print(f"cltrace is {seconds['fresnel'] / seconds['cltrace']:.2f} times as fast")


if __name__ == "__main__":
    main()
