"""Time to equal error on scenes whose light is hard to find, against the peer that does best.

    hard_light.py BUILD DEVICE SCENE.json...

docs/performance.md has the method.
"""

import json
import math
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from equal_error import PEER_SAMPLES, Renderer, cltrace_renderer, converge, error
from renders import start_peers
from stage import Floats, Shot

PEERS = ["Mitsuba", "Cycles", "LuxCore"]
CAUSTIC_ENGINES = ("hybrid", "bidirectional")


def shot_of(file: Path) -> Shot:
    camera = json.loads(file.read_text())["camera"]
    return Shot(
        file.stem, file, camera["from"], camera["at"], camera.get("fov", 35), width=256, height=192
    )


class Judge:
    """Holds the reference: a long render with other seeds, unbiased unless it has photons."""

    def __init__(self, command: list[str]) -> None:
        self.ours = cltrace_renderer(command)
        unbiased = cltrace_renderer([*command, "--unbiased"])
        self.has_photons = not np.array_equal(self.ours(1, 0)[0], unbiased(1, 0)[0])
        self.reference = converge(self.ours)

    def measure(self, peer: Renderer, samples: int) -> tuple[float, float, Floats]:
        """Peers' materials differ a little, so only noise counts, or missing light and caustics."""
        image, seconds = peer(samples, 0)
        if self.has_photons and image.mean() > 0:
            gain = np.clip(self.reference.mean() / image.mean(), 0.7, 1.3)
            return min(error(image * g, self.reference) for g in (1, gain)), seconds, image
        other, again = peer(samples, 1)
        noise = float(np.mean((image - other) ** 2 / (self.reference**2 + 0.01))) / 2
        is_lit = image.mean() > self.reference.mean() / 2
        return noise if is_lit else error(image, self.reference), min(seconds, again), image

    def time_to(self, target: float) -> tuple[float, float]:
        """The samples and seconds, between powers of two, with photons and training counted."""
        samples, last = 1, None
        while True:
            runs = [self.ours(samples, seed) for seed in range(3)]
            now = float(np.median([error(image, self.reference) for image, _ in runs]))
            seconds = min(time for _, time in runs)
            if now <= target or samples >= 4 * PEER_SAMPLES:
                share = math.log(target / now) / math.log(last[0] / now) if last else 0
                return samples / 2**share, seconds * (last[1] / seconds if last else 1) ** share
            samples, last = 2 * samples, (now, seconds)


def row(build: Path, device: str, shot: Shot) -> str:
    judge = Judge([str(build / "cltrace"), f"--device={device}", *shot.options()])
    with ExitStack() as stack:
        peers = start_peers(stack, build, shot, PEERS)
        costs = {}
        for name, peer in peers.items():
            found, seconds, image = judge.measure(peer, PEER_SAMPLES // 8)
            mean = float(image.mean() / judge.reference.mean())
            print(
                f"{shot.name}, {name}: {found:.3g} x {seconds:.3g} s, mean {mean:.2f}",
                file=sys.stderr,
            )
            # A quick peer that never finds the light would otherwise win.
            costs[name] = found * seconds if mean > 0.5 else math.inf
        # A peer that lacks the caustics looks good at few samples, so those that have them run too.
        tried = {min(costs, key=costs.__getitem__)}
        tried |= {name for name in costs if judge.has_photons and name.endswith(CAUSTIC_ENGINES)}
        results = {name: judge.measure(peers[name], PEER_SAMPLES) for name in tried}
    ours = {name: judge.time_to(results[name][0]) for name in tried}
    best = min(tried, key=lambda name: results[name][1] / ours[name][1])
    (target, peer_seconds, image), (samples, seconds) = results[best], ours[best]
    return (
        f"| {shot.name} | {best} | {target:.2g} | {peer_seconds:.2f} s | {seconds:.2f} s |"
        f" {samples:.0f} | {peer_seconds / seconds:.1f} |"
        f" {image.mean() / judge.reference.mean():.3f} |"
    )


if __name__ == "__main__":
    print("| Scene | Best peer | Its error | Its time | cltrace | Samples | Ratio | Its mean |")
    print("|---|---|---|---|---|---|---|---|")
    for scene in sys.argv[3:]:
        print(
            row(Path(sys.argv[1]).resolve(), sys.argv[2], shot_of(Path(scene).resolve())),
            flush=True,
        )
