"""Runs inside Blender for blender_test.cc: the ways in which artists build scenes, each in a cell of a 6x4 grid.

Writes habits.blend, saved on frame 1, and Cycles' picture of frame 3.
"""

import os
import sys

import bpy

sys.path.append(os.path.dirname(__file__))
sys.dont_write_bytecode = True
from blender_scenes import empty_scene, glowing, render

scene = empty_scene((0, 0, 0))
HABITS = []


def habit(build):
    HABITS.append(build)
    return build


def key(owner, path, first, third):
    for frame, value in (3, third), (1, first):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def move(obj, collection):
    for old in obj.users_collection:
        old.objects.unlink(obj)
    collection.objects.link(obj)


def excluded(obj):
    collection = bpy.data.collections.new("Excluded")
    scene.collection.children.link(collection)
    move(obj, collection)
    bpy.context.view_layer.layer_collection.children[collection.name].exclude = True
    return collection


def empty(place=(0, 0, 0)):
    bpy.ops.object.empty_add(location=place)
    return bpy.context.object


def swelling(cube):
    cube.shape_key_add()
    shape = cube.shape_key_add()
    for point in shape.data:
        point.co *= 2
    return shape


def rigged(cube):
    bpy.ops.object.armature_add(location=cube.location)
    rig = bpy.context.object
    cube.parent, cube.location = rig, (0, 0, 0)
    cube.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    cube.modifiers.new("Rig", "ARMATURE").object = rig
    return rig, rig.pose.bones["Bone"]


def principled(cube):
    material = cube.data.materials[0] = bpy.data.materials.new("Paint")
    material.use_nodes = True
    node = material.node_tree.nodes["Principled BSDF"]
    node.inputs["Base Color"].default_value, node.inputs["Specular"].default_value = (0, 0, 0, 1), 0
    node.inputs["Emission"].default_value = (1, 1, 0, 1)
    return node


habit(excluded)
habit(lambda cube: key(cube, "hide_render", False, True))
habit(lambda cube: key(cube, "hide_render", True, False))
habit(lambda cube: key(principled(cube).inputs["Emission"], "default_value", (1, 0, 0, 1), (0, 0, 1, 1)))
habit(lambda cube: setattr(principled(cube).inputs["Alpha"], "default_value", 0.3))
habit(lambda cube: key(cube.data.materials[0].node_tree.nodes["Emission"].inputs[1], "default_value", 1, 0.3))


@habit
def instanced_from_an_excluded_collection(cube):
    instancer = empty()
    instancer.instance_type, instancer.instance_collection = "COLLECTION", excluded(cube)


@habit
def child_of_an_instancer(cube):
    cube.parent = empty()
    cube.parent.instance_type, cube.parent.instance_collection = "COLLECTION", bpy.data.collections.new("Nothing")


@habit
def child_of_an_excluded_object(cube):
    cube.parent, cube.location = empty(cube.location), (0, 0, 0)
    key(cube.parent, "scale", (1, 1, 1), (2, 2, 2))
    excluded(cube.parent)


@habit
def in_the_background_scene(cube):
    scene.background_set = bpy.data.scenes.new("Set")
    move(cube, scene.background_set.collection)


@habit
def keyed_but_off_in_viewports(cube):
    key(cube, "scale", (1, 1, 1), (2, 2, 2))
    cube.hide_viewport = True


@habit
def subdivided_only_in_renders(cube):
    cube.scale = (2, 2, 2)
    cube.modifiers.new("Smooth", "SUBSURF").levels = 0


@habit
def thickened_only_in_renders(cube):
    modifier = cube.modifiers.new("Thicken", "SOLIDIFY")
    modifier.thickness, modifier.offset, modifier.show_viewport = 0.3, 1, False


@habit
def instanced_by_geometry_nodes(cube):
    tree = bpy.data.node_groups.new("Corners", "GeometryNodeTree")
    tree.inputs.new("NodeSocketGeometry", "In")
    tree.outputs.new("NodeSocketGeometry", "Out")
    given, made, corners = map(tree.nodes.new, ("NodeGroupInput", "NodeGroupOutput", "GeometryNodeInstanceOnPoints"))
    tree.links.new(given.outputs[0], corners.inputs["Points"])
    tree.links.new(given.outputs[0], corners.inputs["Instance"])
    tree.links.new(corners.outputs[0], made.inputs[0])
    cube.modifiers.new("Corners", "NODES").node_group = tree


@habit
def metaball(cube):
    cube.hide_render = True
    bpy.ops.object.metaball_add(location=cube.location, radius=0.7)
    bpy.context.object.data.materials.append(glowing("Blob", (0, 1, 1)))


@habit
def shape_key_under_subdivision(cube):
    key(swelling(cube), "value", 0, 1)
    cube.modifiers.new("Smooth", "SUBSURF")


@habit
def shape_key_on_a_rig(cube):
    key(swelling(cube), "value", 0, 1)
    rigged(cube)


@habit
def subdivided_shape_key_on_a_moving_rig(cube):
    key(swelling(cube), "value", 0, 0.5)
    key(rigged(cube)[1], "scale", (1, 1, 1), (1.5, 1.5, 1.5))
    cube.modifiers.new("Smooth", "SUBSURF")


@habit
def driven_shape_key(cube):
    swelling(cube).driver_add("value").driver.expression = "(frame - 1) / 2"


@habit
def rig_in_a_strip(cube):
    rig, bone = rigged(cube)
    key(bone, "scale", (1, 1, 1), (2, 2, 2))
    rig.animation_data.nla_tracks.new().strips.new("Grow", 1, rig.animation_data.action)
    rig.animation_data.action = None


@habit
def constrained_bone(cube):
    _, bone = rigged(cube)
    target = bone.constraints.new("COPY_SCALE").target = empty()
    key(target, "scale", (1, 1, 1), (2, 2, 2))


def textured(cube, path):
    node = principled(cube)
    texture = node.id_data.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(os.path.abspath("Green.png"))
    node.id_data.links.new(texture.outputs[0], node.inputs["Emission"])
    WRONG_PATHS[texture.image] = path


WRONG_PATHS = {}
habit(lambda cube: textured(cube, "C:\\art\\GREEN.PNG"))


@habit
def lamp_with_nodes_in_an_instanced_collection(cube):
    cube.scale = (2, 2, 2)
    material = cube.data.materials[0]
    nodes = material.node_tree.nodes
    material.node_tree.links.new(nodes.new("ShaderNodeBsdfDiffuse").outputs[0], nodes["Material Output"].inputs[0])
    bpy.ops.object.light_add(type="POINT", location=(*cube.location.xy, 1.5))
    lamp = bpy.context.object
    lamp.data.use_nodes, lamp.data.shadow_soft_size = True, 0
    inputs = lamp.data.node_tree.nodes["Emission"].inputs
    inputs["Color"].default_value, inputs["Strength"].default_value = (1, 0, 1, 1), 3
    instanced_from_an_excluded_collection(lamp)


green = bpy.data.images.new("Green", 2, 2)
green.generated_color = (0, 1, 0, 1)
green.filepath_raw = os.path.abspath("Green.png")
green.save()
scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 192, 128, 100
scene.frame_end, scene.cycles.samples = 4, 16
scene.camera.location, scene.camera.data.lens, scene.camera.data.clip_end = (0, 0, 100), 300, 200
key(scene.world.node_tree.nodes["Background"].inputs["Color"], "default_value", (0, 0, 0, 1), (0, 0, 0.1, 1))
for index, build in enumerate(HABITS):
    bpy.ops.mesh.primitive_cube_add(size=0.7, location=(2 * (index % 6) - 5, 3 - 2 * (index // 6), 0))
    bpy.context.object.data.materials.append(glowing("Glow", (1, 0.5, 0)))
    build(bpy.context.object)
scene.frame_set(3)
render(scene, "cycles")
scene.frame_set(1)
for image, path in WRONG_PATHS.items():
    image.filepath = path
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("habits.blend"))

for image in WRONG_PATHS:
    image.filepath = "//gone.png"
scene.objects["Cube.003"].is_holdout = True
scene.objects["Cube.004"].visible_camera = False
scene.objects["Cube.005"].modifiers.new("Ripple", "WAVE")
scene.objects["Cube.005"].driver_add("location", 2).driver.expression = "__import__('math').pi"
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("lacking.blend"))
