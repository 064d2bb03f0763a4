"""Runs the Python blocks of each page in order, as one program."""

import re
import shutil
from pathlib import Path
from typing import Any

import pytest

import cltrace
from cltrace._views import one_view

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [p for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if BLOCK.search(p.read_text())]


def test_blocks_are_found() -> None:
    assert ROOT / "docs/python.md" in PAGES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    import trimesh

    trimesh.creation.box().export("model.glb")
    shutil.copytree(ROOT / "examples", "examples")
    render = cltrace.Scene._render_view

    # Small, and where it can be without kernels to compile.
    def render_cheaply(scene: cltrace.Scene, options: Any, _: Any, progress: Any) -> Any:
        options = options | {"resolution": (64, 48), "samples": 1}
        device = 0 if scene.info["triangles"] > 1 else "reference"
        return render(scene, *one_view(options | {"device": device}), progress)

    monkeypatch.setattr(cltrace.Scene, "_render_view", render_cheaply)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names: dict[str, Any] = {}
    for block in BLOCK.findall(page.read_text()):
        exec(compile(block, page.name, "exec"), names)
    assert names["cltrace"] is cltrace
