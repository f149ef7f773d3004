"""Imports an FBX file with the defaults of one of Blender's two importers, and plays its takes."""

import sys

import bpy
from stage import JOB, finish, places, use, vertices

importer, path = sys.argv[1:]
load = {"new": bpy.ops.wm.fbx_import, "legacy": bpy.ops.import_scene.fbx}[importer]
# The file's default pose, for the bones that a take does not key.
load(filepath=path, use_anim=False)
armature = next(each for each in bpy.data.objects if each.type == "ARMATURE")
pose = {bone.name: bone.matrix_basis.copy() for bone in armature.pose.bones}
bpy.ops.wm.read_factory_settings(use_empty=True)
load(filepath=path)
armature = next(each for each in bpy.data.objects if each.type == "ARMATURE")
played = {"clips": {}, "vertices": {}, "scale": list(armature.matrix_world.to_scale())}
for action in bpy.data.actions:
    clip = next((name for name in action.name.split("|") if name in JOB["clips"]), None)
    if clip and "OBJECT" in (slot.target_id_type for slot in action.slots):
        use(armature, action, pose)
        played["clips"][clip] = places(armature, JOB["clips"][clip], action.frame_range[0])
        played["vertices"][clip] = vertices()
played["images"] = [list(image.size) for image in bpy.data.images]
played["morphs"] = [block.name for keys in bpy.data.shape_keys for block in keys.key_blocks[1:]]
finish(played)
