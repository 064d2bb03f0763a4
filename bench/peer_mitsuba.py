"""Mitsuba 3's path tracer, in its vectorised CPU variant."""

import ctypes
import time
from pathlib import Path
from typing import Any

import drjit
import mitsuba as mi
import numpy as np
from stage import MAX_DEPTH, Floats, Json, Mesh, Stage, quad_mesh

SETTINGS = [
    {"sampler": sampler, "rr_depth": depth}
    for sampler, depth in (
        ("multijitter", 3),
        ("multijitter", 5),
        ("multijitter", 8),
        ("ldsampler", 5),
    )
]


def rgb(color: list[float]) -> Json:
    return {"type": "rgb", "value": [float(x) for x in color]}


def two_sided(bsdf: Json) -> Json:
    return {"type": "twosided", "bsdf": bsdf}


def bitmap(values: Any) -> Json:
    pixels = mi.Bitmap(np.ascontiguousarray(values, np.float32))
    return {"type": "bitmap", "bitmap": pixels, "raw": True}


def base_color(stage: Stage, m: Json) -> Json:
    return bitmap(stage.color_texels(m)) if "color_map" in m else rgb(m["color"])


def principled(stage: Stage, m: Json) -> Json:
    bsdf = {"type": "principled", "base_color": base_color(stage, m), "eta": float(m["ior"])}
    bsdf |= {key: float(m[key]) for key in ("roughness", "metallic")}
    if "metal_map" in m:
        for key, channel in (("roughness", 1), ("metallic", 2)):
            bsdf[key] = bitmap(stage.bitmaps[m["metal_map"]][:, :, channel] / 255 * m[key])
    if "normal_map" in m:
        green_down = stage.bitmaps[m["normal_map"]][:, :, :3] ^ np.array([0, 255, 0], np.uint8)
        bsdf = {"type": "normalmap", "normalmap": bitmap(green_down / 255), "bsdf": bsdf}
    if not m["blends"]:
        return two_sided(bsdf)
    holes: float | Json = float(m["opacity"])
    if "color_map" in m:
        holes = bitmap(stage.bitmaps[m["color_map"]][:, :, 3] / 255 * m["opacity"])
    return {"type": "mask", "opacity": holes, "bsdf": two_sided(bsdf)}


def material(stage: Stage, m: Json) -> Json:
    if m["is_thin"]:
        return {"type": "thindielectric", "int_ior": float(m["ior"]), "ext_ior": 1.0}
    if m["kind"] == "pbr":
        return principled(stage, m)
    if m["kind"] == "glass":
        return {"type": "dielectric", "int_ior": float(m["ior"]), "ext_ior": 1.0}
    if m["kind"] == "metal":
        alpha = {"distribution": "ggx", "alpha": m["roughness"] ** 2} if m["roughness"] else {}
        kind = "roughconductor" if alpha else "conductor"
        return {"type": kind, "material": "none", "specular_reflectance": rgb(m["color"])} | alpha
    color = base_color(stage, m) if m["kind"] == "diffuse" else rgb([0, 0, 0])
    return two_sided({"type": "diffuse", "reflectance": color})


def shape(mesh: Mesh, **parts: Any) -> Any:
    properties = mi.Properties()
    for name, part in parts.items():
        properties[name] = part
    counts = len(mesh.vertices), len(mesh.faces)
    made = mi.Mesh("", *counts, properties, bool(mesh.is_smooth), bool(mesh.vertices[:, 6:].any()))
    parameters = mi.traverse(made)
    parameters["vertex_positions"] = mesh.vertices[:, :3].ravel()
    parameters["faces"] = mesh.faces.ravel()
    if made.has_vertex_texcoords():
        parameters["vertex_texcoords"] = mesh.vertices[:, 6:].ravel()
    parameters.update()
    if mesh.is_smooth:  # after the update, which computes its own
        parameters["vertex_normals"] = mesh.vertices[:, 3:6].ravel()
        parameters.update()
    return made


def sky(pixels: Floats) -> Json:
    if len(pixels) == 1:
        return {"type": "constant", "radiance": rgb(pixels[0, 0].tolist())}
    # Mitsuba's rows run from pole to pole, while cltrace's are the bands between such rows.
    padded = np.concatenate([pixels[:1], pixels, pixels[-1:]])
    rows = np.asarray((padded[:-1] + padded[1:]) / 2, np.float32)
    # Mitsuba has -Z at the map's edge, and cltrace in its middle.
    turn = mi.ScalarTransform4f().rotate([0, 1, 0], 180)
    return {
        "type": "envmap",
        "bitmap": mi.Bitmap(rows),
        "to_world": turn,
        "mis_compensation": True,
    }


def hold_to_avx2() -> None:
    """Dr.Jit has this switch only in C++. Packets of 8 then go to Embree too."""
    core = ctypes.CDLL(str(Path(drjit.__file__).parent / "libdrjit-core.so"))
    core["_Z19jit_llvm_set_targetPKcS0_j"](b"haswell", b"+avx2,+fma", 8)


class Peer:
    def __init__(self, stage: Stage) -> None:
        mi.set_variant("llvm_ad_rgb")
        if stage.shot.is_avx2:
            hold_to_avx2()
        bsdfs = [mi.load_dict(material(stage, m)) for m in stage.materials]

        def surface(index: int) -> Json:
            m = stage.materials[index]
            glow = {"type": "area", "radiance": rgb(m["emission"])}
            return {"bsdf": bsdfs[index]} | (
                {"emitter": mi.load_dict(glow)} if m["kind"] == "light" else {}
            )

        meshes = stage.meshes + [quad_mesh([lamp]) for lamp in stage.lamps]
        parts = [shape(mesh, **surface(mesh.material)) for mesh in meshes]
        parts += [
            {"type": "sphere", "center": s[:3], "radius": abs(s[3]), "flip_normals": s[3] < 0}
            | surface(index)
            for s, index in zip(stage.spheres.tolist(), stage.sphere_materials, strict=True)
        ]
        parts += [
            {"type": "point", "position": point["position"], "intensity": rgb(point["color"])}
            for point in stage.points
        ]
        for sun in stage.suns:
            onward = [-float(x) for x in sun["direction"]]
            parts += [{"type": "directional", "direction": onward, "irradiance": rgb(sun["color"])}]
        parts += [] if stage.sky is None else [sky(stage.sky)]
        self.scene = mi.load_dict({"type": "scene"} | {f"p{i}": p for i, p in enumerate(parts)})
        shot = stage.shot
        lens = {"aperture_radius": shot.aperture / 2, "focus_distance": float(shot.focus)}
        camera = {
            "type": "thinlens" if shot.aperture else "perspective",
            "fov": float(shot.fov),
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f().look_at(shot.eye, shot.at, [0, 1, 0]),
        } | (lens if shot.aperture else {})

        def sensor(sampler: object, width: int, height: int) -> Any:
            film = {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}}
            return mi.load_dict(camera | {"film": film, "sampler": {"type": sampler}})

        self.sensors = [sensor(s["sampler"], shot.width, shot.height) for s in SETTINGS]
        self.specks = [sensor(s["sampler"], 2, 2) for s in SETTINGS]
        self.integrators = [
            mi.load_dict({"type": "path", "max_depth": MAX_DEPTH, "rr_depth": s["rr_depth"]})
            for s in SETTINGS
        ]

    def timed(self, sensor: Any, setting: int, samples: int, seed: int) -> tuple[Floats, float]:
        start = time.perf_counter()
        options = {"sensor": sensor, "integrator": self.integrators[setting], "spp": samples}
        image = mi.render(self.scene, seed=mi.UInt32(seed), **options).numpy()
        return image, time.perf_counter() - start

    def render(self, setting: int, samples: int, seed: int) -> tuple[Floats, float]:
        """The time of a call with four pixels is taken off, and so is compiling the kernel."""
        fixed = min(self.timed(self.specks[setting], setting, samples, seed)[1] for _ in range(3))
        with drjit.scoped_set_flag(drjit.JitFlag.KernelHistory):
            image, seconds = self.timed(self.sensors[setting], setting, samples, seed)
        compiling = sum(kernel.get("backend_time", 0) for kernel in drjit.kernel_history()) / 1000
        return image, seconds - fixed - compiling
