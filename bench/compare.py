"""The benchmark: one table of cltrace against the fastest peer for each job, and its chart."""

import argparse
import json
import os
import subprocess
from pathlib import Path

from chart import draw_chart
from renders import ratio, render_rows
from shares import print_shares
from stage import Json

CHART = Path(__file__).parent.parent / "docs/images/speed.svg"
ORDER = ["Closest-hit rays", "Shadow rays", "Render", "Tree build", "Camera rays"]


def embree_rows(arguments: argparse.Namespace, **environment: str) -> list[Json]:
    command = [arguments.build / "cltrace-embree", arguments.device, arguments.data, arguments.only]
    lines = subprocess.check_output(command, env=os.environ | environment).splitlines()
    return [json.loads(line) for line in lines]


def figure(row: Json, seconds: float) -> str:
    return f"{row['rays'] / seconds / 1e6:.1f} M/s" if "rays" in row else f"{seconds:.2f} s"


def remark(row: Json) -> str:
    if "agreement" in row:
        return f"{row['agreement']:.3%} of hits alike"
    if "samples" in row:
        return f"{row['samples']} samples; mean {row['mean_ratio']:.3f} of theirs; {row['setting']}"
    return str(row.get("setting", ""))


def print_table(rows: list[Json], narrow_rows: list[Json]) -> None:
    narrow = {(row["work"], row["scene"]): f"{ratio(row):.2f}" for row in narrow_rows}
    # Embree's packets of 16 are not its best with AVX2.
    narrow = {key: text for key, text in narrow.items() if key[0] != "Camera rays"}
    print("| Work | Scene | cltrace | Fastest peer | Ratio | AVX2 only | Remarks |")
    print("|---|---|---|---|---|---|---|")
    for row in rows:
        print(
            f"| {row['work']} | {row['scene']} | {figure(row, row['seconds'])} "
            f"| {row['peer']} {figure(row, row['peer_seconds'])} | {ratio(row):.2f} "
            f"| {narrow.get((row['work'], row['scene']), '')} | {remark(row)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in (("build", Path), ("device", str), ("data", Path), ("only", str)):
        parser.add_argument(name, type=kind)
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    rows = embree_rows(arguments)
    has_avx512 = "avx512f" in Path("/proc/cpuinfo").read_text()
    narrow_rows = embree_rows(arguments, POCL_KERNELLIB_NAME="avx2") if has_avx512 else []
    rows += render_rows(arguments.build, arguments.device, arguments.data, arguments.only)
    rows.sort(key=lambda row: ORDER.index(row["work"].partition(",")[0]))
    print_table(rows, narrow_rows)
    if not arguments.only:
        draw_chart([(r["work"], r["scene"], r["peer"], ratio(r)) for r in rows], CHART)
    print_shares(arguments.build, arguments.device, arguments.data, arguments.only)


if __name__ == "__main__":
    main()
