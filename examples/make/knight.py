"""knight.glb: a Rigify rig exported with deform bones only, in several parts and materials."""

from pathlib import Path

from mathutils import Vector

import anatomy
import rigify_rig
from armature import add_clip
from body import SIDES, SPINE, Body, Z
from curves import ease
from export import export_glb
from gait import Gait, cycle
from mesh import bind, build_mesh
from paint import Paint
from shapes import Shape, ball, blended, rigid

BODY = Body(
    height=1.85,
    neck_height=1.45,
    head_height=1.53,
    shoulder_height=1.36,
    shoulder_x=0.27,
    arm_length=0.52,
    hand_length=0.19,
    hip_height=0.84,
    hip_x=0.125,
    ankle_height=0.1,
    heel_length=0.09,
    ball_length=0.145,
    toe_length=0.09,
    arm_drop=30.0,
    arm_spread=15.0,
)
WALK = Gait(speed=1.1, frames=34, lift=0.07, sway=0.035, arm_swing=18.0, elbow=24.0)
PALETTE = {
    "skin": Paint("e8b088"),
    "eyes": Paint("2a1c18"),
    "lips": Paint("9c4038"),
    "hair": Paint("8a4a20"),
    "steel": Paint("b8c2d0", metallic=0.6),
    "mail": Paint("606a78", metallic=0.3),
    "tunic": Paint("2f58b0"),
    "gold": Paint("e8b838", metallic=0.5),
    "leather": Paint("5c3a22"),
    "plume": Paint("d83838"),
}


def with_skirt(trunk: Shape) -> Shape:
    """The hem follows the thighs, which would otherwise step through it."""
    spine = blended(BODY, SPINE[:4], Z, BODY.height * 0.04)

    def weigh(point: Vector) -> dict[str, float]:
        hem, left = 0.7 * ease(point.z, 0.94, 0.74), ease(point.x, -0.12, 0.12)
        weights = {joint: weight * (1 - hem) for joint, weight in spine(point).items()}
        return weights | {"LeftUpLeg": hem * left, "RightUpLeg": hem * (1 - left)}

    return Shape(trunk.paint, trunk.rows, weigh)


def parts() -> dict[str, list[Shape]]:
    head = anatomy.Head(Z * 1.615, 0.145)
    tunic = [
        (0.74, 0.275, 0.205),
        (0.85, 0.252, 0.185),
        (0.94, 0.228, 0.172),
        (1.02, 0.225, 0.178),
        (1.1, 0.232, 0.185),
    ]
    tunic += [(1.2, 0.248, 0.188), (1.3, 0.262, 0.17), (1.38, 0.255, 0.135), (1.44, 0.17, 0.11)]
    shoulders = [
        Shape("steel", ball(BODY.joints[f"{side}Arm"].head, (0.125, 0.12, 0.115), 12), rigid(f"{side}Arm"))
        for side in SIDES
    ]
    return {
        "Body": [
            with_skirt(anatomy.trunk(BODY, "tunic", tunic, 0.15)),
            anatomy.neck(BODY, "mail", 0.095),
            *anatomy.arms(BODY, "mail", [(0.0, 0.085), (0.52, 0.07), (1.0, 0.05)]),
            *anatomy.legs(BODY, "mail", [(0.0, 0.112), (0.52, 0.085), (0.85, 0.065)]),
            anatomy.trunk(BODY, "leather", [(0.95, 0.238, 0.184), (1.01, 0.234, 0.186)], 0.05),
            *anatomy.hands(BODY, "leather"),
        ],
        "Face": [
            *head.face(),
            *(head.blob("hair", head.at(left, -20), (0.22, 0.09, 0.07)) for left in (-12, 12)),
        ],
        "Helmet": [
            head.cap("steel", 1.14, 40),
            head.blob("plume", head.at(180, 70, 1.2), (0.17, 0.75, 0.49), 12),
        ],
        "Armour": [
            *shoulders,
            *anatomy.arms(BODY, "steel", [(0.66, 0.08), (1.0, 0.06)]),
            *anatomy.legs(BODY, "steel", [(0.6, 0.096), (1.0, 0.068)]),
            *anatomy.shoes(BODY, "steel", 0.078),
            Shape("gold", ball(Vector((0, -0.178, 1.25)), (0.07, 0.022, 0.07), 12), rigid("Spine2")),
            Shape("gold", ball(Vector((0, -0.184, 0.98)), (0.045, 0.015, 0.04)), rigid("Spine")),
        ],
    }


def make(path: Path) -> None:
    rig = rigify_rig.generate(BODY)
    add_clip(rig, rigify_rig.CONTROLS, BODY, "Walk", cycle(BODY, WALK, travels=False))
    for name, shapes in parts().items():
        item = build_mesh(name, shapes, PALETTE, textured=False)
        bind(item, shapes, rig, BODY, rigify_rig.deform_bones(rig))
    export_glb(path)
