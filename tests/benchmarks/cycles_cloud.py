"""Runs inside Blender: renders the cloud that tracer.py describes, with Cycles."""

import json
import math
import sys

import bpy

shot = json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene

bpy.ops.object.volume_import(filepath=shot["volume"])
bpy.context.object.rotation_euler = (math.pi / 2, 0, 0)
material = bpy.data.materials.new("Cloud")
material.use_nodes = True
tree = material.node_tree
tree.nodes.clear()
density, scaled, scatter = (tree.nodes.new(f"ShaderNode{kind}") for kind in ("Attribute", "Math", "VolumeScatter"))
density.attribute_name = "density"
scaled.operation = "MULTIPLY"
scaled.inputs[1].default_value = shot["scatter"][0]
scatter.inputs["Color"].default_value = (1, 1, 1, 1)
scatter.inputs["Anisotropy"].default_value = shot["anisotropy"]
tree.links.new(density.outputs["Fac"], scaled.inputs[0])
tree.links.new(scaled.outputs[0], scatter.inputs["Density"])
tree.links.new(scatter.outputs[0], tree.nodes.new("ShaderNodeOutputMaterial").inputs["Volume"])
bpy.context.object.data.materials.append(material)

scene.world = bpy.data.worlds.new("Sky")
scene.world.use_nodes = True
tree = scene.world.node_tree
sky = tree.nodes.new("ShaderNodeTexEnvironment")
sky.image = bpy.data.images.load(shot["sky"])
tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])

bpy.ops.object.camera_add(location=shot["location"], rotation=[math.radians(angle) for angle in shot["rotation"]])
scene.camera = bpy.context.object
camera = scene.camera.data
camera.lens, camera.clip_end = shot["lens"], shot["clip_end"]
camera.stereo.pivot = "CENTER"
camera.stereo.interocular_distance = shot["interocular_distance"]
camera.stereo.convergence_distance = shot["convergence_distance"]

render, cycles = scene.render, scene.cycles
render.engine = "CYCLES"
render.resolution_x, render.resolution_y = shot["size"]
render.use_multiview = render.use_persistent_data = True
render.image_settings.file_format = "OPEN_EXR"
render.filepath = shot["folder"] + "/cloud"
cycles.samples, cycles.seed = shot["samples"], shot["seed"]
cycles.max_bounces = cycles.volume_bounces = 8
cycles.use_denoising = cycles.use_adaptive_sampling = False
bpy.ops.render.render(write_still=True)
