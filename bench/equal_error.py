"""Time to equal error: how long cltrace takes to reach the error that a peer has at 64 samples.

Error is the mean of (x - ref)^2 / (ref^2 + 0.01) against that renderer's own converged image.
"""

import json
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float32]
# From samples and a seed to the image and the seconds that it took.
Renderer = Callable[[int, int], tuple[Pixels, float]]

PEER_SAMPLES = 64
RUNS = 3
# A converged image has this many times the samples of the images that it judges.
CONVERGED_FACTOR = 16


def read_pfm(path: Path) -> Pixels:
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, -1)[::-1]


def cltrace_renderer(command: list[str], whole_command: bool = False) -> Renderer:
    def render(samples: int, seed: int) -> tuple[Pixels, float]:
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder) / "image.pfm"
            options = ["-q", f"--spp={samples}", f"--seed={seed}", "--stats=-", f"--output={image}"]
            start = time.perf_counter()
            stats = json.loads(subprocess.check_output(command + options))
            elapsed = time.perf_counter() - start
            return read_pfm(image), elapsed if whole_command else stats["seconds"]["render"]

    return render


def error(image: Pixels, converged: Pixels) -> float:
    return float(np.mean((image - converged) ** 2 / (converged**2 + 0.01)))


def converge(render: Renderer, samples: int) -> Pixels:
    parts = [render(4 * samples, 1000 + part)[0] for part in range(CONVERGED_FACTOR // 4)]
    mean: Pixels = np.mean(parts, axis=0)
    return mean


def samples_for_error(render: Renderer, converged: Pixels, target: float) -> int:
    """The fewest samples that reach the target, from a log-log line between powers of two."""
    samples, last = 1, math.inf
    while True:
        now = statistics.median(error(render(samples, seed)[0], converged) for seed in range(3))
        if now <= target:
            share = math.log(target / now) / math.log(last / now)
            return math.ceil(samples / 2**share)
        samples, last = 2 * samples, now


@dataclass
class Comparison:
    peer_setting: str
    error: float
    samples: int
    seconds: float
    peer_seconds: float
    mean_ratio: float


def compare(ours: Renderer, peer_settings: dict[str, Renderer]) -> Comparison:
    """Against the peer's best setting: that with the lowest product of error and time."""
    peer_converged = converge(next(iter(peer_settings.values())), PEER_SAMPLES)

    def cost(setting: str) -> float:
        trials = [peer_settings[setting](PEER_SAMPLES, seed) for seed in range(3)]
        errors = [error(image, peer_converged) for image, _ in trials]
        return statistics.median(errors) * min(seconds for _, seconds in trials)

    best = min(peer_settings, key=cost) if len(peer_settings) > 1 else next(iter(peer_settings))
    peer = peer_settings[best]
    target = statistics.median(
        error(peer(PEER_SAMPLES, seed)[0], peer_converged) for seed in range(3)
    )
    converged = converge(ours, PEER_SAMPLES)
    samples = samples_for_error(ours, converged, target)
    turns = [(ours(samples, seed)[1], peer(PEER_SAMPLES, seed)[1]) for seed in range(RUNS)]
    seconds, peer_seconds = (statistics.median(side) for side in zip(*turns, strict=True))
    ratio = float(converged.mean() / peer_converged.mean())
    return Comparison(best, target, samples, seconds, peer_seconds, ratio)


def print_heading(peer: str) -> None:
    print(f"| Scene | Error | cltrace | {peer} | Ratio | Means, ours over theirs |")
    print("|---|---|---|---|---|---|")


def print_row(name: str, result: Comparison) -> None:
    print(
        f"| {name} | {result.error:.2g} | {result.seconds:.2f} s, {result.samples} samples "
        f"| {result.peer_seconds:.2f} s, {result.peer_setting} "
        f"| {result.peer_seconds / result.seconds:.2f} | {result.mean_ratio:.4f} |",
        flush=True,
    )
