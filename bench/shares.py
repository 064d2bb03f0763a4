"""Where the time of a render on PoCL goes, by perf."""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from renders import shots

PARTS = ["Traversal", "Shading", "Sampling", "Host"]


def part_of(library: str, symbol: str) -> str:
    """Sampling is random numbers and the choice of lights. The host includes the film's sums."""
    if library != "trace_paths.so":
        return "Host"
    if symbol.startswith("walk"):
        return "Traversal"
    return "Sampling" if "sample" in symbol else "Shading"


def profile(command: list[str], folder: Path) -> dict[str, float]:
    data = f"{folder}/perf.data"
    output = ["-q", "--spp=16", f"--output={folder}/image.pfm"]
    subprocess.run(["perf", "record", "-q", "-o", data, *command, *output], check=True)
    script = subprocess.check_output(["perf", "script", "-i", data, "-F", "ip,sym,dso"], text=True)
    lines = [line.split() for line in script.splitlines()]
    parts = [part_of(Path(words[-1].strip("()")).name, words[1]) for words in lines]
    # From the first launch to the last, which leaves out loading, building and writing.
    first, last = parts.index("Traversal"), len(parts) - parts[::-1].index("Traversal")
    return {part: count / (last - first) for part, count in Counter(parts[first:last]).items()}


def print_shares(build: Path, device: str, data: Path, only: str) -> None:
    print(f"\n| Render | {' | '.join(PARTS)} |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for shot in shots(data, Path(folder)):
            if only not in shot.name:
                continue
            command = [str(build / "cltrace"), f"--device={device}", *shot.options()]
            shares = profile(command, Path(folder))
            cells = " | ".join(f"{shares.get(part, 0):.0%}" for part in PARTS)
            print(f"| {shot.name} | {cells} |", flush=True)
