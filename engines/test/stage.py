"""What the scripts that run in Blender share. Each runs in a folder that has job.json."""

import json
import math
from pathlib import Path

import bpy
from mathutils import Matrix

JOB = json.loads(Path("job.json").read_text())
bpy.ops.wm.read_factory_settings(use_empty=True)


def seek(seconds, first_frame=0):
    scene = bpy.context.scene
    frame = first_frame + seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def y_up(at):
    return [at.x, at.z, -at.y]


def use(armature, action, pose=None):
    """Plays the action over the pose, or over the rest pose, since a clip need not key every bone."""
    for bone in armature.pose.bones:
        bone.matrix_basis = pose[bone.name] if pose else Matrix()
    armature.animation_data.action = action
    if action and bpy.app.version >= (4, 4):
        armature.animation_data.action_slot = armature.animation_data.action_suitable_slots[0]


def places(armature, times, first_frame=0):
    bones = {
        bone.bone.get("rigmap_slot") or bone.get("rigmap_slot") or bone.name: bone
        for bone in armature.pose.bones
    }
    frames = []
    for time in times:
        seek(time, first_frame)
        frames.append({joint: y_up(armature.matrix_world @ bones[joint].head) for joint in JOB["joints"]})
    return frames


def vertices():
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = (each.evaluated_get(graph) for each in bpy.context.scene.objects if each.type == "MESH")
    return [y_up(mesh.matrix_world @ vertex.co) for mesh in meshes for vertex in mesh.data.vertices]


def finish(played):
    Path("played.json").write_text(json.dumps(played))
