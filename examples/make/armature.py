"""Blender armatures: building one from joints, and keying poses on any."""

import bpy
from mathutils import Matrix

from body import Body, Joint, Y, Z
from pose import Pose, solve


def build_armature(
    joints: dict[str, Joint], names: dict[str, str], world_from_rig: Matrix
) -> bpy.types.Object:
    rig = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    rig.matrix_world = world_from_rig
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    rig_from_world = world_from_rig.inverted()
    bpy.ops.object.mode_set(mode="EDIT")
    for name, joint in joints.items():
        bone = rig.data.edit_bones.new(names[name])
        bone.head, bone.tail = rig_from_world @ joint.head, rig_from_world @ joint.tail
        bone.parent = rig.data.edit_bones[names[joint.parent]] if joint.parent else None
        # Mixamo's rolls: a bone's Z points forwards on the spine and legs, up on feet, and down on arms.
        direction = (joint.tail - joint.head).normalized()
        z_axis = -Z if abs(direction.x) > 0.3 else Z if abs(direction.y) > 0.5 else -Y
        bone.align_roll(rig_from_world.to_3x3() @ z_axis)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_clip(rig: bpy.types.Object, names: dict[str, str], body: Body, clip: str, poses: list[Pose]) -> None:
    """Key the bones that `names` gives for the joints, as an NLA strip: both exporters name clips by it."""
    animation = rig.animation_data_create()
    animation.use_nla = False
    rig_from_world = rig.matrix_world.inverted()
    world_turn = rig.matrix_world.to_quaternion()
    keys = []
    for frame, pose in enumerate(poses):
        for joint, turn in solve(body, pose).items():
            if joint not in names:
                continue
            bone = rig.pose.bones[names[joint]]
            rest, previous = bone.bone.matrix_local, bone.rotation_quaternion.copy()
            posed = world_turn.inverted() @ turn @ world_turn @ rest.to_quaternion()
            bone.rotation_mode = "QUATERNION"
            if joint == "Hips":
                hips = body.joints[joint].head
                arm = turn @ (rig.matrix_world @ rest.translation - hips)
                place = rig_from_world @ (hips + pose.hips_shift - Y * pose.travel + arm)
                bone.matrix = Matrix.LocRotScale(place, posed, None)
                keys.append((bone, "location", frame, bone.location.copy()))
            else:
                bone.matrix = Matrix.LocRotScale(None, posed, None)
                bone.location.zero()
            bone.scale = (1, 1, 1)
            bone.rotation_quaternion.make_compatible(previous)
            keys.append((bone, "rotation_quaternion", frame, bone.rotation_quaternion.copy()))
            # Rigify's controls hang from constraints, so only Blender can say where the next one's parent is.
            bpy.context.view_layer.update()

    animation.action = action = bpy.data.actions.new(clip)
    for bone, channel, frame, value in keys:
        setattr(bone, channel, value)
        bone.keyframe_insert(channel, frame=frame)
    track = animation.nla_tracks.new()
    strip = track.strips.new(clip, 0, action)
    track.name = strip.name = clip
    strip.extrapolation = "NOTHING"
    animation.action = None
    animation.use_nla = True
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
