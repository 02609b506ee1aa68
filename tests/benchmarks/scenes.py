"""Seeded scenes of any size, in each format that is imported."""

import json
import math
import random
import shutil
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from measure import Skipped
from numpy.typing import NDArray
from program import Program

Points = NDArray[np.float32]
Triangles = NDArray[np.uint32]


def terrain(triangles: int) -> tuple[Points, Triangles]:
    side = round(math.sqrt(triangles / 2)) + 1
    x, z = np.meshgrid(*[np.linspace(-5, 5, side)] * 2, indexing="ij")
    y = np.sin(x) * np.cos(1.3 * z) + np.random.default_rng(1).normal(0, 1 / side, x.shape)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = corner + np.array([0, 1, side, side, 1, side + 1])
    return np.dstack([x, y, z]).reshape(-1, 3).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def lines(pattern: str, rows: NDArray[Any]) -> str:
    return (pattern * len(rows)) % tuple(rows.ravel().tolist())


def write_obj(path: Path, points: Points, faces: Triangles) -> None:
    path.write_text(lines("v %.5f %.5f %.5f\n", points) + lines("f %d %d %d\n", faces + 1))


def write_ply(path: Path, points: Points, faces: Triangles) -> None:
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    records = np.insert(faces.view(np.uint8), 0, 3, axis=1)
    path.write_bytes(header.encode() + points.tobytes() + records.tobytes())


def write_stl(path: Path, points: Points, faces: Triangles) -> None:
    records = np.zeros((len(faces), 50), np.uint8)
    records[:, 12:48] = points[faces].reshape(-1, 9).view(np.uint8)
    path.write_bytes(struct.pack("<80xI", len(faces)) + records.tobytes())


def write_fbx(path: Path, points: Points, faces: Triangles) -> None:
    """The text form. A face's last corner is stored inverted."""
    corners = faces.astype(int) ^ (0, 0, -1)
    path.write_text(f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
Objects: {{
  Geometry: 1, "Geometry::Land", "Mesh" {{
    Vertices: *{points.size} {{
      a: {lines("%.3f,%.3f,%.3f,", 100 * points)[:-1]}
    }}
    PolygonVertexIndex: *{corners.size} {{
      a: {lines("%d,%d,%d,", corners)[:-1]}
    }}
  }}
  Model: 2, "Model::Land", "Mesh" {{
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
}}
""")


def write_glb(path: Path, points: Points, faces: Triangles, copies: int = 1) -> None:
    """Each copy is an object with a mesh and a material of its own."""
    chance = random.Random(1)
    reach = 8 * (copies ** (1 / 3) - 1)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(copies))}],
        "nodes": [
            {"name": "Land", "mesh": index, "translation": [chance.uniform(-reach, reach) for _ in range(3)]}
            for index in range(copies)
        ],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": index}]}
            for index in range(copies)
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": [chance.random() for _ in range(3)] + [1]}}
            for _ in range(copies)
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"}
            | {"min": points.min(0).tolist(), "max": points.max(0).tolist()},
            {"bufferView": 1, "componentType": 5125, "count": faces.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.nbytes},
            {"buffer": 0, "byteOffset": points.nbytes, "byteLength": faces.nbytes},
        ],
        "buffers": [{"byteLength": points.nbytes + faces.nbytes}],
    }
    description = json.dumps(document).encode()
    chunks = (b"JSON", description + b" " * (-len(description) % 4)), (b"BIN\0", points.tobytes() + faces.tobytes())
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)


MESH_WRITERS: dict[str, Callable[[Path, Points, Triangles], None]] = {
    "glb": write_glb,
    "obj": write_obj,
    "ply": write_ply,
    "stl": write_stl,
    "fbx": write_fbx,
}


def mesh(program: Program, triangles: int, extension: str = "glb") -> Path:
    write = MESH_WRITERS[extension]
    return program.made(f"{triangles}.{extension}", lambda path: write(path, *terrain(triangles)))


def blend(program: Program, triangles: int) -> Path:
    if not shutil.which("blender"):
        raise Skipped("Blender is not installed")
    side = round(math.sqrt(triangles / 2))
    script = f"import bpy; bpy.ops.mesh.primitive_grid_add(x_subdivisions={side}, y_subdivisions={side}); "

    def make(path: Path) -> None:
        saving = f"bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})"
        command = [str(shutil.which("blender")), "-b", "--factory-startup", "--python-expr", script + saving]
        subprocess.run(command, check=True, capture_output=True, env={"PATH": "/usr/bin:/bin"})

    return program.made(f"{triangles}.blend", make)


def write_vdb(path: Path, voxels: int) -> None:
    """A cube of billows, uncompressed, in the usual tree of nodes 32, 16 and 8 across."""
    leaves = max(round(voxels ** (1 / 3) / 8), 1)
    axis = np.linspace(0, 9, 8 * leaves, dtype="f")
    x, y, z = np.ix_(axis, axis, axis)
    density = np.maximum(np.sin(x + np.sin(2 * y)) * np.cos(z + np.sin(1.7 * x)), 0).astype("<f4")

    def name(text: str) -> bytes:
        return struct.pack("<I", len(text)) + text.encode()

    def branch(side: int, children: list[tuple[int, ...]]) -> bytes:
        mask = np.zeros((side,) * 3, bool)
        mask[tuple(zip(*children))] = True
        return np.packbits(mask, bitorder="little").tobytes() + bytes(side**3 // 8) + b"\6" + bytes(4 * side**3)

    all_active = b"\xff" * 64
    blocks = list(np.ndindex((-(-leaves // 16),) * 3))
    topology, values = [branch(32, blocks)], []
    for block in blocks:
        cells = list(np.ndindex(tuple(min(16, leaves - 16 * at) for at in block)))
        topology += [branch(16, cells), all_active * len(cells)]
        for cell in cells:
            place = tuple(slice(start, start + 8) for start in 128 * np.array(block) + 8 * np.array(cell))
            values += [all_active, b"\6", density[place].tobytes()]

    size = 0.25 / leaves
    scales = [term for term in (size, size, 1 / size, size**-2, 0.5 / size) for _ in range(3)]
    header = struct.pack("<QIII?", 0x56444220, 224, 8, 1, True) + b"00000000-0000-0000-0000-000000000001"
    header += struct.pack("<II", 0, 1) + name("density") + name("Tree_float_5_4_3") + name("")
    grid = struct.pack("<II", 0, 0) + name("UniformScaleMap") + struct.pack("<15d", *scales)
    grid += struct.pack("<IfII3i", 1, 0, 0, 1, 0, 0, 0) + b"".join(topology)
    start, data = len(header) + 24, b"".join(values)
    path.write_bytes(header + struct.pack("<3Q", start, start + len(grid), start + len(grid) + len(data)) + grid + data)


def volume(program: Program, voxels: int) -> Path:
    return program.made(f"{voxels}.vdb", lambda path: write_vdb(path, voxels))


def crowd(program: Program, count: int) -> Path:
    """Many imported objects, all of one name."""
    return program.made(f"crowd{count}.glb", lambda path: write_glb(path, *terrain(50), count))


def stage(program: Program, objects: int, lights: int = 1, frames: int = 24, keys: int = 2) -> Path:
    """Shapes of the shot's own in groups of ten, under lamps, and a camera that moves. Each group turns."""
    chance = random.Random(1)
    reach = objects ** (1 / 3)

    def somewhere(within: float) -> list[float]:
        return [chance.uniform(-within, within) for _ in range(3)]

    camera = {"type": "camera", "rotation": [90, 0, 0]}
    items: dict[str, dict[str, Any]] = {"Camera": camera}
    path = [
        {"frame": 1 + round(index * (frames - 1) / (keys - 1)), "value": [chance.uniform(-1, 1), -4 * reach, 0]}
        for index in range(keys)
    ]
    animation = {"objects.Camera.location": path}
    for index in range(objects):
        shape = {"type": "shape", "shape": chance.choice(["cube", "cone", "cylinder"])}
        if index % 10 == 0:
            items[f"Shape{index}"] = shape | {"location": somewhere(reach)}
            turn = [{"frame": 1, "value": [0, 0, 0]}, {"frame": frames, "value": somewhere(90)}]
            animation[f"objects.Shape{index}.rotation"] = turn
        else:
            items[f"Shape{index}"] = shape | {"location": somewhere(2), "parent": f"Shape{index - index % 10}"}
    for index in range(lights):
        lamp = {"strength": 20 * reach**2 / lights, "radius": 0.1}
        items[f"Lamp{index}"] = {"type": "light", "location": somewhere(2 * reach), "light": lamp}
    scene = {"camera": "Camera", "frame_end": frames}
    return program.shot(f"stage{objects}_{lights}_{frames}_{keys}", scene=scene, objects=items, animation=animation)
