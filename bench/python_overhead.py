"""What Python adds to the library: time for each call, time to import, and memory over frames.

PYTHONPATH=build/python python bench/python_overhead.py [FRAMES]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np

import cltrace
from cltrace import _core


def python_milliseconds(call: Callable[[], object], repeats: int) -> float:
    """The median time of the call, less that spent in the library's slow functions."""
    in_library = 0.0

    def timed(function: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            nonlocal in_library
            start = time.perf_counter()
            result = function(*arguments)
            in_library += time.perf_counter() - start
            return result

        return run

    names = ["render", "renderer_trace_arrays", "scene_set_spheres"]
    originals = {name: getattr(_core, name) for name in names}
    vars(_core).update({name: timed(function) for name, function in originals.items()})
    seconds = []
    for _ in range(repeats):
        start, in_library = time.perf_counter(), 0.0
        call()
        seconds.append(time.perf_counter() - start - in_library)
    vars(_core).update(originals)
    return 1000 * statistics.median(seconds)


def import_milliseconds() -> float:
    code = (
        "import numpy, time; start = time.perf_counter(); import cltrace;"
        "print(time.perf_counter() - start)"
    )
    # With its byte code cached, as pip leaves it.
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        command = [sys.executable, "-c", code]
        runs = [float(subprocess.check_output(command, env=env)) for _ in range(9)]
    return 1000 * statistics.median(runs)


def resident_mebibytes() -> float:
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize() / 2**20


def main() -> None:
    frames = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    rng = np.random.default_rng(0)
    centers = rng.uniform(-10, 10, (10_000, 3))
    scene = cltrace.Scene()
    balls = scene.add_spheres(centers, 0.2)
    options = {"resolution": (16, 16), "samples": 1, "from_": (0, 0, 50), "at": (0, 0, 0)}
    calls: dict[str, Callable[[], object]] = {
        "scene.render(...).color": lambda: scene.render(**options).color,
        "balls.centers = ...": lambda: balls.update(centers=centers),
        "scene.trace(...)": lambda: scene.trace(centers[:100], (0, 0, 1)),
        "cltrace.load(array, ...)": lambda: cltrace.load(centers[:10], **options),
    }
    for name, call in calls.items():
        print(f"{name:30}{python_milliseconds(call, frames // 10 + 1):6.3f} ms over C")
    print(f"{'import cltrace':30}{import_milliseconds():6.1f} ms over NumPy")

    sizes = []
    for _ in range(frames):
        balls.centers = centers + rng.normal(0, 0.05, centers.shape)
        np.asarray(scene.render(**options | {"resolution": (128, 128)}))
        sizes.append(resident_mebibytes())
    early = sizes[frames // 10]
    print(
        f"Memory: {early:.1f} MiB after {frames // 10 + 1} frames, {sizes[-1]:.1f} after {frames}:"
        f" {sizes[-1] / early:.3f} times as much"
    )


if __name__ == "__main__":
    main()
