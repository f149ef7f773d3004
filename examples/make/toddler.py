"""toddler.glb, in Meshy's style: a spine numbered from the top, an A-pose, and 100x data scaled by 0.01."""

from pathlib import Path

from mathutils import Matrix, Vector

import anatomy
from armature import add_clip, build_armature
from body import Body, Joint, Y, Z
from export import export_glb
from gait import Gait, cycle
from mesh import bind, build_mesh
from paint import Paint
from shapes import Shape

BODY = Body(
    height=0.95,
    neck_height=0.62,
    head_height=0.655,
    shoulder_height=0.57,
    shoulder_x=0.115,
    arm_length=0.22,
    hand_length=0.08,
    hip_height=0.33,
    hip_x=0.062,
    ankle_height=0.045,
    heel_length=0.042,
    ball_length=0.06,
    toe_length=0.04,
    arm_drop=45.0,
    arm_spread=24.0,
)
WALK = Gait(
    speed=0.5, frames=24, lift=0.07, bob=0.015, sway=0.04, push_pitch=42.0, arm_swing=26.0, elbow=26.0
)
PALETTE = {
    "skin": Paint("f4c4a0"),
    "eyes": Paint("2a1c18"),
    "lips": Paint("c0504c"),
    "cheeks": Paint("f29c8c"),
    "hair": Paint("c8742c"),
    "shirt": Paint("ffd34d", stripe="fff6e0"),
    "shorts": Paint("4a86d0"),
    "shoes": Paint("dc4840"),
}
RENAMED = {"Spine": "Spine02", "Spine1": "Spine01", "Spine2": "Spine", "Neck": "neck"}
HEAD = anatomy.Head(Z * 0.775, 0.15)


def shapes() -> list[Shape]:
    shirt = [(0.385, 0.13, 0.118), (0.42, 0.133, 0.124), (0.46, 0.131, 0.121), (0.5, 0.125, 0.11)]
    shirt += [(0.54, 0.12, 0.097), (0.58, 0.112, 0.08)]
    return [
        *HEAD.face(),
        *HEAD.ears(),
        HEAD.cap("hair", 1.06, 48),
        HEAD.blob("hair", HEAD.at(0, 78, 1.04), (0.16, 0.26, 0.15)),
        *(HEAD.blob("cheeks", HEAD.at(left, -17, 0.86), (0.17, 0.17, 0.15), 12) for left in (-38, 38)),
        anatomy.neck(BODY, "skin", 0.045),
        anatomy.trunk(BODY, "shirt", shirt, 0.5),
        anatomy.trunk(BODY, "shorts", [(0.335, 0.126, 0.108), (0.375, 0.131, 0.119)], 0.6),
        *anatomy.arms(BODY, "shirt", [(0.0, 0.043), (0.36, 0.042)]),
        *anatomy.arms(BODY, "skin", [(0.25, 0.034), (0.62, 0.032), (1.0, 0.023)]),
        *anatomy.hands(BODY, "skin"),
        *anatomy.legs(BODY, "shorts", [(0.0, 0.064), (0.36, 0.058)]),
        *anatomy.legs(BODY, "skin", [(0.25, 0.048), (0.62, 0.043), (1.0, 0.031)]),
        *anatomy.shoes(BODY, "shoes", 0.04),
    ]


def make(path: Path) -> None:
    top, front = Vector((0, 0, BODY.height)), Z * BODY.head_height - Y * HEAD.radius
    joints = BODY.joints | {
        "head_end": Joint("Head", top, top + Z * 0.1),
        "headfront": Joint("Head", front, front - Y * 0.1),
    }
    names = {joint: RENAMED.get(joint, joint) for joint in joints}
    rig = build_armature(joints, names, Matrix.Scale(0.01, 4))
    add_clip(rig, names, BODY, "Armature|walking_man|baselayer", cycle(BODY, WALK, travels=False))
    parts = shapes()
    item = build_mesh("char1", parts, PALETTE, textured=True)
    bind(item, parts, rig, BODY, {joint: [bone] for joint, bone in names.items()})
    export_glb(path)
