"""How well the host feeds a fast GPU: a model, under the stand-in of bench/stand_in.

python3 bench/feeding.py CLTRACE STAND_IN_LIBRARY
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile

RATE = 1.5e9
PIXELS = 1920 * 1080
RUNS = 9


def run(devices: int, arguments: list[str]) -> dict[str, float]:
    """The median seconds of each kind, and the bytes that were read back."""
    environment = os.environ | {
        "LD_PRELOAD": os.path.abspath(sys.argv[2]),
        "STAND_IN_DEVICES": str(devices),
        "STAND_IN_RATE": str(RATE),
    }
    command = [os.path.abspath(sys.argv[1]), "--device=all", "--resolution=1920x1080", "--stats=-"]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(RUNS):
            done = subprocess.run(
                command + arguments, env=environment, cwd=folder, capture_output=True, check=True
            )
            bytes_read = int(re.findall(rb"Bytes read back: (\d+)", done.stderr)[0])
            results.append(json.loads(done.stdout)["seconds"] | {"bytes": bytes_read})
    return {key: statistics.median(result[key] for result in results) for key in results[0]}


def main() -> None:
    print("| Samples | Bytes read back a pixel | The device is busy | Two devices |")
    print("|---|---|---|---|")
    for samples in (64, 256, 1024):
        one, two = (run(devices, [f"--samples={samples}", "-o", "a.ppm"]) for devices in (1, 2))
        busy = samples * PIXELS / RATE / one["render"]
        gain = one["render"] / two["render"]
        print(f"| {samples:,} | {one['bytes'] / PIXELS:.0f} | {busy:.0%} | {gain:.2f}x |")
    views = 12
    movie = run(1, ["--samples=64", f"--turntable={views}"])
    busy = views * 64 * PIXELS / RATE / movie["total"]
    print(f"\nThrough a whole turntable of {views} PNGs at 64 samples, it is busy {busy:.0%}.")


main()
