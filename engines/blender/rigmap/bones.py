"""Turning an imported armature's bones along their limbs, and moving actions between rest poses."""

import re
from collections.abc import Iterable

import bpy
from mathutils import Matrix, Quaternion, Vector

Rests = dict[str, Quaternion]

# The child that a bone points at, where several slots hang from it. A hand takes the first that it has.
AIMS = {"Hips": ["Spine"], "Chest": ["Neck"], "Head": [], "Hand": ["MiddleProximal", "IndexProximal"]}
SHORTEST_METRES = 0.005


def slot_of(bone: bpy.types.Bone) -> str | None:
    slot: str | None = bone.get("rigmap_slot")
    return slot


def rests(armature: bpy.types.Object) -> Rests:
    return {bone.name: bone.matrix_local.to_quaternion() for bone in armature.data.bones}


def mirror_names(armature: bpy.types.Object) -> None:
    """Renames the pairs that have their side in the middle of the name, where Blender misses it."""
    bones = armature.data.bones
    for left in [bone.name for bone in bones]:
        parts = re.fullmatch(r"(.+?)(Left|left)(.+)", left)
        right = parts and parts[1] + ("Right" if parts[2] == "Left" else "right") + parts[3]
        if parts and right in bones:
            for old, side in ((left, "L"), (right, "R")):
                bones[old]["rigmap_name"] = old
                bones[old].name = f"{parts[1]}{parts[3]}.{side}"


def _along(bone: bpy.types.Bone) -> Vector:
    """From a slot's joint to the next, or for the last of a chain onwards."""
    slot = slot_of(bone) or ""
    part = re.sub("^(Left|Right)", "", slot)
    side = slot.removesuffix(part)
    children = {slot_of(child): child for child in bone.children if slot_of(child)}
    wanted = [side + name for name in AIMS[part]] if part in AIMS else list(children)
    for child in (children[name] for name in wanted if name in children):
        along = child.head_local - bone.head_local
        if along.length > SHORTEST_METRES:
            return along
    before = bone.head_local - bone.parent.head_local
    length = max(before.length, 4 * SHORTEST_METRES)
    if part in ("Toes", "Foot", "Eye", "Jaw"):
        return Vector((0, -0.4 * length, 0))
    if not side:
        return Vector((0, 0, 2 * length if part == "Head" else length))
    if part.endswith("Leg"):
        return Vector((0, 0, -length))
    if part.endswith("Distal") and before.length > SHORTEST_METRES:
        return 0.8 * before
    return Vector((0.4 * length if side == "Left" else -0.4 * length, 0, 0))


def aim_along_limbs(armature: bpy.types.Object) -> None:
    """No vertex, prop or action moves. The armature must be the active object."""
    before = rests(armature)
    lengths = {bone.name: bone.length for bone in armature.data.bones}
    along = {bone.name: _along(bone) for bone in armature.data.bones if slot_of(bone)}
    # Upright, the root would hide the legs. On the floor it also has the world's axes.
    for root in (bone for bone in armature.data.bones if "hips_height" in bone):
        along[root.name] = Vector((0, 0.3 * root["hips_height"], 0))
    bpy.ops.object.mode_set(mode="EDIT")
    for name, vector in along.items():
        bone = armature.data.edit_bones[name]
        bone.tail = bone.head + vector
        # Both sides get one rule, so their rolls mirror, and elbows and knees bend about X.
        points_forward = abs(vector.normalized().y) > 0.7
        bone.align_roll(Vector((0, 0, 1)) if points_forward else Vector((0, -1, 0)))
    bpy.ops.object.mode_set(mode="OBJECT")
    after = rests(armature)
    for action in actions_of(armature):
        change_rests(action, before, after)
    # An object hangs from its bone's tail.
    for child in armature.children:
        name = child.parent_bone
        if child.parent_type == "BONE" and name in along:
            old, new = (
                rest[name].to_matrix().to_4x4() @ Matrix.Translation((0, length, 0))
                for rest, length in ((before, lengths[name]), (after, along[name].length))
            )
            child.matrix_parent_inverse = new.inverted() @ old @ child.matrix_parent_inverse
    for pose in armature.pose.bones:
        turn = after[pose.name].inverted() @ before[pose.name]
        pose.location = turn @ pose.location
        pose.rotation_quaternion = turn @ pose.rotation_quaternion @ turn.inverted()


def actions_of(armature: bpy.types.Object) -> list[bpy.types.Action]:
    """The glTF importer puts each clip on a track of its own."""
    tracks = armature.animation_data.nla_tracks if armature.animation_data else []
    return [strip.action for track in tracks for strip in track.strips]


def _curves(action: bpy.types.Action) -> Iterable[bpy.types.FCurve]:
    if bpy.app.version < (4, 4):
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]


def change_rests(action: bpy.types.Action, old: Rests, new: Rests) -> None:
    """Makes an action mean the same on bones with other axes. A channel's curves must share key times."""
    curves = {(curve.data_path, curve.array_index): curve for curve in _curves(action)}
    for name in old.keys() & new.keys():
        turn = (new[name].inverted() @ old[name]).to_matrix()
        path = f'pose.bones["{bpy.utils.escape_identifier(name)}"]'
        # A rotation's axis, which is all of it but W, turns as a location does.
        for channel, first in ((".location", 0), (".rotation_quaternion", 1)):
            three = [curves.get((path + channel, first + axis)) for axis in range(3)]
            found = [curve for curve in three if curve]
            if len(found) < 3:
                continue
            for keys in zip(*(curve.keyframe_points for curve in found), strict=True):
                for key, value in zip(keys, turn @ Vector([key.co.y for key in keys]), strict=True):
                    key.co.y = value
            for curve in found:
                curve.update()
