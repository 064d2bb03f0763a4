"""Times each feature at a usual size and at ten times that, and flags growth faster than N log N.
Then it times some large jobs. It exits with 1 if any fails or is flagged."""

import argparse
import importlib
import math
import multiprocessing
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from growth_jobs import GROWING, LARGE

# Caches make a large job dearer for each item, whatever its algorithm.
SLACK = 1.5
# The cost of starting varies by this share, which hides any smaller difference.
NOISE = 0.2


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str], folder: Path) -> Cost:
    for output in folder.glob("out*"):
        output.unlink()
    with tempfile.TemporaryFile("w+") as messages:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        messages.seek(0)
        if status != 0:
            raise RuntimeError(messages.read().strip() or f"it ended with the status {status}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def write_inputs(name: str, size: int, folder: str) -> list[str]:
    os.chdir(folder)
    return shlex.split((GROWING | LARGE)[name][1](size))


def measure(build: Path, name: str, size: int, runs: int) -> Cost:
    """The least of the runs, of which the first may compile kernels."""
    with tempfile.TemporaryDirectory() as folder:
        if name in GROWING | LARGE:
            # Apart, since the commands would inherit this process's peak of memory.
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                arguments = pool.submit(write_inputs, name, size, folder).result()
            usual = (
                []
                if "--info" in arguments
                else ["--resolution=64x48", "--spp=1", "--output=out.png"]
            )
            command = [str(build / "cltrace"), "-q", *usual, *arguments]
        else:
            script = Path(__file__).resolve().with_name("growth_calls.py")
            command = [sys.executable, str(script), name, str(size)]
        return min(run(command, Path(folder)) for _ in range(runs))


def print_growth(build: Path, name: str, size: int) -> bool:
    """Returns whether it is flagged. One that seems so is timed again, with more runs."""
    for runs in (1, 3):
        small, usual, large = (measure(build, name, n, runs) for n in (size // 10, size, 10 * size))
        # Differences leave out the cost of starting. A linear job has the ratio 10.
        noise = NOISE * small.seconds
        ratio = (large.seconds - usual.seconds) / max(usual.seconds - small.seconds, noise)
        is_flagged = ratio > SLACK * 10 * math.log(10 * size) / math.log(size)
        if not is_flagged and small.seconds <= usual.seconds + noise <= large.seconds:
            break
    print(
        f"| {name} | {size:,} | {usual.seconds:.2f} | {large.seconds:.2f} | {large.megabytes:.0f} "
        f"| {ratio:.1f}{', too fast' if is_flagged else ''} |",
        flush=True,
    )
    return is_flagged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with the command and python/")
    parser.add_argument("words", nargs="*", help="only jobs whose name holds one of these")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    # Idle threads that spin would count as work.
    os.environ |= {"OMP_WAIT_POLICY": "passive", "PYTHONPATH": str(build / "python")}
    sys.path.append(str(build / "python"))
    calls = importlib.import_module("growth_calls").CALLS

    def is_chosen(name: str) -> bool:
        return any(word in name for word in arguments.words or [""])

    print("| Job | Size | CPU seconds | At ten times the size | Its peak MB | Growth |")
    print("|---|---|---|---|---|---|")
    flags = []
    for name in filter(is_chosen, GROWING | calls):
        try:
            flags.append(print_growth(build, name, (GROWING | calls)[name][0]))
        except RuntimeError as failure:
            print(f"| {name} | It failed: {failure} |", flush=True)
            flags.append(True)
    print("\n| Job | CPU seconds | Peak MB |\n|---|---|---|")
    for name in filter(is_chosen, LARGE):
        cost = measure(build, name, LARGE[name][0], 3)
        print(f"| {name} | {cost.seconds:.2f} | {cost.megabytes:.0f} |", flush=True)
    sys.exit(any(flags))


if __name__ == "__main__":
    main()
