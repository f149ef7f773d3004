"""Rounded surfaces made of rings, and the skin weights on them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mathutils import Vector

from body import Body, Y, Z
from curves import ease

Weigh = Callable[[Vector], dict[str, float]]
# A centre, a radius across, and a radius in depth.
Ring = tuple[Vector, float, float]


@dataclass(frozen=True)
class Shape:
    """Rows of points around an axis, with both ends closed."""

    paint: str
    rows: list[list[Vector]]
    weigh: Weigh | None = None


def rigid(joint: str) -> Weigh:
    return lambda _: {joint: 1.0}


def blended(body: Body, joints: Sequence[str], axis: Vector, width: float) -> Weigh:
    """Hand the weight on from joint to joint along `axis`, over `width` on either side of each."""

    def weigh(point: Vector) -> dict[str, float]:
        weights = {joints[0]: 1.0}
        for before, joint in pairwise(joints):
            weights[joint] = weights[before] * ease(
                (point - body.joints[joint].head).dot(axis), -width, width
            )
            weights[before] -= weights[joint]
        return weights

    return weigh


def loft(rings: Sequence[Ring], axis: Vector, sides: int = 12) -> list[list[Vector]]:
    """Depth runs along Y, or along Z where the axis itself is Y."""
    across = (Z if abs(axis.y) > 0.9 else Y).cross(axis).normalized()
    deep = axis.cross(across).normalized()
    angles = [math.tau * side / sides for side in range(sides)]
    return [
        [centre + across * width * math.cos(angle) + deep * depth * math.sin(angle) for angle in angles]
        for centre, width, depth in rings
    ]


def dome(ring: Ring, bulge: Vector, steps: int = 3) -> list[Ring]:
    """The rings that round off a tube beyond `ring`."""
    centre, width, depth = ring
    angles = [math.radians(88) * step / steps for step in range(1, steps + 1)]
    return [(centre + bulge * math.sin(a), width * math.cos(a), depth * math.cos(a)) for a in angles]


def capsule(rings: Sequence[Ring], sides: int = 12, roundness: float = 1.0) -> list[list[Vector]]:
    axis = (rings[-1][0] - rings[0][0]).normalized()
    steps = 3 if sides > 8 else 2
    start = dome(rings[0], -axis * min(rings[0][1:]) * roundness, steps)
    end = dome(rings[-1], axis * min(rings[-1][1:]) * roundness, steps)
    return loft([*reversed(start), *rings, *end], axis, sides)


def ball(centre: Vector, radii: Sequence[float], sides: int = 8) -> list[list[Vector]]:
    ring, bulge = (centre, radii[0], radii[1]), Z * radii[2]
    steps = max(2, sides // 4)
    return loft([*reversed(dome(ring, -bulge, steps)), ring, *dome(ring, bulge, steps)], Z, sides)


def arc(points: Sequence[Vector], radius: float, sides: int = 5) -> list[list[Vector]]:
    """A thin tube through points that lie roughly in the XZ plane."""
    padded = [points[0], *points, points[-1]]
    tangents = [(after - before).normalized() for before, after in zip(padded, padded[2:], strict=False)]
    return [loft([(p, radius, radius)], t, sides)[0] for p, t in zip(points, tangents, strict=True)]
