"""Cameras, lights and poses, on the current frame."""

import math
from typing import cast

import bpy
from bpy.types import Camera, Light, Object, Scene, bpy_struct
from mathutils import Matrix

from .prepare import HIDDEN
from .shaders import lamp_emission
from .values import Values, clamp, degrees


def is_default(owner: bpy_struct, name: str) -> bool:
    return math.isclose(getattr(owner, name), owner.bl_rna.properties[name].default, rel_tol=1e-6)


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


def light_values(light: Light, notes: set[str]) -> Values:
    tint, gain = lamp_emission(light, notes)
    values: Values = {"type": light.type.lower(), "color": (tint * light.color).tolist()}
    if light.type == "SUN":
        values |= {"strength": light.energy, "angle": clamp(math.degrees(light.angle), 0, 180)}
    elif light.type == "AREA":
        if light.spread < math.radians(179):
            notes.add(f"the spread of the area light '{light.name}' is left out")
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
    values["strength"] = max(cast(float, values["strength"]) * gain, 0)
    return {f"light.{name}": value for name, value in values.items()}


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
        return {
            "type": "light",
            "visible": not obj.get(HIDDEN, obj.hide_render),
            **pose,
            **light_values(obj.data, notes),
        }
    pose = pose_values(parent.matrix_world.inverted_safe() @ obj.matrix_world if parent else obj.matrix_world, before)
    return pose | ({"visible": not obj[HIDDEN]} if HIDDEN in obj else {})
