"""scout.fbx and moves.fbx, in Mixamo's style: `mixamorig:` names, fingers, a T-pose, centimetres."""

import math
from dataclasses import replace
from pathlib import Path

import bpy
from mathutils import Matrix, Vector

import anatomy
import moves
from armature import add_clip, build_armature
from body import FINGERS, SIDES, Body, Joint, X, Z
from export import export_fbx
from gait import cycle
from mesh import bind, build_mesh
from paint import Paint
from shapes import Shape, ball, capsule, rigid

BODY = Body(
    height=1.7,
    neck_height=1.39,
    head_height=1.46,
    shoulder_height=1.325,
    shoulder_x=0.175,
    arm_length=0.5,
    hand_length=0.18,
    hip_height=0.88,
    hip_x=0.085,
    ankle_height=0.08,
    heel_length=0.065,
    ball_length=0.125,
    toe_length=0.07,
    has_fingers=True,
)
PALETTE = {
    "skin": Paint("d9a074"),
    "eyes": Paint("2a1c18"),
    "lips": Paint("9c4038"),
    "hair": Paint("5a3420"),
    "shirt": Paint("3f8f5c"),
    "shorts": Paint("a88a58"),
    "socks": Paint("f0e8d4", stripe="d8503c"),
    "leather": Paint("6b4428"),
    "scarf": Paint("f2b632"),
    "pack": Paint("d8683c", stripe="b8502c"),
}
# Y-up centimetres inside the rig leave the exported top node with no rotation and no scale.
WORLD_FROM_RIG = Matrix.Rotation(math.pi / 2, 4, X) @ Matrix.Scale(0.01, 4)


def shapes() -> list[Shape]:
    head = anatomy.Head(Z * 1.555, 0.132)
    shirt = [(0.96, 0.16, 0.11), (1.03, 0.148, 0.103), (1.11, 0.145, 0.103), (1.2, 0.155, 0.11)]
    shirt += [(1.28, 0.178, 0.105), (1.34, 0.2, 0.085)]
    chest = rigid("Spine2")
    return [
        *head.face(),
        *head.ears(),
        head.cap("hair", 1.1, 42),
        anatomy.neck(BODY, "skin", 0.046),
        anatomy.trunk(BODY, "shirt", shirt, 0.55),
        anatomy.trunk(BODY, "shorts", [(0.88, 0.162, 0.108), (0.94, 0.162, 0.112)], 0.7),
        *anatomy.arms(BODY, "shirt", [(0.0, 0.058), (0.36, 0.053)]),
        *anatomy.arms(BODY, "skin", [(0.25, 0.043), (0.62, 0.04), (1.0, 0.028)]),
        *anatomy.hands(BODY, "skin"),
        *anatomy.legs(BODY, "shorts", [(0.0, 0.085), (0.38, 0.074)]),
        *anatomy.legs(BODY, "skin", [(0.25, 0.062), (0.52, 0.053), (0.7, 0.052)]),
        *anatomy.legs(BODY, "socks", [(0.66, 0.057), (1.0, 0.04)]),
        *anatomy.shoes(BODY, "leather", 0.054),
        Shape("scarf", ball(Z * 1.385, (0.09, 0.085, 0.03), 12), chest),
        Shape("scarf", ball(Vector((0, -0.092, 1.31)), (0.03, 0.022, 0.07)), chest),
        Shape("pack", capsule([(Vector((0, 0.14, z)), 0.115, 0.07) for z in (1.13, 1.28)]), chest),
    ]


def build_rig() -> tuple[bpy.types.Object, dict[str, str]]:
    tips = {"HeadTop_End": "Head"}
    for side in SIDES:
        tips[f"{side}Toe_End"] = f"{side}ToeBase"
        tips |= {f"{side}Hand{finger}4": f"{side}Hand{finger}3" for finger in FINGERS}
    joints = dict(BODY.joints)
    for tip, parent in tips.items():
        joints[tip] = Joint(parent, joints[parent].tail, joints[parent].tail * 2 - joints[parent].head)
    names = {joint: f"mixamorig:{joint}" for joint in joints}
    return build_armature(joints, names, WORLD_FROM_RIG), names


def make(path: Path) -> None:
    rig, names = build_rig()
    add_clip(rig, names, BODY, "mixamo.com", cycle(BODY, replace(moves.WALK, finger_curl=16.0), travels=True))
    parts = shapes()
    item = build_mesh("Scout", parts, PALETTE, textured=True)
    bind(item, parts, rig, BODY, {joint: [bone] for joint, bone in names.items()})
    export_fbx(path)


def make_moves(path: Path) -> None:
    rig, names = build_rig()
    for name, poses in moves.takes(BODY).items():
        add_clip(rig, names, BODY, name, poses)
    export_fbx(path)
