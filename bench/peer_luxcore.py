"""LuxCore's CPU engines: paths from the camera, those with light tracing, and bidirectional."""

import math
import os
import time
from typing import Any

import numpy as np
import pyluxcore as lux
from stage import MAX_DEPTH, Floats, Json, Mesh, Stage, quad_mesh

SETTINGS = [{"engine": engine} for engine in ("path", "hybrid", "bidirectional")]


def properties(prefix: str, values: Json) -> Any:
    made = lux.Properties()
    for key, value in values.items():
        made.Set(lux.Property(prefix + key, value if isinstance(value, list) else [value]))
    return made


def define_map(scene: Any, name: str, pixels: Floats) -> None:
    height, width = pixels.shape[:2]
    scene.DefineImageMap(name, np.ascontiguousarray(pixels), 1.0, 3, width, height)


def material(scene: Any, stage: Stage, name: str, m: Json) -> Json:
    alpha = {"uroughness": m["roughness"] ** 2, "vroughness": m["roughness"] ** 2}
    if m["kind"] == "light":
        power = {"emission.power": 0, "emission.efficency": 0}
        return {"type": "matte", "kd": [0, 0, 0], "emission": m["emission"]} | power
    if m["is_thin"] or m["kind"] == "glass":
        kind = "archglass" if m["is_thin"] else "glass"
        return {"type": kind, "kt": m["color"], "interiorior": m["ior"], "exteriorior": 1}
    if m["kind"] == "metal" and m["roughness"] == 0:
        return {"type": "mirror", "kr": m["color"]}
    if m["kind"] == "metal":
        fresnel = {"type": "fresnelcolor", "kr": m["color"]}
        scene.Parse(properties(f"scene.textures.{name}.", fresnel))
        return {"type": "metal2", "fresnel": name} | alpha
    if m["kind"] == "pbr":
        return {"type": "glossy2", "kd": m["color"], "ks": [0.04] * 3} | alpha
    if "color_map" not in m:
        return {"type": "matte", "kd": m["color"]}
    define_map(scene, name, stage.color_texels(m))
    texture = {"type": "imagemap", "file": name, "gamma": 1}
    scene.Parse(properties(f"scene.textures.{name}.", texture))
    return {"type": "matte", "kd": name}


def add_mesh(scene: Any, name: str, mesh: Mesh) -> None:
    def rows(array: Any) -> list[Any]:
        return [tuple(row) for row in array.tolist()]

    normals = rows(mesh.vertices[:, 3:6]) if mesh.is_smooth else None
    uvs = rows(mesh.vertices[:, 6:]) if mesh.vertices[:, 6:].any() else None
    scene.DefineMesh(name, rows(mesh.vertices[:, :3]), rows(mesh.faces), normals, uvs, None, None)
    placing = {"shape": name, "material": f"m{mesh.material}"}
    scene.Parse(properties(f"scene.objects.{name}.", placing))


def lights(scene: Any, stage: Stage) -> list[Json]:
    found = [
        {
            "type": "distant",
            "direction": [-x for x in sun["direction"]],
            "theta": math.degrees(sun["radius"]),
            "color": [x / (math.pi * math.sin(sun["radius"]) ** 2) for x in sun["color"]],
        }
        for sun in stage.suns
    ]
    found += [
        {"type": "point", "position": p["position"], "color": p["color"], "gain": [4 * math.pi] * 3}
        for p in stage.points
    ]
    for (*center, radius), index in zip(
        stage.spheres.tolist(), stage.sphere_materials, strict=True
    ):
        place = {"type": "sphere", "position": center, "radius": radius}
        gain = [(2 * math.pi * radius) ** 2] * 3
        found.append(place | {"color": stage.materials[index]["emission"], "gain": gain})
    if stage.sky is not None and len(stage.sky) == 1:
        found.append({"type": "constantinfinite", "color": stage.sky[0, 0].tolist()})
    elif stage.sky is not None:
        define_map(scene, "sky", stage.sky)
        # Its maps have +Z up, and start at +X. The matrix is by columns.
        turn = [0, 0, 1, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]
        found.append({"type": "infinite", "file": "sky", "gamma": 1, "transformation": turn})
    return found


class Peer:
    def __init__(self, stage: Stage) -> None:
        # Its CPU engines would start the OpenCL drivers too.
        os.environ["OCL_ICD_VENDORS"] = os.devnull
        lux.Init(lambda _: None)
        self.scene = scene = lux.Scene()
        for index, m in enumerate(stage.materials):
            name = f"m{index}"
            scene.Parse(properties(f"scene.materials.{name}.", material(scene, stage, name, m)))
        meshes = stage.meshes + [quad_mesh([lamp]) for lamp in stage.lamps]
        unlit = [index for index, m in enumerate(stage.materials) if m["kind"] != "light"]
        for index, mesh in enumerate(meshes + stage.take_balls(unlit)):
            add_mesh(scene, f"s{index}", mesh)
        for index, light in enumerate(lights(scene, stage)):
            scene.Parse(properties(f"scene.lights.l{index}.", light))
        self.shot = shot = stage.shot
        camera = {
            "lookat.orig": list(shot.eye),
            "lookat.target": list(shot.at),
            "up": [0, 1, 0],
            "fieldofview": shot.fov,
            "screenwindow": [-shot.width / shot.height, shot.width / shot.height, -1, 1],
        }
        scene.Parse(properties("scene.camera.", camera))

    def render(self, setting: int, samples: int, seed: int) -> tuple[Floats, float]:
        """It stops a little late, and its image then has those samples too."""
        engine = SETTINGS[setting]["engine"]
        options: Json = {
            "renderengine.type": "BIDIRCPU" if engine == "bidirectional" else "PATHCPU",
            "renderengine.seed": seed + 1,
            "path.hybridbackforward.enable": engine == "hybrid",
            "sampler.type": "SOBOL",
            "sampler.sobol.adaptive.strength": 0,
            "film.width": self.shot.width,
            "film.height": self.shot.height,
            "film.filter.type": "NONE",
            "film.opencl.enable": False,
            "film.outputs.0.type": "RGB",
            "film.outputs.0.filename": "unused.exr",
        }
        options |= {f"{kind}.maxdepth": MAX_DEPTH for kind in ("path", "light")}
        kinds = ("total", "diffuse", "glossy", "specular")
        options |= {f"path.pathdepth.{kind}": MAX_DEPTH for kind in kinds}
        config = lux.RenderConfig(properties("", options), self.scene)
        session = lux.RenderSession(config)
        session.Start()
        start = time.perf_counter()
        while session.GetFilm().GetStats().Get("stats.film.spp").GetFloat() < samples:
            time.sleep(0.02)
            session.UpdateStats()
        seconds = time.perf_counter() - start
        session.Stop()
        pixels = np.empty((self.shot.height, self.shot.width, 3), np.float32)
        session.GetFilm().GetOutputFloat(lux.FilmOutputType.RGB, pixels)
        return pixels[::-1], seconds
