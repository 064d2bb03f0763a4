"""The rows of whole renders: cltrace against whichever peer and setting is fastest on each."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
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
# On a shared machine, short renders can misjudge a peer by a factor of two.
CLOSE_FACTOR = 3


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


def ratio(row: Json) -> float:
    return float(row["peer_seconds"] / row["seconds"])


def against_fastest(costs: dict[str, float], measure: Callable[[str], Json]) -> Json:
    """Measures the best setting of each peer that comes close, and keeps cltrace's worst result."""
    rows: dict[str, Json] = {}
    for name in sorted(costs, key=costs.__getitem__):
        peer, _, setting = name.partition(" ")
        if peer not in rows and costs[name] <= CLOSE_FACTOR * min(costs.values()):
            rows[peer] = {"peer": peer, "setting": setting} | measure(name)
    return min(rows.values(), key=ratio)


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
        row = against_fastest(costs, lambda name: compare(ours, converged, settings[name]))
        return row | {"work": "Render, equal error", "scene": shot.name}


def equal_samples_row(build: Path, device: str, folder: Path) -> Json:
    """Under a white sky, which is each peer's cheapest light."""
    shot = replace(DEMO, file=folder / "white.json")
    shot.file.write_text(json.dumps(json.loads(DEMO.file.read_text()) | {"environment": WHITE_SKY}))
    with ExitStack() as stack:
        settings = start_peers(stack, build, shot, NAMES)
        costs = {name: min(settings[name](16, seed)[1] for seed in range(2)) for name in settings}
        ours = our_renderer(build, device, shot)
        row = against_fastest(costs, lambda name: in_turns(ours, 100, settings[name], 100))
        return row | {"work": "Render, equal samples", "scene": "demo"}


def render_rows(build: Path, device: str, data: Path, only: str) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:
        if only in DEMO.name:
            yield equal_samples_row(build, device, Path(folder))
        for shot in shots(data, Path(folder)):
            if only in shot.name:
                yield equal_error_row(build, device, shot)
