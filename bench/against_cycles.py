"""The whole command's time to equal error against Blender's Cycles, on FlightHelmet."""

import argparse
import importlib.metadata
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from equal_error import Pixels, Renderer, cltrace_renderer, compare, print_heading, print_row


def cycles_renderer(options: list[str]) -> Renderer:
    def render(samples: int, seed: int) -> tuple[Pixels, float]:
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder) / "image.npz"
            command = [sys.executable, str(Path(__file__).with_name("cycles_render.py")), *options]
            command += [f"--spp={samples}", f"--seed={seed}", f"--output={image}"]
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            return np.load(image)["pixels"], seconds

    return render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cltrace")
    parser.add_argument("device")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    options = [
        str(arguments.data / "models/gltf/FlightHelmet/FlightHelmet.gltf"),
        f"--env={arguments.data / 'envmaps/studio_small_03_1k.hdr'}",
        *["--from=0.68,0.9,0.96", "--at=0,0.33,0", "--fov=35", "--resolution=512x512"],
    ]
    command = [arguments.cltrace, f"--device={arguments.device}", "--no-floor", *options]
    print("The whole command's time to equal error at 512x512:\n")
    print_heading(f"Blender {importlib.metadata.version('bpy')}")
    ours = cltrace_renderer(command, whole_command=True)
    print_row("FlightHelmet", compare(ours, {"Cycles": cycles_renderer(options)}))


if __name__ == "__main__":
    main()
