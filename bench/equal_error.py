"""Time to equal error: how long cltrace takes to reach the error that a peer has at 64 samples.

Error is the mean of (x - ref)^2 / (ref^2 + 0.01) against other renders by the same renderer.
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
RUNS = 3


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
    parts = [render(4 * PEER_SAMPLES, 1000 + part)[0] for part in range(4)]
    mean: Floats = np.mean(parts, axis=0)
    return mean


class Judge:
    """Measures error with no converged image, which at full size would take hours.

    If a and b are independent and unbiased, the mean of (x - a)(x - b) is that of (x - ref)^2:
    their own noise drops out, while the bias of x counts.
    """

    def __init__(self, unbiased: Renderer, samples: int) -> None:
        self.pair = [unbiased(samples, 1000 + seed)[0] for seed in range(2)]
        self.picture = (self.pair[0] + self.pair[1]) / 2

    def error(self, image: Floats, pair: list[Floats] | None = None) -> float:
        first, second = pair or self.pair
        return float(np.mean((image - first) * (image - second) / (self.picture**2 + 0.01)))

    def peer_error(self, images: list[Floats]) -> float:
        """Each of three is judged by the other two, as a peer's materials may differ from ours."""
        return statistics.mean(
            self.error(x, images[:i] + images[i + 1 :]) for i, x in enumerate(images)
        )

    def cost(self, render: Renderer) -> float:
        """Error times seconds in two short renders, to rank peers and settings.

        It is infinite if they have not found the light: a setting that never sees the sun has
        little noise.
        """
        (first, one), (second, other) = (render(PEER_SAMPLES // 4, seed) for seed in range(2))
        if (
            np.median(first + second) < np.median(self.picture)
            or first.mean() < self.picture.mean() / 2
        ):
            return math.inf
        return self.error(first, [second, second]) / 2 * min(one, other)


def samples_for_error(render: Renderer, error_of: Callable[[Floats], float], target: float) -> int:
    """The fewest samples that reach the target, from a log-log line between powers of two."""
    samples, last = 4, math.inf
    while True:
        now = statistics.mean(error_of(render(samples, seed)[0]) for seed in range(2))
        if now <= target:
            share = math.log(target / now) / math.log(last / now)
            return math.ceil(samples / 2**share)
        samples, last = 2 * samples, now
