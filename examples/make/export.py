"""Blender's exporters, set up to write small files that hold no local paths."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import bpy
from io_scene_fbx import encode_bin, export_fbx_bin
from io_scene_fbx.fbx_utils import AnimationCurveNodeWrapper

# No clip plays on this frame, so the nodes are written in the rest pose.
REST_FRAME = -10
# In centimetres, degrees or scale: above the exporter's rounding noise, and far below what can be seen.
STILL_TOLERANCE = 0.005
# Small enough to keep a planted foot within half a millimetre.
SIMPLIFY_FACTOR = 0.1


def export_glb(path: Path) -> None:
    bpy.context.scene.frame_set(REST_FRAME)
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_def_bones=True,
        export_frame_range=False,
        export_optimize_animation_size=True,
    )


def export_fbx(path: Path) -> None:
    all_channels = AnimationCurveNodeWrapper.get_final_data

    def moving_channels(*arguments: object, **options: object) -> Iterator[Any]:
        """Blender writes nine curves for every bone in every take, however still it is."""
        for channel in all_channels(*arguments, **options):
            bone, _, curves, *_ = channel
            offsets = [value - rest for _, rest, keys, _ in curves.values() for _, value in keys]
            # Blender's importer gives a bone that only translates the rotation it had in the take before.
            if "Hips" in bone or any(abs(offset) > STILL_TOLERANCE for offset in offsets):
                yield channel

    def bare_file_name(image: bpy.types.Image, _scene: object) -> tuple[str, str]:
        """Blender writes a texture's absolute path even when it embeds the texture."""
        return (f"{image.name.lower()}.png",) * 2

    bpy.context.scene.frame_set(REST_FRAME)
    with (
        patch.object(AnimationCurveNodeWrapper, "get_final_data", moving_channels),
        patch.object(export_fbx_bin, "_gen_vid_path", bare_file_name),
        # Blender packs arrays at the weakest level and has no option for it.
        patch.object(encode_bin, "zlib", SimpleNamespace(compress=lambda data, _: zlib.compress(data, 9))),
    ):
        bpy.ops.export_scene.fbx(
            filepath=str(path),
            add_leaf_bones=False,
            bake_anim_use_all_actions=False,
            bake_anim_simplify_factor=SIMPLIFY_FACTOR,
            path_mode="COPY",
            embed_textures=True,
        )
