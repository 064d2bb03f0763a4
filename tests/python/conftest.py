"""Most tests use the CPU reference, which has no kernels to compile."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

WATER = """3
Lattice="6 0 0 0 6 0 0 0 6" Properties=species:S:1:pos:R:3:charge:R:1
O 3.0 3.0 3.0 -0.75
H 3.75 3.5 3.0 0.25
H 2.25 3.5 3.0 0.5
"""
PYRAMID = "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n"


@pytest.fixture(autouse=True)
def in_folder_with_inputs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("water.xyz").write_text(WATER)
    Path("run.xyz").write_text(WATER + WATER.replace("O 3.0", "O 3.25").replace("-0.75", "-2"))
    Path("pyramid.obj").write_text(PYRAMID)


@pytest.fixture
def small() -> dict[str, Any]:
    return {"resolution": (32, 24), "samples": 2, "device": "reference"}


@pytest.fixture
def command() -> Callable[..., Any]:
    """Runs the command as `small` would render, and reads the picture that it wrote."""

    def run(arguments: str, output: str = "out.png", read: str | None = None) -> Any:
        usual = "cltrace -q --resolution 32x24 --samples 2 --device reference -o"
        subprocess.run(f"{usual} '{output}' {arguments}", shell=True, check=True)
        path = Path(read or output)
        if path.suffix == ".pfm":
            return np.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4").reshape(24, 32, 3)[
                ::-1
            ]
        return np.asarray(Image.open(path))

    return run
