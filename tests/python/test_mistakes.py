"""Mistakes raise exceptions, and change nothing."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cltrace

ONE = [(0, 0, 0)]


@pytest.mark.parametrize(
    ("code", "exception", "words"),
    [
        ("scene.add_spheres(np.zeros((3, 2)))", ValueError, r"\(N, 3\), not \(3, 2\)"),
        ("scene.add_spheres([(0, np.nan, 0)])", ValueError, "finite centre"),
        ("scene.add_spheres(np.zeros((1, 3), complex))", TypeError, "real numbers"),
        ("scene.add_spheres(None)", TypeError, "real numbers"),
        ("scene.add_spheres(ONE, [1, 2])", ValueError, "radius"),
        ("scene.add_spheres(ONE, np.inf)", ValueError, "radius"),
        ("scene.add_spheres(ONE, color=(255, 0, 0))", ValueError, "from 0 to 1"),
        ("scene.add_spheres(ONE, values=[1], colormap='jet')", ValueError, "viridis"),
        ("scene.add_spheres(ONE, values=[1], color=(1, 1, 1))", ValueError, "only one"),
        ("scene.add_spheres(ONE, material=cltrace.Scene().add_material())", ValueError, "another"),
        ("scene.add_mesh(np.eye(3), [(0, 1, 3)])", ValueError, "3"),
        ("scene.add_mesh(np.eye(3), [(0, 1, -1)])", ValueError, "whole numbers"),
        ("scene.add_mesh(np.eye(3), [(0, 1, np.nan)])", ValueError, "whole numbers"),
        ("scene.add_mesh(np.eye(3), [(0, 1, 2)], uvs=[(0, 0)])", ValueError, "uvs"),
        ("scene.add_cylinders(ONE, np.eye(3))", ValueError, "ends"),
        ("scene.add_material(shine=1)", TypeError, "roughness"),
        (
            "scene.add_material().set_texture('color', np.ones((2, 2, 5), 'u1'))",
            ValueError,
            "channels",
        ),
        ("scene.add_light('torch')", ValueError, "spot"),
        ("scene.set_environment(np.ones((2, 4)))", ValueError, "shape"),
        ("scene.trace(np.eye(3), np.ones((2, 3)))", ValueError, "broadcast"),
        ("balls.centers = np.eye(3)", ValueError, r"\(1, 3\)"),
        ("balls.radius = 0", ValueError, "radius"),
        ("balls.centers[0] = 1", ValueError, "read-only"),
        ("balls.centres = ONE", AttributeError, "centres"),
        ("balls.transform = np.ones((4, 4))", ValueError, "last row"),
        ("scene.render(sample=1)", TypeError, "try samples"),
        ("scene.render(samples=-1)", ValueError, "samples needs"),
        ("scene.render(fov=np.nan)", ValueError, "fov needs"),
        ("scene.render(resolution=(1, 2, 3))", ValueError, "resolution needs"),
        ("scene.render(transparent='no')", TypeError, "True or False"),
        ("scene.render(bonds=True)", TypeError, "cltrace.load"),
        ("scene.render(turntable=4)", TypeError, "render_views"),
        ("scene.render(device='no such thing')", cltrace.Error, "no such thing"),
        ("scene.render(**small).depth", AttributeError, "passes"),
        ("scene.render(**small).save('no/such/folder.png')", cltrace.Error, "folder.png"),
        ("scene.render(**small, progress=lambda _: balls.remove())", ValueError, "own render"),
        ("scene.render(**small, progress=lambda _: scene.close())", ValueError, "own render"),
        ("pickle.dumps(scene)", TypeError, "arrays"),
        ("cltrace.render('missing.glb')", cltrace.Error, "missing.glb"),
        ("cltrace.render('water.xyz\\0.glb')", ValueError, "null"),
        ("cltrace.render([(0, 0, 0), (np.inf, 0, 0)])", ValueError, "particle 1"),
        ("cltrace.render(np.empty((0, 3)))", ValueError, "no particles"),
        ("cltrace.render(ONE, bonds=[(0, 1)])", ValueError, "particle 1"),
        ("cltrace.render(object())", TypeError, "real numbers"),
    ],
)
def test_refused(small: Any, code: str, exception: type[Exception], words: str) -> None:
    scene = cltrace.Scene()
    balls = scene.add_spheres(ONE)
    before = scene.render(**small).color
    names = {"np": np, "cltrace": cltrace, "pickle": pickle, "ONE": ONE}
    with pytest.raises(exception, match=words):
        exec(code, names | {"scene": scene, "balls": balls, "small": small})
    np.testing.assert_array_equal(scene.render(**small).color, before)


def test_dead_handles(small: Any) -> None:
    scene = cltrace.Scene()
    kept = scene.add_spheres(ONE)
    for gone in scene.add_spheres(ONE), scene.add_material(), scene.add_light():
        gone.remove()
        with pytest.raises(ValueError, match="removed"):
            gone.color = (1, 1, 1)
        with pytest.raises(ValueError, match="removed"):
            gone.remove()
    image = scene.render(**small)
    scene.close()
    with pytest.raises(ValueError, match="closed"):
        kept.radius = 2
    with pytest.raises(ValueError, match="closed"):
        scene.render(**small)
    assert np.asarray(image).shape == (24, 32, 3)


def test_warnings() -> None:
    Path("bare.obj").write_text("mtllib lost.mtl\nusemtl a\n" + Path("pyramid.obj").read_text())
    with pytest.warns(cltrace.InputWarning, match="lost.mtl") as caught:
        cltrace.load("bare.obj")
    assert caught[0].filename == __file__
    with pytest.raises(cltrace.Error, match="lost.mtl"):
        cltrace.load("bare.obj", strict=True)
