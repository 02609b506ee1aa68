"""Runs inside Blender for blender_test.cc, in the test's folder: blender --python THIS -- TASK HOROPTER"""

import math
import os
import sys

import addon_utils
import bpy


def glowing(name, color):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes = material.node_tree.nodes
    emission = nodes.new("ShaderNodeEmission")
    emission.inputs["Color"].default_value = (*color, 1)
    material.node_tree.links.new(emission.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def empty_scene(world_color):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 320, 180, 50
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = 64, False, False
    scene.world = bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*world_color, 1)
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    return scene


def render(scene, name):
    scene.render.filepath = os.path.abspath(name)
    bpy.ops.render.render(write_still=True)


def markers(_):
    """Three balls, one of them moving, before a zooming camera that a constraint aims."""
    scene = empty_scene((0, 0, 0))
    scene.frame_start, scene.frame_end, scene.render.fps = 2, 9, 30
    for color, place in (((1, 0, 0), (-0.6, -1, 0.3)), ((0, 1, 0), (0, 0, 0)), ((0, 0, 1), (2.5, 5, -0.5))):
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.04 * (place[1] + 5), location=place)
        bpy.context.object.data.materials.append(glowing("Marker", color))
    ball, camera = bpy.context.object, scene.camera
    bpy.data.objects["Sphere"].parent = camera
    bpy.data.objects["Sphere"].location = (-0.6, 0.3, -4)
    camera.constraints.new("TRACK_TO").target = bpy.data.objects["Sphere.001"]
    camera.data.sensor_fit, camera.data.shift_x, camera.data.stereo.pivot = "VERTICAL", 0.05, "LEFT"
    for frame in (2, 9):
        camera.location, camera.data.lens, ball.location.z = (frame / 10, -5, 0.5), 40 + frame, frame / 10
        camera.data.stereo.interocular_distance, camera.data.stereo.convergence_distance = 0.1 + frame / 100, 3
        for owner, path in (
            (camera, "location"),
            (camera.data, "lens"),
            (ball, "location"),
            (camera.data, "stereo.interocular_distance"),
        ):
            owner.keyframe_insert(path, frame=frame)
    scene.render.use_multiview = True
    trap = bpy.data.texts.new("trap.py")
    trap.write(f"open({os.path.abspath('trap')!r}, 'w')")
    trap.use_module = True
    scene.frame_set(4)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("scene é.blend"))
    render(scene, "cycles")


def round_trip(horopter):
    """Takes the rig of rig.hshot with the add-on, renders, and sends the scene back."""
    bpy.ops.preferences.addon_install(filepath=os.path.join(os.path.dirname(horopter), "../horopter_bridge.zip"))
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath("scene é.blend"), use_scripts=False)
    addon_utils.enable("horopter_bridge", default_set=True)
    bpy.context.preferences.addons["horopter_bridge"].preferences.program = horopter
    bpy.ops.import_scene.horopter_rig(filepath="rig.hshot")
    render(bpy.context.scene, "returned")
    bpy.ops.export_scene.horopter(filepath=os.path.abspath("sent.glb"), launch=False)


def lights(_):
    """A floor under a red area light, a green spot and a blue sky, seen through absorbing fog."""
    scene = empty_scene((0, 0, 0.5))
    scene.camera.location = (0, 0, 8)
    bpy.ops.mesh.primitive_plane_add(size=20)
    floor = bpy.data.materials.new("Floor")
    floor.use_nodes = True
    nodes = floor.node_tree.nodes
    floor.node_tree.links.new(nodes.new("ShaderNodeBsdfDiffuse").outputs[0], nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(floor)
    for kind, color, x in (("AREA", (1, 0, 0), -1), ("SPOT", (0, 1, 0), 1)):
        bpy.ops.object.light_add(type=kind, location=(x, 0, 1), rotation=(0.3, 0.2, 0))
        bpy.context.object.data.color, bpy.context.object.data.energy = color, 50
    bpy.context.object.data.spot_size, bpy.context.object.data.shadow_soft_size = math.radians(80), 0
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 6), size=2)
    fog = bpy.data.materials.new("Fog")
    fog.use_nodes = True
    nodes = fog.node_tree.nodes
    nodes.remove(nodes["Principled BSDF"])
    absorption = nodes.new("ShaderNodeVolumeAbsorption")
    absorption.inputs["Color"].default_value, absorption.inputs["Density"].default_value = (0.9, 0.6, 0.3, 1), 0.5
    fog.node_tree.links.new(absorption.outputs[0], nodes["Material Output"].inputs["Volume"])
    bpy.context.object.data.materials.append(fog)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("lights.blend"))
    render(scene, "cycles")


def fbx(_):
    """A square that a shape key lifts by a metre, in frames 1 to 25, under an area light."""
    scene = empty_scene((0, 0, 0))
    scene.frame_start, scene.frame_end = 1, 25
    scene.camera.location = (0, 0, 8)
    bpy.ops.object.light_add(type="AREA", location=(0, 0, 5))
    bpy.ops.mesh.primitive_plane_add(size=20)
    square = bpy.context.object
    square.shape_key_add(name="Basis")
    square.shape_key_add(name="Unused")
    lift = square.shape_key_add(name="Lift")
    for point in lift.data:
        point.co.z += 1
    for frame, lift.value in (1, 0), (25, 1):
        lift.keyframe_insert("value", frame=frame)
    bpy.ops.export_scene.fbx(
        filepath=os.path.abspath("lift.fbx"), bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
    )
    square.data.shape_keys.animation_data_clear()
    lift.value = 0.5
    bpy.ops.export_scene.fbx(filepath=os.path.abspath("half.fbx"), bake_anim=False)


def materials(_):
    """A square that fills the frame, with a picture of four colours tiled over it."""
    scene = empty_scene((1, 1, 1))
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 32, 32, 100
    scene.camera.location, scene.camera.data.lens, scene.cycles.samples = (0, 0, 4), 100, 256
    image = bpy.data.images.new("Four", 32, 32)
    colors = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (0, 0, 0, 1)
    image.pixels = [part for y in range(32) for x in range(32) for part in colors[y // 16 * 2 + x // 16]]
    image.filepath_raw = os.path.abspath("Four.png")
    image.save()
    material = bpy.data.materials.new("Tiled")
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    kinds = "TexCoord", "Mapping", "TexImage", "Bump"
    coordinates, mapping, texture, bump = (nodes.new(f"ShaderNode{kind}") for kind in kinds)
    texture.image = bpy.data.images.load(image.filepath_raw)
    mapping.inputs["Scale"].default_value, mapping.inputs["Location"].default_value = (3, 1.5, 1), (0.25, 0.1, 0)
    link(coordinates.outputs["UV"], mapping.inputs[0])
    link(mapping.outputs[0], texture.inputs[0])
    link(texture.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.materials.append(material)
    render(scene, "tiled")
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("tiled.blend"))
    bpy.ops.export_scene.fbx(filepath=os.path.abspath("tiled.fbx"), object_types={"MESH"})
    bpy.ops.wm.obj_export(filepath=os.path.abspath("tiled.obj"))

    link(texture.outputs[0], bump.inputs["Height"])
    link(bump.outputs[0], nodes["Principled BSDF"].inputs["Normal"])
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("bumped.blend"))
    bpy.context.view_layer.material_override = glowing("Clay", (1, 0.5, 0))
    render(scene, "overridden")
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("overridden.blend"))


def scripted(_horopter):
    empty_scene((0, 0, 0))
    bpy.ops.mesh.primitive_cube_add()
    script = bpy.data.texts.new("on_load.py")
    script.write("open('script_ran', 'w').close()")
    script.use_module = True
    bpy.context.object.driver_add("location", 0).driver.expression = "open('driver_ran', 'w').close() or 0"
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("scripted.blend"))
    if os.path.exists("driver_ran"):
        os.remove("driver_ran")


if __name__ == "__main__":
    task, *arguments = sys.argv[sys.argv.index("--") + 1 :]
    globals()[task](*arguments)
