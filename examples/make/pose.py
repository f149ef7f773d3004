"""A pose in an animator's terms, and the joint rotations that achieve it. Angles are in degrees."""

import math
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TypeVar

from mathutils import Euler, Matrix, Quaternion, Vector

from body import FINGERS, SIDES, Body, X, Y, Z, turn

FPS = 30
T = TypeVar("T")


@dataclass(frozen=True)
class Arm:
    spread: float  # Sideways from hanging; 90 is a T-pose.
    swing: float = 0.0  # Forwards.
    elbow: float = 14.0
    twist: float = 0.0  # 90 turns a level arm's palm forwards.


@dataclass(frozen=True)
class Foot:
    ankle: Vector
    pitch: float = 0.0  # Positive lifts the heel.
    toe_pitch: float = 0.0  # Against the floor, not against the foot.


@dataclass(frozen=True)
class Pose:
    """Turns are (lean forwards, lean left, turn left) against the world. Places leave out `travel`."""

    hips_shift: Vector
    hips_turn: Vector
    chest_turn: Vector
    head_turn: Vector
    arms: tuple[Arm, ...]  # Left, then right.
    feet: tuple[Foot, ...]
    travel: float = 0.0
    finger_curl: float = 0.0


def mix(a: T, b: T, share: float) -> T:
    """Blend two poses, or any two like parts of poses."""
    if is_dataclass(a) and not isinstance(a, type):
        return replace(a, **{f.name: mix(getattr(a, f.name), getattr(b, f.name), share) for f in fields(a)})
    if isinstance(a, tuple) and isinstance(b, tuple):
        return tuple(mix(x, y, share) for x, y in zip(a, b, strict=True))  # type: ignore[return-value]
    return a + (b - a) * share  # type: ignore[operator, no-any-return]


def planted(body: Body, side: str, ahead: float = 0.0, pitch: float = 0.0) -> Foot:
    """A foot that rolls without slipping: on its heel while the toes are up, else on its ball."""
    ankle = body.joints[f"{side}Foot"].head
    heel = Vector((ankle.x, body.heel_length, 0))
    pivot = heel if pitch < 0 else body.joints[f"{side}ToeBase"].head
    return Foot(pivot + turn(X, pitch) @ (ankle - pivot) - Y * ahead, pitch, min(pitch, 0.0))


def rotation(degrees: Vector) -> Quaternion:
    return Euler([math.radians(angle) for angle in degrees]).to_quaternion()


def hip_position(body: Body, pose: Pose, side: str) -> Vector:
    hips = body.joints["Hips"].head
    return hips + pose.hips_shift + rotation(pose.hips_turn) @ (body.joints[f"{side}UpLeg"].head - hips)


def solve(body: Body, pose: Pose) -> dict[str, Quaternion]:
    """Each moving joint's turn away from its bound orientation, in world axes, parents first."""
    hips, chest, head = rotation(pose.hips_turn), rotation(pose.chest_turn), rotation(pose.head_turn)
    turns = {
        "Hips": hips,
        "Spine": hips.slerp(chest, 0.35),
        "Spine1": hips.slerp(chest, 0.7),
        "Spine2": chest,
        "Neck": chest.slerp(head, 0.5),
        "Head": head,
    }
    for side, arm, foot in zip(SIDES, pose.arms, pose.feet, strict=True):
        turns |= solve_arm(body, side, chest, arm)
        turns |= solve_leg(body, side, hip_position(body, pose, side), foot)
        if body.has_fingers:
            turns |= curl_fingers(side, turns[f"{side}Hand"], pose.finger_curl)
    return turns


def solve_arm(body: Body, side: str, chest: Quaternion, arm: Arm) -> dict[str, Quaternion]:
    sign = SIDES[side]
    upper = chest @ turn(X, -arm.swing) @ turn(Y, sign * (90 - arm.spread)) @ turn(X, -arm.twist)
    lower = upper @ turn(Z, -sign * arm.elbow)
    t_pose_from_bound = body.bound_from_t_pose(side).inverted()
    return {
        f"{side}Shoulder": chest @ turn(Z, -sign * arm.swing * 0.1),
        f"{side}Arm": upper @ t_pose_from_bound,
        f"{side}ForeArm": lower @ t_pose_from_bound,
        f"{side}Hand": lower @ turn(Z, -sign * arm.elbow * 0.12) @ t_pose_from_bound,
    }


def curl_fingers(side: str, hand: Quaternion, curl: float) -> dict[str, Quaternion]:
    return {
        f"{side}Hand{finger}{n}": hand @ turn(Y, SIDES[side] * curl * n) for finger in FINGERS for n in (1, 2)
    }


def solve_leg(body: Body, side: str, hip: Vector, foot: Foot) -> dict[str, Quaternion]:
    """Two-bone IK by the law of cosines, with the knee forwards."""
    thigh, shin = (body.joints[side + name].tail - body.joints[side + name].head for name in ("UpLeg", "Leg"))
    reach = foot.ankle - hip
    if reach.length > thigh.length + shin.length:
        raise ValueError(f"the {side} foot is out of reach, so it would slide")
    hinge = (X - X.project(reach)).normalized()
    cosine = (thigh.length_squared + reach.length_squared - shin.length_squared) / (
        2 * thigh.length * reach.length
    )
    to_knee = Quaternion(hinge, -math.acos(cosine)) @ reach.normalized() * thigh.length
    return {
        f"{side}UpLeg": bone_frame(to_knee, hinge) @ bone_frame(thigh, X).inverted(),
        f"{side}Leg": bone_frame(reach - to_knee, hinge) @ bone_frame(shin, X).inverted(),
        f"{side}Foot": turn(X, foot.pitch),
        f"{side}ToeBase": turn(X, foot.toe_pitch),
    }


def bone_frame(direction: Vector, hinge: Vector) -> Quaternion:
    along = direction.normalized()
    return Matrix((hinge, along, hinge.cross(along))).transposed().to_quaternion()
