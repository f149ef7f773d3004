"""The shapes of limbs, trunk and face that all characters share. `paint` names a colour of the palette."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mathutils import Vector

from body import FINGERS, SIDES, SPINE, Body, X, Y, Z, turn
from curves import keyed
from shapes import Shape, arc, ball, blended, capsule, dome, loft, rigid

# (share of the limb's length, radius)
Profile = Sequence[tuple[float, float]]
# Denser at the middle joint, where a limb bends.
LIMB_STATIONS = (0.0, 0.1, 0.25, 0.4, 0.46, 0.52, 0.58, 0.66, 0.85, 1.0)


def trunk(body: Body, paint: str, rings: Sequence[tuple[float, float, float]], roundness: float) -> Shape:
    """`rings` are (height, half width, half depth), from the bottom up."""
    rows = capsule([(Z * height, width, depth) for height, width, depth in rings], 16, roundness)
    return Shape(paint, rows, blended(body, SPINE[:4], Z, body.height * 0.04))


def neck(body: Body, paint: str, radius: float) -> Shape:
    heights = (body.shoulder_height, body.neck_height, body.head_height, body.head_height + radius)
    rows = loft([(Z * height, radius, radius) for height in heights], Z, 10)
    return Shape(paint, rows, blended(body, SPINE[3:], Z, radius / 2))


def limb(body: Body, paint: str, joints: list[str], profile: Profile) -> Shape:
    """`joints` are the limb's parent and its three joints. A sleeve's profile stops short of 1."""
    top, middle, end = (body.joints[joint].head for joint in joints[1:])
    first, last = profile[0][0], profile[-1][0]
    axis = (end - top).normalized()
    rings = []
    for share in [first, *(s for s in LIMB_STATIONS if first < s < last), last]:
        centre = top.lerp(middle, share * 2) if share < 0.5 else middle.lerp(end, share * 2 - 1)
        rings.append((centre, keyed(share, profile), keyed(share, profile)))
    # The top is a ball about its joint, so it keeps its volume however the limb turns.
    start = dome(rings[0], -axis * profile[0][1]) if first == 0 else []
    rows = loft([*reversed(start), *rings, *dome(rings[-1], axis * profile[-1][1] * 0.3, 1)], axis, 10)
    width = (end - top).length * 0.11
    along = blended(body, joints[1:], axis, width)
    into_trunk = blended(body, joints[:2], axis, width)

    def weigh(point: Vector) -> dict[str, float]:
        held = into_trunk(point + axis * width * 0.8)[joints[0]] * 0.15
        return {joints[0]: held} | {joint: weight * (1 - held) for joint, weight in along(point).items()}

    return Shape(paint, rows, weigh)


def arms(body: Body, paint: str, profile: Profile) -> list[Shape]:
    names = ("Shoulder", "Arm", "ForeArm", "Hand")
    return [limb(body, paint, [side + name for name in names], profile) for side in SIDES]


def legs(body: Body, paint: str, profile: Profile) -> list[Shape]:
    names = ("UpLeg", "Leg", "Foot")
    return [limb(body, paint, ["Hips", *(side + name for name in names)], profile) for side in SIDES]


def shoes(body: Body, paint: str, half_width: float) -> list[Shape]:
    """Flat soles on the floor, from the heel that a step lands on to the tip of the toes."""
    heel, ball_y, toes = body.heel_length, -body.ball_length, body.toe_length
    # (y, share of the width, height in ankle heights)
    sections = [
        (heel, 0.45, 0.8),
        (heel * 0.7, 0.85, 1.2),
        (0.0, 0.95, 1.4),
        (ball_y * 0.45, 1.0, 1.15),
        (ball_y * 0.85, 1.05, 0.85),
        (ball_y - toes * 0.2, 1.05, 0.75),
        (ball_y - toes * 0.7, 0.85, 0.65),
        (ball_y - toes, 0.45, 0.4),
    ]
    shapes = []
    for side, sign in SIDES.items():
        rings = []
        for y, width, height in sections:
            top = height * body.ankle_height
            rings.append((Vector((sign * body.hip_x, y, top * 0.3)), half_width * width, top * 0.7))
        rows = [[Vector((p.x, p.y, max(p.z, 0.0))) for p in row] for row in loft(rings, -Y)]
        shapes.append(Shape(paint, rows, blended(body, [f"{side}Foot", f"{side}ToeBase"], -Y, toes * 0.2)))
    return shapes


def hands(body: Body, paint: str) -> list[Shape]:
    """Five fingers where the body has their joints, else mittens."""
    size = body.hand_length
    shapes = []
    for side in SIDES:
        hand = body.joints[f"{side}Hand"]
        out, weigh = (hand.tail - hand.head).normalized(), rigid(f"{side}Hand")
        thickness, length = (0.1, 0.48) if body.has_fingers else (0.19, 0.75)
        sections = [(0.05, thickness * 1.3, 0.17), (0.25, thickness * 1.15, 0.25), (length, thickness, 0.25)]
        rings = [(hand.head + out * size * s, size * thick, size * wide) for s, thick, wide in sections]
        shapes.append(Shape(paint, capsule(rings, 10), weigh))
        if body.has_fingers:
            shapes += [finger(body, paint, side, name) for name in FINGERS]
        else:
            thumb = [hand.head + (out * s - Y * y) * size for s, y in ((0.25, 0.15), (0.45, 0.36))]
            shapes.append(Shape(paint, capsule([(p, size * 0.11, size * 0.11) for p in thumb], 6), weigh))
    return shapes


def finger(body: Body, paint: str, side: str, name: str) -> Shape:
    names = [f"{side}Hand{name}{n}" for n in (1, 2, 3)]
    points = [*(body.joints[joint].head for joint in names), body.joints[names[-1]].tail]
    axis, radius = (points[-1] - points[0]).normalized(), body.hand_length * 0.064
    rings = [(point, radius, radius) for point in (points[0] - axis * radius, *points[1:3])]
    rings += [(points[3] - axis * radius, radius, radius), (points[3], radius / 2, radius / 2)]
    return Shape(paint, loft(rings, axis, 5), blended(body, [f"{side}Hand", *names], axis, radius))


@dataclass(frozen=True)
class Head:
    centre: Vector
    radius: float

    def at(self, left: float, up: float, depth: float = 1.0) -> Vector:
        """The point that lies so many degrees from the middle of the face."""
        return self.centre + turn(Z, left) @ turn(X, -up) @ -Y * self.radius * depth

    def blob(self, paint: str, centre: Vector, radii: Sequence[float], sides: int = 8) -> Shape:
        return Shape(paint, ball(centre, [self.radius * r for r in radii], sides), rigid("Head"))

    def face(self) -> list[Shape]:
        """Uses the paints `skin`, `eyes` and `lips`."""
        smile = [self.at(left, -33 + left**2 / 45, 0.985) for left in range(-18, 19, 6)]
        return [
            self.blob("skin", self.centre, (1, 1, 1), 16),
            self.blob("skin", self.at(0, -11), (0.13, 0.15, 0.11)),
            Shape("lips", arc(smile, self.radius * 0.035), rigid("Head")),
            *(self.blob("eyes", self.at(sign * 22, 4, 0.95), (0.1, 0.08, 0.14)) for sign in SIDES.values()),
        ]

    def ears(self) -> list[Shape]:
        return [self.blob("skin", self.at(sign * 88, -8), (0.13, 0.12, 0.2), 6) for sign in SIDES.values()]

    def cap(self, paint: str, size: float, tilt: float) -> Shape:
        """A little over half a ball, tipped back by `tilt` degrees to leave the face free."""
        angles = [math.radians(degrees) for degrees in (-12, 0, 18, 36, 54, 72, 88)]
        radius = self.radius * size
        rows = loft(
            [(Z * radius * math.sin(a), radius * math.cos(a), radius * math.cos(a)) for a in angles], Z, 16
        )
        return Shape(paint, [[self.centre + turn(X, -tilt) @ p for p in row] for row in rows], rigid("Head"))
