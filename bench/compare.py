"""The benchmark: one table of cltrace against the fastest peer for each job, and its chart."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from chart import draw_chart
from renders import ratio, ratios, render_rows
from shares import print_shares
from stage import Json

CHART = Path(__file__).parent.parent / "docs/images/speed.svg"
ORDER = ["Render", "Closest-hit rays", "Shadow rays", "Camera rays", "Tree build"]


def embree_rows(arguments: argparse.Namespace, **environment: str) -> list[Json]:
    command = [arguments.build / "cltrace-embree", arguments.device, arguments.data, arguments.only]
    lines = subprocess.check_output(command, env=os.environ | environment).splitlines()
    return [json.loads(line) for line in lines]


def figure(row: Json, side: int) -> str:
    seconds = statistics.median(turn[side] for turn in row["turns"])
    return f"{row['rays'] / seconds / 1e6:.1f} M/s" if "rays" in row else f"{seconds:.2f} s"


def remark(row: Json) -> str:
    if "agreement" in row:
        call = "singly" if row["packet"] == 1 else f"packets of {row['packet']}"
        return f"{row['agreement']:.3%} of hits alike; {call}"
    if "samples" in row:
        setting = row["rival"].partition(" ")[2]
        samples = row["samples"] * row["correction"]
        return f"{samples:.0f} samples; mean {row['mean_ratio']:.3f} of theirs; {setting}"
    return ""


def print_table(rows: list[Json]) -> None:
    print("| Work | Scene | cltrace | Fastest peer | Ratio | Range | AVX2 only | Remarks |")
    print("|---|---|---|---|---|---|---|---|")
    for row in rows:
        narrow = f"{row['avx2_ratio']:.2f}" if "avx2_ratio" in row else ""
        print(
            f"| {row['work']} | {row['scene']} | {figure(row, 0)} | {row['peer']} {figure(row, 1)} "
            f"| {ratio(row):.2f} | {ratios(row)[0]:.1f} to {ratios(row)[-1]:.1f} | {narrow} "
            f"| {remark(row)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in (("build", Path), ("device", str), ("data", Path), ("only", str)):
        parser.add_argument(name, type=kind)
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    rows = embree_rows(arguments)
    has_avx512 = "avx512f" in Path("/proc/cpuinfo").read_text()
    if has_avx512:
        for row, narrow in zip(
            rows, embree_rows(arguments, POCL_KERNELLIB_NAME="avx2"), strict=True
        ):
            row["avx2_ratio"] = ratio(narrow)
    print(json.dumps(rows), file=sys.stderr)
    rows += render_rows(
        arguments.build, arguments.device, arguments.data, arguments.only, has_avx512
    )
    rows.sort(key=lambda row: ORDER.index(row["work"].partition(",")[0]))
    print_table(rows)
    if not arguments.only:
        draw_chart([(r["work"], r["scene"], r["peer"], ratio(r)) for r in rows], CHART)
    print_shares(arguments.build, arguments.device, arguments.data, arguments.only)


if __name__ == "__main__":
    main()
