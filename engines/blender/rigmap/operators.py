"""What the menu and the panel's buttons do."""

from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from . import bones, character
from .program import RigmapError, chips, is_red

MODELS = "*.fbx;*.glb;*.gltf;*.vrm;*.vrma;*.bvh;*.yaml;*.yml"
# No bone has this name, and Blender has no empty identifier.
UNSET = "\t"


class Job(bpy.types.Operator):
    """Shows rigmap's warnings and errors as Blender's own."""

    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return character.selected(context) is not None

    def work(self, context: bpy.types.Context) -> list[Any]:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            warnings = self.work(context)
        except RigmapError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning["message"])
        return {"FINISHED"}


class ImportCharacter(ImportHelper, Job):
    """Import an FBX, glTF, VRM or BVH file on the shared skeleton"""

    bl_idname = "rigmap.import_character"
    bl_label = "Import Character"
    filter_glob: bpy.props.StringProperty(default=MODELS, options={"HIDDEN"})

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return True

    def work(self, _context: bpy.types.Context) -> list[Any]:
        return character.load(Path(bpy.path.abspath(self.filepath)).absolute())[1]


class ImportAgain(Job):
    """Read the source file again, as its avatar file now maps it"""

    bl_idname = "rigmap.import_again"
    bl_label = "Import Again"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:  # noqa: ANN401
        message = "Your changes to its own meshes, bones, materials and clips will be lost."
        return context.window_manager.invoke_confirm(self, event, message=message)

    def work(self, context: bpy.types.Context) -> list[Any]:
        return character.load_again(character.selected(context))


class AddClips(ImportHelper, Job):
    """Retarget the clips of any file to this character, as actions"""

    bl_idname = "rigmap.add_clips"
    bl_label = "Add Clips"
    filter_glob: bpy.props.StringProperty(default=MODELS, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return getattr(character.selected(context), "type", None) == "ARMATURE"

    def work(self, context: bpy.types.Context) -> list[Any]:
        clips = Path(bpy.path.abspath(self.filepath)).absolute()
        actions, warnings = character.add_clips(character.selected(context), clips)
        self.report({"INFO"}, "Added " + ", ".join(action.name for action in reversed(actions)))
        return warnings


def _assign(context: bpy.types.Context, slot: str, bone: str) -> list[Any]:
    chip = character.assign(character.selected(context), slot, bone)
    return [{"message": f"{slot}: {chip['reason']}"}] if is_red(chip) else []


# Blender does not keep the strings of a dynamic list alive.
_choices: list[tuple[str, str, str]] = []


def _bone_choices(_operator: bpy.types.Operator, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    chosen = character.selected(context or bpy.context)
    report = character.report_of(chosen) if chosen else {"bones": [], "slots": {}, "extras": {}}
    taken = {chip["bone"]: f"  ({slot})" for slot, chip in chips(report).items()}
    _choices[:] = [
        (UNSET, "No bone", ""),
        *((bone, bone + taken.get(bone, ""), "") for bone in report["bones"]),
    ]
    return _choices


class PickBone(Job):
    """Choose one of the source file's bones for this slot, and save that in the model's avatar file"""

    bl_idname = "rigmap.pick_bone"
    bl_label = "Pick Bone"
    bl_property = "bone"
    # Undo cannot take back a saved file.
    bl_options = {"INTERNAL"}  # noqa: RUF012
    slot: bpy.props.StringProperty()
    bone: bpy.props.EnumProperty(items=_bone_choices)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def work(self, context: bpy.types.Context) -> list[Any]:
        return _assign(context, self.slot, "" if self.bone == UNSET else self.bone)


class UseActiveBone(Job):
    """Put the bone that is active in Pose Mode in this slot, and save that in the model's avatar file"""

    bl_idname = "rigmap.use_active_bone"
    bl_label = "Use Active Bone"
    bl_options = {"INTERNAL"}  # noqa: RUF012
    slot: bpy.props.StringProperty()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return character.selected(context) is not None and context.active_bone is not None

    def work(self, context: bpy.types.Context) -> list[Any]:
        chosen, active = character.selected(context), context.active_bone
        name = character.imported_bone(chosen, bones.slot_of(active)) or active.get(
            "rigmap_name", active.name
        )
        if name not in character.report_of(chosen)["bones"]:
            raise RigmapError(f'"{active.name}" is no bone of the source file: pick one from the list')
        return _assign(context, self.slot, name)
