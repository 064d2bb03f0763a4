"""Writes input files of any size, in the working folder. Each writer returns its file's name."""

import json
import math
import struct
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]
COPPER_EDGE = 3.615


def save(name: str, *parts: str | bytes) -> str:
    Path(name).write_bytes(b"".join(p.encode() if isinstance(p, str) else p for p in parts))
    return name


def rows(form: str, *columns: Array) -> str:
    table = np.column_stack(columns)
    return (form + "\n") * len(table) % tuple(table.ravel().tolist())


def scattered(count: int) -> Array:
    """In a cube, about one to each unit of volume."""
    return np.random.default_rng(count).uniform(0, count ** (1 / 3), (count, 3))


# Particles


def copper(count: int) -> tuple[Array, float]:
    """A warm crystal, and the side of its cell."""
    cells = math.ceil((count / 4) ** (1 / 3))
    corners = np.indices((cells,) * 3).reshape(3, -1).T[:, None]
    sites = (corners + np.array([[1, 1, 1], [3, 3, 1], [3, 1, 3], [1, 3, 3]]) / 4).reshape(-1, 3)
    noise = np.random.default_rng(0).normal(0, 0.03, (count, 3))
    return sites[:count] * COPPER_EDGE + noise, cells * COPPER_EDGE


def xyz(count: int, frames: int = 1, name: str = "a.xyz") -> str:
    atoms, side = copper(count)
    header = f'{count}\nLattice="{side} 0 0 0 {side} 0 0 0 {side}"\n'
    return save(name, (header + rows("Cu %.4f %.4f %.4f", atoms)) * frames)


def dump(count: int) -> str:
    atoms, side = copper(count)
    ids = np.arange(count)
    return save(
        "a.dump",
        f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n",
        f"0 {side}\n" * 3 + "ITEM: ATOMS id type x y z q\n",
        rows("%d %d %.4f %.4f %.4f %.3f", ids + 1, ids % 3 + 1, atoms, np.sin(ids)),
    )


def lammps_data(count: int) -> str:
    atoms, side = copper(count)
    ids = np.arange(1, count + 1)
    return save(
        "a.data",
        f"chain\n\n{count} atoms\n{count - 1} bonds\n1 atom types\n1 bond types\n",
        *(f"0 {side} {axis}lo {axis}hi\n" for axis in "xyz"),
        "\nAtoms # molecular\n\n" + rows("%d 1 1 %.4f %.4f %.4f", ids, atoms),
        "\nBonds\n\n" + rows("%d 1 %d %d", ids[:-1], ids[:-1], ids[1:]),
    )


def pdb(count: int) -> str:
    ids = np.arange(count)
    form = "ATOM  %5d  CA  ALA A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C"
    return save("a.pdb", rows(form, ids % 100000, ids % 10000, copper(count)[0]))


def mmcif(count: int) -> str:
    items = ["id", "type_symbol", "label_comp_id", "label_seq_id", "Cartn_x", "Cartn_y", "Cartn_z"]
    ids = np.arange(count)
    header = "data_a\nloop_\n" + "".join(f"_atom_site.{item}\n" for item in items)
    return save("a.cif", header, rows("%d C ALA %d %.3f %.3f %.3f", ids, ids, copper(count)[0]))


def crystal_cif(count: int) -> str:
    atoms, side = copper(count // 2)
    return save(
        "a.cif",
        "data_a\n",
        *(f"_cell_length_{axis} {side}\n" for axis in "abc"),
        *(f"_cell_angle_{angle} 90\n" for angle in ("alpha", "beta", "gamma")),
        "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n-x,-y,-z\nloop_\n_atom_site_label\n",
        *(f"_atom_site_fract_{axis}\n" for axis in "xyz"),
        rows("Cu%d %.5f %.5f %.5f", np.arange(len(atoms)), atoms / side),
    )


def gro(count: int) -> str:
    atoms, side = copper(count)
    ids = np.arange(count) % 100000
    table = rows("%5dSOL     OW%5d%8.3f%8.3f%8.3f", ids, ids, atoms / 10)
    return save("a.gro", f"water\n{count}\n", table, f"{side / 10} " * 3, "\n")


def poscar(count: int) -> str:
    atoms, side = copper(count)
    header = f"copper\n{side}\n1 0 0\n0 1 0\n0 0 1\nCu\n{count}\nDirect\n"
    return save("a.poscar", header, rows("%.6f %.6f %.6f", atoms / side))


def mol2(count: int) -> str:
    ids = np.arange(1, count + 1)
    return save(
        "a.mol2",
        f"@<TRIPOS>MOLECULE\nchain\n{count} {count - 1}\nSMALL\nNO_CHARGES\n@<TRIPOS>ATOM\n",
        rows("%d C %.4f %.4f %.4f C.3 1 LIG 0", ids, copper(count)[0]),
        "@<TRIPOS>BOND\n" + rows("%d %d %d 1", ids[:-1], ids[:-1], ids[1:]),
    )


def sdf(count: int) -> str:
    return save(
        "a.sdf",
        "\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n",
        f"M  V30 COUNTS {count} 0 0 0 0\nM  V30 BEGIN ATOM\n",
        rows("M  V30 %d C %.4f %.4f %.4f 0", np.arange(1, count + 1), copper(count)[0]),
        "M  V30 END ATOM\nM  V30 END CTAB\nM  END\n$$$$\n",
    )


def csv(count: int) -> str:
    points = scattered(count)
    table = rows("%.4f,%.4f,%.4f,%d,%d,%d", points, points % 1 * 255)
    return save("a.csv", "x,y,z,r,g,b\n", table)


def las(count: int) -> str:
    records = np.zeros((count, 5), "<i4")
    records[:, :3] = scattered(count) * 1000
    header = struct.pack("<4s20xBB68xHIIBHI20x", b"LASF", 1, 2, 227, 227, 0, 0, 20, count)
    return save("a.las", header, struct.pack("<3d72x", *[0.001] * 3), records.tobytes())


def dcd(count: int, frames: int = 1) -> str:
    def record(content: bytes) -> bytes:
        return struct.pack(f"<I{len(content)}sI", len(content), content, len(content))

    parts = [struct.pack("<4sI72xI", b"CORD", frames, 24), bytes(4), struct.pack("<I", count)]
    axes = [axis.astype("<f4").tobytes() for axis in copper(count)[0].T]
    return save("a.dcd", *map(record, parts + axes * frames))


def trr(count: int) -> str:
    sizes = [0] * 7 + [12 * count, 0, 0, count, 0, 0]
    header = struct.pack(">3I12s13I2f", 1993, 13, 12, b"GMX_trn_file", *sizes, 0, 0)
    return save("a.trr", header, (copper(count)[0] / 10).astype(">f4").tobytes())


# Images


def noisy_picture(width: int, height: int) -> Array:
    """Smooth shapes under a grain, from 0 to 1. It packs about as a photograph does."""
    x, y = np.linspace(0, 40, width, dtype="f4"), np.linspace(0, 30, height, dtype="f4")
    waves = [np.outer(np.sin(y + phase), np.cos(x * (1 + phase / 7))) for phase in range(3)]
    grain = np.random.default_rng(0).random((height, width, 3), "f4")
    picture: Array = 0.5 + 0.4 * np.stack(waves, 2) + 0.03 * grain
    return picture


def png_bytes(side: int) -> bytes:
    """With Paeth's filter and short chunks, as libpng would write it."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    padded = np.pad((noisy_picture(side, side) * 255).astype("i2"), ((1, 0), (1, 0), (0, 0)))
    around = np.stack([padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]])
    nearest = np.abs(around[0] + around[1] - around[2] - around).argmin(0)
    filtered = (padded[1:, 1:] - np.choose(nearest, around)).astype("u1").reshape(side, -1)
    packed = zlib.compress(np.pad(filtered, ((0, 0), (1, 0)), constant_values=4).tobytes(), 4)
    chunks = [chunk(b"IDAT", packed[at : at + 8192]) for at in range(0, len(packed), 8192)]
    header = chunk(b"IHDR", struct.pack(">2I2B3x", side, side, 8, 2))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, *chunks, chunk(b"IEND", b"")])


def radiance_map(height: int) -> str:
    """Twice as wide as high, with a sun."""
    picture = noisy_picture(2 * height, height)
    picture[height // 4 : height // 4 + 4, :4] = 1e4
    exponents = np.frexp(picture.max(2, keepdims=True))[1]
    rgbe = np.dstack([np.ldexp(picture, 8 - exponents), exponents + 128]).astype("u1")
    runs = np.pad(
        rgbe.transpose(0, 2, 1).reshape(height, -1, 8), ((0, 0), (0, 0), (1, 0)), constant_values=8
    )
    start = struct.pack(">BBH", 2, 2, 2 * height)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n"
    return save("a.hdr", header, *(start + row.tobytes() for row in runs))


# Models


def terrain(triangles: int) -> tuple[Array, Array]:
    """Vertices and faces."""
    side = max(round(math.sqrt(triangles / 2)), 1)
    x, z = np.indices((side + 1,) * 2).reshape(2, -1) / side
    first = np.arange(side * (side + 1)).reshape(side, -1)[:, :-1].reshape(-1, 1)
    faces = first + np.array([0, 1, side + 1, side + 1, 1, side + 2])
    heights = 0.05 * np.sin(20 * x) * np.cos(17 * z)
    return np.column_stack([x, heights, z]).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def obj(triangles: int, face_form: str = "f %d %d %d", name: str = "a.obj") -> str:
    vertices, faces = terrain(triangles)
    return save(name, rows("v %.5f %.5f %.5f", vertices), rows(face_form, faces + 1))


def polygon_obj(corners: int) -> str:
    """One face, with a wavy edge."""
    turns = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = 1 + 0.2 * np.sin(turns * corners / 10)
    vertices = rows("v %.7f %.7f 0", radii * np.cos(turns), radii * np.sin(turns))
    return save("a.obj", vertices, "f " + " ".join(map(str, range(1, corners + 1))))


def textured_obj(count: int, side: int, spelling: str = "map{}.png") -> str:
    """A square for each texture. The library names its file by `spelling`."""
    picture = png_bytes(side)
    columns = math.ceil(math.sqrt(count))
    squares = ["mtllib a.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"]
    for i in range(count):
        save(f"map{i}.png", picture)
        y, x = divmod(i, columns)
        squares.append(f"v {x} {y} 0\nv {x + 1} {y} 0\nv {x + 1} {y + 1} 0\nv {x} {y + 1} 0\n")
        squares.append(f"usemtl m{i}\nf -4/1 -3/2 -2/3 -1/4\n")
    save("a.mtl", *(f"newmtl m{i}\nmap_Kd {spelling.format(i)}\n" for i in range(count)))
    return save("a.obj", *squares)


def ply(triangles: int) -> str:
    vertices, faces = terrain(triangles)
    return save(
        "a.ply",
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n",
        *(f"property float {axis}\n" for axis in "xyz"),
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n",
        vertices.tobytes(),
        np.pad(faces, ((0, 0), (1, 0)), constant_values=3).tobytes(),
    )


def stl(triangles: int) -> str:
    vertices, faces = terrain(triangles)
    records = np.pad(vertices[faces].reshape(-1, 9).view("u1"), ((0, 0), (12, 2)))
    return save("a.stl", struct.pack("<80xI", len(faces)), records.tobytes())


def three_mf(triangles: int, copies: int = 1) -> str:
    vertices, faces = terrain(triangles)
    schema = "http://schemas.microsoft.com/3dmanufacturing"
    with zipfile.ZipFile("a.3mf", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Target="/3D/3dmodel.model" Id="a" '
            f'Type="{schema}/2013/01/3dmodel"/></Relationships>',
        )
        package.writestr(
            "3D/3dmodel.model",
            f'<model xmlns="{schema}/core/2015/02"><resources><object id="1"><mesh><vertices>'
            + rows('<vertex x="%.5f" y="%.5f" z="%.5f"/>', vertices)
            + "</vertices><triangles>"
            + rows('<triangle v1="%d" v2="%d" v3="%d"/>', faces)
            + "</triangles></mesh></object></resources><build>"
            + rows('<item objectid="1" transform="1 0 0 0 1 0 0 0 1 %f %f %f"/>', scattered(copies))
            + "</build></model>",
        )
    return "a.3mf"


def collada(triangles: int, copies: int = 1) -> str:
    vertices, faces = terrain(triangles)
    node = '<node><translate>%f %f %f</translate><instance_geometry url="#g"/></node>'
    return save(
        "a.dae",
        '<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">',
        f'<float_array id="f" count="{vertices.size}">{rows("%.5f %.5f %.5f", vertices)}',
        f'</float_array><technique_common><accessor source="#f" count="{len(vertices)}" ',
        'stride="3">' + "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ"),
        '</accessor></technique_common></source><vertices id="v">',
        f'<input semantic="POSITION" source="#p"/></vertices><triangles count="{len(faces)}">',
        f'<input semantic="VERTEX" source="#v" offset="0"/><p>{rows("%d %d %d", faces)}</p>',
        "</triangles></mesh></geometry></library_geometries><library_visual_scenes>",
        f'<visual_scene id="s">{rows(node, scattered(copies))}</visual_scene>',
        '</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>',
    )


def fbx(triangles: int, copies: int = 1) -> str:
    vertices, faces = terrain(triangles)
    corners = faces.astype("i8") ^ np.array([0, 0, -1])
    ids = np.arange(copies) + 2
    node = 'Model: %d, "Model::n", "Mesh" {\nProperties70: {\n'
    node += 'P: "Lcl Translation", "Lcl Translation", "", "A",%f,%f,%f\n}\n}'
    return save(
        "a.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n",
        'Objects: {\nGeometry: 1, "Geometry::g", "Mesh" {\n',
        f"Vertices: *{vertices.size} {{\na: {rows('%.5f,%.5f,%.5f,', vertices)[:-2]}\n}}\n",
        f"PolygonVertexIndex: *{corners.size} {{\na: {rows('%d,%d,%d,', corners)[:-2]}\n}}\n}}\n",
        rows(node, ids, scattered(copies)) + "}\nConnections: {\n",
        rows('C: "OO",%d,0\nC: "OO",1,%d', ids, ids) + "}\n",
    )


class Gltf:
    """It starts with one mesh, and a node for each copy of that."""

    def __init__(self, triangles: int, copies: int = 1) -> None:
        self.data = bytearray()
        self.json: Json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}
        self.vertices, faces = terrain(triangles)
        self.attributes = {"POSITION": self.add(self.vertices)}
        self.primitive = {"attributes": self.attributes, "indices": self.add(faces.reshape(-1, 1))}
        self.nodes = [{"mesh": 0, "translation": place} for place in scattered(copies).tolist()]
        self.json |= {"meshes": [{"primitives": [self.primitive]}], "nodes": self.nodes}

    def add(self, array: Array) -> int:
        """Returns the accessor's index."""
        views = self.json["bufferViews"]
        self.json["accessors"].append(
            {
                "bufferView": len(views),
                "componentType": {"H": 5123, "I": 5125, "f": 5126}[array.dtype.char],
                "count": len(array),
                "type": "SCALAR" if array.shape[1] == 1 else f"VEC{array.shape[1]}",
            }
        )
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes()
        return len(views) - 1

    def animate(self, nodes: Iterable[int], path: str = "translation", keys: int = 2) -> "Gltf":
        times = self.add(np.linspace(0, 1, keys, dtype="f4")[:, None])
        moves = np.linspace(0, 0.2, keys)[:, None] * np.ones(1 if path == "weights" else 3)
        channels, samplers = [], []
        for i, node in enumerate(nodes):
            values = moves + (0 if path == "weights" else self.nodes[node]["translation"])
            channels.append({"sampler": i, "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": self.add(values.astype("f4"))})
        self.json["animations"] = [{"channels": channels, "samplers": samplers}]
        return self

    def skin(self, joints: int) -> "Gltf":
        count = len(self.vertices)
        self.attributes["JOINTS_0"] = self.add(
            (np.arange(count)[:, None] * joints // count + np.zeros(4)).astype("u2")
        )
        self.attributes["WEIGHTS_0"] = self.add(np.full((count, 4), 0.25, "f4"))
        self.nodes[0]["skin"] = 0
        self.nodes += [{"translation": [0, 0, 0]} for _ in range(joints)]
        self.json["skins"] = [{"joints": list(range(1, joints + 1))}]
        return self.animate(range(1, joints + 1))

    def morph(self) -> "Gltf":
        self.primitive["targets"] = [{"POSITION": self.add(self.vertices[:, ::-1].copy())}]
        return self.animate([0], "weights")

    def give_each_node_a_material(self, **material: Any) -> "Gltf":
        count = len(self.nodes)
        self.json["materials"] = [{"name": f"m{i}", **material} for i in range(count)]
        self.json["meshes"] = [
            {"primitives": [self.primitive | {"material": i}]} for i in range(count)
        ]
        for i, node in enumerate(self.nodes):
            node["mesh"] = i
        return self

    def hang_lights(self, count: int) -> "Gltf":
        name = "KHR_lights_punctual"
        self.json["extensions"] = {name: {"lights": [{"type": "point"}]}}
        for place in (scattered(count) + 1).tolist():
            self.nodes.append({"translation": place, "extensions": {name: {"light": 0}}})
        return self

    def save(self) -> str:
        self.json["buffers"] = [
            {"uri": save("a.bin", bytes(self.data)), "byteLength": len(self.data)}
        ]
        self.json["scenes"] = [{"nodes": list(range(len(self.nodes)))}]
        return save("a.gltf", json.dumps(self.json))


def scene(objects: Iterable[Json], **more: Any) -> str:
    return save("a.json", json.dumps({"objects": list(objects), **more}))
