"""Materials: plain ones, and a generated texture with one square cell for each paint."""

from dataclasses import dataclass

import bpy
from mathutils import Color

CELLS = 4
CELL_PIXELS = 32
# Keeps texture filtering from reaching into the next cell.
CELL_MARGIN = 0.15
STRIPE_PIXELS = 2


@dataclass(frozen=True)
class Paint:
    colour: str  # sRGB, in hexadecimal.
    stripe: str | None = None  # Shows only in a texture.
    metallic: float = 0.0


Palette = dict[str, Paint]


def srgb(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour)]


def plain_material(name: str, paint: Paint) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.use_backface_culling = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*Color(srgb(paint.colour)).from_srgb_to_scene_linear(), 1.0)
    inputs["Metallic"].default_value = paint.metallic
    inputs["Roughness"].default_value = 0.4 if paint.metallic else 0.8
    return material


def textured_material(name: str, palette: Palette) -> bpy.types.Material:
    paints, size = list(palette.values()), CELLS * CELL_PIXELS
    pixels = []
    for y in range(size):
        for x in range(size):
            paint = paints[(y // CELL_PIXELS * CELLS + x // CELL_PIXELS) % len(paints)]
            pixels += [*srgb(paint.stripe if paint.stripe and y // STRIPE_PIXELS % 2 else paint.colour), 1.0]
    image = bpy.data.images.new(name, size, size)
    image.pixels = pixels
    image.pack()
    material = plain_material(name, Paint("ffffff"))
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def cell_uv(palette: Palette, paint: str, u: float, v: float) -> tuple[float, float]:
    row, column = divmod(list(palette).index(paint), CELLS)
    inner = 1 - 2 * CELL_MARGIN
    return (column + CELL_MARGIN + u * inner) / CELLS, (row + CELL_MARGIN + v * inner) / CELLS
