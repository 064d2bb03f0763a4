"""Writes the example scenes that are too repetitive to write by hand."""

import gzip
import json
import math
import random
from pathlib import Path
from typing import Any

Vector = tuple[float, float, float]
Json = dict[str, Any]


def quad(corner: Vector, u: Vector, v: Vector, material: str) -> Json:
    edges = {"corner": corner, "u": u, "v": v}
    rounded = {key: [round(x, 4) + 0 for x in value] for key, value in edges.items()}
    return {"type": "quad", **rounded, "material": material}


def step(point: Vector, direction: Vector, distance: float) -> Vector:
    x, y, z = (p + d * distance for p, d in zip(point, direction, strict=True))
    return x, y, z


def walls(base: Vector, width: float, degrees: float) -> list[tuple[Vector, Vector]]:
    """The lower left corner and the lower edge of each outward wall of a square block."""
    sides = []
    for turn in range(4):
        angle = math.radians(degrees + 90 * turn)
        edge = (width * math.cos(angle), 0.0, -width * math.sin(angle))
        outward = (-edge[2], 0.0, edge[0])
        sides.append((step(step(base, outward, 0.5), edge, -0.5), edge))
    return sides


def block(base: Vector, width: float, height: float, degrees: float, material: str) -> list[Json]:
    sides = walls(base, width, degrees)
    roof = quad(step(sides[0][0], (0, 1, 0), height), sides[0][1], sides[1][1], material)
    return [quad(corner, edge, (0, height, 0), material) for corner, edge in sides] + [roof]


def diffuse(red: float, green: float, blue: float) -> Json:
    return {"type": "diffuse", "color": [red, green, blue]}


def cornell_box() -> Json:
    return {
        "camera": {"from": [0, 1, 3.9], "at": [0, 1, 0], "fov": 38},
        "image": {"width": 512, "height": 512},
        "materials": {
            "white": diffuse(0.73, 0.71, 0.68),
            "red": diffuse(0.63, 0.065, 0.05),
            "green": diffuse(0.14, 0.45, 0.091),
            "lamp": {"type": "light", "emission": [17, 12, 4]},
        },
        "objects": [
            quad((-1, 0, 1), (2, 0, 0), (0, 0, -2), "white"),
            quad((-1, 2, -1), (2, 0, 0), (0, 0, 2), "white"),
            quad((-1, 0, -1), (2, 0, 0), (0, 2, 0), "white"),
            quad((-1, 0, 1), (0, 0, -2), (0, 2, 0), "red"),
            quad((1, 0, -1), (0, 0, 2), (0, 2, 0), "green"),
            quad((-0.235, 1.99, -0.19), (0.47, 0, 0), (0, 0, 0.38), "lamp"),
            *block((-0.33, 0, -0.29), 0.6, 1.2, 18, "white"),
            *block((0.33, 0, 0.37), 0.6, 0.6, -17, "white"),
        ],
    }


def material_chart() -> Json:
    """A row for each kind of material, with roughness rising from left to right."""
    plastic = {"type": "pbr", "metallic": 0}
    rows: list[tuple[Json, str]] = [
        ({"type": "metal", "color": [1, 0.77, 0.34]}, "roughness"),
        ({**plastic, "color": [0.7, 0.05, 0.05]}, "roughness"),
        ({"type": "pbr", "color": [0.1, 0.25, 0.7], "clearcoat": 1}, "roughness"),
        ({**plastic, "color": [0.1, 0.02, 0.15], "sheen_color": [1, 0.7, 1]}, "sheen_roughness"),
        (
            {**plastic, "transmission": 1, "thickness": 1}
            | {"attenuation_color": [0.3, 0.8, 0.5], "attenuation_distance": 1},
            "roughness",
        ),
        ({"type": "glass"}, "roughness"),
    ]
    balls = [
        {
            "type": "sphere",
            "center": [column - 3, 0.4, round(1.2 * row - 3, 1)],
            "radius": 0.4,
            "material": material | {key: round(column / 6, 3)},
        }
        for row, (material, key) in enumerate(rows)
        for column in range(7)
    ]
    floor = {"type": "plane", "point": [0, 0, 0], "normal": [0, 1, 0]}
    return {
        "camera": {"from": [0, 13, 13], "at": [0, 0.1, 0.2], "fov": 19},
        "objects": [floor | {"material": diffuse(0.3, 0.3, 0.3)}, *balls],
    }


def night() -> Json:
    """A city lit by nothing but 10,000 windows."""
    chance = random.Random(1)
    glows = {"warm": [9, 5.5, 2], "amber": [6, 2.4, 0.5], "white": [6, 6, 5], "blue": [1.5, 3, 6]}
    objects = [quad((-300, 0, 300), (600, 0, 0), (0, 0, -600), "street")]
    windows = []
    for lot in range(14 * 14):
        base = (14.0 * (lot % 14) - 91, 0.0, 14.0 * (lot // 14) - 91)
        floors = chance.randint(3, 14)
        objects += block(base, 8, 2 * floors + 1, 0, "concrete")
        for corner, edge in walls(base, 8.04, 0):
            for place in range(4 * floors):
                sill = step(corner, (0, 1, 0), 1 + 2 * (place // 4))
                windows.append(
                    (step(sill, edge, 0.08 + place % 4 / 4), step((0, 0, 0), edge, 0.09))
                )
    for corner, edge in chance.sample(windows, 10_000):
        objects.append(quad(corner, edge, (0, 0.8, 0), chance.choice(list(glows))))
    lights = {name: {"type": "light", "emission": glow} for name, glow in glows.items()}
    return {
        "camera": {"from": [75, 75, 125], "at": [10, 0, 25], "fov": 38},
        "materials": {"street": diffuse(0.3, 0.3, 0.3), "concrete": diffuse(0.5, 0.48, 0.45)}
        | lights,
        "objects": objects,
    }


def scene_text(scene: Json) -> str:
    """JSON with a line for each object."""
    objects = ",\n".join(f"    {json.dumps(item)}" for item in scene["objects"])
    rest = ({"version": 1} | scene).items()
    head = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in rest if key != "objects")
    return f'{{\n{head}  "objects": [\n{objects}\n  ]\n}}\n'


if __name__ == "__main__":
    folder = Path(__file__).parent
    (folder / "cornell-box.json").write_text(scene_text(cornell_box()))
    (folder / "material-chart.json").write_text(scene_text(material_chart()))
    (folder / "night.json.gz").write_bytes(gzip.compress(scene_text(night()).encode(), mtime=0))
