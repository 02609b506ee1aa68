"""The nodes of materials, lamps and the world, on the current frame."""

import hashlib
import math
import os
from typing import TypeAlias, cast

import bpy
import numpy
from bpy.types import Image, Light, Material, Node, NodeSocket, World
from numpy.typing import NDArray

from .files import path_of
from .values import Values, clamp, write_whole

Rgb = NDArray[numpy.float64]
Owner: TypeAlias = Light | Material | World


def source(socket: NodeSocket) -> Node | None:
    """The node that feeds a socket, through any reroutes."""
    node = socket.links[0].from_node if socket.is_linked else None
    return source(node.inputs[0]) if node and node.type == "REROUTE" else node


def output_node(owner: Owner) -> Node | None:
    return owner.node_tree.get_output_node("CYCLES") if owner.use_nodes and owner.node_tree else None


def input_socket(node: Node, name: str | int, owner: Owner, notes: set[str]) -> NodeSocket:
    socket = node.inputs[name]
    if socket.is_linked:
        notes.add(f"the nodes that drive {socket.name} in '{owner.name}' are left out")
    return socket


def constant(node: Node, name: str | int, owner: Owner, notes: set[str]) -> float:
    return input_socket(node, name, owner, notes).default_value


def constant_color(node: Node, name: str, owner: Owner, notes: set[str]) -> Rgb:
    return numpy.array(input_socket(node, name, owner, notes).default_value[:3])


def closures(socket: NodeSocket, owner: Owner, notes: set[str], weight: float = 1.0) -> list[tuple[Node, float]]:
    """The shader nodes that add up to a socket, with their weights."""
    node = source(socket)
    if node and node.type == "ADD_SHADER":
        return [closure for part in node.inputs for closure in closures(part, owner, notes, weight)]
    if node and node.type == "MIX_SHADER":
        share = constant(node, 0, owner, notes)
        first = closures(node.inputs[1], owner, notes, weight * (1 - share))
        return first + closures(node.inputs[2], owner, notes, weight * share)
    return [(node, weight)] if node else []


def volume_values(output: Node, owner: Owner, notes: set[str]) -> Values:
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


def plain_inputs(node: Node, names: dict[str, str]) -> Values:
    """Of the sockets that no node drives. `names` gives Horopter's name for each."""
    values: Values = {}
    for socket in node.inputs:
        if socket.name in names and not socket.is_linked:
            value = socket.default_value
            values[names[socket.name]] = (
                [max(part, 0) for part in value[:3]] if socket.type == "RGBA" else max(value, 0)
            )
    # The exporter may fold a strength into the colour, so one cannot be replaced without the other.
    glow = {"emission", "emission_strength"}
    return values if glow <= values.keys() else {name: value for name, value in values.items() if name not in glow}


def principled_values(node: Node) -> Values:
    values = plain_inputs(node, PRINCIPLED_INPUTS)
    for name in values.keys() & {"metallic", "roughness", "alpha"}:
        values[name] = min(cast(float, values[name]), 1)
    return values | {"thin_walled": False, "ior": clamp(node.inputs["IOR"].default_value, 1, 1000)}


def note_mappings(material: Material, notes: set[str]) -> None:
    for node in material.node_tree.nodes:
        if node.type != "TEX_IMAGE" or not any(socket.is_linked for socket in node.outputs):
            continue
        socket = node.inputs["Vector"]
        while (mapping := source(socket)) and mapping.type == "MAPPING":
            socket = mapping.inputs["Vector"]
        if node.projection != "FLAT" or any(link.from_socket.name not in ("UV", "Output") for link in socket.links):
            notes.add(f"the textures of '{material.name}' follow its UV map, and not other coordinates")
        if node.extension == "CLIP":
            notes.add(f"the clipped textures of '{material.name}' are extended instead")


def material_values(material: Material, notes: set[str]) -> Values:
    if not (output := output_node(material)):
        return {}
    note_mappings(material, notes)
    return surface_values(output, material, notes) | volume_values(output, material, notes)


def lamp_emission(light: Light, notes: set[str]) -> tuple[Rgb, float]:
    """The colour and the strength that a lamp's nodes multiply it by. Only Cycles reads them."""
    output = output_node(light) if bpy.context.scene.render.engine == "CYCLES" else None
    node = source(output.inputs["Surface"]) if output else None
    if node and node.type == "EMISSION":
        return constant_color(node, "Color", light, notes).clip(0), constant(node, "Strength", light, notes)
    if node:
        notes.add(f"the nodes of the light '{light.name}' are left out")
    return numpy.ones(3), 1


def surface_values(output: Node, material: Material, notes: set[str]) -> Values:
    """What Blender's glTF exporter misses, or gives for one frame only."""
    node = source(output.inputs["Surface"])
    if not node:
        return {"surface": "none"}
    if node.type == "BSDF_PRINCIPLED":
        for socket in node.inputs:
            if (driver := source(socket)) and driver.type not in GLTF_NODES:
                notes.add(f"the nodes that drive {socket.name} in '{material.name}' are left out")
        return principled_values(node)
    if node.type == "EMISSION":
        glow = plain_inputs(node, {"Color": "emission", "Strength": "emission_strength"})
        return glow | {"base_color": [0, 0, 0], "specular": 0, "metallic": 0}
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
PRINCIPLED_INPUTS = {
    "Base Color": "base_color",
    "Metallic": "metallic",
    "Roughness": "roughness",
    "Alpha": "alpha",
    "Emission": "emission",
    "Emission Color": "emission",
    "Emission Strength": "emission_strength",
}
PLAIN_SHADERS: dict[str, Values] = {
    "BSDF_DIFFUSE": {"metallic": 0, "specular": 0, "roughness": 1},
    "BSDF_GLOSSY": {"metallic": 1},
    "BSDF_ANISOTROPIC": {"metallic": 1},
    "BSDF_GLASS": {"metallic": 0, "transmission": 1, "thin_walled": False},
}


def image_file(image: Image) -> str:
    """A packed picture is unpacked into the user's cache, under a name made from its bytes."""
    if not image.packed_file:
        return path_of(image)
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
        del values["color"]
        return values
    mapping = source(texture.inputs["Vector"])
    if mapping and mapping.type == "MAPPING":
        turn = math.degrees(mapping.inputs["Rotation"].default_value.z)
        values["rotation"] = turn if mapping.vector_type == "TEXTURE" else -turn
    return values | {"image": path}
