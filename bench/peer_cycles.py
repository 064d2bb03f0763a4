"""Blender's Cycles, through its Python module. The scene stays +Y up, and the sky is turned."""

import math
import os
import tempfile
import time
from typing import Any

import bpy
import mathutils
import numpy as np
from stage import HEIGHT, MAX_DEPTH, WIDTH, Floats, Json, Mesh, Stage

SETTINGS = [{"use_light_tree": True}, {"use_light_tree": False}]


def image_node(tree: Any, kind: str, pixels: Any, space: str) -> Any:
    height, width = pixels.shape[:2]
    is_float = pixels.dtype != np.uint8
    image = bpy.data.images.new("", width, height, alpha=True, float_buffer=is_float)
    image.colorspace_settings.name, image.alpha_mode = space, "CHANNEL_PACKED"
    image.pixels.foreach_set((pixels[::-1] / (1 if is_float else 255)).astype(np.float32).ravel())
    image.pack()
    node = tree.nodes.new(kind)
    node.image = image
    return node


def add_maps(stage: Stage, m: Json, tree: Any, inputs: Any) -> None:
    def bitmap(key: str, space: str = "Non-Color") -> Any:
        return image_node(tree, "ShaderNodeTexImage", stage.bitmaps[m[key]], space).outputs

    if "color_map" in m:
        color = bitmap("color_map", "sRGB")
        tree.links.new(color["Color"], inputs["Base Color"])
        if m["blends"]:
            tree.links.new(color["Alpha"], inputs["Alpha"])
    if "metal_map" in m:
        channels = tree.nodes.new("ShaderNodeSeparateColor")
        tree.links.new(bitmap("metal_map")["Color"], channels.inputs[0])
        tree.links.new(channels.outputs["Green"], inputs["Roughness"])
        tree.links.new(channels.outputs["Blue"], inputs["Metallic"])
    if "normal_map" in m:
        normal = tree.nodes.new("ShaderNodeNormalMap")
        tree.links.new(bitmap("normal_map")["Color"], normal.inputs["Color"])
        tree.links.new(normal.outputs[0], inputs["Normal"])


def material(stage: Stage, m: Json) -> Any:
    made = bpy.data.materials.new("")
    tree = made.node_tree
    kinds = {"pbr": "Principled", "metal": "Metallic", "glass": "Glass"}
    bsdf = tree.nodes.new("ShaderNodeBsdf" + kinds.get(m["kind"], "Diffuse"))
    tree.links.new(bsdf.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    bsdf.inputs[0].default_value = [*m["color"], 1]
    bsdf.inputs["Roughness"].default_value = m["roughness"]
    if m["kind"] in ("pbr", "glass"):
        bsdf.inputs["IOR"].default_value = m["ior"]
    if m["kind"] == "pbr":
        bsdf.inputs["Metallic"].default_value = m["metallic"]
        bsdf.inputs["Alpha"].default_value = m["opacity"] if m["blends"] else 1
        add_maps(stage, m, tree, bsdf.inputs)
    return made


def placed(content: Any, matrix: Any = None) -> Any:
    made = bpy.data.objects.new("", content)
    made.matrix_world = matrix or mathutils.Matrix.Identity(4)
    bpy.context.scene.collection.objects.link(made)
    return made


def frame(origin: Any, backward: Any, up: Any) -> Any:
    z = mathutils.Vector(backward).normalized()
    x = mathutils.Vector(up).cross(z).normalized()
    turn = mathutils.Matrix([x, z.cross(x), z]).transposed().to_4x4()
    return mathutils.Matrix.Translation(origin) @ turn


def add_mesh(mesh: Mesh, surface: Any) -> None:
    made = bpy.data.meshes.new("")
    made.from_pydata(
        mesh.vertices[:, :3].tolist(), [], mesh.faces.tolist(), shade_flat=not mesh.is_smooth
    )
    uvs = mesh.vertices[mesh.faces.ravel(), 6:] * [1, -1] + [0, 1]
    made.uv_layers.new().data.foreach_set("uv", uvs.ravel())
    if mesh.is_smooth:
        made.normals_split_custom_set_from_vertices(mesh.vertices[:, 3:6].tolist())
    made.materials.append(surface)
    placed(made)


def add_spheres(spheres: Floats, surface: Any) -> None:
    points = bpy.data.meshes.new("")
    points.vertices.add(len(spheres))
    points.attributes["position"].data.foreach_set("vector", spheres[:, :3].ravel())
    points.attributes.new("radius", "FLOAT", "POINT").data.foreach_set(
        "value", spheres[:, 3].ravel()
    )
    cloud = bpy.context.view_layer.objects.active = placed(points)
    cloud.select_set(True)
    bpy.ops.object.convert(target="POINTCLOUD")
    cloud.select_set(False)
    cloud.data.materials.append(surface)


def add_lamp(quad: Json) -> None:
    u, v = mathutils.Vector(quad["u"]), mathutils.Vector(quad["v"])
    lamp = bpy.data.lights.new("", "AREA")
    lamp.shape, lamp.size, lamp.size_y = "RECTANGLE", u.length, v.length
    peak = max(quad["emission"])
    lamp.color = [value / peak for value in quad["emission"]]
    lamp.energy = peak * math.pi * u.length * v.length
    middle = mathutils.Vector(quad["corner"]) + (u + v) / 2
    placed(lamp, frame(middle, v.cross(u), v)).visible_camera = True


def set_sky(scene: Any, sky: Floats | None) -> None:
    scene.world = bpy.data.worlds.new("")
    tree = scene.world.node_tree
    color = tree.nodes["Background"].inputs["Color"]
    color.default_value = [0, 0, 0, 1] if sky is None else [*sky[0, 0], 1]
    if sky is not None and len(sky) > 1:
        pixels = np.dstack([sky, np.ones(sky.shape[:2])])
        node = image_node(tree, "ShaderNodeTexEnvironment", pixels, "Linear Rec.709")
        # Blender has +Z up, and centres a map on +X.
        node.texture_mapping.rotation = (math.pi / 2, 0, -math.pi / 2)
        tree.links.new(node.outputs["Color"], color)


class Peer:
    def __init__(self, stage: Stage) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender prints its progress
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = scene = bpy.context.scene
        surfaces = [material(stage, m) for m in stage.materials]
        for mesh in stage.meshes:
            add_mesh(mesh, surfaces[mesh.material])
        for index in np.unique(stage.sphere_materials):
            add_spheres(stage.spheres[stage.sphere_materials == index], surfaces[index])
        for quad in stage.lamps:
            add_lamp(quad)
        set_sky(scene, stage.sky)

        shot = stage.shot
        camera = bpy.data.cameras.new("")
        camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-3, 1e5
        camera.angle_y = math.radians(shot.fov)
        if shot.aperture:
            camera.dof.use_dof, camera.dof.focus_distance = True, shot.focus
            camera.dof.aperture_fstop = camera.lens / 1000 / shot.aperture
        scene.camera = placed(camera, frame(shot.eye, np.subtract(shot.eye, shot.at), (0, 1, 0)))

        # No denoiser, clamp or other bias, as the measure of error asks.
        scene.render.engine, scene.render.use_persistent_data = "CYCLES", True
        cycles = scene.cycles
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
        cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = MAX_DEPTH - 1
        cycles.transmission_bounces = cycles.transparent_max_bounces = MAX_DEPTH - 1
        cycles.pixel_filter_type = "BOX"
        scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
        scene.render.image_settings.file_format = "OPEN_EXR"

    def timed(self, samples: int) -> float:
        self.scene.cycles.samples = samples
        self.scene.update_tag()
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        return time.perf_counter() - start

    def render(self, setting: int, samples: int, seed: int) -> tuple[Floats, float]:
        """The time of one more sample is taken off, and with it that of setting up and saving."""
        for key, value in (SETTINGS[setting] | {"seed": seed}).items():
            setattr(self.scene.cycles, key, value)
        with tempfile.TemporaryDirectory() as folder:
            self.scene.render.filepath = folder + "/image.exr"
            overhead = min(self.timed(1), self.timed(1))
            seconds = (self.timed(samples) - overhead) * samples / (samples - 1)
            pixels = np.empty(HEIGHT * WIDTH * 4, np.float32)
            bpy.data.images.load(self.scene.render.filepath).pixels.foreach_get(pixels)
        return pixels.reshape(HEIGHT, WIDTH, 4)[::-1, :, :3], seconds
