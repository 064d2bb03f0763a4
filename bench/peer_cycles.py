"""Blender's Cycles, through its Python module. The scene stays +Y up, and the sky is turned."""

import math
import os
import tempfile
import time
from typing import Any

import bpy
import mathutils
import numpy as np
from stage import MAX_DEPTH, Floats, Json, Mesh, Stage

SETTINGS = [
    {"use_light_tree": tree, "use_guiding": guiding}
    for tree, guiding in ((True, False), (False, False), (True, True))
]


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
        tree.links.new(color["Color"], inputs[0])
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


def mixed(tree: Any, factor: Any, first: str, second: str) -> Any:
    mix = tree.nodes.new("ShaderNodeMixShader")
    tree.links.new(factor, mix.inputs[0])
    tree.links.new(mix.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    shaders = [tree.nodes.new("ShaderNode" + kind) for kind in (first, second)]
    for index, shader in enumerate(shaders):
        tree.links.new(shader.outputs[0], mix.inputs[1 + index])
    return shaders


def add_emission(tree: Any, radiance: list[float]) -> None:
    is_back = tree.nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"]
    front, back = mixed(tree, is_back, "Emission", "Emission")
    front.inputs["Color"].default_value = [*radiance, 1]
    back.inputs["Strength"].default_value = 0


def add_thin_glass(tree: Any) -> None:
    """Transparent but for Schlick's reflection, which lets shadow rays through."""
    share = tree.nodes.new("ShaderNodeLayerWeight").outputs["Facing"]
    for operation, values in (("POWER", [5]), ("MULTIPLY_ADD", [0.96, 0.04])):
        node = tree.nodes.new("ShaderNodeMath")
        node.operation = operation
        tree.links.new(share, node.inputs[0])
        for index, value in enumerate(values):
            node.inputs[1 + index].default_value = value
        share = node.outputs[0]
    mirror = mixed(tree, share, "BsdfTransparent", "BsdfAnisotropic")[1]
    mirror.inputs["Color"].default_value = [1, 1, 1, 1]
    mirror.inputs["Roughness"].default_value = 0


def material(stage: Stage, m: Json) -> Any:
    made = bpy.data.materials.new("")
    tree = made.node_tree
    if m["kind"] == "light":
        add_emission(tree, m["emission"])
        return made
    if m["is_thin"]:
        add_thin_glass(tree)
        return made
    kinds = {"pbr": "Principled", "metal": "Metallic", "glass": "Glass"}
    bsdf = tree.nodes.new("ShaderNodeBsdf" + kinds.get(m["kind"], "Diffuse"))
    tree.links.new(bsdf.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    bsdf.inputs[0].default_value = [*m["color"], 1]
    # A rough diffuse BSDF is not Lambertian.
    bsdf.inputs["Roughness"].default_value = 0 if m["kind"] == "diffuse" else m["roughness"]
    if m["kind"] in ("pbr", "glass"):
        bsdf.inputs["IOR"].default_value = m["ior"]
    if m["kind"] == "pbr":
        bsdf.inputs["Metallic"].default_value = m["metallic"]
        bsdf.inputs["Alpha"].default_value = m["opacity"] if m["blends"] else 1
    if m["kind"] in ("pbr", "diffuse"):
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
    middle = mathutils.Vector(quad["corner"]) + (u + v) / 2
    gain = math.pi * u.length * v.length
    lamp = add_light("AREA", quad["emission"], gain, frame(middle, v.cross(u), v))
    lamp.shape, lamp.size, lamp.size_y = "RECTANGLE", u.length, v.length


def add_light(kind: str, color: list[float], gain: float, matrix: Any) -> Any:
    lamp = bpy.data.lights.new("", kind)
    lamp.color, lamp.energy = [value / max(color) for value in color], gain * max(color)
    placed(lamp, matrix).visible_camera = True
    return lamp


def add_lights(stage: Stage) -> None:
    for quad in stage.lamps:
        add_lamp(quad)
    for sun in stage.suns:
        turn = frame((0, 0, 0), sun["direction"], (0.1, 0.2, 1))
        add_light("SUN", sun["color"], 1, turn).angle = 2 * sun["radius"]
    for point in stage.points:
        place = mathutils.Matrix.Translation(point["position"])
        add_light("POINT", point["color"], 4 * math.pi, place).shadow_soft_size = 0


def add_glowing_spheres(spheres: Floats, radiance: list[float]) -> None:
    for *center, radius in spheres.tolist():
        place = mathutils.Matrix.Translation(center)
        lamp = add_light("POINT", radiance, (2 * math.pi * radius) ** 2, place)
        lamp.shadow_soft_size, lamp.use_soft_falloff = radius, False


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
        glass = [index for index, m in enumerate(stage.materials) if m["kind"] == "glass"]
        # A ray cannot get inside a point, which only a lit caustic would show much of.
        has_lamps = stage.suns or stage.points or any(m["kind"] == "light" for m in stage.materials)
        for mesh in stage.meshes + stage.take_balls(glass if has_lamps else []):
            add_mesh(mesh, surfaces[mesh.material])
        for index in np.unique(stage.sphere_materials):
            spheres = stage.spheres[stage.sphere_materials == index]
            if stage.materials[index]["kind"] == "light":
                add_glowing_spheres(spheres, stage.materials[index]["emission"])
            else:
                add_spheres(spheres, surfaces[index])
        add_lights(stage)
        set_sky(scene, stage.sky)

        self.shot = shot = stage.shot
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
        scene.render.resolution_x, scene.render.resolution_y = shot.width, shot.height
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
            pixels = np.empty(self.shot.height * self.shot.width * 4, np.float32)
            bpy.data.images.load(self.scene.render.filepath).pixels.foreach_get(pixels)
        return pixels.reshape(self.shot.height, self.shot.width, 4)[::-1, :, :3], seconds
