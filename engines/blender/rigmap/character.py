"""A character in the scene: importing it, what it remembers of its source, and giving it clips."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from . import bones, imported, program
from .program import Answer, RigmapError

# Custom properties of the character's top object.
SOURCE = "rigmap_source"
REPORT = "rigmap_report"
IMPORTED_WITH = "rigmap_imported_with"

FOR_BLENDER = ("--for", "blender", "--names", "blender", "--influences", "all")


def selected(context: bpy.types.Context) -> bpy.types.Object | None:
    """The character that the active object is, or is a part of."""
    holder = context.active_object
    while holder and SOURCE not in holder:
        holder = holder.parent
    return holder


def report_of(character: bpy.types.Object) -> Answer:
    report: Answer = json.loads(character[REPORT])
    return report


def source_of(character: bpy.types.Object) -> Path:
    return Path(bpy.path.abspath(character[SOURCE]))


def _map(report: Answer) -> str:
    return json.dumps({slot: chip["bone"] for slot, chip in program.chips(report).items()})


def is_stale(character: bpy.types.Object) -> bool:
    """Whether a slot has got another bone since it was imported."""
    return bool(character[IMPORTED_WITH] != _map(report_of(character)))


def imported_bone(character: bpy.types.Object, slot: str | None) -> str | None:
    """The source's bone that the slot's joint was made from."""
    bone: str | None = json.loads(character[IMPORTED_WITH]).get(slot)
    return bone


def _import(path: Path) -> list[bpy.types.Object]:
    """The new objects. The importer leaves them selected."""
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    objects = [each for each in bpy.data.objects if each not in before]
    # Before 4.4, the importer adds the object's name to the clip's.
    for armature in (each for each in objects if each.type == "ARMATURE" and each.animation_data):
        for track in armature.animation_data.nla_tracks:
            track.strips[0].action.name = track.name
    return objects


def _activate(character: bpy.types.Object) -> None:
    character.select_set(True)
    bpy.context.view_layer.objects.active = character


def _armature_among(objects: list[bpy.types.Object]) -> bpy.types.Object | None:
    return next((each for each in objects if each.type == "ARMATURE"), None)


def _red_slots(report: Answer) -> list[str]:
    return [slot for slot, chip in program.chips(report).items() if program.is_red(chip)]


def load(source: Path, report: Answer | None = None) -> tuple[bpy.types.Object, list[Any]]:
    """The character and its warnings. What is no humanoid keeps its bones, and a red map gives an empty."""
    report, before = report or program.run("check", source), imported.everything()
    objects, warnings = [], report["warnings"]
    if not _red_slots(report):
        with TemporaryDirectory() as folder:
            converted = Path(folder, "character.glb")
            options = FOR_BLENDER if report["humanoid"] else ("--for", "blender", "--keep-skeleton")
            warnings = program.run("convert", source, "-o", converted, *options)["warnings"]
            objects = _import(converted)
    character = _armature_among(objects) if report["humanoid"] else None
    if character:
        bpy.context.view_layer.objects.active = character
        bones.aim_along_limbs(character)
        bones.mirror_names(character)
        character.show_in_front = True
    else:
        character = bpy.data.objects.new("", None)
        bpy.context.collection.objects.link(character)
        _activate(character)
    for each in objects:
        if each != character and not each.parent:
            each.parent = character
    imported.remember(character, imported.everything() - before)
    character.name = source.name.split(".")[0]
    character[REPORT], character[IMPORTED_WITH] = json.dumps(report), _map(report)
    _set_source(character, str(source))
    return character, warnings


def _set_source(character: bpy.types.Object, path: str) -> None:
    character[SOURCE] = path
    character.id_properties_ui(SOURCE).update(subtype="FILE_PATH")


def _check(character: bpy.types.Object) -> Answer:
    """Its avatar file may have been edited."""
    report = program.run("check", source_of(character))
    character[REPORT] = json.dumps(report)
    return report


def load_again(old: bpy.types.Object) -> list[Any]:
    report, path = _check(old), old[SOURCE]
    if red := _red_slots(report):
        raise RigmapError(f"Its map is red at {', '.join(red)}: pick another bone there first")
    new, warnings = load(source_of(old), report)
    character = imported.replace(old, new)
    character[IMPORTED_WITH] = _map(report)
    _set_source(character, path)
    _activate(character)
    return warnings


def assign(character: bpy.types.Object, slot: str, bone: str) -> Answer:
    """Writes the bone into the model's avatar file, and returns the slot's new chip."""
    report = program.run("assign", source_of(character), f"{slot}={bone}")
    character[REPORT] = json.dumps(report)
    chip: Answer = report["slots"][slot]
    return chip


def add_clips(character: bpy.types.Object, clips: Path) -> tuple[list[bpy.types.Action], list[Any]]:
    """Retargets a file's clips. Each becomes an action on a muted track, and the first plays."""
    _check(character)
    if is_stale(character):
        raise RigmapError("Its slots have changed since it was imported: press Import Again first")
    is_posing = character.mode == "POSE"
    with TemporaryDirectory() as folder:
        baked = Path(folder, "clips.glb")
        options = ("--to", source_of(character), "-o", baked, "--no-mesh", "--replace-clips", *FOR_BLENDER)
        warnings = program.run("retarget", clips, *options)["warnings"]
        objects = _import(baked)
    carrier = _armature_among(objects)
    bones.mirror_names(carrier)
    actions, data = bones.actions_of(carrier), character.animation_data_create()
    for action in actions:
        bones.change_rests(action, bones.rests(carrier), bones.rests(character))
        track = data.nla_tracks.new()
        track.name, track.mute = action.name, True
        strip = track.strips.new(action.name, 0, action)
        if bpy.app.version >= (4, 4):
            strip.action_slot = strip.action_suitable_slots[0]
    imported.remove(objects)
    # The importer lists the last clip first.
    data.action = actions[-1]
    if bpy.app.version >= (4, 4):
        data.action_slot = data.action_suitable_slots[0]
    _activate(character)
    if is_posing:
        bpy.ops.object.mode_set(mode="POSE")
    return actions, warnings
