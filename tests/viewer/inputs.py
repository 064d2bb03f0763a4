"""Small inputs, and what the command makes of them."""

import base64
import io
import json
import struct
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

SMALL = ("--resolution", "64x48", "--samples", "8", "--up-axis", "y")
MARKUP = "<script>document.title='run'</script><img src=x>"


def write_atoms(path: str = "atoms.xyz", middle: str = "O") -> str:
    """Three frames, in which the middle atom stays at the origin."""
    frames = [
        f"3\nProperties=species:S:1:pos:R:3:charge:R:1\n"
        f"{middle} 0 0 0 -1\nH 1.5 {i} 0 0.25\nC -2 0 {-i} 0.75\n"
        for i in range(3)
    ]
    Path(path).write_text("".join(frames))
    return path


def write_model(path: str = "model.gltf", has_rig: bool = False) -> str:
    """A pyramid, named in markup, that can rise or slide. The rig is a camera and a sun."""
    corners = [(-1, 0, 1), (1, 0, 1), (0, 0, -1), (0, 1.5, 0)]
    numbers: list[float] = [x for i in (0, 1, 3, 1, 2, 3, 2, 0, 3) for x in corners[i]]
    numbers += [0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]
    data = struct.pack(f"<{len(numbers)}f", *numbers)
    lists = [(0, 9, "VEC3"), (27, 2, "SCALAR"), (29, 2, "VEC3"), (35, 2, "VEC3")]
    channels = [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    nodes: list[Any] = [{"name": MARKUP, "mesh": 0}]
    if has_rig:
        nodes.append({"camera": 0, "translation": [0, 0.7, 5]})
        nodes.append({"extensions": {"KHR_lights_punctual": {"light": 0}}})
    address = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": address}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"bufferView": 0, "byteOffset": 4 * at, "componentType": 5126, "count": n, "type": kind}
            for at, n, kind in lists
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "cameras": [
            {"name": MARKUP, "type": "perspective", "perspective": {"yfov": 0.6, "znear": 0.1}}
        ],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}},
        "nodes": nodes,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "animations": [
            {"name": name, "channels": channels, "samplers": [{"input": 1, "output": output}]}
            for name, output in (("Rise", 2), (MARKUP, 3))
        ],
    }
    Path(path).write_text(json.dumps(model))
    return path


def pixels(picture: bytes) -> Any:
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGBA"))


def pixels_of_command(command: str, more: str = "") -> Any:
    """It runs in a shell, as it would when pasted, and none of its options may be idle."""
    done = subprocess.run(["bash", "-c", f"{command} -q -o out.png {more}"], capture_output=True)
    assert done.returncode == 0 and b"no effect" not in done.stderr, (command, done.stderr)
    return pixels(Path("out.png").read_bytes())
