"""What the floor's lattice, a frame of an animation and a list of cameras cost, as ratios."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

RUNS = 3


def seconds_a_picture(command: list[str], folder: Path) -> float:
    """From the end of the first picture on, so that no start-up counts."""
    subprocess.run([*command, "-q", "--stats=stats"], cwd=folder, check=True)
    pictures = json.loads((folder / "stats").read_text())["pictures"][1:]
    return statistics.mean(float(picture["seconds"]["total"]) for picture in pictures)


def print_ratio(name: str, ours: list[str], base: list[str], folder: Path) -> None:
    turns = [[seconds_a_picture(side, folder) for side in (ours, base)] for _ in range(RUNS)]
    ratios = sorted(first / second for first, second in turns)
    print(f"{name}: {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def floor_grain(command: list[str], folder: Path) -> float:
    """The standard deviation of green, in levels of 255, three pixels and more from the model."""
    greens = []
    for seed in (1, 2):
        options = ["-q", f"--seed={seed}", "--passes=id", "-o", "grain.ppm"]
        subprocess.run([*command, *options], cwd=folder, check=True)
        pixels = np.frombuffer((folder / "grain.ppm").read_bytes()[-600 * 800 * 3 :], np.uint8)
        greens.append(pixels.reshape(600, 800, 3)[..., 1].astype(float))
    ids = np.frombuffer((folder / "grain.id.pfm").read_bytes()[-600 * 800 * 4 :], np.float32)
    model = ids.reshape(600, 800)[::-1] > 0
    near = sum(np.roll(model, step, axis) for step in range(-2, 3) for axis in (0, 1))
    return float(np.std((greens[0] - greens[1])[near == 0]) / np.sqrt(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cltrace", "device", "data"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    cltrace = [str(Path(arguments.cltrace).resolve()), f"--device={arguments.device}"]
    models = Path(arguments.data).resolve() / "models"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("gltf/Fox.glb", "stl/featuretype.STL"):
            model = [*cltrace, str(models / file)]
            grains = [floor_grain([*model, *more], folder) for more in ([], ["--unbiased"])]
            print(f"{file}: the floor's grain is {grains[0]:.2f}, and {grains[1]:.2f} unbiased")
            pair = [*model, "--turntable=2", "-o", "##.ppm"]
            print_ratio("  Time over unbiased", pair, [*pair, "--unbiased"], folder)

        fox = [*cltrace, str(models / "gltf/Fox.glb"), "--resolution=320x240", "--spp=16"]
        fox += ["-o", "##.ppm"]
        subprocess.run([*fox, "-q", "--turntable=24", "--write-camera"], cwd=folder, check=True)
        cameras = [json.loads((folder / f"{i:02}.camera.json").read_text()) for i in range(24)]
        (folder / "list.json").write_text(json.dumps(cameras))
        # Each still has a camera of its own, as a renderer would keep the floor of an equal one.
        near = [{**cameras[0], "clip": [0, 1e6 + 1e3 * i]} for i in range(24)]
        (folder / "near.json").write_text(json.dumps(near))
        frames = [*fox, "--animation=Run", "--frames=0:24", "--camera=00.camera.json"]
        print_ratio("A frame over a still", frames, [*fox, "--camera=near.json"], folder)
        turntable = [*fox, "--turntable=24"]
        print_ratio("A list over a turntable", [*fox, "--camera=list.json"], turntable, folder)


if __name__ == "__main__":
    main()
