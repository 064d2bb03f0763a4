"""A thumbnail from Blender's Cycles: thumbnail_blender.py MODEL PICTURE SIDE SAMPLES"""

import math
import os
import sys

import bpy
import mathutils

model, picture, side, samples = sys.argv[1:]
for default in list(bpy.data.objects):
    if default.type != "CAMERA":
        bpy.data.objects.remove(default)
kind = model.rpartition(".")[2].lower()
importer = bpy.ops.import_scene.gltf if "gl" in kind else getattr(bpy.ops.wm, f"{kind}_import")
importer(filepath=model)

scene = bpy.context.scene
camera = scene.camera = bpy.data.objects["Camera"]
scene.render.resolution_x = scene.render.resolution_y = int(side)
camera.rotation_euler = (math.radians(65), 0, math.radians(35))
camera.data.clip_start, camera.data.clip_end = 1e-3, 1e6
graph = bpy.context.evaluated_depsgraph_get()
corners = [
    coordinate
    for part in scene.objects
    if part.type == "MESH" and part.visible_get()
    for corner in part.evaluated_get(graph).bound_box
    for coordinate in part.matrix_world @ mathutils.Vector(corner)
]
camera.location = camera.camera_fit_coords(graph, corners)[0]
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.8, 0.8, 0.8, 1)

scene.render.engine = "CYCLES"
scene.cycles.samples = int(samples)
scene.cycles.use_denoising = False
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)
# Its own clean-up would only add to its time.
os._exit(0)
