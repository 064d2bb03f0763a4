"""The wall time of the whole command for a thumbnail, beside F3D's and Blender's. Run it with a
Python that has bpy. It needs the programs f3d and Xvfb."""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

SIDE = 256
SAMPLES = 64
MODELS = [
    "gltf/FlightHelmet/FlightHelmet.gltf",
    "gltf/Fox.glb",
    "obj/spot_quadrangulated.obj",
    "ply/Wuson.ply",
    "stl/featuretype.STL",
]


@contextlib.contextmanager
def display() -> Iterator[None]:
    """F3D draws through an X server. It runs all along, so that its start does not count."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            server.terminate()


def commands(cltrace: str, model: Path, picture: str) -> dict[str, list[str]]:
    blender = str(Path(__file__).with_name("thumbnail_blender.py"))
    return {
        "cltrace": [cltrace, str(model), f"--resolution={SIDE}x{SIDE}", "-o", picture],
        "F3D": ["f3d", str(model), "--dry-run", f"--resolution={SIDE},{SIDE}", "--output", picture],
        "Blender": [sys.executable, blender, str(model), picture, str(SIDE), str(SAMPLES)],
    }


def seconds_for(command: list[str], picture: Path) -> float:
    picture.unlink(missing_ok=True)
    start = time.perf_counter()
    outcome = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if outcome.returncode != 0 or not picture.exists():
        sys.exit(f"{' '.join(command)} failed:\n{outcome.stdout}{outcome.stderr}")
    return seconds


def spread(values: list[float], digits: int) -> str:
    median, least, most = (f"{pick(values):.{digits}f}" for pick in (statistics.median, min, max))
    return f"{median} ({least} to {most})"


def print_row(cltrace: str, model: Path, folder: Path, runs: int) -> None:
    picture = folder / "latest.png"
    sides = commands(cltrace, model, str(picture))
    times: dict[str, list[float]] = {name: [] for name in sides}
    # The first turn fills the caches of files, kernels and shaders.
    for turn in range(runs + 1):
        for name, command in sides.items():
            seconds = seconds_for(command, picture)
            times[name] += [seconds] if turn > 0 else []
            picture.replace(folder / f"{model.stem}.{name}.png")
    cells = [spread(own, 2) for own in times.values()]
    ours = times.pop("cltrace")
    for theirs in times.values():
        cells.append(spread([peer / own for peer, own in zip(theirs, ours, strict=True)], 1))
    print(f"| {model.name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cltrace")
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder for the pictures")
    arguments = parser.parse_args()
    print("| Model | cltrace, s | F3D, s | Blender, s | F3D over cltrace | Blender over cltrace |")
    print("|---|---|---|---|---|---|")
    with display(), tempfile.TemporaryDirectory() as scratch:
        folder = Path(arguments.keep or scratch).resolve()
        for name in MODELS:
            print_row(arguments.cltrace, arguments.data / "models" / name, folder, arguments.runs)


if __name__ == "__main__":
    main()
