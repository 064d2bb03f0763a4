"""Every source gives the pixels that the command does."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cltrace

SCENE = Path(__file__).parents[2] / "examples/cornell-box.json"


@pytest.mark.parametrize(
    ("source", "arguments", "options"),
    [
        ("water.xyz", "--device 0", {"device": 0}),
        (
            "pyramid.obj",
            "--from 2,3,4.5 --at 0,0,0",
            {"from_": np.array([2, 3, 4.5]), "at": (0, 0, 0)},
        ),
        (
            "pyramid.obj",
            "--orthographic --color 1,0.5,0",
            {"orthographic": True, "color": [1, 0.5, 0]},
        ),
        ("pyramid.obj", "--env sky.pfm --seed 9", {"env": Path("sky.pfm"), "seed": np.int8(9)}),
        ("box.json", "--max-depth 3 --exposure 1", {"max_depth": 3.0, "exposure": 1, "fov": None}),
        (
            "water.xyz",
            "--bonds --cell --replicate 2x1x1",
            {"bonds": True, "cell": True, "replicate": (2, 1, 1)},
        ),
        (
            "water.xyz",
            "--color-by charge --color-range :1",
            {"color_by": "charge", "color_range": (None, 1)},
        ),
        ("water.xyz", "--slice x=2.5: --slice y=:9", {"slice": {"x": (2.5, None), "y": (None, 9)}}),
        (
            "water.xyz",
            "--style 'all: radius=1' --style 'x > 3: color=0,1,0'",
            {"style": ["all: radius=1", "x > 3: color=0,1,0"]},
        ),
        ("run.xyz", "--frame -1 --tonemap agx", {"frame": -1, "tonemap": "agx"}),
    ],
)
def test_files(command: Any, small: Any, source: str, arguments: str, options: Any) -> None:
    if source == "pyramid.obj":
        arguments, options = arguments + " --device 0", options | {"device": 0}
    shutil.copy(SCENE, "box.json")
    Path("sky.pfm").write_bytes(b"PF\n2 1\n-1\n" + np.arange(6, dtype="<f4").tobytes())
    image = cltrace.render(source, **small | options)
    assert_array_equal(np.asarray(image), command(f"{source} {arguments}"))
    image.save("own.png")
    assert Path("own.png").read_bytes() == Path("out.png").read_bytes() == image._repr_png_()
    assert_array_equal(image.color, command(f"{source} {arguments}", "out.pfm"))


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ("--turntable 3 --spin", {"turntable": 3, "spin": True}),
        ("--views 3", {"views": 3}),
        ("--camera list.json", {"camera": "list.json"}),
        ("--camera list.json", {"cameras": [{"camera": f"{n}.json"} for n in range(3)]}),
    ],
)
def test_views(command: Any, small: Any, arguments: str, options: Any) -> None:
    small["device"] = 0
    scene = cltrace.load("pyramid.obj", **small)
    for number, view in enumerate(["front", "left", "iso"]):
        scene.save_camera(scene.render(view=view), f"{number}.json")
    Path("list.json").write_text(
        json.dumps([json.loads(Path(f"{n}.json").read_text()) for n in range(3)])
    )
    images = cltrace.render_views("pyramid.obj", **small, **options)
    assert len(images) == 3
    assert_array_equal(
        images[2].color, command(f"pyramid.obj --device 0 {arguments}", "####.pfm", "0002.pfm")
    )


def test_frames(command: Any, small: Any) -> None:
    images = [
        scene.render() for scene in cltrace.load_frames("run.xyz", color_by="charge", **small)
    ]
    assert len(images) == 2
    assert len(list(cltrace.load_frames(["run.xyz", "water.xyz"], step=2))) == 2
    expected = command("run.xyz --frames all --color-by charge", "####.pfm", "0000.pfm")
    assert_array_equal(images[0].color, expected)


def test_array(command: Any, small: Any) -> None:
    rows = np.random.default_rng(1).integers(1, 64, (20, 5)) / 16
    np.savetxt("points.csv", rows, delimiter=",", header="x,y,z,radius,heat", comments="")
    image = cltrace.render(rows[:, :3], radius=rows[:, 3], values=rows[:, 4], **small)
    assert_array_equal(image.color, command("points.csv --color-by heat", "out.pfm"))


def test_ase(command: Any, small: Any) -> None:
    from ase import Atoms

    places = [(3, 3, 3), (3.75, 3.5, 3), (2.25, 3.5, 3)]
    atoms = Atoms("OH2", places, cell=[6, 6, 6], pbc=True, charges=[-0.75, 0.25, 0.5])
    image = cltrace.render(atoms, bonds=True, cell=True, **small)
    assert_array_equal(image.color, command("water.xyz --bonds --cell", "out.pfm"))
    image = cltrace.render(atoms, color_by="initial_charges", **small)
    assert_array_equal(image.color, command("water.xyz --color-by charge", "out.pfm"))
    assert cltrace.load(atoms).info["unit"] == 1e-10


@pytest.mark.filterwarnings("ignore:::MDAnalysis")
def test_mdanalysis(command: Any, small: Any) -> None:
    from MDAnalysis import Universe

    atoms = [("N", "ALA"), ("CA", "ALA"), ("SG", "CYS"), ("CA", "CA"), ("O", "HOH")]
    Path("few.pdb").write_text(
        "".join(
            f"ATOM  {i + 1:5}  {name:<3} {residue:>3} A{i + 1:4}    "
            f"{1.5 * i:8.3f}{i % 2:8.3f}{0:8.3f}\n"
            for i, (name, residue) in enumerate(atoms)
        )
    )
    universe = Universe("few.pdb")
    image = cltrace.render(universe.select_atoms("not resname HOH"), **small)
    assert_array_equal(image.color, command("few.pdb --where 'not water' --up-axis z", "out.pfm"))
    assert cltrace.load(universe).info["elements"] == {"N": 1, "C": 1, "S": 1, "Ca": 1, "O": 1}


def test_trimesh(command: Any, small: Any) -> None:
    import trimesh

    box = trimesh.creation.box()
    box.export("box.glb")
    expected = command("box.glb --device 0", "out.pfm")
    small["device"] = 0
    assert_array_equal(cltrace.render(box, **small).color, expected)
    assert_array_equal(cltrace.render(trimesh.Scene(box), **small).color, expected)
    box.visual.vertex_colors = (188, 0, 0, 255)
    box.export("red.ply")
    assert_array_equal(cltrace.render(box, **small).color, command("red.ply --device 0", "out.pfm"))


def test_pose(command: Any, small: Any) -> None:
    points = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0.5, 0, 0], "<f4")
    Path("slide.bin").write_bytes(points.tobytes())
    Path("slide.gltf").write_text("""{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "buffers": [{"uri": "slide.bin", "byteLength": 68}],
      "bufferViews": [{"buffer": 0, "byteLength": 68}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "animations": [{"samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}""")
    scene = cltrace.load("slide.gltf", **small | {"device": 0})
    expected = command("slide.gltf --frames 12:13 --device 0", "##.pfm", "12.pfm")
    assert_array_equal(scene.render(time=0.5).color, expected)
    assert scene.bounds[0, 0] == 0.25
