"""Builds one Blender scene, with an object for each feature, and exports it to the given folder."""

import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

FOLDER = Path(sys.argv[1]).resolve()
LAST_FRAME = 24
SIDE = 32
U, V = np.meshgrid(*[(np.arange(SIDE) + 0.5) / SIDE] * 2)


def place(column: int, row: int) -> tuple[float, float, float]:
    """The camera looks along +Y at five columns and three rows."""
    return (2.5 * column - 5, 0, 2.5 - 2.5 * row)


def named(name: str, **inputs: Any) -> Any:
    """Names the newest object, and gives it a material whose inputs are as given."""
    thing = bpy.context.object
    thing.name = name
    material = bpy.data.materials.new(name)
    thing.data.materials.append(material)
    for key, value in inputs.items():
        shader(thing).inputs[key.replace("_", " ").title()].default_value = value
    return thing


def tree(thing: Any) -> Any:
    return thing.data.materials[0].node_tree


def shader(thing: Any) -> Any:
    return tree(thing).nodes["Principled BSDF"]


def feed(thing: Any, name: str, output: Any) -> None:
    tree(thing).links.new(output, shader(thing).inputs[name])


def ball(name: str, column: int, row: int, **inputs: Any) -> Any:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, location=place(column, row))
    bpy.ops.object.shade_smooth()
    return named(name, **inputs)


def card(name: str, column: int, row: int, **inputs: Any) -> Any:
    bpy.ops.mesh.primitive_plane_add(location=place(column, row), rotation=(math.pi / 2, 0, 0))
    return named(name, **inputs)


def picture(thing: Any, name: str, channels: list[Any], space: str = "sRGB") -> Any:
    image = bpy.data.images.new(name, SIDE, SIDE, alpha=True)
    image.colorspace_settings.name = space
    pixels = np.stack([np.broadcast_to(c, U.shape) for c in (*channels, 1)[:4]], axis=-1)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.filepath_raw = str(FOLDER / f"{name}.png")
    image.save()
    node = tree(thing).nodes.new("ShaderNodeTexImage")
    node.image = image
    return node


def mapped_card(name: str, column: int, **mapping: Any) -> None:
    thing = card(name, column, 1)
    texture = picture(thing, name, [U, V, 0.2])
    coordinates = tree(thing).nodes.new("ShaderNodeTexCoord")
    mapper = tree(thing).nodes.new("ShaderNodeMapping")
    for key, value in mapping.items():
        mapper.inputs[key.title()].default_value = value
    tree(thing).links.new(coordinates.outputs["UV"], mapper.inputs["Vector"])
    tree(thing).links.new(mapper.outputs[0], texture.inputs["Vector"])
    feed(thing, "Base Color", texture.outputs["Color"])


def add_plain_materials() -> None:
    ball("glass", 0, 0, base_color=(1, 1, 1, 1), transmission_weight=1, roughness=0)
    ball("gold", 4, 0, base_color=(1, 0.77, 0.34, 1), metallic=1, roughness=0.25)
    ball("plastic", 1, 0, base_color=(0.6, 0.05, 0.05, 1), roughness=0.3)
    ball("glowing", 3, 0, emission_color=(0.1, 1, 0.4, 1), emission_strength=0.5)
    painted = ball("painted", 2, 0, base_color=(1, 1, 1, 1), roughness=0.45)
    colors = painted.data.color_attributes.new("paint", "FLOAT_COLOR", "POINT")
    for vertex, color in zip(painted.data.vertices, colors.data, strict=True):
        color.color = (*(0.5 + 0.4 * c for c in vertex.co), 1)
    feed(painted, "Base Color", tree(painted).nodes.new("ShaderNodeVertexColor").outputs["Color"])


def add_textures() -> None:
    mapped_card("tiled", 0, scale=(2, 3, 1), location=(0.25, 0.1, 0))
    mapped_card("turned", 1, rotation=(0, 0, 0.5), scale=(2, 2, 1))
    worn = ball("worn", 2, 1, base_color=(0.9, 0.5, 0.3, 1))
    feed(worn, "Metallic", picture(worn, "metal", [V > 0.5] * 3, "Non-Color").outputs["Color"])
    feed(worn, "Roughness", picture(worn, "rough", [0.2 + 0.6 * U] * 3, "Non-Color").outputs[0])
    bumpy = card("bumpy", 3, 1, base_color=(0.2, 0.3, 0.8, 1))
    x, y = 0.6 * np.sin(4 * math.pi * U), 0.5 * V
    normals = [0.5 + c / 2 for c in (x, y, np.sqrt(1 - x * x - y * y))]
    bumps = tree(bumpy).nodes.new("ShaderNodeNormalMap")
    bumps.inputs["Strength"].default_value = 0.7
    texture = picture(bumpy, "normals", normals, "Non-Color")
    tree(bumpy).links.new(texture.outputs["Color"], bumps.inputs["Color"])
    feed(bumpy, "Normal", bumps.outputs[0])
    pierced = card("pierced", 4, 1)
    texture = picture(pierced, "holes", [0.2, 0.7, U, np.hypot(U - 0.4, V - 0.6) > 0.25])
    feed(pierced, "Base Color", texture.outputs["Color"])
    feed(pierced, "Alpha", texture.outputs["Alpha"])


def animate(holder: Any, path: str, first: Any, last: Any) -> None:
    for frame, value in ((0, first), (LAST_FRAME, last)):
        setattr(holder, path, value)
        holder.keyframe_insert(path, frame=frame)


def add_skin() -> None:
    x, y, z = place(1, 2)
    bpy.ops.object.armature_add(location=(x, y, z - 1), enter_editmode=True)
    skeleton = bpy.context.object
    lower = skeleton.data.edit_bones[0]
    upper = skeleton.data.edit_bones.new("upper")
    upper.head, upper.tail, upper.parent = (0, 0, 1), (0, 0, 2), lower
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=16)
    bpy.ops.object.shade_smooth()
    limb = named("skinned", base_color=(0.8, 0.5, 0.1, 1))
    groups = [limb.vertex_groups.new(name=name) for name in ("Bone", "upper")]
    for vertex in limb.data.vertices:
        share = min(max(0.5 + vertex.co.z, 0), 1)
        vertex.co = (0.4 * vertex.co.x, 0.4 * vertex.co.y, 1 + vertex.co.z)
        groups[0].add([vertex.index], 1 - share, "REPLACE")
        groups[1].add([vertex.index], share, "REPLACE")
    limb.parent = skeleton
    limb.modifiers.new("skin", "ARMATURE").object = skeleton
    bone = skeleton.pose.bones["upper"]
    bone.rotation_mode = "XYZ"
    animate(bone, "rotation_euler", (0, 0, 0.7), (0.3, 0, -0.9))


def add_motion() -> None:
    add_skin()
    morphed = ball("morphed", 2, 2, base_color=(0.5, 0.2, 0.7, 1))
    morphed.shape_key_add(name="Basis")
    flat, lean = (morphed.shape_key_add(name=name, from_mix=False) for name in ("flat", "lean"))
    for squashed, sheared in zip(flat.data, lean.data, strict=True):
        squashed.co.z *= 0.4
        sheared.co.x += 0.4 * sheared.co.z
    lean.value = 0.5
    animate(flat, "value", 0.25, 1)
    bpy.ops.object.empty_add(location=place(3, 2))
    pivot = bpy.context.object
    animate(pivot, "rotation_euler", (0.2, 0.3, 0), (0.5, 4, 1))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0.3, 0, 0))
    moving = named("moving", base_color=(0.1, 0.6, 0.6, 1))
    moving.parent = pivot
    animate(moving, "scale", (1, 1, 1), (0.6, 1, 1.4))
    bpy.ops.mesh.primitive_cone_add(vertices=5, location=place(4, 2), rotation=(0.3, 0.4, 0))
    named("mirrored", base_color=(0.7, 0.7, 0.2, 1)).scale = (-0.9, 0.7, 0.9)
    ball("chrome", 0, 2, base_color=(0.9, 0.9, 0.9, 1), metallic=1, roughness=0.15)


def add_stage() -> None:
    bpy.ops.mesh.primitive_plane_add(location=(0, 1.5, -1.6), rotation=(math.pi / 2, 0, 0))
    named("wall", base_color=(0.5, 0.5, 0.5, 1), roughness=0.9).scale = (7, 2.6, 1)
    for name, kind in (("Front", "PERSP"), ("Plan", "ORTHO")):
        bpy.ops.object.camera_add(location=(0, -20, 0), rotation=(math.pi / 2, 0, 0))
        camera = bpy.context.object
        camera.name, camera.data.type, camera.data.ortho_scale = name, kind, 14
    animate(bpy.data.objects["Front"], "location", (0, -20, 0), (1, -21, 0.5))
    lights = (("POINT", (4, -5, 1), 400), ("SPOT", (-2, -8, -2), 1500), ("SUN", (0, 0, 9), 0.7))
    for kind, location, energy in lights:
        bpy.ops.object.light_add(type=kind, location=location, rotation=(1.6, 0, 0.1))
        bpy.context.object.data.energy = energy
    bpy.data.objects["Spot"].data.color = (1, 0.6, 0.3)
    bpy.data.objects["Spot"].data.spot_size = 0.5


def paint_vertices() -> None:
    """PLY has no materials, and a mesh with no colours would be black."""
    for thing in bpy.data.objects:
        if thing.type == "MESH" and not thing.data.color_attributes:
            colors = thing.data.color_attributes.new("paint", "FLOAT_COLOR", "POINT")
            thing.data.color_attributes.active_color = colors
            for color in colors.data:
                color.color = shader(thing).inputs["Base Color"].default_value


def export(exporter: Any, extension: str, **options: Any) -> None:
    # An exporter may leave the scene at another frame.
    bpy.context.scene.frame_set(0)
    exporter(filepath=str(FOLDER / f"scene.{extension}"), **options)


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, LAST_FRAME
    scene.render.resolution_x, scene.render.resolution_y = 320, 180
    add_plain_materials()
    add_textures()
    add_motion()
    add_stage()
    export(bpy.ops.wm.obj_export, "obj", export_colors=True)
    export(
        bpy.ops.export_scene.fbx,
        "fbx",
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
    )
    export(
        bpy.ops.export_scene.gltf,
        "glb",
        export_cameras=True,
        export_lights=True,
        # The default makes lamps 683 times as bright beside emission as Blender has them.
        export_import_convert_lighting_mode="COMPAT",
        export_animation_mode="ACTIVE_ACTIONS",
        export_current_frame=True,
        export_rest_position_armature=False,
    )
    paint_vertices()
    export(
        bpy.ops.wm.ply_export,
        "ply",
        forward_axis="NEGATIVE_Z",
        up_axis="Y",
        export_normals=True,
        export_triangulated_mesh=True,
    )


main()
