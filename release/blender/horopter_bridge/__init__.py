"""Sends a Blender scene to Horopter, and brings a stereo rig back as keyframes."""

import json
import os
import subprocess
import tempfile
from typing import ClassVar

import bpy
import bpy_extras
from bpy.types import Context, Menu, Scene

from .objects import convergence_factor

bl_info = {
    "name": "Horopter",
    "description": "Send the scene to Horopter, and bring a solved stereo rig back as keyframes",
    "location": "File > Export, and File > Import",
    "blender": (3, 4, 0),
    "version": (1, 0, 0),
    "category": "Import-Export",
}


def send_scene(path: str) -> list[str]:
    """Converts a copy of the open file in another Blender, and returns the notes on what was left out."""
    notes = [f"unsaved changes to '{image.name}' are left out" for image in bpy.data.images if image.is_dirty]
    runs_scripts = bpy.context.preferences.filepaths.use_scripts_auto_execute and not bpy.app.autoexec_fail
    with tempfile.TemporaryDirectory() as folder:
        copy = os.path.join(folder, "scene.blend")
        bpy.ops.wm.save_as_mainfile(filepath=copy, copy=True, relative_remap=True)
        command = [bpy.app.binary_path, "--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]
        command += [
            "--python",
            os.path.join(os.path.dirname(__file__), "convert.py"),
            "--",
            copy,
            os.path.abspath(path),
        ]
        done = subprocess.run(
            [*command, "trusted" if runs_scripts else ""], capture_output=True, text=True, check=False
        )
    if done.returncode:
        raise RuntimeError(done.stderr.strip()[-500:])
    return notes + [
        line.removeprefix("horopter: ") for line in done.stdout.splitlines() if line.startswith("horopter: ")
    ]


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
        try:
            for note in send_scene(self.filepath):
                self.report({"WARNING"}, note)
        except RuntimeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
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
