"""A scene as cltrace read it, in plain arrays that any peer can take."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Floats = NDArray[np.float32]
Point = tuple[float, float, float]
MAX_DEPTH = 50


@dataclass
class Shot:
    name: str
    file: Path
    eye: Point
    at: Point
    fov: float
    sky: Path | None = None  # without one, the file's own: white, a gradient or black
    aperture: float = 0
    focus: float = 1
    width: int = 1280
    height: int = 720
    is_avx2: bool = False  # the renderer is held to that instruction set, where it has a switch

    def options(self) -> list[str]:
        eye, at = (",".join(map(str, point)) for point in (self.eye, self.at))
        return [
            *[str(self.file), f"--from={eye}", f"--at={at}", f"--fov={self.fov}"],
            *(["--shutter=0:0"] if self.file.suffix == ".json" else []),
            *[f"--aperture={self.aperture}", *([f"--focus={self.focus}"] if self.aperture else [])],
            *(["--no-floor"] if self.file.suffix in (".gltf", ".glb") else []),
            *[
                f"--resolution={self.width}x{self.height}",
                *([f"--env={self.sky}"] if self.sky else []),
            ],
        ]


@dataclass
class Mesh:
    vertices: Floats  # position, normal, and texture coordinates from the top left
    faces: NDArray[np.uint32]
    material: int
    is_smooth: bool = False


def write_stage(program: Path, shot: Shot, folder: Path) -> None:
    command = [program, shot.file, *([shot.sky] if shot.sky else [])]
    (folder / "index").write_bytes(subprocess.check_output(command, cwd=folder))


def quad_mesh(quads: list[Json]) -> Mesh:
    corner, u, v = (np.array([quad[key] for quad in quads]) for key in ("corner", "u", "v"))
    vertices = np.zeros((4 * len(quads), 8), np.float32)
    vertices[:, :3] = np.stack([corner, corner + u, corner + u + v, corner + v], 1).reshape(-1, 3)
    faces = 4 * np.arange(len(quads))[:, None] + np.array([0, 1, 2, 0, 2, 3])
    return Mesh(vertices, faces.reshape(-1, 3).astype(np.uint32), quads[0]["material"])


def ball_mesh(sphere: list[float], material: int) -> Mesh:
    """For peers that have no spheres, or none of glass. A negative radius faces inward."""
    rows, columns = 64, 128
    down, around = np.meshgrid(
        np.linspace(0, np.pi, rows + 1), np.arange(columns) * 2 * np.pi / columns, indexing="ij"
    )
    normals = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
    vertices = np.zeros((down.size, 8), np.float32)
    vertices[:, 3:6] = normals.reshape(3, -1).T
    vertices[:, :3] = sphere[:3] + sphere[3] * vertices[:, 3:6]
    own = np.arange(rows * columns)
    beside = own - own % columns + (own + 1) % columns
    lower = np.stack([own, own + columns, beside + columns], 1)[:-columns]
    upper = np.stack([own, beside + columns, beside], 1)[columns:]
    return Mesh(vertices, np.vstack([lower, upper]).astype(np.uint32), material, True)


def own_sky(file: Path) -> Floats | None:
    sky = json.loads(file.read_text()).get("environment")
    if not sky or sky.get("color") == [0, 0, 0]:
        return None
    if sky["type"] == "constant":
        return np.array([[sky["color"]]], np.float32)
    share = (1 + np.cos((np.arange(128) + 0.5) * np.pi / 128))[:, None, None] / 2
    rows = (1 - share) * np.array(sky["bottom"]) + share * np.array(sky["top"])
    return np.ascontiguousarray(np.repeat(rows, 256, 1), np.float32)


class Stage:
    def __init__(self, shot: Shot, folder: Path) -> None:
        lines = [json.loads(line) for line in (folder / "index").read_text().splitlines()]

        def entries(kind: str) -> list[Json]:
            return [line for line in lines if line["is"] == kind]

        def array(name: str, kind: Any, *shape: int) -> NDArray[Any]:
            return np.fromfile(folder / name, kind).reshape(-1, *shape)

        self.shot = shot
        self.materials = entries("material")
        self.bitmaps = [
            array(f"bitmap{i}", np.uint8, entry["width"], 4)
            for i, entry in enumerate(entries("bitmap"))
        ]
        self.spheres = array("spheres0", np.float32, 4)
        self.sphere_materials = array("sphere_materials0", np.uint32)
        self.meshes = [
            Mesh(
                array(f"vertices{i}", np.float32, 8),
                array(f"faces{i}", np.uint32, 3),
                entry["material"],
                entry["is_smooth"],
            )
            for i, entry in enumerate(entries("mesh"))
        ]
        self.lamps: list[Json] = []
        for index, material in enumerate(self.materials):
            quads = [quad for quad in entries("quad") if quad["material"] == index]
            if material["kind"] == "light":
                self.lamps += [quad | {"emission": material["emission"]} for quad in quads]
            elif quads:
                self.meshes.append(quad_mesh(quads))
        self.suns, self.points = entries("sun"), entries("point")
        # One pixel stands for a constant sky.
        self.sky: Floats | None = None if entries("sky") else own_sky(shot.file)
        for sky in entries("sky"):
            pixels = array("sky0", np.float32, sky["width"], 3)
            self.sky = np.roll(pixels, -round(sky["turns"] * sky["width"]), 1)

    def color_texels(self, material: Json) -> Floats:
        """Its colour map, linear and tinted."""
        color = self.bitmaps[material["color_map"]][:, :, :3] / 255
        linear = np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
        return np.ascontiguousarray(linear * material["color"], np.float32)

    def take_balls(self, wanted: list[int]) -> list[Mesh]:
        """Removes the spheres with these materials, and returns them as meshes."""
        taken = np.isin(self.sphere_materials, wanted)
        pairs = zip(self.spheres[taken].tolist(), self.sphere_materials[taken], strict=True)
        self.spheres, self.sphere_materials = self.spheres[~taken], self.sphere_materials[~taken]
        return [ball_mesh(sphere, int(material)) for sphere, material in pairs]
