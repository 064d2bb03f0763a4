"""Time to equal error: how long cltrace takes to reach the error that a peer has at 64 samples.

Error is the mean of (x - ref)^2 / (ref^2 + 0.01) against that renderer's own converged image.
"""

import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from stage import Floats

# From samples and a seed to the image and the seconds that it took.
Renderer = Callable[[int, int], tuple[Floats, float]]

PEER_SAMPLES = 64
RUNS = 5
# A converged image has this many times the samples of the images that it judges.
CONVERGED_FACTOR = 16


def read_pfm(path: Path) -> Floats:
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, -1)[::-1]


def cltrace_renderer(command: list[str]) -> Renderer:
    def render(samples: int, seed: int) -> tuple[Floats, float]:
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder) / "image.pfm"
            options = ["-q", f"--spp={samples}", f"--seed={seed}", "--stats=-", f"--output={image}"]
            stats = json.loads(subprocess.check_output(command + options))
            return read_pfm(image), stats["seconds"]["render"]

    return render


def error(image: Floats, converged: Floats) -> float:
    return float(np.mean((image - converged) ** 2 / (converged**2 + 0.01)))


def converge(render: Renderer) -> Floats:
    parts = [render(4 * PEER_SAMPLES, 1000 + part)[0] for part in range(CONVERGED_FACTOR // 4)]
    mean: Floats = np.mean(parts, axis=0)
    return mean


def cost(render: Renderer, like: Floats) -> float:
    """Error times seconds, from the difference of two short renders, to rank peers and settings.

    It is infinite if they have not found the light of `like`, a converged image: a setting that
    never sees the sun has little noise.
    """
    (first, one), (second, other) = (render(PEER_SAMPLES // 4, seed) for seed in range(2))
    if np.median(first + second) < np.median(like) or first.mean() < like.mean() / 2:
        return math.inf
    return float(np.mean((first - second) ** 2 / (like**2 + 0.01))) / 2 * min(one, other)


def samples_for_error(render: Renderer, converged: Floats, target: float) -> int:
    """The fewest samples that reach the target, from a log-log line between powers of two."""
    samples, last = 4, math.inf
    while True:
        now = statistics.median(error(render(samples, seed)[0], converged) for seed in range(3))
        if now <= target:
            share = math.log(target / now) / math.log(last / now)
            return math.ceil(samples / 2**share)
        samples, last = 2 * samples, now


def in_turns(ours: Renderer, samples: int, peer: Renderer, peer_samples: int) -> dict[str, float]:
    turns = [(ours(samples, seed)[1], peer(peer_samples, seed)[1]) for seed in range(RUNS)]
    seconds, peer_seconds = (statistics.median(side) for side in zip(*turns, strict=True))
    return {"seconds": seconds, "peer_seconds": peer_seconds}


def compare(ours: Renderer, converged: Floats, peer: Renderer) -> dict[str, float]:
    peer_converged = converge(peer)
    target = statistics.median(
        error(peer(PEER_SAMPLES, seed)[0], peer_converged) for seed in range(3)
    )
    samples = samples_for_error(ours, converged, target)
    return in_turns(ours, samples, peer, PEER_SAMPLES) | {
        "error": target,
        "samples": samples,
        "mean_ratio": float(converged.mean() / peer_converged.mean()),
    }
