"""The rows of whole renders: cltrace against whichever peer and setting is fastest on each."""

import json
import math
import statistics
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from equal_error import PEER_SAMPLES, RUNS, Judge, Renderer, cltrace_renderer, samples_for_error
from peers import NAMES, PeerProcess
from stage import Floats, Json, Shot, write_stage

EXAMPLES = Path(__file__).parent.parent / "examples"
WHITE_SKY = {"type": "constant", "color": [1, 1, 1]}
DEMO = Shot("demo", EXAMPLES / "bouncing-spheres.json", (13, 2, 3), (0, 0, 0), 20, None, 0.1, 10)
# Short renders can misjudge a peer, so one that comes this close is timed in full too.
CLOSE_FACTOR = 2
# Mitsuba makes an object of each sphere. LuxCore has no spheres, and is given only colour maps.
LEFT_OUT = {
    "Mitsuba": ["10M atoms"],
    "LuxCore": ["demo", "10M atoms", "haemoglobin", "FlightHelmet"],
}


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


def write_matte(model: Path, folder: Path) -> Path:
    """A copy of a .glb whose materials are Lambertian, which all renderers have alike."""
    data = model.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])
    document.setdefault("extensionsUsed", []).append("KHR_materials_specular")
    for material in document["materials"]:
        material["pbrMetallicRoughness"]["metallicFactor"] = 0
        material["extensions"] = {"KHR_materials_specular": {"specularFactor": 0}}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<II", 20 + len(text) + len(data) - end, len(text))
    (folder / model.name).write_bytes(data[:8] + sizes + b"JSON" + text + data[end:])
    return folder / model.name


def shots(data: Path, folder: Path) -> list[Shot]:
    sun, models = data / "envmaps/noon_grass_1k.hdr", data / "models/gltf"
    studio = data / "envmaps/studio_small_03_1k.hdr"
    apartment = write_matte(models / "dream-apartment.glb", folder)
    fox = write_matte(models / "Fox.glb", folder)
    helmet = models / "FlightHelmet/FlightHelmet.gltf"
    return [
        DEMO,
        Shot("10M atoms", write_atoms(folder), (13, 2, 3), (0, 0, 0), 22),
        Shot("Cornell box", EXAMPLES / "cornell-box.json", (0, 1, 3.9), (0, 1, 0), 38),
        Shot("FlightHelmet", helmet, (0.68, 0.9, 0.96), (0, 0.33, 0), 35, sun),
        Shot("apartment", apartment, (7.1, 1.9, -6.9), (10.6, 0.5, -4.9), 55, sun),
        # Nothing was tuned on these.
        Shot("haemoglobin", data / "particles/4hhb.pdb", (60, 45, 84), (2, -2, 1), 35, studio),
        Shot("Fox", fox, (130, 85, 95), (0, 38, -10), 35, data / "envmaps/sunrise.exr"),
    ]


def start_peers(stack: ExitStack, build: Path, shot: Shot, names: list[str]) -> dict[str, Renderer]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    write_stage(build / "cltrace-stage", shot, folder)
    peers = [stack.enter_context(closing(PeerProcess(name, shot, folder))) for name in names]
    return {setting: render for peer in peers for setting, render in peer.renderers.items()}


def our_renderer(build: Path, device: str, shot: Shot, *options: str) -> Renderer:
    narrow = ["env", "POCL_KERNELLIB_NAME=avx2"] if shot.is_avx2 else []
    command = [*narrow, str(build / "cltrace"), f"--device={device}", *shot.options(), *options]
    return cltrace_renderer(command)


def ratios(row: Json) -> list[float]:
    return sorted(theirs / ours for ours, theirs in row["turns"])


def ratio(row: Json) -> float:
    return statistics.median(ratios(row))


def choose_rivals(build: Path, device: str, shot: Shot) -> dict[str, int]:
    """The best setting of each peer that comes close, and the samples that match its error."""
    small = replace(shot, width=shot.width // 4, height=shot.height // 4)
    judge = Judge(our_renderer(build, device, small, "--unbiased"), 4 * PEER_SAMPLES)
    names = [name for name in NAMES if shot.name not in LEFT_OUT.get(name, [])]
    with ExitStack() as stack:
        settings = start_peers(stack, build, small, names)
        costs = {setting: judge.cost(render) for setting, render in settings.items()}
        rivals: dict[str, int] = {}
        least = math.inf
        for name in sorted(costs, key=costs.__getitem__):
            print(f"{shot.name}, {name}: error times seconds is {costs[name]:.3g}", file=sys.stderr)
            is_new = not any(rival.split()[0] == name.split()[0] for rival in rivals)
            if not is_new or costs[name] > CLOSE_FACTOR * least:
                continue
            runs = [settings[name](PEER_SAMPLES, seed) for seed in range(RUNS)]
            error = judge.peer_error([image for image, _ in runs])
            # A short time, less a long fixed cost, can be far too low, so longer runs confirm it.
            confirmed = max(costs[name], error * statistics.median(seconds for _, seconds in runs))
            least = min(least, confirmed)
            if confirmed <= CLOSE_FACTOR * costs[name]:
                ours = our_renderer(build, device, small)
                rivals[name] = samples_for_error(ours, judge.error, error)
    return rivals


def take_turns(
    build: Path, device: str, shot: Shot, rival: str, samples: int, count: int
) -> list[list[tuple[Floats, float]]]:
    ours = our_renderer(build, device, shot)
    with ExitStack() as stack:
        theirs = start_peers(stack, build, shot, rival.split()[:1])[rival]
        return [[ours(samples, seed), theirs(PEER_SAMPLES, seed)] for seed in range(count)]


def equal_error_row(build: Path, device: str, shot: Shot, tries_avx2: bool) -> Json:
    """Against the rival that leaves cltrace its worst ratio."""
    judge = Judge(our_renderer(build, device, shot, "--unbiased"), PEER_SAMPLES)
    rows: list[Json] = []
    for rival, samples in choose_rivals(build, device, shot).items():
        turns = take_turns(build, device, shot, rival, samples, RUNS)
        our_error = statistics.mean(judge.error(ours[0]) for ours, _ in turns)
        # The samples came from a smaller picture, so the time is corrected for what they miss by.
        correction = our_error / judge.peer_error([theirs[0] for _, theirs in turns])
        rows.append(
            {
                "work": "Render, equal error",
                "scene": shot.name,
                "peer": rival.split()[0],
                "rival": rival,
                "turns": [(ours[1] * correction, theirs[1]) for ours, theirs in turns],
                "samples": samples,
                "correction": correction,
                "mean_ratio": float(judge.picture.mean() / turns[0][1][0].mean()),
            }
        )
    row = min(rows, key=ratio)
    if tries_avx2:
        narrow = replace(shot, is_avx2=True)
        [[ours, theirs]] = take_turns(build, device, narrow, row["rival"], row["samples"], 1)
        row["avx2_ratio"] = theirs[1] / (ours[1] * row["correction"])
    return row


def render_rows(
    build: Path, device: str, data: Path, only: str, tries_avx2: bool
) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:
        for shot in shots(data, Path(folder)):
            if only in shot.name:
                row = equal_error_row(build, device, shot, tries_avx2)
                print(json.dumps(row), file=sys.stderr)
                yield row
