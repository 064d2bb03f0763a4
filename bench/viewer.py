"""How soon the viewer answers a drag, how fast it converges, and whether its memory grows."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent / "tests/viewer"))
from served import Client, Server

SIZE = "--resolution=960x540"
DRAGS, MOVING_SECONDS, MOVES = 11, 1.5, 10_000


class Hand(Client):
    """Sends the requests that the page does for a drag."""

    def take_hold(self) -> None:
        self.camera, self.turn = self.finish()["camera"], 0.0

    def move(self) -> int:
        self.turn += 0.002
        at, pole = np.array(self.camera["at"]), np.array(self.camera["pole"])
        arm = self.camera["from"] - at
        side = np.cross(pole, arm)
        place = at + arm + math.sin(self.turn) * side
        place += (1 - math.cos(self.turn)) * np.cross(pole, side)
        vectors = {"from": place, "at": at, "up": pole}
        return self.change({name: ",".join(map(str, v)) for name, v in vectors.items()})

    def seconds_to_picture(self) -> float:
        start = time.perf_counter()
        change = self.move()
        self.wait(lambda state: state["picture"]["change"] >= change)
        return time.perf_counter() - start


def spread(values: list[float], digits: int = 0) -> str:
    numbers = statistics.median(values), min(values), max(values)
    return "{} ({} to {})".format(*(f"{number:.{digits}f}" for number in numbers))


def measure_drags(hand: Hand) -> None:
    """Before each, the device has finished, or is at some point of a long render."""
    for name, samples in (("from rest", "1"), ("while it converges", "1024")):
        hand.change({"samples": samples})
        times = []
        for i in range(DRAGS):
            times.append(1000 * hand.seconds_to_picture())
            if samples == "1":
                hand.finish()
            else:
                time.sleep(0.2 + 0.037 * i)
        print(f"  Milliseconds from a drag to its picture, {name}: {spread(times)}")


def measure_moving(hand: Hand, watcher: Client) -> None:
    end = time.perf_counter() + MOVING_SECONDS

    def count_pictures() -> int:
        count = 0
        while time.perf_counter() < end:
            count += watcher.read_news()
        return count

    watcher.read_news()
    with ThreadPoolExecutor() as pool:
        count = pool.submit(count_pictures)
        while time.perf_counter() < end:
            hand.move()
    frame = watcher.picture.index(b"\xff\xc0\x00\x11") + 5  # where a JPEG gives its size
    height, width = np.frombuffer(watcher.picture, ">u2", 2, frame)
    print(f"  Pictures a second while moving: {count.result() / MOVING_SECONDS:.0f}", end="")
    print(f", of {width}x{height} and {len(watcher.picture) / 1000:.0f} kB")


def measure_rest(hand: Hand, runs: int) -> None:
    """From the last move to the finished picture, against the command without its start-up."""
    hand.change({"samples": None})
    ratios = []
    for _ in range(runs):
        start = time.perf_counter()
        state = hand.finish(hand.move())
        ours = time.perf_counter() - start
        subprocess.run(["bash", "-c", state["command"] + " -q --stats stats"], check=True)
        seconds = json.loads(Path("stats").read_text())["seconds"]
        ratios.append(100 * (seconds["render"] + seconds["write"]) / ours)
    print(f"  Speed at rest, in % of the command's: {spread(ratios)}; it took {ours:.1f} s")


def measure_memory(program: str, size: str) -> None:
    """On the demo. Every hundredth move goes on to the finished picture."""
    with closing(Server(f"--resolution={size}", "--samples=1", program=program)) as server:
        hand = Hand(server.address)
        hand.take_hold()
        sizes = []
        for move in range(1, MOVES + 1):
            hand.seconds_to_picture()
            if move % 100 == 0:
                hand.finish()
            if move % (MOVES // 5) == 0:
                pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
                sizes.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.1f}")
    print(f"Resident MiB after each {MOVES // 5:,} moves: {', '.join(sizes)}")


def write_atoms() -> str:
    """A copper crystal of a million atoms, a little shaken."""
    corners = np.indices((63, 63, 63)).reshape(3, -1, 1).T
    cell = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])[:, None] / 2
    places = 3.615 * (corners + cell).reshape(-1, 3)[:1_000_000]
    places += np.random.default_rng(1).normal(0, 0.1, places.shape)
    np.savetxt("atoms.xyz", places, "Cu %.3f %.3f %.3f", header="1000000\n", comments="")
    return "atoms.xyz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cltrace", "device", "data"):
        parser.add_argument(name)
    parser.add_argument("--only", choices=["demo", "FlightHelmet", "atoms", "memory"])
    parser.add_argument("--runs", type=int, default=3, help="of the speed at rest")
    parser.add_argument("--memory-size", default="48x27", help="960x540 takes four minutes")
    arguments = parser.parse_args()
    program = str(Path(arguments.cltrace).resolve())
    helmet = Path(arguments.data).resolve() / "models/gltf/FlightHelmet/FlightHelmet.gltf"
    os.environ["CLTRACE_TEST_DEVICE"] = arguments.device
    print(f"Load: {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("demo", "FlightHelmet", "atoms"):
            if arguments.only not in (None, name):
                continue
            print(name)
            inputs = [] if name == "demo" else [write_atoms() if name == "atoms" else str(helmet)]
            with closing(Server(*inputs, SIZE, "--samples=1", program=program)) as server:
                hand = Hand(server.address)
                hand.take_hold()
                measure_moving(hand, Client(server.address))
                measure_drags(hand)
                measure_rest(hand, arguments.runs)
        if arguments.only in (None, "memory"):
            measure_memory(program, arguments.memory_size)


if __name__ == "__main__":
    main()
