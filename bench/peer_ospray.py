"""OSPRay's path tracer, through its C interface."""

import ctypes as c
import math
import os
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stage import MAX_DEPTH, Floats, Json, Mesh, Stage

SETTINGS = [
    {"lightSamples": lights, "roulettePathLength": depth} for lights in (0, 1) for depth in (2, 5)
]

# From OSPEnums.h.
OBJECT, UINT, VEC3UI, FLOAT, VEC2F, VEC3F, VEC4UC = 0x8000000, 4500, 4502, 6000, 6001, 6002, 2503
GEOMETRIC_MODEL, INSTANCE, LIGHT, MATERIAL = (OBJECT + 100 + n for n in (4, 8, 9, 10))
RGBA8, SRGBA, RGB32F = 0, 1, 5
FRAME_RGBA32F, FRAME_COLOR, BOX_FILTER = 3, 1, 1

library = c.CDLL(os.environ["CLTRACE_PEERS"] + "/lib/libospray.so")
kept: list[NDArray[Any]] = []  # OSPRay reads arrays in place


def call(name: str, *arguments: Any) -> c.c_void_p:
    function = getattr(library, "osp" + name)
    function.restype = c.c_void_p
    return c.c_void_p(function(*(a.encode() if isinstance(a, str) else a for a in arguments)))


def made(kind: str, *arguments: Any, **parameters: Any) -> c.c_void_p:
    """A committed object. In the names of parameters, _ stands for a dot."""
    handle = call("New" + kind, *arguments)
    for key, value in parameters.items():
        name = key if key.startswith("map_") else key.replace("_", ".")
        if isinstance(value, c.c_void_p):
            call("SetObject", handle, name, value)
        elif isinstance(value, list | tuple):
            call(f"SetVec{len(value)}f", handle, name, *map(c.c_float, value))
        elif isinstance(value, float):
            call("SetFloat", handle, name, c.c_float(value))
        else:
            call("SetUInt" if isinstance(value, c.c_uint) else "SetInt", handle, name, value)
    call("Commit", handle)
    return handle


def data(items: NDArray[Any], kind: int, dimensions: int = 1) -> c.c_void_p:
    kept.append(items)
    sizes = list(zip(items.shape, items.strides, strict=True))[:dimensions][::-1]
    sizes += [(1, 0)] * (3 - dimensions)
    numbers = (c.c_int64(number) for size in sizes for number in size)
    return call("NewSharedData", c.c_void_p(items.ctypes.data), kind, *numbers)


def objects(handles: list[c.c_void_p], kind: int) -> c.c_void_p:
    return data(np.array([handle.value for handle in handles], np.uint64), kind)


def texture(pixels: NDArray[Any], form: int) -> c.c_void_p:
    texels = data(np.ascontiguousarray(pixels), VEC3F if form == RGB32F else VEC4UC, 2)
    return made("Texture", "texture2d", format=c.c_uint(form), data=texels)


def color_map(stage: Stage, m: Json) -> c.c_void_p:
    return texture(stage.bitmaps[m["color_map"]] | np.array([0, 0, 0, 255], np.uint8), SRGBA)


def material(stage: Stage, m: Json) -> c.c_void_p:
    maps = {}
    if m["kind"] in ("diffuse", "light"):
        if "color_map" in m:
            maps["map_kd"] = color_map(stage, m)
        return made("Material", "obj", kd=m["color"], **maps)
    if m["kind"] == "metal":
        return made("Material", "alloy", color=m["color"], roughness=float(m["roughness"] ** 2))
    if m["kind"] == "glass":
        return made("Material", "glass", eta=float(m["ior"]))

    def channel(bitmap: int, index: int) -> c.c_void_p:
        return texture(stage.bitmaps[bitmap][:, :, [index] * 4], RGBA8)

    if "color_map" in m:
        maps["map_baseColor"] = color_map(stage, m)
        if m["blends"]:
            maps["map_opacity"] = channel(m["color_map"], 3)
    if "metal_map" in m:
        maps["map_roughness"] = channel(m["metal_map"], 1)
        maps["map_metallic"] = channel(m["metal_map"], 2)
    if "normal_map" in m:
        green_down = stage.bitmaps[m["normal_map"]] ^ np.array([0, 255, 0, 0], np.uint8)
        maps["map_normal"] = texture(green_down, RGBA8)
    numbers = {key: float(m[key]) for key in ("roughness", "metallic", "ior")}
    opacity = float(m["opacity"] if m["blends"] else 1)
    return made("Material", "principled", baseColor=m["color"], opacity=opacity, **numbers, **maps)


def mesh_geometry(mesh: Mesh) -> c.c_void_p:
    normals = {"vertex_normal": data(mesh.vertices[:, 3:], VEC3F)} if mesh.is_smooth else {}
    return made(
        "Geometry",
        "mesh",
        vertex_position=data(mesh.vertices, VEC3F),
        vertex_texcoord=data(mesh.vertices[:, 6:], VEC2F),
        index=data(mesh.faces, VEC3UI),
        **normals,
    )


def lights(stage: Stage) -> list[c.c_void_p]:
    found = [
        made("Light", "quad", position=q["corner"], edge1=q["u"], edge2=q["v"], color=q["emission"])
        for q in stage.lamps
    ]
    if stage.sky is not None and len(stage.sky) == 1:
        found.append(made("Light", "ambient", color=stage.sky[0, 0].tolist()))
    elif stage.sky is not None:
        found.append(
            made("Light", "hdri", map=texture(stage.sky[::-1], RGB32F), direction=(0, 0, -1))
        )
    return found


class Peer:
    def __init__(self, stage: Stage) -> None:
        call("Init", None, None)
        self.materials = objects([material(stage, m) for m in stage.materials], MATERIAL)
        models = [
            made("GeometricModel", mesh_geometry(mesh), material=c.c_uint(mesh.material))
            for mesh in stage.meshes
        ]
        if len(stage.spheres):
            # Interleaved like this, OSPRay hands the spheres to Embree without a copy.
            centers, radii = data(stage.spheres, VEC3F), data(stage.spheres[:, 3], FLOAT)
            spheres = made("Geometry", "sphere", sphere_position=centers, sphere_radius=radii)
            indices = stage.sphere_materials
            chosen = data(indices, UINT) if np.ptp(indices) else c.c_uint(indices[0])
            models.append(made("GeometricModel", spheres, material=chosen))
        instance = made("Instance", made("Group", geometry=objects(models, GEOMETRIC_MODEL)))
        self.world = made(
            "World", instance=objects([instance], INSTANCE), light=objects(lights(stage), LIGHT)
        )
        self.shot = stage.shot

    def camera(self, flips: tuple[int, int]) -> c.c_void_p:
        shot = self.shot
        return made(
            "Camera",
            "perspective",
            position=shot.eye,
            direction=np.subtract(shot.at, shot.eye).tolist(),
            up=(0, 1, 0),
            fovy=float(shot.fov),
            aspect=shot.width / shot.height,
            apertureRadius=shot.aperture / 2,
            focusDistance=float(shot.focus),
            imageStart=flips,
            imageEnd=[1 - flip for flip in flips],
        )

    def render(self, setting: int, samples: int, seed: int) -> tuple[Floats, float]:
        """OSPRay has no seed, but a pixel gets other samples in each of four mirrored pictures."""
        across, down = seed % 2, seed // 2 % 2
        renderer = made(
            "Renderer",
            "pathtracer",
            material=self.materials,
            pixelSamples=samples,
            maxPathLength=MAX_DEPTH,
            maxScatteringEvents=MAX_DEPTH,
            pixelFilter=c.c_uint(BOX_FILTER),
            **SETTINGS[setting],
        )
        shape = (self.shot.height, self.shot.width, 4)
        film = call("NewFrameBuffer", shape[1], shape[0], FRAME_RGBA32F, FRAME_COLOR)
        camera = self.camera((across, down))
        start = time.perf_counter()
        call("RenderFrameBlocking", film, renderer, camera, self.world)
        seconds = time.perf_counter() - start
        mapped = call("MapFrameBuffer", film, FRAME_COLOR)
        values = c.string_at(mapped, 4 * math.prod(shape))
        call("UnmapFrameBuffer", mapped, film)
        call("Release", film)
        image = np.frombuffer(values, np.float32).reshape(shape)
        return image[:: 1 if down else -1, :: -1 if across else 1, :3], seconds
