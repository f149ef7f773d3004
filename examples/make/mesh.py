"""Blender meshes from shapes."""

from collections.abc import Sequence

import bpy
from mathutils import Vector

from body import Body
from curves import ease
from paint import Palette, cell_uv, plain_material, textured_material
from shapes import Shape

MIN_WEIGHT = 0.01


def build_mesh(name: str, shapes: Sequence[Shape], palette: Palette, *, textured: bool) -> bpy.types.Object:
    """One textured material, or a plain material for each paint."""
    paints = list(dict.fromkeys(shape.paint for shape in shapes))
    points: list[Vector] = []
    uvs, faces, face_paints = [], [], []
    for shape in shapes:
        rows, sides = len(shape.rows), len(shape.rows[0])
        grid = [[len(points) + row * sides + side for side in range(sides)] for row in range(rows)]
        quads = [
            [grid[row][side - 1], grid[row][side], grid[row + 1][side], grid[row + 1][side - 1]]
            for row in range(rows - 1)
            for side in range(sides)
        ]
        faces += [grid[0][::-1], *quads, grid[-1]]
        face_paints += [paints.index(shape.paint)] * (len(quads) + 2)
        for row, ring in enumerate(shape.rows):
            points += ring
            # U goes out and back around a ring, so there is no seam to split vertices at.
            uvs += [
                cell_uv(palette, shape.paint, abs(2 * s / sides - 1), row / (rows - 1)) for s in range(sides)
            ]

    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    if textured:
        mesh.materials.append(textured_material(name, palette))
        mesh.uv_layers.new().data.foreach_set(
            "uv", [c for loop in mesh.loops for c in uvs[loop.vertex_index]]
        )
    else:
        for paint in paints:
            mesh.materials.append(bpy.data.materials.get(paint) or plain_material(paint, palette[paint]))
        mesh.polygons.foreach_set("material_index", face_paints)
    item = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(item)
    return item


def bind(
    item: bpy.types.Object,
    shapes: Sequence[Shape],
    rig: bpy.types.Object,
    body: Body,
    bones: dict[str, list[str]],
) -> None:
    """Skin the mesh of `shapes`. Where a joint has two bones, as Rigify's limbs do, each takes one half."""
    weighed = [
        (p, shape.weigh(p) if shape.weigh else {}) for shape in shapes for row in shape.rows for p in row
    ]
    for index, (point, weights) in enumerate(weighed):
        by_bone: dict[str, float] = {}
        for name, weight in weights.items():
            joint = body.joints[name]
            along = joint.tail - joint.head
            far = ease((point - joint.head).dot(along) / along.length_squared, 0.25, 0.75)
            for bone, share in ((bones[name][0], 1 - far), (bones[name][-1], far)):
                by_bone[bone] = by_bone.get(bone, 0.0) + weight * share
        kept = {bone: weight for bone, weight in by_bone.items() if weight >= MIN_WEIGHT}
        for bone, weight in kept.items():
            group = item.vertex_groups.get(bone) or item.vertex_groups.new(name=bone)
            group.add([index], weight / sum(kept.values()), "REPLACE")
    item.data.transform(rig.matrix_world.inverted())
    item.parent = rig
    item.modifiers.new("Armature", "ARMATURE").object = rig
