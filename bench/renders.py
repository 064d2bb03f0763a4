"""The rows of whole renders: cltrace against whichever peer and setting is fastest on each."""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from equal_error import Renderer, cltrace_renderer, compare, converge, cost, in_turns
from peers import NAMES, PeerProcess
from stage import Json, Shot, write_stage

EXAMPLES = Path(__file__).parent.parent / "examples"
WHITE_SKY = {"type": "constant", "color": [1, 1, 1]}
DEMO = Shot("demo", EXAMPLES / "bouncing-spheres.json", (13, 2, 3), (0, 0, 0), 20, None, 0.1, 10)


def write_atoms(folder: Path) -> Path:
    count = 10_000_000
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    points = np.random.default_rng(1).uniform(-2, 2, (count, 3)).astype("<f4")
    (folder / "atoms.ply").write_bytes(header.encode() + points.tobytes())
    atoms = {"type": "particles", "file": "atoms.ply", "radius": 0.008 / 10 ** (1 / 3)}
    atoms["material"] = {"type": "diffuse"}
    (folder / "atoms.json").write_text(json.dumps({"environment": WHITE_SKY, "objects": [atoms]}))
    return folder / "atoms.json"


def shots(data: Path, folder: Path) -> list[Shot]:
    sun, models = data / "envmaps/noon_grass_1k.hdr", data / "models/gltf"
    helmet = models / "FlightHelmet/FlightHelmet.gltf"
    return [
        DEMO,
        Shot("10M atoms", write_atoms(folder), (13, 2, 3), (0, 0, 0), 22),
        Shot("Cornell box", EXAMPLES / "cornell-box.json", (0, 1, 3.9), (0, 1, 0), 38),
        Shot("FlightHelmet", helmet, (0.68, 0.9, 0.96), (0, 0.33, 0), 35, sun),
        Shot(
            "apartment",
            models / "dream-apartment.glb",
            (7.1, 1.9, -6.9),
            (10.6, 0.5, -4.9),
            55,
            sun,
        ),
    ]


def start_peers(stack: ExitStack, build: Path, shot: Shot, names: list[str]) -> dict[str, Renderer]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    write_stage(build / "cltrace-stage", shot, folder)
    peers = [stack.enter_context(closing(PeerProcess(name, shot, folder))) for name in names]
    return {setting: render for peer in peers for setting, render in peer.renderers.items()}


def our_renderer(build: Path, device: str, shot: Shot) -> Renderer:
    return cltrace_renderer([str(build / "cltrace"), f"--device={device}", *shot.options()])


def equal_error_row(build: Path, device: str, shot: Shot) -> Json:
    ours = our_renderer(build, device, shot)
    converged = converge(ours)
    # Mitsuba makes an object of each sphere, which is out of the question for millions.
    names = [name for name in NAMES if (name, shot.name) != ("Mitsuba", "10M atoms")]
    with ExitStack() as stack:
        settings = start_peers(stack, build, shot, names)
        costs = {setting: cost(render, converged) for setting, render in settings.items()}
        for setting, value in costs.items():
            print(f"{shot.name}, {setting}: error times seconds is {value:.3g}", file=sys.stderr)
        best = min(costs, key=costs.__getitem__)
        peer, _, setting = best.partition(" ")
        row = {"work": "Render, equal error", "scene": shot.name, "peer": peer, "setting": setting}
        return row | compare(ours, converged, settings[best])


def equal_samples_row(build: Path, device: str, folder: Path) -> Json:
    """Under a white sky, which is each peer's cheapest light."""
    shot = replace(DEMO, file=folder / "white.json")
    shot.file.write_text(json.dumps(json.loads(DEMO.file.read_text()) | {"environment": WHITE_SKY}))
    with ExitStack() as stack:
        settings = start_peers(stack, build, shot, NAMES)
        best = min(settings, key=lambda s: min(settings[s](16, seed)[1] for seed in range(2)))
        peer, _, setting = best.partition(" ")
        row = {"work": "Render, equal samples", "scene": "demo", "peer": peer, "setting": setting}
        return row | in_turns(our_renderer(build, device, shot), 100, settings[best], 100)


def render_rows(build: Path, device: str, data: Path, only: str) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:
        if only in DEMO.name:
            yield equal_samples_row(build, device, Path(folder))
        for shot in shots(data, Path(folder)):
            if only in shot.name:
                yield equal_error_row(build, device, shot)
