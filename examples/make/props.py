"""Three low-poly props, in metres. Each origin is the middle of the handle, which runs along glTF's Y.

In glTF's axes:

- sword: the blade points along +Y to y = 0.8, its edges face ±X and its flats ±Z. The grip is 0.14 long.
- shield: a disc 0.56 across that faces +Z, with its back 0.045 in front of the handle.
- mug: it opens towards +Y and is 0.11 tall. The cup's axis is at x = 0.08, so the handle is on its -X side.
"""

from collections.abc import Sequence
from pathlib import Path

from mathutils import Vector

from body import X, Y, Z, turn
from export import export_glb
from mesh import build_mesh
from paint import Paint
from shapes import Shape, arc, ball, loft

PALETTE = {
    "steel": Paint("c4ccd8", metallic=0.6),
    "gold": Paint("e8b838", metallic=0.5),
    "leather": Paint("5c3a22"),
    "blue": Paint("2f58b0"),
    "glaze": Paint("e06c48"),
    "cocoa": Paint("4a2814"),
}


def lathe(paint: str, origin: Vector, axis: Vector, profile: Sequence[tuple[float, float]]) -> Shape:
    """`profile` is (distance along the axis, radius)."""
    return Shape(paint, loft([(origin + axis * along, radius, radius) for along, radius in profile], axis))


def export_prop(path: Path, shapes: list[Shape]) -> None:
    mesh = build_mesh(path.stem.title(), shapes, PALETTE, textured=False).data
    mesh.polygons.foreach_set("use_smooth", [False] * len(mesh.polygons))
    export_glb(path)


def make_sword(path: Path) -> None:
    blade = [(Z * 0.08, 0.032, 0.007), (Z * 0.7, 0.026, 0.005), (Z * 0.8, 0.001, 0.001)]
    guard = [(Z * 0.082 + X * x, 0.014, 0.016) for x in (-0.1, 0.1)]
    shapes = [
        Shape("steel", loft(blade, Z, 4)),
        Shape("gold", loft(guard, X, 6)),
        lathe("leather", Vector(), Z, [(-0.07, 0.015), (0.07, 0.017)]),
        Shape("gold", ball(Z * -0.088, (0.025, 0.025, 0.025), 6)),
    ]
    export_prop(path, shapes)


def make_shield(path: Path) -> None:
    handle = [Vector((0, y, z)) for y, z in ((-0.05, -0.08), (0, -0.06), (0, 0.06), (-0.05, 0.08))]
    shapes = [
        lathe("steel", Vector(), -Y, [(0.045, 0.28), (0.065, 0.28)]),
        lathe("blue", Vector(), -Y, [(0.065, 0.25), (0.09, 0.07)]),
        lathe("gold", Vector(), -Y, [(0.085, 0.075), (0.115, 0.055), (0.13, 0.02)]),
        Shape("leather", loft([(point, 0.014, 0.014) for point in handle], Z, 6)),
    ]
    export_prop(path, shapes)


def make_mug(path: Path) -> None:
    middle = X * 0.08
    wall = [(-0.055, 0.04), (0.055, 0.045), (0.055, 0.039), (0.03, 0.038)]
    handle = [X * 0.043 + turn(Y, degrees) @ -X * 0.043 for degrees in range(-90, 91, 30)]
    shapes = [
        lathe("glaze", middle, Z, wall),
        lathe("cocoa", middle, Z, [(0.031, 0.038), (0.038, 0.0385)]),
        Shape("glaze", arc(handle, 0.007)),
    ]
    export_prop(path, shapes)
