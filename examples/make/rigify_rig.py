"""A rig that Rigify generates from its basic human metarig, fitted to a body."""

import addon_utils
import bpy
from mathutils import Vector

from body import SIDES, Body, X, Y, Z

SUFFIXES = {"Left": ".L", "Right": ".R"}
SPINE_BONES = {
    "Hips": ["spine"],
    "Spine": ["spine.001"],
    "Spine1": ["spine.002"],
    "Spine2": ["spine.003"],
    "Neck": ["spine.004", "spine.005"],
    "Head": ["spine.006"],
}
SIDE_BONES = {
    "Shoulder": "shoulder",
    "Arm": "upper_arm",
    "ForeArm": "forearm",
    "Hand": "hand",
    "UpLeg": "thigh",
    "Leg": "shin",
    "Foot": "foot",
    "ToeBase": "toe",
}
METARIG_BONES = SPINE_BONES | {
    side + joint: [bone + suffix] for side, suffix in SUFFIXES.items() for joint, bone in SIDE_BONES.items()
}
CONTROLS = {"Hips": "torso", "Spine2": "chest", "Neck": "neck", "Head": "head"} | {
    side + joint: bone + ("" if joint == "Shoulder" else "_fk") + suffix
    for side, suffix in SUFFIXES.items()
    for joint, bone in SIDE_BONES.items()
}


def fit_metarig(bones: bpy.types.ArmatureEditBones, body: Body) -> None:
    for name, parts in METARIG_BONES.items():
        joint = body.joints[name]
        for index, part in enumerate(parts):
            bones[part].head = joint.head.lerp(joint.tail, index / len(parts))
            bones[part].tail = joint.head.lerp(joint.tail, (index + 1) / len(parts))
    for side, sign in SIDES.items():
        hips, chest = body.joints["Hips"].head, body.joints["Spine2"].head + X * sign * body.hip_x
        heel = Vector((sign * body.hip_x, body.heel_length, 0))
        for name, head, tail in (
            ("pelvis", hips, hips + X * sign * body.hip_x + (Z - Y) * 0.1),
            ("breast", chest, chest - Y * 0.12),
            ("heel.02", heel - X * sign * 0.04, heel + X * sign * 0.04),
        ):
            bone = bones[name + SUFFIXES[side]]
            bone.head, bone.tail = head, tail


def generate(body: Body) -> bpy.types.Object:
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_basic_human_metarig_add()
    metarig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    fit_metarig(metarig.data.edit_bones, body)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.pose.rigify_generate()
    rig = bpy.data.objects["rig"]
    for item in list(bpy.data.objects):
        if item != rig:
            bpy.data.objects.remove(item)
    # The poses come solved, so the limbs follow their FK controls.
    for bone in rig.pose.bones:
        if "IK_FK" in bone:
            bone["IK_FK"] = 1.0
    rig.update_tag()
    return rig


def deform_bones(rig: bpy.types.Object) -> dict[str, list[str]]:
    """Rigify splits each long limb bone in two, to spread its twist."""
    return {
        joint: [
            name for part in parts for name in (f"DEF-{part}", f"DEF-{part}.001") if name in rig.data.bones
        ]
        if joint not in SPINE_BONES
        else [f"DEF-{part}" for part in parts]
        for joint, parts in METARIG_BONES.items()
    }
