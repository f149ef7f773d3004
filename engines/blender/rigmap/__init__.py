"""Imports characters and clips through the rigmap command."""

import bpy

from . import operators, panel, program

CLASSES = (
    program.Preferences,
    operators.ImportCharacter,
    operators.ImportAgain,
    operators.AddClips,
    operators.PickBone,
    operators.UseActiveBone,
    panel.Slots,
)


def _draw_import_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(operators.ImportCharacter.bl_idname, text="Character through rigmap")


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.TOPBAR_MT_file_import.append(_draw_import_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_draw_import_entry)
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
