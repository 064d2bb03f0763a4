"""Building, editing and tracing."""

import gc
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cltrace

CENTERS = np.array([[-2.0, 0, 0], [0, 0, 0], [2, 0, 0]])
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), [[0, 1, 2], [0, 2, 3]]
RED, GREEN, BLUE = np.eye(3)


def seen(scene: cltrace.Scene, device: object = "reference") -> Any:
    """The albedo at x = -2, 0 and 2."""
    image = scene.render(
        from_=(0, 0, 9), at=(0, 0, 0), view_height=1, resolution=(5, 1), samples=1,
        passes=["albedo"], device=device,
    )  # fmt: skip
    return image.albedo[0, ::2]


@pytest.mark.parametrize(
    "centers",
    [
        CENTERS.tolist(),
        np.asfortranarray(CENTERS),
        CENTERS[::-1].copy()[::-1],
        np.repeat(CENTERS, 2, 1)[:, ::2],
        np.frombuffer(b"\0" + CENTERS.tobytes(), offset=1).reshape(3, 3),
        *(CENTERS.astype(kind) for kind in ("f2", "f4", ">f4", ">f8", "i1", "g")),
    ],
)
def test_any_layout_and_number_type(centers: Any) -> None:
    scene = cltrace.Scene()
    scene.add_spheres(centers, radius=1, color=np.eye(3, dtype=bool))
    assert_array_equal(seen(scene), np.eye(3))


def test_edits_give_the_pixels_of_a_new_scene(small: Any) -> None:
    edited, new = cltrace.Scene(), cltrace.Scene()
    balls = edited.add_spheres(CENTERS, color=np.eye(3))
    small["device"] = 0
    before = edited.render(**small)
    balls.centers = balls.centers + (0, 1, 0) * CENTERS[:, :1]
    balls.update(radius=[0.5, 1, 0.25], color=RED)
    new.add_spheres(balls.centers, [0.5, 1, 0.25], RED)
    assert_array_equal(edited.render(**small).color, new.render(**small).color)
    assert (edited.render(**small).color != before.color).any()


def test_each_shape_takes_one_colour_or_many() -> None:
    makers: list[Any] = [
        lambda s, c: s.add_spheres(CENTERS, 1, c),
        lambda s, c: s.add_cylinders(CENTERS - (0, 2, 0), CENTERS + (0, 2, 0), 0.9, c),
        lambda s, c: s.add_quads(CENTERS - (1, 1, 0), (2, 0, 0), (0, 2, 0), c),
    ]
    for make in makers:
        scene = cltrace.Scene()
        shapes = make(scene, np.eye(3))
        assert_array_equal(seen(scene), np.eye(3))
        shapes.color = GREEN
        assert_array_equal(seen(scene), [GREEN] * 3)
        shapes.material = scene.add_material("diffuse", color=BLUE)
        shapes.material.color = RED
        assert_array_equal(seen(scene), [RED] * 3)
        for _ in range(20):
            shapes.color = np.eye(3)[::-1]
        assert_array_equal(seen(scene), np.eye(3)[::-1])
        assert shapes._diffuse(RED) < 10, "edits must not pile up materials"


def test_meshes_planes_and_files() -> None:
    scene = cltrace.Scene()
    scene.add_plane((0, 0, -1), (0, 0, 1), BLUE)
    mesh = scene.add_mesh(*SQUARE, color=RED, uvs=np.zeros((4, 2)))
    assert_array_equal(seen(scene), [BLUE, RED, BLUE])
    mesh.update(vertices=mesh.vertices + (2, 0, 0), color=GREEN)
    assert_array_equal(seen(scene), [BLUE, BLUE, GREEN])
    mesh.color = [(1, 1, 0)] * 4
    mesh.transform = np.diag([-1, 1, 1, 1])
    assert_allclose(seen(scene, 0), np.array([(1, 1, 0), BLUE, BLUE]), atol=1e-6)
    mesh.material = scene.add_material("diffuse", color=1)
    mesh.material.set_texture("color", np.array([[[255, 0, 0]]], np.uint8))
    assert_allclose(seen(scene, 0), [RED, BLUE, BLUE], atol=1e-6)
    mesh.material.remove()
    mesh.remove()
    scene.add_spheres(np.empty((0, 3))).remove()
    assert_array_equal(seen(scene), [BLUE] * 3)
    scene.add_file("pyramid.obj", np.diag([2, 3, 4, 1]))
    assert_allclose(scene.bounds, [(0, 0, 0), (2, 3, 4)])


def test_light_and_sky(small: Any) -> None:
    scene = cltrace.Scene()
    scene.add_plane(color=(0.5, 0.5, 0.5))
    scene.set_sky(0)
    sun = scene.add_light("sun", direction=(0, 1, 0), color=np.pi, angle=90)
    small |= {"from_": (0, 1, 0.1), "at": (0, 0, 0)}
    assert scene.render(**small | {"samples": 32}).color.mean() == pytest.approx(0.5, rel=0.05)
    sun.color = (np.pi, 0, 0)
    assert (sun.type, sun.color) == ("sun", (np.pi, 0, 0))
    sun.remove()
    scene.set_environment(np.full((2, 4, 3), 2))
    assert scene.render(**small).color.mean() == pytest.approx(1, rel=0.05)


def test_values_go_through_the_colour_map() -> None:
    from matplotlib import colormaps

    scene = cltrace.Scene()
    balls = scene.add_spheres(CENTERS, 1, values=[1, 1000, 10], colormap="magma", color_scale="log")
    expected = colormaps["magma"]([0.0, 1.0, 1 / 3])[:, :3]
    linear = np.where(expected < 0.04045, expected / 12.92, ((expected + 0.055) / 1.055) ** 2.4)
    assert_allclose(seen(scene), linear, atol=0.02)
    assert_allclose(scene.legend.mappable().to_rgba([1, 1000, 10])[:, :3], expected, atol=0.02)
    balls.update(values=["up", "down", "up"], color_scale="categories")
    assert list(scene.legend.categories) == ["up", "down"]
    assert_array_equal(seen(scene)[0], seen(scene)[2])


@pytest.mark.parametrize("color", [(1, 0, 0), np.eye(3), None])
def test_the_legend_goes_with_the_colours_that_it_tells(color: Any) -> None:
    scene = cltrace.Scene()
    other, balls = scene.add_spheres(CENTERS), scene.add_spheres(CENTERS, values=[1, 2, 3])
    other.color = (0, 1, 0)
    balls.radius = 0.2
    assert scene.legend.range == (1, 3)
    if color is None:
        balls.remove()
    else:
        balls.color = color
    assert scene.legend.ramp is None


def test_arrays_share_the_image_and_outlive_it(small: Any) -> None:
    image = cltrace.render(CENTERS, passes=["depth", "id", "normal"], **small)
    assert np.shares_memory(image.color, image.color)
    assert (image.depth.shape, image.normal.shape) == ((24, 32), (24, 32, 3))
    assert_array_equal(np.unique(image.id), [0, 1, 2, 3])
    color, expected = image.color, image.color.copy()
    del image
    gc.collect()
    cltrace.render(CENTERS[:2], **small)
    assert_array_equal(color, expected)


def test_rays() -> None:
    scene = cltrace.Scene()
    scene.add_spheres(CENTERS + (0, 5, 0))
    mesh = scene.add_mesh(*SQUARE, uvs=SQUARE[0][:, :2])
    hits = scene.trace([(2, 5, 4), (-0.5, 0.25, 4), (9, 9, 4)], (0, 0, -2))
    assert_allclose(hits.distance, [1.75, 2, 0], rtol=1e-5)
    assert (hits.id.tolist(), hits.primitive.tolist()) == ([3, mesh.id, 0], [2, 1, 0])
    assert_allclose(hits.normal[:2], [(0, 0, 1)] * 2, atol=1e-5)
    assert_allclose(hits.uv[1], (-0.5, 0.25), atol=1e-3)
    blocked = scene.occluded((0.5, 0, 4), (0, 0, -1), limit=[[3, 5]])
    assert blocked.tolist() == [[False, True]]
    assert scene.trace(np.empty((0, 3)), (0, 0, 1)).id.shape == (0,)
    with pytest.raises(ValueError, match="ray 1"):
        scene.trace([(0, 0, 0), (np.nan, 0, 0)], (0, 0, 1))
