"""The cost of each file in a batch, and what --noise and --denoise gain on a product shot."""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from equal_error import RUNS, cltrace_renderer, error, samples_for_error


def write_model(path: Path, sides: int) -> None:
    """A double cone."""
    turns = [2 * math.pi * i / sides for i in range(sides)]
    lines = ["v 0 1 0", "v 0 -1 0", *(f"v {math.cos(t)} 0 {math.sin(t)}" for t in turns)]
    for i in range(sides):
        a, b = 3 + i, 3 + (i + 1) % sides
        lines += [f"f 1 {b} {a}", f"f 2 {a} {b}"]
    path.write_text("\n".join(lines))


def print_batch(command: list[str], count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = [folder / f"{i}.obj" for i in range(count)]
        for i, model in enumerate(models):
            write_model(model, 100 + i % 100)
        options = ["-q", "--resolution=256x256", "--spp=4", f"--stats={folder}/stats"]
        process = subprocess.Popen([*command, *models, *options, f"--output={folder}/{{name}}.png"])
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        each = {
            k: 1e3 * v / count
            for k, v in json.loads((folder / "stats").read_text())["seconds"].items()
        }
    cells = [each[key] for key in ("load", "render", "build", "compile", "write")]
    cells.append(each["total"] - each["load"] - each["render"])
    print(f"| {count} | {' | '.join(f'{ms:.1f}' for ms in cells)} | {usage.ru_maxrss / 1e3:.0f} |")


def print_noise(name: str, command: list[str]) -> None:
    fixed = cltrace_renderer(command)
    converged = fixed(8192, 1000)[0]
    print(f"\n{name}:\n")
    print("| --noise | Error | Seconds | Fixed samples | Seconds | Ratio | Mean over fixed |")
    print("|---|---|---|---|---|---|---|")
    for noise in (0.05, 0.03):
        adaptive = cltrace_renderer([*command, f"--noise={noise}"])
        images = [adaptive(1024, seed)[0] for seed in range(3)]
        target = statistics.median(error(image, converged) for image in images)
        samples = samples_for_error(fixed, lambda image: error(image, converged), target)
        turns = [(adaptive(1024, seed)[1], fixed(samples, seed)[1]) for seed in range(RUNS)]
        ours, theirs = (statistics.median(side) for side in zip(*turns, strict=True))
        print(
            f"| {noise} | {target:.2g} | {ours:.2f} | {samples} | {theirs:.2f} "
            f"| {theirs / ours:.2f} | {images[0].mean() / converged.mean():.4f} |"
        )
    denoised = cltrace_renderer([*command, "--denoise"])
    errors = [error(render(16, 0)[0], converged) for render in (fixed, denoised)]
    print(f"\nError at 16 samples: {errors[0]:.2g}, and {errors[1]:.2g} with --denoise")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cltrace", "device", "data"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    command = [arguments.cltrace, f"--device={arguments.device}"]
    print("Milliseconds for each model:\n")
    print(
        "| Models | Load | Render | Build | Compile | Write | All but load and render | Peak MB |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for count in (1, 100, 1000):
        print_batch(command, count)
    helmet = f"{arguments.data}/models/gltf/FlightHelmet/FlightHelmet.gltf"
    studio, sun = (
        f"--env={arguments.data}/envmaps/{name}_1k.hdr"
        for name in ("studio_small_03", "noon_grass")
    )
    shots = {"Built-in studio": [helmet], "Studio map": [helmet, studio], "Sun map": [helmet, sun]}
    for name, options in shots.items():
        print_noise(name, [*command, *options, "--resolution=256x192"])


if __name__ == "__main__":
    main()
