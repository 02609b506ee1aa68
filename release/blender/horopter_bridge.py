"""Sends a Blender scene to Horopter, and brings a stereo rig back as keyframes.

Install it as an add-on. Horopter also runs it as a script, to read .blend, USD and Alembic files:

    blender --background --python horopter_bridge.py -- INPUT OUTPUT.glb

Meshes, textures, skins and shape keys travel as glTF. What glTF cannot hold goes into the file's
`extras.horopter`, written as in a shot file.
"""

import hashlib
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, cast

import bpy
import bpy_extras
import numpy
from bpy.types import (
    Camera,
    Context,
    Image,
    LayerCollection,
    Light,
    Material,
    Menu,
    Node,
    NodeSocket,
    Object,
    Scene,
    World,
    bpy_struct,
)
from mathutils import Matrix
from numpy.typing import NDArray

bl_info = {
    "name": "Horopter",
    "description": "Send the scene to Horopter, and bring a solved stereo rig back as keyframes",
    "location": "File > Export, and File > Import",
    "blender": (3, 4, 0),
    "version": (1, 0, 0),
    "category": "Import-Export",
}

Value = bool | int | float | str | list[float]
Values = dict[str, Value]  # By their paths in a shot file.
Rgb = NDArray[numpy.float64]
JsonObject = dict[str, Any]
Parents = dict[Object, Object | None]


# Cameras and lights


def convergence_factor(camera: Camera) -> float:
    """With a vertical sensor fit, Blender's off-axis eyes meet at this multiple of the distance set."""
    skewed = camera.type == "PERSP" and camera.sensor_fit == "VERTICAL" and camera.stereo.convergence_mode == "OFFAXIS"
    return camera.sensor_width / camera.sensor_height if skewed else 1


def panorama_values(camera: Camera, notes: set[str]) -> Values:
    panorama = camera if hasattr(camera, "panorama_type") else camera.cycles
    if panorama.panorama_type == "EQUIRECTANGULAR":
        return {
            "camera.type": "equirectangular",
            "camera.dome.longitude": degrees([panorama.longitude_min, panorama.longitude_max]),
            "camera.dome.latitude": degrees([panorama.latitude_min, panorama.latitude_max]),
        }
    if panorama.panorama_type != "FISHEYE_EQUIDISTANT":
        notes.add(f"the panorama of '{camera.name}' becomes an equidistant fisheye")
    return {"camera.type": "fisheye", "camera.dome.angle": clamp(math.degrees(panorama.fisheye_fov), 1, 360)}


def camera_values(scene: Scene, obj: Object, notes: set[str]) -> Values:
    camera, stereo, dof = obj.data, obj.data.stereo, obj.data.dof
    values = {
        f"camera.{name}": getattr(camera, name)
        for name in ("lens", "sensor_width", "sensor_height", "shift_x", "shift_y", "clip_start", "clip_end")
    }
    values["camera.sensor_fit"] = camera.sensor_fit.lower()
    focus = dof.focus_distance
    if dof.focus_object:
        axis = obj.matrix_world.col[2].xyz.normalized()
        focus = abs(axis.dot(dof.focus_object.matrix_world.translation - obj.matrix_world.translation))
    values |= {
        "camera.dof.enabled": dof.use_dof,
        "camera.dof.focus_distance": max(focus, 1e-5),
        "camera.dof.f_stop": max(dof.aperture_fstop, 0.01),
    }
    # A rig that nobody has touched is left for Horopter to solve.
    if scene.render.use_multiview or any(
        stereo.is_property_set(name) and not is_default(stereo, name)
        for name in ("interocular_distance", "convergence_distance")
    ):
        values |= {
            "camera.stereo.interocular_distance": stereo.interocular_distance,
            "camera.stereo.convergence_distance": stereo.convergence_distance * convergence_factor(camera),
            "camera.stereo.convergence_mode": stereo.convergence_mode.lower(),
            "camera.stereo.pivot": stereo.pivot.lower(),
        }
        if camera.type == "PANO":
            values |= {
                "camera.dome.up": "camera",
                "camera.dome.pole_merge": stereo.use_pole_merge,
                "camera.dome.pole_merge_from": clamp(math.degrees(stereo.pole_merge_angle_from), 0, 90),
                "camera.dome.pole_merge_to": clamp(math.degrees(stereo.pole_merge_angle_to), 0, 90),
            }
    if camera.type == "ORTHO":
        notes.add(f"the orthographic camera '{obj.name}' becomes a perspective one")
    return values | (panorama_values(camera, notes) if camera.type == "PANO" else {})


def light_values(light: Light) -> Values:
    values: Values = {"type": light.type.lower(), "color": list(light.color)}
    if light.type == "SUN":
        values |= {"strength": light.energy, "angle": clamp(math.degrees(light.angle), 0, 180)}
    elif light.type == "AREA":
        size = [light.size, light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size]
        to_same_area = math.sqrt(math.pi / 4) if light.shape in ("DISK", "ELLIPSE") else 1
        values |= {
            "strength": light.energy / (math.pi if bpy.app.version >= (4, 0) else 4),
            "size": [max(side * to_same_area, 1e-5) for side in size],
        }
    else:
        values |= {"strength": light.energy / (4 * math.pi), "radius": light.shadow_soft_size}
    if light.type == "SPOT":
        edge = math.cos(light.spot_size / 2)
        # The two programs' fades differ in shape, and before 4.0 Cycles also dims a spot by the cosine from its
        # axis. A fade of this width, in cosines, gives the same light on the axis and the same in all.
        fade = 0.75 * (1 - edge) * light.spot_blend
        if bpy.app.version < (4, 0):
            fade = fade * edge + 0.75 * (1 - edge) ** 2
        values |= {
            "outer_angle": clamp(math.degrees(light.spot_size / 2), 0, 90),
            "inner_angle": clamp(math.degrees(math.acos(min(edge + fade, 1))), 0, 90),
        }
    values["strength"] = max(values["strength"], 0)
    return {f"light.{name}": value for name, value in values.items()}


# Shaders


def source(socket: NodeSocket) -> Node | None:
    """The node that feeds a socket, through any reroutes."""
    node = socket.links[0].from_node if socket.is_linked else None
    return source(node.inputs[0]) if node and node.type == "REROUTE" else node


def output_node(owner: Material | World) -> Node | None:
    return owner.node_tree.get_output_node("CYCLES") if owner.use_nodes and owner.node_tree else None


def input_socket(node: Node, name: str | int, owner: Material | World, notes: set[str]) -> NodeSocket:
    socket = node.inputs[name]
    if socket.is_linked:
        notes.add(f"the nodes that drive {socket.name} in '{owner.name}' are left out")
    return socket


def constant(node: Node, name: str | int, owner: Material | World, notes: set[str]) -> float:
    return input_socket(node, name, owner, notes).default_value


def constant_color(node: Node, name: str, owner: Material | World, notes: set[str]) -> Rgb:
    return numpy.array(input_socket(node, name, owner, notes).default_value[:3])


def closures(
    socket: NodeSocket, owner: Material | World, notes: set[str], weight: float = 1.0
) -> list[tuple[Node, float]]:
    """The shader nodes that add up to a socket, with their weights."""
    node = source(socket)
    if node and node.type == "ADD_SHADER":
        return [closure for part in node.inputs for closure in closures(part, owner, notes, weight)]
    if node and node.type == "MIX_SHADER":
        share = constant(node, 0, owner, notes)
        first = closures(node.inputs[1], owner, notes, weight * (1 - share))
        return first + closures(node.inputs[2], owner, notes, weight * share)
    return [(node, weight)] if node else []


def volume_values(output: Node, owner: Material | World, notes: set[str]) -> Values:
    sums = {name: numpy.zeros(3) for name in ("absorption", "scatter", "emission")}
    forward = 0.0
    for node, weight in closures(output.inputs["Volume"], owner, notes):

        def value(name: str, node: Node = node) -> float:
            return constant(node, name, owner, notes)

        def color(name: str, node: Node = node) -> Rgb:
            return constant_color(node, name, owner, notes)

        if node.type == "EMISSION":
            sums["emission"] += weight * color("Color") * value("Strength")
        elif node.type == "VOLUME_ABSORPTION":
            sums["absorption"] += weight * (1 - color("Color")) * value("Density")
        elif node.type in ("VOLUME_SCATTER", "PRINCIPLED_VOLUME"):
            scatter = weight * color("Color") * value("Density")
            sums["scatter"] += scatter
            forward += scatter.sum() * value("Anisotropy")
        else:
            notes.add(f"the node {node.name} in the volume of '{owner.name}' is left out")
        if node.type == "PRINCIPLED_VOLUME":
            lost = (1 - color("Color")).clip(0) * (1 - numpy.sqrt(color("Absorption Color"))).clip(0)
            sums["absorption"] += weight * lost * value("Density")
            sums["emission"] += weight * color("Emission Color") * value("Emission Strength")
    values = {f"volume.{name}": rgb.clip(0).tolist() for name, rgb in sums.items()}
    return values | {"volume.anisotropy": clamp(forward / max(sums["scatter"].sum(), 1e-20), -0.999, 0.999)}


def surface_values(output: Node, material: Material, notes: set[str]) -> Values:
    """What Blender's glTF exporter misses."""
    node = source(output.inputs["Surface"])
    if not node:
        return {"surface": "none"}
    if node.type == "BSDF_PRINCIPLED":
        for socket in node.inputs:
            if (driver := source(socket)) and driver.type not in GLTF_NODES:
                notes.add(f"the nodes that drive {socket.name} in '{material.name}' are left out")
        return {"thin_walled": False, "ior": clamp(node.inputs["IOR"].default_value, 1, 1000)}
    if node.type == "EMISSION":
        return {"base_color": [0, 0, 0], "specular": 0, "metallic": 0}
    if node.type not in PLAIN_SHADERS:
        notes.add(f"the material '{material.name}' is only approximated: use a Principled BSDF")
        return {}
    values = PLAIN_SHADERS[node.type] | {"base_color": constant_color(node, "Color", material, notes).tolist()}
    if node.type != "BSDF_DIFFUSE":
        values["roughness"] = clamp(constant(node, "Roughness", material, notes), 0, 1)
    if node.type == "BSDF_GLASS":
        values["ior"] = clamp(constant(node, "IOR", material, notes), 1, 1000)
    return values


GLTF_NODES = {"TEX_IMAGE", "NORMAL_MAP", "SEPRGB", "SEPARATE_COLOR", "RGB", "VALUE", "VERTEX_COLOR"}
PLAIN_SHADERS: dict[str, Values] = {
    "BSDF_DIFFUSE": {"metallic": 0, "specular": 0, "roughness": 1},
    "BSDF_GLOSSY": {"metallic": 1},
    "BSDF_ANISOTROPIC": {"metallic": 1},
    "BSDF_GLASS": {"metallic": 0, "transmission": 1, "thin_walled": False},
}


def image_file(image: Image) -> str:
    """A packed picture is unpacked into the user's cache, under a name made from its bytes."""
    if not image.packed_file:
        return os.path.normpath(bpy.path.abspath(image.filepath, library=image.library))
    folder = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "horopter", "unpacked")
    os.makedirs(folder, exist_ok=True)
    data = image.packed_file.data
    path = os.path.join(folder, hashlib.sha256(data).hexdigest()[:32] + os.path.splitext(image.filepath)[1])
    write_whole(path, data)
    return path


def world_values(world: World, notes: set[str]) -> Values:
    if not (output := output_node(world)):
        return {"color": list(world.color)}
    values: Values = {"color": [0, 0, 0], **volume_values(output, world, notes)}
    background = source(output.inputs["Surface"])
    if not background:
        return values
    if background.type not in ("BACKGROUND", "EMISSION"):
        notes.add("the world's nodes are left out")
        del values["color"]
        return values
    values["strength"] = max(constant(background, "Strength", world, notes), 0)
    texture = source(background.inputs["Color"])
    if texture and texture.type == "TEX_SKY":
        notes.add("the sky texture becomes Horopter's daylight")
        return values | {
            "strength": 1,
            "daylight.enabled": True,
            "daylight.sun_elevation": clamp(math.degrees(texture.sun_elevation), 0, 90),
            "daylight.sun_azimuth": 90 - math.degrees(texture.sun_rotation),
        }
    if not (texture and texture.type == "TEX_ENVIRONMENT" and texture.image):
        return values | {"color": constant_color(background, "Color", world, notes).tolist()}
    if not os.path.isfile(path := image_file(texture.image)):
        notes.add(f"the world's picture {path} is missing")
        del values["color"]
        return values
    mapping = source(texture.inputs["Vector"])
    if mapping and mapping.type == "MAPPING":
        turn = math.degrees(mapping.inputs["Rotation"].default_value.z)
        values["rotation"] = turn if mapping.vector_type == "TEXTURE" else -turn
    return values | {"image": path}


# The scene


def pose_values(matrix: Matrix, before: Values | None) -> Values:
    """`before` holds the values of the frame before, whose angles these stay near."""
    location, quaternion, scale = matrix.decompose()
    angles = quaternion.to_euler("XYZ")
    if before:
        near = angles.copy()
        near[:] = [math.radians(angle) for angle in cast(list[float], before["rotation"])]
        angles = quaternion.to_euler("XYZ", near)
    return {"location": list(location), "rotation": degrees(angles), "scale": list(scale)}


def object_values(scene: Scene, obj: Object, parent: Object | None, before: Values | None, notes: set[str]) -> Values:
    if obj.type == "CAMERA":
        return {"type": "camera", **pose_values(obj.matrix_world, before), **camera_values(scene, obj, notes)}
    if obj.type == "LIGHT":
        pose = pose_values(obj.matrix_world, before)
        return {"type": "light", "visible": not obj.hide_render, **pose, **light_values(obj.data)}
    return pose_values(parent.matrix_world.inverted_safe() @ obj.matrix_world if parent else obj.matrix_world, before)


def sample_objects(scene: Scene, parents: Parents, notes: set[str]) -> tuple[Sequence[int], dict[str, list[Values]]]:
    """Each object's values on each frame, so that constraints and drivers count. One frame if nothing can move."""
    can_move = any(
        obj.animation_data
        or obj.constraints
        or obj.rigid_body
        or (obj.type in ("CAMERA", "LIGHT") and obj.data.animation_data)
        for obj in scene.objects
    )
    # One frame beyond each end, for the shutter.
    frames = range(scene.frame_start - 1, scene.frame_end + 2) if can_move else [scene.frame_current]
    samples: dict[str, list[Values]] = {obj.name: [] for obj in parents}
    current = scene.frame_current
    for frame in frames:
        scene.frame_set(frame)
        for obj, parent in parents.items():
            history = samples[obj.name]
            history.append(object_values(scene, obj, parent, history[-1] if history else None, notes))
    scene.frame_set(current)
    return frames, samples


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
    }
    if any(marker.camera for marker in scene.timeline_markers):
        notes.add("markers that switch cameras are left out")
    if scene.unit_settings.system != "NONE" and scene.unit_settings.scale_length != 1:
        notes.add("the scene's unit scale is left out: as in Cycles, a unit is a metre")
    world = world_values(scene.world, notes) if scene.world else {}
    return settings | {f"world.{name}": value for name, value in world.items()}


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


def rendered_objects(layer: LayerCollection) -> set[Object]:
    if layer.exclude or layer.collection.hide_render:
        return set()
    return set(layer.collection.objects).union(*map(rendered_objects, layer.children))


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


def horopter_extras(scene: Scene, gltf: JsonObject) -> JsonObject:
    notes: set[str] = set()
    shown = rendered_objects(bpy.context.view_layer.layer_collection)
    own = [obj for obj in scene.objects if obj.type == "CAMERA" or obj.type == "LIGHT" and obj in shown]
    carried = exported_parents(scene, gltf)
    if any(
        item.is_instance and item.object.type == "LIGHT"
        for item in bpy.context.evaluated_depsgraph_get().object_instances
    ):
        notes.add("lights inside instanced collections are left out")
    for obj in scene.objects:
        if obj.type in ("VOLUME", "GPENCIL", "CURVES", "POINTCLOUD") and not obj.hide_render:
            notes.add(f"the {obj.type.lower()} object '{obj.name}' is left out")
    make_way(gltf, {obj.name for obj in own})

    frames, samples = sample_objects(scene, dict.fromkeys(own) | carried, notes)
    animation = {
        f"objects.{name}.{path}": keys
        for name, history in samples.items()
        for path in history[0]
        if (keys := keyframes(frames, history, path))
    }
    materials = {}
    for name in (entry.get("name") for entry in gltf.get("materials", [])):
        if (material := bpy.data.materials.get(name or "")) and (output := output_node(material)):
            materials[name] = nested(surface_values(output, material, notes) | volume_values(output, material, notes))
    return {
        "settings": scene_settings(scene, notes),
        "camera": scene.camera.name if scene.camera and scene.camera.type == "CAMERA" else "",
        "objects": {obj.name: nested(samples[obj.name][0]) for obj in own},
        "materials": materials,
        "animation": animation,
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


def export_scene(scene: Scene, path: str, files: Sequence[str] = ()) -> list[str]:
    """Writes a .glb file, and returns notes on what it could not hold. Horopter watches `files` for changes."""
    with tempfile.TemporaryDirectory() as folder:
        export_gltf(scene, plain := os.path.join(folder, "scene.glb"))
        with open(plain, "rb") as file:
            length = struct.unpack("<5I", file.read(20))[3]
            gltf, binary = json.loads(file.read(length)), file.read()
    gltf["extras"] = {"horopter": horopter_extras(scene, gltf) | {"files": list(files)}}
    text = json.dumps(gltf, default=float).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(binary), len(text), b"JSON")
    write_whole(path, header + text + binary)
    return gltf["extras"]["horopter"]["notes"]


# The way back


def import_rig(scene: Scene, shot: str, program: str = "horopter") -> None:
    """Keys the stereo settings of the scene's camera on each frame to those of the shot's."""
    command = [program, "info", os.path.abspath(shot), "--json", f"--frames={scene.frame_start}-{scene.frame_end}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    frames = json.loads(done.stdout)["frames"]
    camera = scene.camera.data
    stereo = camera.stereo
    stereo.convergence_mode = frames[0]["camera"]["stereo"]["convergence_mode"].upper()
    stereo.pivot = frames[0]["camera"]["stereo"]["pivot"].upper()
    for name, factor in (("interocular_distance", 1), ("convergence_distance", convergence_factor(camera))):
        if camera.animation_data and camera.animation_data.action:
            curves = camera.animation_data.action.fcurves
            if curve := curves.find(f"stereo.{name}"):
                curves.remove(curve)
        for entry in frames:
            setattr(stereo, name, entry["camera"]["stereo"][name] / factor)
            camera.keyframe_insert(f"stereo.{name}", frame=entry["frame"])
    scene.render.use_multiview = True
    scene.frame_set(scene.frame_current)


# Small helpers


def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def degrees(angles: Iterable[float]) -> list[float]:
    return [round(math.degrees(angle), 5) for angle in angles]


def is_default(owner: bpy_struct, name: str) -> bool:
    return math.isclose(getattr(owner, name), owner.bl_rna.properties[name].default, rel_tol=1e-6)


def nested(values: Values) -> JsonObject:
    """From {"a.b": 1} to {"a": {"b": 1}}."""
    tree: JsonObject = {}
    for path, value in values.items():
        *groups, name = path.split(".")
        branch = tree
        for group in groups:
            branch = branch.setdefault(group, {})
        branch[name] = value
    return tree


def write_whole(path: str, data: bytes) -> None:
    with open(partial := f"{path}.{os.getpid()}.part", "wb") as file:
        file.write(data)
    os.replace(partial, path)


# The add-on


class HoropterPreferences(bpy.types.AddonPreferences):
    bl_idname = __name__
    program: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Horopter", description="The program", default="horopter", subtype="FILE_PATH"
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "program")


def horopter_program(context: Context) -> str:
    return bpy.path.abspath(context.preferences.addons[__name__].preferences.program)


class SendToHoropter(bpy.types.Operator, bpy_extras.io_utils.ExportHelper):
    """Write the scene with its cameras, lights, world and volumes. A shot that uses the file reloads it"""

    bl_idname = "export_scene.horopter"
    bl_label = "Send to Horopter"
    filename_ext = ".glb"
    filter_glob: bpy.props.StringProperty(default="*.glb", options={"HIDDEN"})  # type: ignore[valid-type]
    launch: bpy.props.BoolProperty(name="Open in Horopter", default=True)  # type: ignore[valid-type]

    def execute(self, context: Context) -> set[str]:
        for note in export_scene(context.scene, self.filepath):
            self.report({"WARNING"}, note)
        if self.launch:
            try:
                subprocess.Popen([horopter_program(context), os.path.abspath(self.filepath)], start_new_session=True)
            except OSError as error:
                self.report({"ERROR"}, f"{error}. Set Horopter's path in the add-on's preferences")
        return {"FINISHED"}


class ImportHoropterRig(bpy.types.Operator, bpy_extras.io_utils.ImportHelper):
    """Key the active camera's stereo settings to those of a Horopter shot"""

    bl_idname = "import_scene.horopter_rig"
    bl_label = "Import Stereo Rig"
    bl_options: ClassVar[set[str]] = {"UNDO"}
    filter_glob: bpy.props.StringProperty(default="*.hshot", options={"HIDDEN"})  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.scene.camera is not None and context.scene.camera.type == "CAMERA"

    def execute(self, context: Context) -> set[str]:
        try:
            import_rig(context.scene, self.filepath, horopter_program(context))
        except (OSError, RuntimeError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def export_menu(self: Menu, context: Context) -> None:
    self.layout.operator(SendToHoropter.bl_idname, text="Horopter (.glb)")


def import_menu(self: Menu, context: Context) -> None:
    self.layout.operator(ImportHoropterRig.bl_idname, text="Horopter Stereo Rig (.hshot)")


CLASSES = (HoropterPreferences, SendToHoropter, ImportHoropterRig)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.TOPBAR_MT_file_export.append(export_menu)
    bpy.types.TOPBAR_MT_file_import.append(import_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(export_menu)
    bpy.types.TOPBAR_MT_file_import.remove(import_menu)
    for cls in CLASSES:
        bpy.utils.unregister_class(cls)


# The script


def open_file(path: str) -> None:
    extension = os.path.splitext(path)[1].lower()
    if extension == ".blend":
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
        return
    kind = "Alembic" if extension == ".abc" else "USD"
    if not getattr(bpy.app.build_options, kind.lower()):
        raise RuntimeError(
            f"{kind} files are read through Blender, and Blender {bpy.app.version_string} here was built "
            f"without {kind}. Set HOROPTER_BLENDER to a Blender from blender.org, or export glTF"
        )
    bpy.ops.wm.read_factory_settings(use_empty=True)
    getattr(bpy.ops.wm, f"{kind.lower()}_import")(filepath=path)


def main(path: str, output: str) -> None:
    try:
        open_file(path)
    except RuntimeError as error:
        sys.exit(f"horopter: {str(error).strip()}")
    export_scene(bpy.context.scene, output, sorted(set(bpy.utils.blend_paths(absolute=True))))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
