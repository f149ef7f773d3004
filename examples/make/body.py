"""A body's measurements and the joints that follow from them.

Everything is in metres and Blender's axes: +Z up, facing -Y, the left side at +X. Joints go by Mixamo's
names here, and each character maps them to its own.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from mathutils import Quaternion, Vector

X, Y, Z = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))
SIDES = {"Left": 1, "Right": -1}
SPINE = ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head")
# The knuckle's distance out from the wrist, its distance backwards, and the length, in hand lengths.
FINGERS = {
    "Thumb": (0.15, -0.14, 0.5),
    "Index": (0.5, -0.18, 0.45),
    "Middle": (0.52, -0.06, 0.48),
    "Ring": (0.51, 0.06, 0.45),
    "Pinky": (0.47, 0.175, 0.38),
}
# A slight bend at rest tells IK solvers which way knees and elbows fold.
JOINT_BEND = 0.015


def turn(axis: Vector, degrees: float) -> Quaternion:
    return Quaternion(axis, math.radians(degrees))


@dataclass(frozen=True)
class Joint:
    parent: str | None
    head: Vector
    tail: Vector


@dataclass(frozen=True)
class Body:
    height: float
    neck_height: float
    head_height: float
    shoulder_height: float
    shoulder_x: float
    arm_length: float
    hand_length: float
    hip_height: float
    hip_x: float
    ankle_height: float
    heel_length: float  # Backwards from the ankle.
    ball_length: float  # Forwards from the ankle.
    toe_length: float
    arm_drop: float = 0.0  # Degrees below a T-pose, as bound.
    arm_spread: float = 9.0  # Degrees that a hanging arm needs to clear the trunk.
    has_fingers: bool = False

    @property
    def leg_length(self) -> float:
        return self.hip_height - self.ankle_height

    def bound_from_t_pose(self, side: str) -> Quaternion:
        return turn(Y, SIDES[side] * self.arm_drop)

    @cached_property
    def joints(self) -> dict[str, Joint]:
        """Parents come first."""
        hips = self.hip_height * 1.06
        heights = [hips + (self.neck_height - hips) * share for share in (0.0, 0.2, 0.43, 0.68, 1.0)]
        heights += [self.head_height, self.height]
        joints = chain(None, list(SPINE), [Z * height for height in heights])
        for side in SIDES:
            joints |= self._arm(side) | self._leg(side)
            if self.has_fingers:
                joints |= self._fingers(side, joints[f"{side}Hand"].head)
        return joints

    def _arm(self, side: str) -> dict[str, Joint]:
        sign = SIDES[side]
        shoulder = Vector((sign * self.shoulder_x, 0, self.shoulder_height))
        out = self.bound_from_t_pose(side) @ X * sign
        collar = Vector((shoulder.x * 0.3, 0, shoulder.z * 1.01))
        elbow = shoulder + (out * 0.52 + Y * JOINT_BEND) * self.arm_length
        wrist = shoulder + out * self.arm_length
        names = [side + name for name in ("Shoulder", "Arm", "ForeArm", "Hand")]
        return chain("Spine2", names, [collar, shoulder, elbow, wrist, wrist + out * self.hand_length / 2])

    def _leg(self, side: str) -> dict[str, Joint]:
        x = SIDES[side] * self.hip_x
        hip, ankle = Vector((x, 0, self.hip_height)), Vector((x, 0, self.ankle_height))
        knee = hip.lerp(ankle, 0.5) - Y * JOINT_BEND * self.leg_length
        ball = Vector((x, -self.ball_length, self.ankle_height * 0.2))
        names = [side + name for name in ("UpLeg", "Leg", "Foot", "ToeBase")]
        return chain("Hips", names, [hip, knee, ankle, ball, ball - Y * self.toe_length])

    def _fingers(self, side: str, wrist: Vector) -> dict[str, Joint]:
        out = self.bound_from_t_pose(side) @ X * SIDES[side]
        joints: dict[str, Joint] = {}
        for finger, (along, back, length) in FINGERS.items():
            knuckle = wrist + (out * along + Y * back) * self.hand_length
            direction = (out - Y * 0.9 - Z * 0.3).normalized() if finger == "Thumb" else out
            points = [knuckle + direction * self.hand_length * length * step / 3 for step in range(4)]
            joints |= chain(f"{side}Hand", [f"{side}Hand{finger}{n}" for n in (1, 2, 3)], points)
        return joints


def chain(parent: str | None, names: list[str], points: list[Vector]) -> dict[str, Joint]:
    parents = [parent, *names]
    return {name: Joint(parents[i], points[i], points[i + 1]) for i, name in enumerate(names)}
