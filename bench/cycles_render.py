"""Renders a glTF file with Blender's Cycles, under a map, with cltrace's camera conventions."""

import argparse
import math
import time
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np


def point(text: str) -> Any:
    """Blender's glTF importer turns +Y up into +Z up."""
    x, y, z = map(float, text.split(","))
    return mathutils.Vector((x, -z, y))


def set_camera(scene: Any, arguments: argparse.Namespace) -> None:
    camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    camera.data.sensor_fit = "VERTICAL"
    camera.data.angle_y = math.radians(arguments.fov)
    camera.data.clip_start, camera.data.clip_end = 1e-3, 1e5
    camera.location = point(arguments.eye)
    camera.rotation_euler = (
        (point(arguments.at) - camera.location).to_track_quat("-Z", "Y").to_euler()
    )
    scene.collection.objects.link(camera)
    scene.camera = camera


def set_sky(scene: Any, path: Path) -> None:
    scene.world = bpy.data.worlds.new("sky")
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    texture = nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(path.resolve()))
    # Blender centres a map on +X, a quarter turn from cltrace.
    texture.texture_mapping.rotation[2] = -math.pi / 2
    links.new(texture.outputs["Color"], nodes["Background"].inputs["Color"])


def set_sampling(scene: Any, arguments: argparse.Namespace) -> None:
    """No denoiser, clamp or other bias, as the measure of error asks."""
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples, cycles.seed = arguments.spp, arguments.seed
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = 49
    cycles.transmission_bounces = cycles.transparent_max_bounces = 49
    cycles.pixel_filter_type = "BOX"
    scene.render.resolution_x, scene.render.resolution_y = map(int, arguments.resolution.split("x"))
    scene.render.image_settings.file_format = "OPEN_EXR"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--from", dest="eye")
    for name in ["--at", "--resolution"]:
        parser.add_argument(name)
    for name, kind in [
        ("--env", Path),
        ("--output", Path),
        ("--fov", float),
        ("--spp", int),
        ("--seed", int),
    ]:
        parser.add_argument(name, type=kind)
    arguments = parser.parse_args()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=arguments.model)
    scene = bpy.context.scene
    set_camera(scene, arguments)
    set_sky(scene, arguments.env)
    set_sampling(scene, arguments)
    scene.render.filepath = str(arguments.output.with_suffix(".exr"))
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    seconds = time.perf_counter() - start
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    rgb = pixels.reshape(image.size[1], image.size[0], 4)[::-1, :, :3]
    np.savez(arguments.output, pixels=rgb, seconds=seconds)


if __name__ == "__main__":
    main()
