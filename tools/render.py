"""Render models into one PNG, a row for each file, to see them as Blender does.

    blender -b -P tools/render.py -- OUT.png FILE... [--clip NAME] [--times 0,0.5] [--views front,side]

Columns are views, then times. A row has one scale, the camera follows a character that travels, and the line
is the floor at height 0. A file with no mesh is drawn as a stick figure.
"""

import argparse
import math
import sys
import tempfile
import traceback
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Vector

# Degrees about the up axis. Blender imports glTF's +Z as -Y, and "side" looks at the character's left.
VIEW_YAW = {"front": 0.0, "quarter": 40.0, "side": 90.0, "back": 180.0}
BACKGROUND = (0.87, 0.89, 0.92)
FLOOR = (0.35, 0.37, 0.4)
MARGIN = 1.12
SAMPLES = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="blender -b -P tools/render.py --", description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+", help=".glb, .gltf or .fbx")
    parser.add_argument("--clip", help="a clip's name or a part of it (default: the importer's choice)")
    parser.add_argument("--times", default="0", help="seconds, separated by commas")
    parser.add_argument("--rest", action="store_true", help="show Blender's Rest Position")
    parser.add_argument("--views", default="front,side", help=f"any of {','.join(VIEW_YAW)}")
    parser.add_argument("--size", type=int, default=320, help="pixels along a tile's edge")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
    arguments.times = [0.0] if arguments.rest else [float(time) for time in arguments.times.split(",")]
    arguments.views = arguments.views.split(",")
    if not set(arguments.views) <= set(VIEW_YAW):
        parser.error(f"--views takes {','.join(VIEW_YAW)}")
    return arguments


def objects_of_type(kind: str) -> list[bpy.types.Object]:
    return [item for item in bpy.context.scene.objects if item.type == kind and item.visible_get()]


def load(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix.lower() == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0.0)
    else:
        # Blender 3.4's importer uses this alias, which NumPy 1.24 lacks.
        vars(np).setdefault("bool", bool)
        bpy.ops.import_scene.gltf(filepath=str(path))


def actions_of(item: bpy.types.Object) -> dict[str, bpy.types.Action]:
    """An object's actions by clip name: glTF clips arrive as NLA tracks, FBX takes as `object|take|layer`."""
    tracks = item.animation_data.nla_tracks if item.animation_data else []
    prefix = f"{item.name}|"
    takes = {a.name.removeprefix(prefix): a for a in bpy.data.actions if a.name.startswith(prefix)}
    return {track.name: track.strips[0].action for track in tracks if track.strips} or takes


def clear_pose(item: bpy.types.Object) -> None:
    """Undo the importer's first clip, which would linger on the bones that the next one does not key."""
    action = item.animation_data.action if item.animation_data else None
    paths = {curve.data_path for curve in action.fcurves} if action else set()
    for bone in item.pose.bones if item.pose else []:
        for channel in ("location", "rotation_quaternion", "scale"):
            if bone.path_from_id(channel) in paths:
                setattr(bone, channel, bone.bl_rna.properties[channel].default_array)


def play(clip: str, path: Path) -> None:
    actions = {item: actions_of(item) for item in bpy.context.scene.objects}
    names = sorted({name for by_name in actions.values() for name in by_name})
    matches = [name for name in names if clip in (name, *name.split("|"))]
    matches += [name for name in names if clip.lower() in name.lower()]
    if not matches:
        sys.exit(f'error: {path}: no clip "{clip}"; it has: {", ".join(names) or "none"}')
    for item, by_name in actions.items():
        if by_name:
            clear_pose(item)
            item.animation_data_create().action = by_name.get(matches[0])


def seek(seconds: float) -> None:
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(math.floor(frame), subframe=frame % 1.0)


def bone_segments() -> list[tuple[Vector, Vector]]:
    """Joint to joint, because importers only guess where a bone's tail is."""
    return [
        (rig.matrix_world @ bone.parent.head, rig.matrix_world @ bone.head)
        for rig in objects_of_type("ARMATURE")
        for bone in rig.pose.bones
        if bone.parent
    ]


def bounds() -> tuple[Vector, Vector]:
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [item.evaluated_get(graph) for item in objects_of_type("MESH")]
    points = [item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices]
    points = points or [point for segment in bone_segments() for point in segment]
    if not points:
        sys.exit("error: the file has neither a mesh nor a skeleton")
    axes = list(zip(*points, strict=True))
    return Vector([min(axis) for axis in axes]), Vector([max(axis) for axis in axes])


def add_object(data: bpy.types.ID) -> bpy.types.Object:
    item = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_sticks(radius: float) -> bpy.types.Object:
    curve = bpy.data.curves.new("Sticks", "CURVE")
    curve.dimensions = "3D"
    curve.bevel_depth = radius
    curve.materials.append(bpy.data.materials.new("Sticks"))
    curve.materials[0].diffuse_color = (0.6, 0.12, 0.04, 1.0)
    for start, end in bone_segments():
        points = curve.splines.new("POLY").points
        points.add(1)
        points[0].co, points[1].co = start.to_4d(), end.to_4d()
    return add_object(curve)


def set_stage(size: int, span: float) -> bpy.types.Object:
    """Set up Cycles, which needs no display, and return a camera that carries its own key light."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = SAMPLES
    scene.cycles.use_denoising = False
    scene.cycles.max_bounces = 2
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.film_transparent = True
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.5, 0.5, 0.5)
    for light in objects_of_type("LIGHT"):
        light.hide_render = True
    camera = scene.camera = add_object(bpy.data.cameras.new("Camera"))
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = span
    camera.data.clip_start, camera.data.clip_end = span / 10, span * 10
    sun = add_object(bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy = 2.2
    sun.parent = camera
    sun.rotation_euler = (math.radians(-30), math.radians(-25), 0.0)
    return camera


def render_tile(size: int, floor_row: int) -> np.ndarray:
    """RGB rows from the bottom up, as Blender stores images."""
    with tempfile.TemporaryDirectory() as folder:
        # The pixels of a render result cannot be read in the background, only those of a saved image.
        bpy.context.scene.render.filepath = str(Path(folder, "tile.png"))
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(bpy.context.scene.render.filepath)
        pixels = np.array(image.pixels[:]).reshape(size, size, 4)
        bpy.data.images.remove(image)
    backdrop = np.full((size, size, 3), BACKGROUND)
    backdrop[floor_row] = FLOOR
    alpha = pixels[..., 3:]
    return pixels[..., :3] * alpha + backdrop * (1 - alpha)


def render_row(path: Path, arguments: argparse.Namespace) -> np.ndarray:
    load(path)
    if arguments.rest:
        for rig in bpy.data.armatures:
            rig.pose_position = "REST"
    elif arguments.clip:
        play(arguments.clip, path)

    boxes = []
    for time in arguments.times:
        seek(time)
        boxes.append(bounds())
    low, high = boxes[0]
    print(f"{path}: height {high.z - low.z:.3f} m, lowest point at {low.z:.3f} m")
    bottom = min(0.0, *(low.z for low, _ in boxes))
    top = max(0.0, *(high.z for _, high in boxes))
    span = MARGIN * max(top - bottom, *(max(high - low) for low, high in boxes))
    middle = (top + bottom) / 2
    floor_row = int((0.5 - middle / span) * arguments.size) - 1
    camera = set_stage(arguments.size, span)

    tiles = []
    for view in arguments.views:
        camera.rotation_euler = Euler((math.pi / 2, 0.0, math.radians(VIEW_YAW[view])))
        backwards = camera.rotation_euler.to_matrix().col[2]
        for time, (low, high) in zip(arguments.times, boxes, strict=True):
            seek(time)
            camera.location = Vector((*((low + high) / 2).xy, middle)) + backwards * span * 3
            sticks = None if objects_of_type("MESH") else add_sticks(span / 150)
            tiles.append(render_tile(arguments.size, floor_row))
            if sticks:
                bpy.data.objects.remove(sticks)
    return np.hstack(tiles)


def main() -> None:
    arguments = parse_arguments()
    rows = [render_row(path, arguments) for path in arguments.files]
    sheet = np.vstack(rows[::-1])
    height, width, _ = sheet.shape
    image = bpy.data.images.new("Sheet", width, height)
    image.pixels = np.dstack([sheet, np.ones((height, width))]).ravel().tolist()
    image.filepath_raw = str(arguments.out.resolve())
    image.file_format = "PNG"
    image.save()


if __name__ == "__main__":
    try:
        main()
    except Exception:
        # Blender exits with 0 after an uncaught exception in a script.
        traceback.print_exc()
        sys.exit(1)
