"""Renders what export_scene.py wrote, and compares each object in each format with glTF's."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.float32]
Passes = dict[str, Image]

CLTRACE, FOLDER = sys.argv[1], Path(sys.argv[2])
WIDTH, HEIGHT, BLOCK = 320, 180, 4
# Of the mean difference over an object's blocks of pixels; the picture's and depth's are relative.
TOLERANCES = {"picture": 0.04, "albedo": 0.01, "normal": 0.02, "depth": 0.001}
METRES = {"glb": 1, "fbx": 0.01, "obj": 1, "ply": 1}

LOOK = ("picture", "albedo")
SHADING = ("picture", "albedo", "normal")
# What Blender's exporters leave out of each format. Albedo and normals are seen through glass.
UNSAID: dict[str, dict[str, tuple[str, ...]]] = {
    "fbx": {"glass": SHADING},
    "obj": {"glass": SHADING, "turned": LOOK},
    "ply": {
        "glass": SHADING,
        "bumpy": SHADING,
        "pierced": (*SHADING, "depth"),
        "wall": ("albedo", "depth"),  # where it shows through the hole
        "tiled": LOOK,
        "turned": LOOK,
        # It has one normal for each vertex, so no face is flat.
        "moving": ("normal",),
        "mirrored": ("normal",),
    },
}


def is_said(extension: str, name: str, kind: str) -> bool:
    if extension == "ply" and kind == "picture":
        return name == "painted"  # the others are not of the default material
    return kind not in UNSAID.get(extension, {}).get(name, ())


def read_pfm(path: Path) -> Image:
    pixels = path.read_bytes().split(b"\n", 3)[3]
    return np.frombuffer(pixels, "<f4").reshape(HEIGHT, WIDTH, -1).astype(np.float32)


def render(extension: str, view: str, options: list[str]) -> Passes:
    stem = FOLDER / f"{view}-{extension}"
    command = [CLTRACE, str(FOLDER / f"scene.{extension}"), "-q", "--strict", *options]
    command += ["--resolution", f"{WIDTH}x{HEIGHT}", "--samples", "64", "--no-floor", "--unbiased"]
    command += ["--passes", "albedo,normal,depth,id", "-o", f"{stem}.pfm"]
    subprocess.run(command, check=True)
    passes = {k: read_pfm(Path(f"{stem}.{k}.pfm")) for k in ("albedo", "normal", "depth", "id")}
    passes["depth"] *= METRES[extension]
    # A few bright samples must not decide the mean.
    passes["picture"] = np.minimum(read_pfm(Path(f"{stem}.pfm")), 2)
    return passes


def part_names() -> list[str]:
    glb = (FOLDER / "scene.glb").read_bytes()
    nodes = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])["nodes"]
    return [node["name"] for node in nodes if "mesh" in node]


def blocks(image: Image) -> Image:
    shape = (HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, -1)
    return np.asarray(image.reshape(shape).mean(axis=(1, 3)))


def differences(right: Passes, other: Passes) -> dict[tuple[str, str], float]:
    found = {}
    for number, name in enumerate(part_names(), 1):
        inside = blocks((right["id"] == number).astype(np.float32))[..., 0] == 1
        if not inside.any():
            sys.exit(f"{name} is not to be seen in glTF")
        for kind in TOLERANCES:
            wanted, got = blocks(right[kind])[inside], blocks(other[kind])[inside]
            scale = wanted.mean() if kind in ("picture", "depth") else 1
            found[name, kind] = float(np.abs(got - wanted).mean() / scale)
    return found


def compare(label: str, extension: str, right: Passes, other: Passes) -> list[str]:
    """Prints the largest difference of each kind, and returns those that are too large."""
    said = {key: d for key, d in differences(right, other).items() if is_said(extension, *key)}
    worst = {k: max(d for (_, kind), d in said.items() if kind == k) for k in TOLERANCES}
    print(f"{label:32}" + "".join(f"{kind} {d:.4f}  " for kind, d in worst.items()), flush=True)
    return [
        f"{label}: the {kind} of {name} differs by {d:.4f}, and may by {TOLERANCES[kind]}"
        for (name, kind), d in said.items()
        if not d <= TOLERANCES[kind]
    ]


def in_studio(extension: str) -> Passes:
    camera = ["--from", f"0,0,{20 / METRES[extension]}", "--at", "0,0,0", "--fov", "23"]
    return render(extension, "studio", [*camera, "--no-file-lights"])


def main() -> None:
    right = in_studio("glb")
    faults = []
    for extension in ("fbx", "obj", "ply"):
        faults += compare(f"{extension}, in the studio", extension, right, in_studio(extension))
    # Of the others, only FBX has cameras, lights and animation.
    views = {
        "saved": ["--camera", "Front"],
        "orthographic": ["--camera", "Plan", "--time", "0.75"],
        "midway": ["--camera", "Front", "--time", "0.4"],
    }
    shots = {}
    for view, options in views.items():
        shots[view], other = (render(e, view, [*options, "--file-lights"]) for e in ("glb", "fbx"))
        faults += compare(f"fbx, own lights, {view}", "fbx", shots[view], other)
    if not compare("control, which must differ", "glb", shots["saved"], shots["midway"]):
        faults.append("the comparison cannot tell two poses apart")
    print("\n".join(faults) or "All formats agree with glTF.")
    sys.exit(bool(faults))


main()
