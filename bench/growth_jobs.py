"""The command lines that growth.py times. Each writes its inputs for a size, and is rendered at
64x48 with one sample unless it says otherwise."""

import gzip
import json
import lzma
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import synthetic as make
from synthetic import Gltf, Json, scattered, scene

# For each name, the usual size and what gives the command's arguments.
Jobs = dict[str, tuple[int, Callable[[int], str]]]
SERIES = "-o out####.ppm"


def of_pixels(count: int) -> str:
    height = round(math.sqrt(count * 3 / 4))
    return f"{make.dump(100)} --resolution={count // height}x{height}"


def packed(name: str, ending: str, pack: Callable[[bytes], bytes]) -> str:
    return make.save(name + ending, pack(Path(name).read_bytes()))


def each(count: int, key: str, **fixed: Any) -> list[Json]:
    """Scattered objects or lights, whose place is called `key`."""
    return [fixed | {key: place} for place in scattered(count).tolist()]


def spheres(count: int, **more: Any) -> str:
    return scene(each(count, "center", type="sphere", radius=0.3, **more))


def named_materials(count: int) -> str:
    objects = each(count, "center", type="sphere", radius=0.3)
    return scene(
        (one | {"material": f"m{i}", "name": f"ball {i}"} for i, one in enumerate(objects)),
        materials={f"m{i}": {"type": "metal", "roughness": i / count} for i in range(count)},
    )


def lamps(count: int) -> str:
    lights = each(count, "position", type="point", intensity=[1, 1, 1])
    return scene(each(100, "center", type="sphere", radius=0.3), lights=lights)


def model_files(count: int) -> str:
    objects = each(count, "translate", type="model")
    return scene(one | {"file": make.obj(8, name=f"{i}.obj")} for i, one in enumerate(objects))


def particle_objects(count: int) -> str:
    return scene(each(count, "translate", type="particles", file=make.xyz(3), scale=0.1))


def frames_as_objects(count: int, file: str) -> str:
    objects = each(count, "translate", type="particles", file=file, scale=0.05)
    return scene(one | {"frame": i} for i, one in enumerate(objects))


def camera_list(count: int) -> str:
    lens = {"width": 64, "height": 48, "K": [[60, 0, 32], [0, 60, 24], [0, 0, 1]]}
    poses = [
        [[1, 0, 0, 5], [0, 1, 0, 5], [0, 0, 1, -20 - i / count], [0, 0, 0, 1]] for i in range(count)
    ]
    cameras = [lens | {"camera_to_world": pose} for pose in poses]
    return f"{make.dump(100)} --camera={make.save('list.json', json.dumps(cameras))} {SERIES}"


def small_files(count: int) -> str:
    return " ".join(make.xyz(100, name=f"{i}.xyz") for i in range(count))


def atoms_with(options: str) -> tuple[int, Callable[[int], str]]:
    return 100_000, lambda n: f"{make.dump(n)} {options}"


def picture_with(options: str) -> tuple[int, Callable[[int], str]]:
    return 300_000, lambda n: f"{of_pixels(n)} {options}"


def views_with(options: str) -> tuple[int, Callable[[int], str]]:
    return 50, lambda n: f"{Gltf(1000).save()} {options.format(n)}"


def animated(model: Callable[[int], Gltf]) -> Callable[[int], str]:
    return lambda n: f"{model(n).save()} --frames=0:5 {SERIES}"


GROWING: Jobs = {
    "atoms, XYZ": (100_000, make.xyz),
    "atoms, XYZ in gzip": (100_000, lambda n: packed(make.xyz(n), ".gz", gzip.compress)),
    "atoms, XYZ in xz": (30_000, lambda n: packed(make.xyz(n), ".xz", lzma.compress)),
    "atoms, LAMMPS dump": (100_000, make.dump),
    "atoms, LAMMPS data with bonds": (50_000, lambda n: f"{make.lammps_data(n)} --bonds"),
    "atoms, PDB": (100_000, make.pdb),
    "atoms, mmCIF": (100_000, make.mmcif),
    "atoms, CIF with symmetry": (20_000, make.crystal_cif),
    "atoms, GRO": (100_000, make.gro),
    "atoms, POSCAR": (100_000, make.poscar),
    "atoms, MOL2 with bonds": (50_000, lambda n: f"{make.mol2(n)} --bonds"),
    "atoms, SDF": (100_000, make.sdf),
    "atoms, DCD": (100_000, lambda n: f"{make.dcd(n)} --topology={make.dump(n)}"),
    "atoms, TRR": (100_000, lambda n: f"{make.trr(n)} --topology={make.gro(n)}"),
    "points, CSV": (100_000, make.csv),
    "points, LAS": (100_000, make.las),
    "atoms, --info": atoms_with("--info"),
    "atoms, --color-by": atoms_with("--color-by=q --legend --axes --scale-bar"),
    "atoms, --where": atoms_with("--where='type in 1,2 and q > 0'"),
    "atoms, --style": atoms_with("--style='type == 1: opacity=0.3; q > 0: scale=0.5'"),
    "atoms, --slice --wrap --cell": atoms_with("--slice=z=:50 --wrap --cell"),
    "atoms, --replicate": (100_000, lambda n: f"{make.xyz(500)} --replicate={n // 500}x1x1"),
    "atoms, --bonds": (30_000, lambda n: f"{make.xyz(n)} --bonds"),
    "atoms, --bond-cutoff": (30_000, lambda n: f"{make.dump(n)} --bond-cutoff=1-2:2.8"),
    "frames, --frames": (50, lambda n: f"{make.xyz(1000, n)} --frames=all {SERIES}"),
    "frames, --sequence": (50, lambda n: f"{small_files(n)} --sequence {SERIES}"),
    "frames, the last of XYZ": (1000, lambda n: f"{make.xyz(500, n)} --frame=-1"),
    "frames, the last of DCD": (1000, lambda n: f"{make.dcd(500, n)} --frame=-1"),
    "triangles, OBJ": (100_000, make.obj),
    "triangles, PLY": (100_000, make.ply),
    "triangles, STL": (100_000, make.stl),
    "triangles, glTF": (100_000, lambda n: Gltf(n).save()),
    "triangles, 3MF": (50_000, make.three_mf),
    "triangles, COLLADA": (50_000, make.collada),
    "triangles, FBX": (50_000, make.fbx),
    "triangles that glow": (
        20_000,
        lambda n: Gltf(n).give_each_node_a_material(emissiveFactor=[1, 1, 1]).save(),
    ),
    "triangles, skinned": (20_000, animated(lambda n: Gltf(n).skin(20))),
    "triangles, morphed": (20_000, animated(lambda n: Gltf(n).morph())),
    "corners of one polygon": (300, make.polygon_obj),
    "lines, OBJ": (20_000, lambda n: make.obj(n, "l %d %d %d")),
    "groups, OBJ": (10_000, lambda n: make.obj(n, "g a%d\nf %d %d -1")),
    "nodes, glTF": (10_000, lambda n: Gltf(200, n).save()),
    "nodes, 3MF": (10_000, lambda n: make.three_mf(200, n)),
    "nodes, COLLADA": (3000, lambda n: make.collada(200, n)),
    "nodes, FBX": (2000, lambda n: make.fbx(200, n)),
    "nodes that move": (3000, animated(lambda n: Gltf(200, n).animate(range(n)))),
    "nodes, --write-camera": (10_000, lambda n: f"{Gltf(200, n).save()} --write-camera"),
    "joints": (1000, animated(lambda n: Gltf(20_000).skin(n))),
    "keys": (100_000, animated(lambda n: Gltf(200).animate([0], keys=n))),
    "materials, glTF": (3000, lambda n: Gltf(8, n).give_each_node_a_material().save()),
    "materials, scene": (5000, named_materials),
    "lights, glTF": (2000, lambda n: Gltf(200).hang_lights(n).save()),
    "lights, scene": (10_000, lamps),
    "spheres": (10_000, spheres),
    "spheres that move": (10_000, lambda n: spheres(n, center_end=[0, 0, 0])),
    "spheres that glow": (
        10_000,
        lambda n: spheres(n, material={"type": "light", "emission": [1, 1, 1]}),
    ),
    "spheres of glass": (10_000, lambda n: spheres(n, material={"type": "glass"})),
    "quads": (10_000, lambda n: scene(each(n, "corner", type="quad", u=[1, 0, 0], v=[0, 1, 0]))),
    "objects, one model": (
        5000,
        lambda n: scene(each(n, "translate", type="model", file=make.obj(200))),
    ),
    "objects, a model each": (1000, model_files),
    "objects, one particle file": (2000, particle_objects),
    "objects, a frame of XYZ each": (200, lambda n: frames_as_objects(n, make.xyz(300, n))),
    "objects, a frame of DCD each": (200, lambda n: frames_as_objects(n, make.dcd(300, n))),
    "textures": (1000, lambda n: make.textured_obj(n, 8)),
    "textures in the wrong case": (300, lambda n: make.textured_obj(n, 8, "MAP{}.PNG")),
    "textures that are missing": (300, lambda n: make.textured_obj(n, 8, "lost{}.png")),
    "texels": (1_000_000, lambda n: make.textured_obj(2, math.isqrt(n))),
    "texels, --max-texture-size": (
        1_000_000,
        lambda n: f"{make.textured_obj(2, math.isqrt(n))} --max-texture-size=256",
    ),
    "texels of a map": (
        800_000,
        lambda n: f"{make.obj(200)} --env={make.radiance_map(4 * math.isqrt(n // 32))}",
    ),
    "pixels, PNG": picture_with("-o out.png"),
    "pixels, JPEG with AgX": picture_with("-o out.jpg --tonemap=agx"),
    "pixels, WebP": picture_with("-o out.webp --transparent"),
    "pixels, EXR with passes": picture_with("-o out.exr --passes=depth,id,normal,albedo"),
    "pixels, masks": picture_with("--passes=mask,depth16"),
    "pixels, annotated": picture_with("--color-by=q --legend --axes --scale-bar"),
    "pixels, --checkpoint": picture_with("--checkpoint=out.checkpoint"),
    "pixels, a part": picture_with("--spp=2 --sample-range=0:1 -o out.exr"),
    "pixels, --noise": (30_000, lambda n: f"{of_pixels(n)} --spp=64 --noise=0.1"),
    "samples": (200, lambda n: f"{make.obj(200)} --spp={n}"),
    "views, --turntable": views_with("--turntable={} " + SERIES),
    "views, a data set": views_with("--views={} --dataset=nerf -o out####.png"),
    "views, a movie": views_with("--turntable={} -o out.mp4"),
    "views, a list of cameras": (50, camera_list),
    "inputs": (50, lambda n: f"{small_files(n)} -o out{{name}}.png"),
}

THUMBNAIL = "--resolution=256x256 --spp=64"

# These are timed at one size.
LARGE: Jobs = {
    "Six 4K PNG textures, a thumbnail": (6, lambda n: f"{make.textured_obj(n, 4096)} {THUMBNAIL}"),
    "The same with --max-texture-size 1024": (
        6,
        lambda n: f"{make.textured_obj(n, 4096)} {THUMBNAIL} --max-texture-size=1024",
    ),
    "The same with --info": (6, lambda n: f"{make.textured_obj(n, 4096)} --info"),
    "--turntable 30 of 100,000 nodes": (
        100_000,
        lambda n: f"{Gltf(200, n).save()} --turntable=30 {SERIES}",
    ),
    "--frames 0:10 under a 4K map": (
        10,
        lambda n: f"{make.xyz(300, n)} --frames=0:{n} --env={make.radiance_map(2048)} {SERIES}",
    ),
    "A 3840x2160 EXR": (1, lambda _: "--resolution=3840x2160 -o out.exr"),
    "The same picture, not written": (1, lambda _: "--resolution=3840x2160 -o /dev/null"),
    "3,000 textures in the wrong case": (3000, GROWING["textures in the wrong case"][1]),
    "2,000 objects from one trajectory": (2000, GROWING["objects, a frame of XYZ each"][1]),
    "20,000 particles objects": (20_000, particle_objects),
    "A million copper atoms, --bonds": (10**6, lambda n: f"{make.xyz(n)} --bonds"),
    "The same atoms with --info": (10**6, lambda n: f"{make.xyz(n)} --bonds --info"),
}
