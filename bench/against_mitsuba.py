"""Time to equal error against Mitsuba 3's fastest CPU variant, with its best sampler."""

import argparse
import time
from pathlib import Path
from typing import Any

import mitsuba as mi
import mitsuba_scene
from equal_error import Pixels, Renderer, cltrace_renderer, compare, print_heading, print_row

ROOT = Path(__file__).parent.parent
SIZE = (256, 192)
SAMPLERS = ["multijitter", "ldsampler", "independent"]


def mitsuba_renderer(scene: Any) -> Renderer:
    def render(samples: int, seed: int) -> tuple[Pixels, float]:
        start = time.perf_counter()
        image = mi.render(scene, spp=samples, seed=mi.UInt32(seed)).numpy()
        return image, time.perf_counter() - start

    return render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cltrace")
    parser.add_argument("device")
    parser.add_argument("sun_map", type=Path, help="Poly Haven's noon_grass_1k.hdr")
    arguments = parser.parse_args()
    mi.set_variant("llvm_ad_rgb")
    scenes = {
        "Cornell box": (ROOT / "examples/cornell-box.json", None),
        "Sun map": (ROOT / "bench/sunlit.json", arguments.sun_map),
        "Night": (ROOT / "examples/night.json.gz", None),
    }
    print(f"Time to equal error at {SIZE[0]}x{SIZE[1]}:\n")
    print_heading(f"Mitsuba {mi.__version__}, {mi.variant()}")
    for name, (path, sky) in scenes.items():
        command = [arguments.cltrace, str(path), f"--device={arguments.device}"]
        command += [f"--resolution={SIZE[0]}x{SIZE[1]}"] + ([f"--env={sky}"] if sky else [])
        settings = {
            sampler: mitsuba_renderer(mitsuba_scene.load(path, SIZE, sampler, sky))
            for sampler in SAMPLERS
        }
        print_row(name, compare(cltrace_renderer(command), settings))


if __name__ == "__main__":
    main()
