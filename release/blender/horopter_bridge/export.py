"""Writes a scene for Horopter.

Meshes, textures, skins and shape keys travel as glTF. What glTF cannot hold goes into the file's
`extras.horopter`, written as in a shot file.
"""

import json
import os
import struct
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence

import bpy
import numpy
from bpy.types import ID, FCurve, Material, Object, Scene

from .deformation import bake_deformation
from .files import find_files
from .objects import object_values
from .prepare import prepare
from .shaders import material_values, world_values
from .values import JsonObject, Values, clamp, nested, write_whole

Parents = dict[Object, Object | None]
Samples = dict[str, list[Values]]  # By the path of an object, a material or the world.


def keyframes(frames: Sequence[int], history: list[Values], path: str) -> list[Values] | None:
    """None for a value that never changes. Of a run of equal values only the ends are kept."""
    values = [sample.get(path, history[0][path]) for sample in history]
    if isinstance(values[0], str) or all(value == values[0] for value in values):
        return None
    return [
        {"frame": frame, "value": value, "interpolation": "linear"}
        for index, (frame, value) in enumerate(zip(frames, values))
        if not 0 < index < len(values) - 1 or not values[index - 1] == value == values[index + 1]
    ]


def scene_settings(scene: Scene, notes: set[str]) -> Values:
    render = scene.render
    settings = {
        "scene.frame_start": scene.frame_start,
        "scene.frame_end": scene.frame_end,
        "scene.fps": render.fps / render.fps_base,
        "render.resolution": [
            max(side * render.resolution_percentage // 100, 1) for side in (render.resolution_x, render.resolution_y)
        ],
        "render.pixel_aspect": [render.pixel_aspect_x, render.pixel_aspect_y],
        "render.transparent_background": render.film_transparent,
        "render.motion_blur": render.use_motion_blur,
        "render.shutter": clamp(render.motion_blur_shutter, 0, 10),
        "output.color.exposure": scene.view_settings.exposure,
    }
    if any(marker.camera for marker in scene.timeline_markers):
        notes.add("markers that switch cameras are left out")
    if scene.unit_settings.system != "NONE" and scene.unit_settings.scale_length != 1:
        notes.add("the scene's unit scale is left out: as in Cycles, a unit is a metre")
    return settings


def make_way(gltf: JsonObject, names: set[str]) -> None:
    """Cameras and lights replace their glTF nodes, which stay under another name only to carry children."""
    dropped: set[int] = set()
    for index, node in enumerate(gltf.get("nodes", [])):
        if node.get("name") in names:
            node["name"] += " Mount"
            dropped |= set() if node.get("children") else {index}
    for holder, key in [(node, "children") for node in gltf.get("nodes", [])] + [(s, "nodes") for s in gltf["scenes"]]:
        if key in holder:
            holder[key] = [index for index in holder[key] if index not in dropped]


def exported_parents(scene: Scene, gltf: JsonObject) -> Parents:
    """From each object that is a glTF node to its parent there, or None. Those on bones are left to glTF."""
    nodes = gltf.get("nodes", [])
    joints = {index for skin in gltf.get("skins", []) for index in skin["joints"]}
    objects = {obj.name: obj for obj in scene.objects if obj.type not in ("CAMERA", "LIGHT")}
    found = {
        index: objects[node["name"]]
        for index, node in enumerate(nodes)
        if index not in joints and node.get("name") in objects
    }
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
    return {
        obj: found[parents[index]] if index in parents else None
        for index, obj in found.items()
        if index not in parents or parents[index] in found
    }


def is_animated(owner: ID | None) -> bool:
    return any(getattr(part, "animation_data", None) for part in (owner, getattr(owner, "node_tree", None)))


def sample(scene: Scene, parents: Parents, materials: list[Material], notes: set[str]) -> tuple[Sequence[int], Samples]:
    """The values on each frame, so that constraints and drivers count. One frame if nothing can change."""
    shaded: dict[str, tuple[ID, Callable[[ID, set[str]], Values]]]
    shaded = {f"materials.{material.name}": (material, material_values) for material in materials}
    shaded |= {"world": (scene.world, world_values)} if scene.world else {}
    moving = {path: pair for path, pair in shaded.items() if is_animated(pair[0])}
    can_move = any(obj.rigid_body or is_animated(obj) or is_animated(obj.data) for obj in bpy.data.objects)
    # One frame beyond each end, for the shutter.
    frames = range(scene.frame_start - 1, scene.frame_end + 2) if can_move or moving else [scene.frame_current]
    samples: Samples = defaultdict(list)
    for frame in frames:
        scene.frame_set(frame)
        for obj, parent in parents.items():
            history = samples[f"objects.{obj.name}"]
            history.append(object_values(scene, obj, parent, history[-1] if history else None, notes))
        for path, (owner, values_of) in (shaded if frame == frames[0] else moving).items():
            samples[path].append(values_of(owner, notes))
    return frames, samples


def horopter_extras(scene: Scene, gltf: JsonObject, notes: set[str]) -> JsonObject:
    own = [obj for obj in scene.objects if obj.type in ("CAMERA", "LIGHT")]
    carried = exported_parents(scene, gltf)
    make_way(gltf, {obj.name for obj in own})
    materials = [
        found for entry in gltf.get("materials", []) if (found := bpy.data.materials.get(entry.get("name", "")))
    ]
    frames, samples = sample(scene, dict.fromkeys(own) | carried, materials, notes)
    world = {f"world.{name}": value for first in samples["world"][:1] for name, value in first.items()}
    return {
        "settings": scene_settings(scene, notes) | world,
        "camera": scene.camera.name if scene.camera and scene.camera.type == "CAMERA" else "",
        "objects": {obj.name: nested(samples[f"objects.{obj.name}"][0]) for obj in own},
        "materials": {material.name: nested(samples[f"materials.{material.name}"][0]) for material in materials},
        "animation": {
            f"{owner}.{path}": keys
            for owner, history in samples.items()
            for path in (history[0] if history else {})
            if (keys := keyframes(frames, history, path))
        },
        "time_scale": scene.render.fps_base,
        "notes": sorted(notes),
    }


def export_gltf(scene: Scene, path: str) -> None:
    vars(numpy).setdefault("bool", bool)  # Blender 3.4's exporter needs this name, which NumPy 1.24 lacks.
    wanted = {
        "export_format": "GLB",
        "export_apply": True,
        "use_renderable": True,
        "use_active_scene": True,
        "export_nla_strips": False,
        "export_animation_mode": "ACTIVE_ACTIONS",
        "export_frame_range": False,
        "export_anim_single_armature": False,
        "export_all_influences": True,
        "export_current_frame": True,
    }
    known = bpy.ops.export_scene.gltf.get_rna_type().properties
    # Versions differ in whether their times take the base of the frame rate into account.
    base, scene.render.fps_base = scene.render.fps_base, 1
    try:
        bpy.ops.export_scene.gltf(filepath=path, **{name: value for name, value in wanted.items() if name in known})
    finally:
        scene.render.fps_base = base


def is_blocked(curve: FCurve) -> bool:
    return bpy.app.autoexec_fail and curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression


def export_scene(scene: Scene, path: str) -> list[str]:
    """Writes a .glb file, and returns notes on what it could not hold. The open file is spoiled."""
    notes: set[str] = set()
    find_files(notes)
    # Horopter watches these for changes.
    files = sorted(set(bpy.utils.blend_paths(absolute=True)))
    prepare(scene, notes)
    bake_deformation(scene, notes)
    if any(is_blocked(curve) for obj in bpy.data.objects if obj.animation_data for curve in obj.animation_data.drivers):
        notes.add("drivers that need Python stand still, since the file's scripts are not run. Bake them to keyframes")
    with tempfile.TemporaryDirectory() as folder:
        export_gltf(scene, plain := os.path.join(folder, "scene.glb"))
        with open(plain, "rb") as file:
            length = struct.unpack("<5I", file.read(20))[3]
            gltf, binary = json.loads(file.read(length)), file.read()
    gltf["extras"] = {"horopter": horopter_extras(scene, gltf, notes) | {"files": files}}
    text = json.dumps(gltf, default=float).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(binary), len(text), b"JSON")
    write_whole(path, header + text + binary)
    return sorted(notes)
