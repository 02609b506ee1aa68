"""Makes a scene look to the glTF exporter, which sees the viewport's state, as it looks in a render.

This changes the open file beyond repair, so it runs only in a background Blender that saves nothing.
"""

from collections.abc import Iterator

import bpy
from bpy.types import Collection, LayerCollection, Material, Mesh, NodeSocket, Object, Scene

#: A custom property that takes over an object's keyed `hide_render`, since the exporter skips what is hidden now.
HIDDEN = "horopter_hidden"

#: From the setting for the viewport to that for renders, of modifiers, curves and metaballs.
RENDER_SETTINGS = {
    "show_viewport": "show_render",
    "levels": "render_levels",
    "steps": "render_steps",
    "resolution_u": "render_resolution_u",
    "resolution": "render_resolution",
}
MOVING_MODIFIERS = {"BUILD", "CLOTH", "EXPLODE", "FLUID", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "SOFT_BODY", "WAVE"}
RAY_SWITCHES = ("visible_camera", "visible_diffuse", "visible_glossy", "visible_transmission", "visible_shadow")


def take_in_background_scenes(scene: Scene) -> None:
    while background := scene.background_set:
        for child in set(background.collection.children) - set(scene.collection.children):
            scene.collection.children.link(child)
        for obj in set(background.collection.objects) - set(scene.collection.objects):
            scene.collection.objects.link(obj)
        scene.background_set = background.background_set


def rendered_objects(layer: LayerCollection) -> Iterator[Object]:
    if not layer.exclude and not layer.collection.hide_render:
        yield from layer.collection.objects
        for child in layer.children:
            yield from rendered_objects(child)


def flatten_collections(scene: Scene) -> None:
    """Leaves one collection, of the cameras and what is rendered. The others live on for those that instance them."""
    kept = {*rendered_objects(bpy.context.view_layer.layer_collection)}
    kept |= {obj for obj in scene.objects if obj.type == "CAMERA"}
    root: Collection = scene.collection
    for obj in sorted(kept - set(root.objects), key=lambda obj: obj.name_full):
        root.objects.link(obj)
    for child in list(root.children):
        root.children.unlink(child)
    for collection in bpy.data.collections:
        collection.hide_viewport = collection.hide_render


def free_children(scene: Scene) -> None:
    """The exporter loses the children of what is outside the scene or has instances. They get an empty instead."""
    present = set(scene.objects)
    mounts: dict[Object, Object] = {}
    for obj in list(scene.objects):
        parent = obj.parent
        if not parent or parent.instance_type in ("VERTS", "FACES") or parent in present and not parent.is_instancer:
            continue
        if parent not in mounts:
            mounts[parent] = bpy.data.objects.new(f"{parent.name} Mount", None)
            mounts[parent].constraints.new("COPY_TRANSFORMS").target = parent
            scene.collection.objects.link(mounts[parent])
        if obj.parent_type == "OBJECT":
            inverse = obj.matrix_parent_inverse.copy()
            obj.parent = mounts[parent]
            obj.matrix_parent_inverse = inverse


def take_over_visibility(obj: Object, notes: set[str]) -> None:
    obj.hide_viewport = False
    data = obj.animation_data
    for curve in [*(data.action.fcurves if data.action else []), *data.drivers] if data else []:
        curve.mute |= curve.data_path == "hide_viewport"
        if curve.data_path in ("hide_render", f'["{HIDDEN}"]'):
            curve.data_path = f'["{HIDDEN}"]'
            obj[HIDDEN], obj.hide_render = int(obj.hide_render), False
            if obj.children:
                notes.add(f"the children of '{obj.name}' are hidden whenever it is")


def use_render_settings(scene: Scene) -> None:
    modifiers = [modifier for obj in bpy.data.objects for modifier in obj.modifiers]
    for item in (*modifiers, *bpy.data.curves, *bpy.data.metaballs):
        for viewport, render in RENDER_SETTINGS.items():
            # A curve's zero means the viewport's resolution.
            if hasattr(item, render) and (getattr(item, render) or viewport != "resolution_u"):
                setattr(item, viewport, getattr(item, render))
    for particles in bpy.data.particles:
        particles.display_percentage, particles.display_method = 100, "RENDER"
    scene.render.simplify_subdivision = scene.render.simplify_subdivision_render


def is_see_through(alpha: NodeSocket) -> bool:
    data = alpha.id_data.animation_data
    is_keyed = data and data.action and data.action.fcurves.find(alpha.path_from_id("default_value"))
    return bool(alpha.is_linked or alpha.default_value < 1 or is_keyed)


def blend_as_cycles_does() -> None:
    """The exporter goes by a setting that only Eevee reads."""
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes if material.use_nodes and material.node_tree else []
        if any(node.type == "BSDF_PRINCIPLED" and is_see_through(node.inputs["Alpha"]) for node in nodes):
            material.blend_method = "BLEND"


def bypass_bumps(notes: set[str]) -> None:
    """The exporter would take the picture of heights for a normal map."""
    for material in bpy.data.materials:
        if not material.use_nodes or not (tree := material.node_tree):
            continue
        for node in [node for node in tree.nodes if node.type == "BUMP"]:
            for link in node.outputs[0].links:
                notes.add(f"the Bump node of '{material.name}' is left out: bake it to a normal map")
                if beneath := node.inputs["Normal"].links:
                    tree.links.new(beneath[0].from_socket, link.to_socket)
            tree.nodes.remove(node)


def override_materials(override: Material) -> None:
    for obj in bpy.data.objects:
        if hasattr(obj.data, "materials") and not obj.data.materials:
            obj.data.materials.append(override)
        for slot in obj.material_slots:
            slot.material = override


def make_instances_real(scene: Scene) -> None:
    """Of those that the exporter skips: lights, metaballs, and what Geometry Nodes make. Each follows its maker."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes: dict[int, Mesh] = {}
    copies = []
    for item in depsgraph.object_instances:
        obj = item.object
        if not item.is_instance or item.parent.hide_render:
            continue
        maker = item.parent.original
        is_generated = maker.type == "META" or (
            any(modifier.type == "NODES" for modifier in maker.modifiers) and not maker.is_instancer
        )
        if obj.type == "LIGHT" and not obj.hide_render:
            data = obj.original.data
        elif obj.type == "MESH" and is_generated:
            key = obj.data.as_pointer()
            data = meshes[key] = meshes.get(key) or obj.data.copy()
        else:
            continue
        copies.append((obj.name, data, maker, item.parent.matrix_world.inverted_safe() @ item.matrix_world))
    for index, (name, data, maker, matrix) in enumerate(copies):
        copy = bpy.data.objects.new(f"{name[:50]} {index + 1}", data)
        copy.parent, copy.matrix_basis = maker, matrix
        scene.collection.objects.link(copy)
        # A curve's own mesh is among its instances.
        maker.hide_render |= copy.type == "MESH" and maker.type != "MESH"
    for mesh in meshes.values():
        for index, material in enumerate(mesh.materials):
            mesh.materials[index] = material and material.original


def note_omissions(scene: Scene, notes: set[str]) -> None:
    for obj in scene.objects:
        if obj.hide_render:
            continue
        if obj.type in ("VOLUME", "GPENCIL", "CURVES", "POINTCLOUD"):
            notes.add(f"the {obj.type.lower()} object '{obj.name}' is left out")
        if any(system.settings.render_type == "PATH" for system in obj.particle_systems):
            notes.add(f"the hair of '{obj.name}' is left out")
        if obj.type == "MESH" and (obj.is_holdout or obj.is_shadow_catcher):
            notes.add(f"the holdout or shadow catcher '{obj.name}' becomes a plain object")
        if obj.type == "MESH" and not all(getattr(obj, switch) for switch in RAY_SWITCHES):
            notes.add(f"'{obj.name}' is seen by every kind of ray, whatever its Ray Visibility")
        for modifier in obj.modifiers:
            if modifier.show_render and modifier.type in MOVING_MODIFIERS:
                notes.add(f"the modifier {modifier.name} of '{obj.name}' stands still")


def prepare(scene: Scene, notes: set[str]) -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    take_in_background_scenes(scene)
    flatten_collections(scene)
    for obj in bpy.data.objects:
        take_over_visibility(obj, notes)
    use_render_settings(scene)
    if scene.render.engine == "CYCLES":
        blend_as_cycles_does()
        if override := bpy.context.view_layer.material_override:
            override_materials(override)
    bypass_bumps(notes)
    note_omissions(scene, notes)
    free_children(scene)
    make_instances_real(scene)
