"""Ranks against one process, the cost of checkpoints, and a very large image, all on PoCL."""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from typing import Any

MPIRUN = ["mpirun", "--allow-run-as-root", "--bind-to", "core"]
ONE_THREAD = ["env", "POCL_MAX_PTHREAD_COUNT=1", "POCL_CPU_MAX_CU_COUNT=1", "OMP_NUM_THREADS=1"]


def run(command: list[str]) -> dict[str, Any]:
    """The statistics, with the whole command's time and memory."""
    start = time.perf_counter()
    process = subprocess.Popen([*command, "-q", "--stats=-"], stdout=subprocess.PIPE)
    assert process.stdout
    stats: dict[str, Any] = json.load(process.stdout)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return stats | {"wall": time.perf_counter() - start, "peak": 1e3 * usage.ru_maxrss}


def in_turns(first: list[str], second: list[str], runs: int) -> list[dict[str, Any]]:
    """The run with the median time, for each."""
    turns = [(run(first), run(second)) for _ in range(runs)]
    return [sorted(side, key=lambda s: s["wall"])[runs // 2] for side in zip(*turns, strict=True)]


def print_ranks(command: list[str], folder: str) -> None:
    job = [*ONE_THREAD, *command, "--resolution=1920x1080", "--spp=64", f"--output={folder}/a.pfm"]
    one, two = in_turns(job, [*MPIRUN, "-n", "2", *job], 3)
    alone, shared = one["wall"], two["wall"]
    print(f"Two ranks against one: {alone:.2f} s and {shared:.2f} s, {alone / shared:.2f}x")

    # Rank 0 spends its time of writing on one step of the reduction too.
    step = max(two["seconds"]["write"] - one["seconds"]["write"], 0)
    once = two["wall"] - two["seconds"]["render"] - step
    per_sample = one["seconds"]["render"] / 64
    # A 10 Gbit/s link must carry 16 bytes a pixel in each step.
    reduction = math.log2(256) * (step + 16 * 1920 * 1080 / 1.25e9)
    print(f"Once: {once:.2f} s. A sample: {per_sample:.3f} s. A step of reduction: {step:.3f} s")
    for samples in (4096, 16384, 65536):
        alone, shared = per_sample * samples, once + per_sample * samples / 256 + reduction
        print(f"Model of 256 ranks, {samples} samples: {alone / shared / 256:.0%} efficient")


def print_checkpoints(command: list[str], folder: str) -> None:
    """The cost would vanish in the noise of a long render, so it is timed on a short one."""
    job = [
        *command,
        "--resolution=1920x1080",
        "--spp=1",
        "--max-depth=1",
        f"--output={folder}/a.pfm",
    ]
    costs = []
    for i in range(9):
        costs.append(run([*job, f"--checkpoint={folder}/{i}"])["wall"] - run(job)["wall"])
    cost = statistics.median(costs)
    print(f"One checkpoint of 1920x1080: {cost:.3f} s, which is {cost / 60:.2%} of its minute")


def print_large_image(command: list[str], folder: str) -> None:
    size = ["--resolution=16384x16384", "--spp=1", f"--output={folder}/large.ppm"]
    stats = run(["env", "POCL_MEMORY_LIMIT=1", *command, *size])
    print(
        f"16384x16384, in 1 GB: {stats['wall']:.0f} s, {stats['device_bytes'] / 1e6:.0f} MB "
        f"on the device and {stats['peak'] / 1e9:.1f} GB on the host"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cltrace")
    command = [parser.parse_args().cltrace, "--device=pocl"]
    for measure in (print_ranks, print_checkpoints, print_large_image):
        with tempfile.TemporaryDirectory() as folder:
            measure(command, folder)


if __name__ == "__main__":
    main()
