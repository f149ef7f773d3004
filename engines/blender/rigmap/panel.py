"""The sidebar's panel: the verdict and the 21 chips."""

import textwrap

import bpy

from . import character, operators
from .program import Answer, is_red

VERDICT_ICONS = {"green": "CHECKMARK", "weak": "QUESTION", "red": "CANCEL"}
# About how wide a letter is, in pixels at a scale of 1.
LETTER_PIXELS = 7


def _verdict(chip: Answer) -> str:
    if is_red(chip):
        return "red"
    return "weak" if chip["weak"] else "green"


class Slots(bpy.types.Panel):
    bl_idname = "RIGMAP_PT_slots"
    bl_label = "rigmap"
    bl_category = "rigmap"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: bpy.types.Context) -> None:
        layout, chosen = self.layout, character.selected(context)
        layout.operator(operators.ImportCharacter.bl_idname, icon="IMPORT")
        if not chosen:
            return
        report = character.report_of(chosen)
        layout.operator(operators.AddClips.bl_idname, icon="ACTION")
        again = layout.row()
        again.alert = character.is_stale(chosen)
        again.operator(operators.ImportAgain.bl_idname, icon="FILE_REFRESH")
        name, verdict = character.source_of(chosen).name, report["verdict"]
        layout.label(text=f"{name}: {verdict}", icon=VERDICT_ICONS[verdict], translate=False)
        layout.prop(chosen, f'["{character.SOURCE}"]', text="")
        column = layout.column(align=True)
        letters = max(20, int(context.region.width / LETTER_PIXELS / context.preferences.system.ui_scale) - 4)
        for slot, chip in report["slots"].items():
            _draw_chip(column, slot, chip, letters)


def _draw_chip(column: bpy.types.UILayout, slot: str, chip: Answer, letters: int) -> None:
    verdict, row = _verdict(chip), column.row(align=True)
    row.alert = verdict == "red"
    is_plainly_unset = verdict == "green" and not chip["bone"]
    row.label(text=slot, icon="REMOVE" if is_plainly_unset else VERDICT_ICONS[verdict], translate=False)
    row.operator(operators.PickBone.bl_idname, text=chip["bone"] or "unset", translate=False).slot = slot
    row.operator(operators.UseActiveBone.bl_idname, text="", icon="EYEDROPPER").slot = slot
    for line in textwrap.wrap(chip["reason"], letters) if verdict != "green" else []:
        column.label(text=line, translate=False)
