"""Turns what bends a mesh into the plain keyframes and shape keys that the glTF exporter understands.

Like prepare.py, this is only for a Blender that saves nothing.
"""

import bpy
import numpy
from bpy.types import ID, Key, Mesh, Object, Scene


def is_indirect(owner: ID) -> bool:
    """Whether more than one action animates it."""
    data = owner.animation_data
    return bool(data and (any(not track.mute for track in data.nla_tracks) or data.drivers))


def bake_poses(scene: Scene) -> None:
    rigs = [
        obj
        for obj in scene.objects
        if obj.type == "ARMATURE" and (is_indirect(obj) or any(bone.constraints for bone in obj.pose.bones))
    ]
    if not rigs:
        return
    bpy.context.view_layer.update()
    for obj in scene.objects:
        obj.hide_select = False
        obj.hide_set(False)
        obj.select_set(obj in rigs)
    bpy.context.view_layer.objects.active = rigs[0]
    bpy.ops.nla.bake(
        frame_start=scene.frame_start,
        frame_end=scene.frame_end,
        only_selected=False,
        visual_keying=True,
        clear_constraints=True,
        bake_types={"POSE", "OBJECT"},
    )
    for rig in rigs:
        drop_all_but_action(rig)


def drop_all_but_action(owner: ID) -> None:
    action = owner.animation_data.action
    owner.animation_data_clear()
    owner.animation_data_create().action = action


def bake_shape_values(scene: Scene) -> None:
    blocks = [block for key in bpy.data.shape_keys if is_indirect(key) for block in key.key_blocks[1:]]
    frames = range(scene.frame_start, scene.frame_end + 1) if blocks else []
    history = []
    for frame in frames:
        scene.frame_set(frame)
        history.append([block.value for block in blocks])
    for key in {block.id_data for block in blocks}:
        key.animation_data_clear()
    for frame, values in zip(frames, history):
        for block, value in zip(blocks, values):
            block.value = value
            block.keyframe_insert("value", frame=frame)


def shape_of(obj: Object, index: int) -> Mesh:
    """One shape key alone, through the modifiers."""
    obj.show_only_shape_key, obj.active_shape_key_index = True, index
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return bpy.data.meshes.new_from_object(
        obj.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
    )


def apply_modifiers_to_shapes(obj: Object, notes: set[str]) -> None:
    """The exporter drops the shape keys of a mesh that has any modifier but an armature."""
    key: Key = obj.data.shape_keys
    armatures = [modifier for modifier in obj.modifiers if modifier.type == "ARMATURE" and modifier.show_viewport]
    for modifier in armatures:
        modifier.show_viewport = False
    basis, *shapes = [shape_of(obj, index) for index in range(len(key.key_blocks))]
    obj.show_only_shape_key = False
    for modifier in armatures:
        modifier.show_viewport = True
    if any(len(shape.vertices) != len(basis.vertices) for shape in shapes):
        notes.add(f"the shape keys of '{obj.name}' stand still, since its modifiers make another mesh of each")
        return
    obj.data = basis
    obj.shape_key_clear()
    for modifier in [modifier for modifier in obj.modifiers if modifier not in armatures]:
        obj.modifiers.remove(modifier)
    places = numpy.empty(3 * len(basis.vertices), numpy.float32)
    for old, shape in zip(key.key_blocks, [basis, *shapes]):
        block = obj.shape_key_add(name=old.name, from_mix=False)
        shape.vertices.foreach_get("co", places)
        block.data.foreach_set("co", places)
        block.slider_min, block.slider_max, block.value = -10, 10, 0 if old.mute else old.value
    basis.shape_keys.animation_data_create().action = key.animation_data.action


def bake_deformation(scene: Scene, notes: set[str]) -> None:
    current = scene.frame_current
    bake_shape_values(scene)
    bake_poses(scene)
    scene.frame_set(current)
    for obj in scene.objects:
        key = obj.data.shape_keys if obj.type == "MESH" else None
        if key and key.animation_data and any(modifier.type != "ARMATURE" for modifier in obj.modifiers):
            apply_modifiers_to_shapes(obj, notes)
